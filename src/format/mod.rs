//! The containers. Each file reads and writes one container's headers, and touches no payload.

mod fields;
mod framed;
mod hadoop;
mod orc;
pub(crate) mod raw;
mod xerial;

use core::fmt;
use core::str::FromStr;

use crate::block::{Block, max_yield};
use crate::{Error, ErrorKind};
use fields::Fields;

/// The most bytes that it takes to read a header: xerial's first one.
pub(crate) const LOOKAHEAD: usize = 16;

/// A way of laying out Snappy blocks in a file or a message.
///
/// ```
/// use hadoop_snappy::Format;
///
/// assert_eq!("xerial".parse(), Ok(Format::Xerial));
/// assert_eq!(Format::Hadoop.to_string(), "hadoop");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The `.snappy` files of Hadoop, Spark and Hive.
    Hadoop,
    /// The official framing format, `.sz`. The only one with checksums.
    Framed,
    /// The stream of snappy-java, Kafka and Spark's event logs, or a bare block in its place.
    Xerial,
    /// One compressed stream, footer or metadata section of an ORC file.
    Orc,
    /// One bare block, as in a Parquet or CarbonData page.
    Raw,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Hadoop, Self::Framed, Self::Xerial, Self::Orc, Self::Raw];

    /// The lower-case name that [`FromStr`] takes and [`Display`](fmt::Display) gives.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hadoop => "hadoop",
            Self::Framed => "framed",
            Self::Xerial => "xerial",
            Self::Orc => "orc",
            Self::Raw => "raw",
        }
    }

    pub(crate) const fn layout(self) -> &'static Layout {
        match self {
            Self::Hadoop => &hadoop::LAYOUT,
            Self::Framed => &framed::LAYOUT,
            Self::Xerial => &xerial::LAYOUT,
            Self::Orc => &orc::LAYOUT,
            Self::Raw => &raw::LAYOUT,
        }
    }

    /// A chunk's header, in the first [`Layout::header_len`] bytes.
    pub(crate) fn header(self, plain: &[u8], body_len: u32, stored: bool) -> [u8; 8] {
        match self {
            Self::Hadoop => hadoop::header(plain.len() as u32, body_len),
            Self::Framed => framed::header(plain, body_len, stored),
            Self::Xerial => xerial::header(body_len),
            Self::Orc => orc::header(body_len, stored),
            Self::Raw => [0; 8],
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = ParseFormatError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|format| format.name() == name).ok_or(ParseFormatError)
    }
}

/// The text is not the name of a [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseFormatError;

impl fmt::Display for ParseFormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the format must be hadoop, framed, xerial, orc or raw")
    }
}

impl core::error::Error for ParseFormatError {}

/// What an encoder must know of a container.
pub(crate) struct Layout {
    /// Written once, before the first chunk.
    pub magic: &'static [u8],
    pub header_len: usize,
    /// Whether a chunk may hold its plaintext as it is.
    pub can_store: bool,
    pub default_chunk_len: usize,
    pub max_chunk_len: usize,
}

/// What a header announces.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    Chunk(ChunkHeader),
    /// A Hadoop frame. Its chunks follow.
    Frame,
    /// This many bytes that carry no data.
    Skip(usize),
}

impl Item {
    /// How many of the `available` bytes after the header are its own, and whether it is cut.
    #[inline]
    pub fn extent(&self, available: u64) -> (u64, bool) {
        let len = match *self {
            Self::Frame => 0,
            Self::Skip(len) | Self::Chunk(ChunkHeader { payload_len: Some(len), .. }) => len as u64,
            // A bare block is seen to be cut only if its bytes cannot yield what it claims.
            Self::Chunk(header) => return (available, header.room(available) < header.plain_len),
        };
        (len.min(available), len > available)
    }
}

/// A chunk's header, with the varint that starts its block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkHeader {
    pub plain_len: usize,
    /// The bytes after the header. `None` for a bare block, which runs to the end of the input.
    pub payload_len: Option<usize>,
    pub stored: bool,
    pub checksum: Option<u32>,
}

impl ChunkHeader {
    fn stored(len: u32) -> Self {
        let len = len as usize;
        Self { plain_len: len, payload_len: Some(len), stored: true, checksum: None }
    }

    /// The window that the chunk needs before any copy is counted. A checksum is verified before
    /// the first byte is released, so it takes room for them all.
    pub fn min_window(&self) -> usize {
        if self.checksum.is_some() { self.plain_len } else { self.plain_len.min(1) }
    }

    /// The plain length, or less if `payload_len` bytes cannot yield that much. Unlike the claim
    /// alone, this is safe to allocate.
    pub fn room(&self, payload_len: u64) -> usize {
        self.plain_len.min(max_yield(u32::try_from(payload_len).unwrap_or(u32::MAX)) as usize)
    }

    pub fn block(&self) -> Block {
        if self.stored {
            Block::stored(self.plain_len)
        } else {
            Block::packed(self.plain_len, self.payload_len)
        }
    }
}

/// What the headers so far mean for the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Start,
    /// Past the start, with this much plaintext owed to a Hadoop frame.
    Owing(u32),
    AfterZeroFrame,
    /// A bare block has begun, and nothing may follow it.
    Closed,
}

/// A position in a stream. At a header, this is all it takes to go on decoding from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Framing {
    pub format: Format,
    pub phase: Phase,
    pub offset: u64,
}

impl Framing {
    pub const fn new(format: Format) -> Self {
        Self { format, phase: Phase::Start, offset: 0 }
    }

    /// Reads the header that starts `input`, and moves past it. Gives `None`, and stays, at a legal
    /// end if `last` is set, and for want of input if it is not. An error stays too.
    ///
    /// More input never changes an answer, which is why results do not depend on how it is cut.
    #[inline(always)]
    pub fn read(&mut self, input: &[u8], last: bool) -> Result<Option<Item>, Error> {
        if input.is_empty() && self.may_end() {
            return Ok(None);
        }
        let mut fields = Fields::new(input, last);
        let parsed = match self.format {
            _ if self.phase == Phase::Closed => Err(ErrorKind::TrailingBytes),
            Format::Hadoop => hadoop::read(&mut fields, self.phase),
            Format::Framed => framed::read(&mut fields, self.phase),
            Format::Xerial => xerial::read(&mut fields, self.phase),
            Format::Orc => orc::read(&mut fields),
            Format::Raw => raw::read(&mut fields),
        };
        match parsed {
            Ok((item, phase)) => {
                self.phase = phase;
                self.offset += (input.len() - fields.rest().len()) as u64;
                Ok(Some(item))
            }
            Err(ErrorKind::Truncated) if !last => Ok(None),
            Err(ErrorKind::Truncated) => Err(self.truncated_after(input.len())),
            Err(kind) => Err(Error::new(kind, self.offset)),
        }
    }

    /// The error for an input that ends `len` bytes from here.
    pub fn truncated_after(&self, len: usize) -> Error {
        Error::new(ErrorKind::Truncated, self.offset + len as u64)
    }

    fn may_end(&self) -> bool {
        match self.phase {
            Phase::Start => !matches!(self.format, Format::Xerial | Format::Raw),
            Phase::Owing(owed) => owed == 0,
            Phase::AfterZeroFrame | Phase::Closed => true,
        }
    }
}

/// A header and the phase after it. [`ErrorKind::Truncated`] means that more bytes are needed.
type Parsed = Result<(Item, Phase), ErrorKind>;
