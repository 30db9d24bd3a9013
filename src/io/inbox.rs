//! Compressed bytes that have been read from a source and not yet decoded.

use alloc::vec::Vec;

use super::IoError;
use crate::Format;

/// Reads start small, so that a small stream or a seek costs little, and grow while the source
/// fills them.
const FIRST_READ: usize = 2 << 10;
const LARGEST_READ: usize = if cfg!(target_os = "none") { FIRST_READ } else { 128 << 10 };

pub(crate) struct Inbox {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    read_len: usize,
    /// The source has ended, so the unread bytes are the last.
    pub is_closed: bool,
}

impl Inbox {
    pub const fn new() -> Self {
        Self { buffer: Vec::new(), start: 0, end: 0, read_len: FIRST_READ, is_closed: false }
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, len: usize) {
        self.start += len;
    }

    /// Forgets the source, and keeps the memory.
    #[cfg(feature = "std")]
    pub fn clear(&mut self) {
        *self = Self { buffer: core::mem::take(&mut self.buffer), ..Self::new() };
    }

    /// Adds one read to the unread bytes, and gives its length.
    pub fn refill<E>(
        &mut self,
        mut read: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, IoError<E>> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let limit = self.end + self.read_len;
        self.buffer.resize(limit.max(self.buffer.len()), 0);
        let len = read(&mut self.buffer[self.end..limit]).map_err(IoError::Io)?;
        assert!(len <= self.read_len, "the source read more than it had room for");
        self.end += len;
        self.is_closed = len == 0;
        if len == self.read_len {
            self.read_len = LARGEST_READ.min(len * 4);
        }
        Ok(len)
    }

    /// Reads until the format can be told, and consumes nothing.
    pub fn detect<E>(
        &mut self,
        mut read: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<Format, IoError<E>> {
        loop {
            if let Some(format) = Format::detect(self.unread(), self.is_closed).into_result()? {
                return Ok(format);
            }
            self.refill(&mut read)?;
        }
    }
}
