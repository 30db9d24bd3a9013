//! Encoding into the caller's buffers.
//!
//! Lengths come before payloads and nothing comes after them, so repeated calls already stream.

use core::fmt;
use core::num::NonZeroUsize;

use crate::block::{self, FRAGMENT, MIN_TABLE_LEN, OVERSHOOT, copy_prefix};
use crate::format::raw::{MAX_PREAMBLE_LEN, write_preamble};
use crate::{Error, ErrorKind, Format, Level};

/// The most entries in the table of [`encode_into`].
const DEFAULT_TABLE_LEN: usize = if cfg!(target_os = "none") { 1 << 10 } else { 1 << 15 };

/// Encodes all of `input` to the start of `output`, and gives the length of the stream.
///
/// The hash table is on the stack: up to 64 KiB, or 2 KiB on `target_os = "none"`. An [`Encoder`]
/// takes yours.
///
/// ```
/// use hadoop_snappy::{Format, encode_into, max_encoded_len};
///
/// let mut output = [0; max_encoded_len(Format::Hadoop, 13).unwrap()];
/// let len = encode_into(Format::Hadoop, b"Hello, world!", &mut output)?;
/// assert_eq!(&output[..len], b"\0\0\0\x0d\0\0\0\x0f\x0d\x30Hello, world!");
/// # Ok::<(), hadoop_snappy::Error>(())
/// ```
///
/// # Errors
///
/// `output` is shorter than [`max_encoded_len`], or a raw block would hold 4 GiB or more.
pub fn encode_into(format: Format, input: &[u8], output: &mut [u8]) -> Result<usize, Error> {
    #[inline(never)]
    fn with_table<const N: usize>(
        format: Format,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        Options::new(format).encode(true, input, &mut [0; N], output)
    }
    // Setting up a table that goes unused would take longer than a small input does.
    match block::useful_table_len(input.len(), Level::Fast).min(DEFAULT_TABLE_LEN) {
        ..=1024 => with_table::<1024>(format, input, output),
        1025..=8192 => with_table::<8192>(format, input, output),
        _ => with_table::<DEFAULT_TABLE_LEN>(format, input, output),
    }
}

/// As [`encode_into`], into a new vector.
///
/// ```
/// use hadoop_snappy::{Format, encode_to_vec};
///
/// assert_eq!(encode_to_vec(Format::Raw, b"abc")?, b"\x03\x08abc");
/// # Ok::<(), hadoop_snappy::Error>(())
/// ```
///
/// # Errors
///
/// A raw block would hold 4 GiB or more.
#[cfg(feature = "alloc")]
pub fn encode_to_vec(format: Format, input: &[u8]) -> Result<alloc::vec::Vec<u8>, Error> {
    let mut output = alloc::vec![0; Options::new(format).room_for(input.len())?];
    let len = encode_into(format, input, &mut output)?;
    output.truncate(len);
    output.shrink_to_fit();
    Ok(output)
}

/// The output that [`encode_into`] needs for `plain_len` bytes: a few bytes more for each chunk.
/// `None` if the format or a slice cannot hold that much.
///
/// ```
/// use hadoop_snappy::{Format, max_encoded_len};
///
/// assert_eq!(max_encoded_len(Format::Raw, 1000), Some(1008));
/// assert_eq!(max_encoded_len(Format::Raw, usize::MAX), None);
/// ```
pub const fn max_encoded_len(format: Format, plain_len: usize) -> Option<usize> {
    Options::new(format).max_encoded_len(plain_len)
}

/// Encodes a stream piece by piece, in a hash table that the caller provides. It never allocates.
///
/// The table is an array, slice or vector of at least 256 `u16` (512 bytes), of which the largest
/// power of two is used. A small one costs only ratio. More than 32,768 entries gain nothing at
/// [`Level::Fast`], nor 131,072 at [`Level::Dense`]. The output depends on that size and on the
/// options, never on the platform or on the table's contents.
///
/// ```
/// use hadoop_snappy::{Encoder, Format, decode_into};
///
/// let mut encoder = Encoder::new(Format::Framed, [0; 256]).with_chunk_len(4096)?;
/// let mut stream = [0; 128];
/// let mut len = encoder.encode_into(b"one, ", &mut stream)?;
/// len += encoder.encode_into(b"two", &mut stream[len..])?;
///
/// let mut text = [0; 8];
/// decode_into(Format::Framed, &stream[..len], &mut text)?;
/// assert_eq!(&text, b"one, two");
/// # Ok::<(), hadoop_snappy::Error>(())
/// ```
#[derive(Clone)]
pub struct Encoder<T> {
    options: Options,
    table: T,
    has_started: bool,
}

impl<T: AsMut<[u16]>> Encoder<T> {
    /// An encoder at the start of a stream, at [`Level::Fast`], with the format's usual chunks.
    pub const fn new(format: Format, table: T) -> Self {
        Self { options: Options::new(format), table, has_started: false }
    }

    /// Puts at most `len` bytes of plaintext in a chunk, so that the stream decodes in a window of
    /// that size. A raw block is never divided; there this bounds how far back a copy reaches.
    ///
    /// | Format | Default | Most |
    /// |---|---|---|
    /// | Hadoop | 218,422, as Hadoop writes with its default buffer | 1 GiB |
    /// | Framed | 64 KiB | 64 KiB |
    /// | Xerial | 32 KiB | 512 MiB |
    /// | Orc | 256 KiB | 8 MiB less 1 |
    /// | Raw | 64 KiB | 4 GiB less 1 |
    ///
    /// # Errors
    ///
    /// [`ErrorKind::UnsupportedChunkLength`] for 0, or more than the format holds.
    pub fn with_chunk_len(mut self, len: usize) -> Result<Self, Error> {
        self.options.set_chunk_len(len)?;
        Ok(self)
    }

