//! A pipe that says when it is about to wait, so that threads first hand out what they have.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;
use std::{fmt, thread};

const PIECE_LEN: usize = 128 << 10;
const PIECES_AHEAD: usize = 16;
const GRACE: Duration = Duration::from_millis(2);

pub struct Live {
    /// They end with an empty one.
    pieces: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    has_warned: bool,
}

#[derive(Debug)]
struct Pause;

impl fmt::Display for Pause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the input has paused")
    }
}

impl std::error::Error for Pause {}

impl Live {
    pub fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, pieces) = sync_channel(PIECES_AHEAD);
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; PIECE_LEN];
            loop {
                let piece = source.read(&mut buffer).map(|len| buffer[..len].to_vec());
                let is_last = piece.as_ref().is_ok_and(Vec::is_empty);
                if sender.send(piece).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self { pieces, current: Cursor::default(), has_warned: false })
    }

    /// Whether `error` is only the warning. The read after it waits.
    pub fn is_pause(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Pause>())
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            // A busy producer is given a moment, or each gap would drain the workers.
            let piece = match self.pieces.recv_timeout(GRACE) {
                Err(RecvTimeoutError::Timeout) if !self.has_warned => {
                    self.has_warned = true;
                    return Err(io::Error::new(io::ErrorKind::WouldBlock, Pause));
                }
                piece => piece.or_else(|_| self.pieces.recv()).unwrap_or(Ok(Vec::new())),
            };
            (self.current, self.has_warned) = (Cursor::new(piece?), false);
        }
        self.current.read(buffer)
    }
}
