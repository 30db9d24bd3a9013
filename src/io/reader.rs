//! [`Reader`]: a [`Decoder`] with a source to pull from.

use alloc::vec::Vec;
use core::fmt;

use super::IoError;
use super::inbox::Inbox;
use crate::format::Framing;
use crate::{Decoder, Format, GrowingWindow, Status};

/// Reads plaintext from a source of compressed bytes.
///
/// It implements `Read` and `BufRead` of `embedded_io`, of `std::io` with feature `std`, and their
/// async twins with feature `tokio`, as far as the source does. It buffers the source itself.
///
/// The source's errors are passed on, and reading can resume after them, as after a cancelled
/// future. `Interrupted` is retried. A fault in the data comes after all the good bytes before it,
/// and then repeats. As a `std::io::Error` it is `UnexpectedEof` for a cut and `InvalidData`
/// otherwise, with the [`Error`](crate::Error) inside.
///
/// ```
/// # #[cfg(feature = "std")] {
/// use std::io::Read;
///
/// let file: &[u8] = b"\0\0\0\x0d\0\0\0\x0f\x0d\x30Hello, world!";
/// let mut text = String::new();
/// hadoop_snappy::Reader::detect(file).read_to_string(&mut text).unwrap();
/// assert_eq!(text, "Hello, world!");
/// # }
/// ```
///
/// Without `std`, any `embedded_io::Read` is a source:
///
/// ```
/// use embedded_io::Read;
/// use hadoop_snappy::{Format, Reader};
///
/// let uart: &[u8] = b"\x09\0a\x11\x01";
/// let mut text = [0; 9];
/// Reader::new(Format::Raw, uart).with_window_limit(4096).read_exact(&mut text).unwrap();
/// assert_eq!(&text, b"aaaaaaaaa");
/// ```
pub struct Reader<R> {
    pub(crate) source: R,
    pub(crate) intake: Intake,
}

impl<R> Reader<R> {
    /// Reads a stream of the given format.
    pub fn new(format: Format, source: R) -> Self {
        let decoder = Decoder::new(format, GrowingWindow::default());
        Self { source, intake: Intake { inbox: Inbox::new(), decoder, is_detecting: false } }
    }

    /// Tells the format by [`Format::detect`], on the first read.
    pub fn detect(source: R) -> Self {
        let mut reader = Self::new(Format::Hadoop, source);
        reader.intake.is_detecting = true;
        reader
    }

    /// Sets how far the window may grow; the default is 64 MiB. Blocks of any size are read, but a
    /// copy that reaches further back than this is an error.
    #[must_use]
    pub fn with_window_limit(mut self, limit: usize) -> Self {
        self.set_window_limit(limit);
        self
    }

    pub(crate) fn set_window_limit(&mut self, limit: usize) {
        self.intake.decoder.history.window.set_limit(limit);
    }

    /// The format, once it is known.
    pub fn format(&self) -> Option<Format> {
        (!self.intake.is_detecting).then_some(self.intake.decoder.stream.framing.format)
    }

    /// The source.
    pub fn get_ref(&self) -> &R {
        &self.source
    }

    /// The source. Reading from it takes bytes out of the stream.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source
    }

    /// Gives back the source, and the bytes read from it that decoding has not reached.
    pub fn into_parts(self) -> (R, Vec<u8>) {
        let Intake { inbox, decoder, .. } = self.intake;
        (self.source, [decoder.stream.staged(), inbox.unread()].concat())
    }
}

impl<R: fmt::Debug> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, format) = (&self.source, &self.format());
        f.debug_struct("Reader")
            .field("source", source)
            .field("format", format)
            .finish_non_exhaustive()
    }
}

/// All of a [`Reader`] but its source. It is whole whenever the source is called, so any call may
/// fail and be repeated.
pub(crate) struct Intake {
    pub inbox: Inbox,
    pub decoder: Decoder<GrowingWindow>,
    is_detecting: bool,
}

impl Intake {
    #[inline]
    pub fn read<E>(
        &mut self,
        output: &mut [u8],
        read: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, IoError<E>> {
        if output.is_empty() || self.decoder.history.has_ready() {
            return Ok(self.decoder.history.hand_out(output));
        }
        self.decode(output, read)
    }

    #[inline]
    pub fn fill<E>(
        &mut self,
        read: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<&[u8], IoError<E>> {
        if !self.decoder.history.has_ready() {
            self.decode(&mut [], read)?;
        }
        Ok(self.decoder.history.ready())
    }

    #[inline]
    pub fn consume(&mut self, len: usize) {
        self.decoder.history.take(len);
    }

    /// Decodes until there are bytes in `output` or in the window, or the stream has ended.
    fn decode<E>(
        &mut self,
        output: &mut [u8],
        mut read: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, IoError<E>> {
        if self.is_detecting {
            self.decoder.resume(Framing::new(self.inbox.detect(&mut read)?));
            self.is_detecting = false;
        }
        loop {
            let progress =
                self.decoder.decode_into(self.inbox.unread(), output, self.inbox.is_closed)?;
            self.inbox.consume(progress.consumed);
            if progress.written > 0 || progress.status != Status::NeedInput {
                return Ok(progress.written);
            }
            self.inbox.refill(&mut read)?;
        }
    }
}