    /// Chooses between speed and size.
    #[must_use]
    pub const fn with_level(mut self, level: Level) -> Self {
        self.options.level = level;
        self
    }

    /// The output that a call with `plain_len` bytes needs. See [`max_encoded_len`].
    pub const fn max_encoded_len(&self, plain_len: usize) -> Option<usize> {
        self.options.max_encoded_len(plain_len)
    }

    /// Encodes `input` as whole chunks, to the start of `output`, and gives their length. After
    /// each call, the outputs so far join into a complete stream.
    ///
    /// # Errors
    ///
    /// `output` is shorter than [`max_encoded_len`](Self::max_encoded_len), the table is too
    /// small, or the format is raw and this is a second call or 4 GiB or more. The encoder is then
    /// as it was.
    pub fn encode_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let len = self.options.encode(!self.has_started, input, self.table.as_mut(), output)?;
        self.has_started = true;
        Ok(len)
    }

    /// Starts a new stream with the same options.
    pub fn reset(&mut self) {
        self.has_started = false;
    }
}

impl<T> fmt::Debug for Encoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("options", &self.options).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub format: Format,
    pub level: Level,
    chunk_len: usize,
}

impl Options {
    pub const fn new(format: Format) -> Self {
        Self { format, level: Level::Fast, chunk_len: format.layout().default_chunk_len }
    }

    pub fn set_chunk_len(&mut self, len: usize) -> Result<(), Error> {
        let most = self.format.layout().max_chunk_len;
        if !(1..=most).contains(&len) {
            return Err(Error::new(ErrorKind::UnsupportedChunkLength, 0).needing(most));
        }
        self.chunk_len = len;
        Ok(())
    }

    /// The most plaintext in one block.
    pub const fn block_len(&self) -> NonZeroUsize {
        at_least_one(if self.is_raw() { u32::MAX as usize } else { self.chunk_len })
    }

    pub const fn is_raw(&self) -> bool {
        matches!(self.format, Format::Raw)
    }

    /// The length after which matching starts afresh. A raw block is decoded in laps, where a copy
    /// needs some room beyond its offset.
    const fn fragment_len(&self) -> NonZeroUsize {
        let is_narrow = self.is_raw() && self.chunk_len < FRAGMENT;
        at_least_one(if is_narrow { self.chunk_len.saturating_sub(OVERSHOOT) } else { FRAGMENT })
    }

    const fn max_encoded_len(&self, plain_len: usize) -> Option<usize> {
        let block_len = self.block_len();
        if self.is_raw() && plain_len > block_len.get() {
            return None;
        }
        let (whole, rest) = (plain_len / block_len.get(), plain_len % block_len.get());
        // Saturating is enough: it lands past the longest slice.
        let mut len = self.max_chunk_len(block_len.get()).saturating_mul(whole);
        if rest > 0 || plain_len == 0 && self.is_raw() {
            len = len.saturating_add(self.max_chunk_len(rest));
        }
        len = len.saturating_add(self.format.layout().magic.len());
        if len > isize::MAX as usize { None } else { Some(len) }
    }

    const fn max_chunk_len(&self, plain_len: usize) -> usize {
        let headers = self.format.layout().header_len + MAX_PREAMBLE_LEN;
        block::max_compressed_len(plain_len, self.fragment_len()).saturating_add(headers)
    }

    pub fn room_for(&self, plain_len: usize) -> Result<usize, Error> {
        self.max_encoded_len(plain_len).ok_or(Error::new(ErrorKind::InputTooLarge, 0))
    }

    /// Encodes `input` as whole chunks, after the magic if it `is_first` in its stream.
    pub fn encode(
        &self,
        is_first: bool,
        input: &[u8],
        table: &mut [u16],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        let needed = self.room_for(input.len())?;
        let too_small = Error::new(ErrorKind::OutputTooSmall, 0).needing(needed);
        if self.is_raw() && !is_first {
            return Err(Error::new(ErrorKind::Finished, 0));
        }
        if table.len() < MIN_TABLE_LEN {
            return Err(Error::new(ErrorKind::TableTooSmall, 0));
        }
        let output = output.get_mut(..needed).ok_or(too_small)?;
        if self.is_raw() {
            return self.encode_block(input, table, output).ok_or(too_small);
        }
        let mut len = if is_first { copy_prefix(output, self.format.layout().magic) } else { 0 };
        for plain in input.chunks(self.block_len().get()) {
            let room = output.get_mut(len..).unwrap_or_default();
            len += self.encode_chunk(plain, table, room).ok_or(too_small)?;
        }
        Ok(len)
    }

    fn encode_chunk(&self, plain: &[u8], table: &mut [u16], output: &mut [u8]) -> Option<usize> {
        let layout = self.format.layout();
        let (header, body) = output.split_at_mut_checked(layout.header_len)?;
        let block_len = self.encode_block(plain, table, body)?;
        let stored = layout.can_store && block_len >= plain.len();
        let body_len = if stored { copy_prefix(body, plain) } else { block_len };
        copy_prefix(header, &self.format.header(plain, body_len as u32, stored));
        Some(layout.header_len + body_len)
    }

    fn encode_block(&self, plain: &[u8], table: &mut [u16], output: &mut [u8]) -> Option<usize> {
        let mut len = write_preamble(output, plain.len() as u32)?;
        for fragment in plain.chunks(self.fragment_len().get()) {
            len += block::compress(fragment, self.level, table, output.get_mut(len..)?)?;
        }
        Some(len)
    }
}

const fn at_least_one(len: usize) -> NonZeroUsize {
    match NonZeroUsize::new(len) {
        Some(len) => len,
        None => NonZeroUsize::MIN,
    }
}
