//! The `std::io` traits.

use std::io::{self, BufRead, Read, Write};

use super::outbox::Outbox;
use super::{IoError, Reader, Writer};
use crate::block::copy_prefix;
use crate::{Error, ErrorKind};

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        use ErrorKind::*;
        let kind = match error.kind() {
            Truncated => io::ErrorKind::UnexpectedEof,
            UnsupportedChunkLength | TableTooSmall | InputTooLarge | Finished | BadSplit => {
                io::ErrorKind::InvalidInput
            }
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

impl From<IoError<io::Error>> for io::Error {
    fn from(error: IoError<io::Error>) -> Self {
        match error {
            IoError::Io(error) => error,
            IoError::Codec(error) => error.into(),
            IoError::WriteZero => io::ErrorKind::WriteZero.into(),
        }
    }
}

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

pub(crate) fn pull(source: &mut impl Read) -> impl FnMut(&mut [u8]) -> io::Result<usize> {
    |buffer| uninterrupted(|| source.read(buffer))
}

pub(crate) fn push(sink: &mut impl Write) -> impl FnMut(&[u8]) -> io::Result<usize> {
    |bytes| uninterrupted(|| sink.write(bytes))
}

/// `Read::read` for a type whose `BufRead` does the work.
pub(crate) fn read_buffered(reader: &mut impl BufRead, output: &mut [u8]) -> io::Result<usize> {
    if output.is_empty() {
        return Ok(0);
    }
    let len = copy_prefix(output, reader.fill_buf()?);
    reader.consume(len);
    Ok(len)
}

impl<R: Read> Read for Reader<R> {
    #[inline]
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        Ok(self.intake.read(output, pull(&mut self.source))?)
    }
}

impl<R: Read> BufRead for Reader<R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.intake.fill(pull(&mut self.source))?)
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.intake.consume(len);
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        Ok(self.blocking(on_drop, |outbox, sink| outbox.write(data, &mut push(sink)))?)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.blocking(on_drop, flush)
    }
}

/// Sends what `outbox` can, and flushes the sink.
pub(crate) fn flush(outbox: &mut Outbox, sink: &mut impl Write) -> io::Result<()> {
    outbox.flush(&mut push(sink))?;
    uninterrupted(|| sink.flush())
}

impl<W: Write> Writer<W> {
    /// Ends the stream, flushes the sink and gives it back.
    ///
    /// # Errors
    ///
    /// Those of the sink. To be able to try again, call [`try_finish`](Self::try_finish) first.
    pub fn finish(mut self) -> io::Result<W> {
        let result = self.try_finish();
        let sink = self.into_sink();
        result.map(|()| sink)
    }

    /// Ends the stream and flushes the sink. Later writes fail.
    ///
    /// # Errors
    ///
    /// Those of the sink. After one such as `WouldBlock`, call again.
    pub fn try_finish(&mut self) -> io::Result<()> {
        self.outbox.is_finished = true;
        self.flush()
    }
}

pub(crate) fn on_drop<W: Write>(writer: &mut Writer<W>) {
    _ = writer.try_finish();
}
