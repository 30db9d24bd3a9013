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

/// What a header announces. For a block, the header includes the varint that starts it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub kind: Kind,
    /// The bytes after the header. A bare block says 0, and takes all that there are.
    pub payload_len: usize,
    pub plain_len: usize,
    pub checksum: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A Hadoop frame. Its chunks follow.
    Frame,
    /// A payload that carries no data.
    Skip,
    Stored,
    Packed,
    /// A block with no container.
    Bare,
}

impl Header {
    const fn new(kind: Kind, payload_len: u32, plain_len: u32) -> Self {
        Self {
            kind,
            payload_len: payload_len as usize,
            plain_len: plain_len as usize,
            checksum: None,
        }
    }

    const fn skip(len: u32) -> Self {
        Self::new(Kind::Skip, len, 0)
    }

    const fn stored(len: u32) -> Self {
        Self::new(Kind::Stored, len, len)
    }

    pub fn is_chunk(&self) -> bool {
        !matches!(self.kind, Kind::Frame | Kind::Skip)
    }

    /// How many of the `available` bytes after the header are its own.
    pub fn own(&self, available: usize) -> usize {
        if self.kind == Kind::Bare { available } else { available.min(self.payload_len) }
    }

    /// The plain length, or less if `present` bytes of payload cannot yield that much. Unlike the
    /// claim alone, this is safe to allocate.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn room(&self, present: usize) -> usize {
        self.plain_len.min(max_yield(present))
    }

    /// Whether `present` bytes of payload are too few. For a bare block that shows only if they
    /// cannot yield what it claims.
    pub fn is_cut(&self, present: usize) -> bool {
        present < self.payload_len || self.room(present) < self.plain_len
    }

    /// The window that the chunk needs before any copy is counted. A checksum is verified before
    /// the first byte is released, so it takes room for them all.
    pub fn min_window(&self) -> usize {
        if self.checksum.is_some() { self.plain_len } else { self.plain_len.min(1) }
    }

    pub fn block(&self) -> Block {
        let packed_len = (self.kind != Kind::Bare).then_some(self.payload_len);
        Block::new(self.plain_len, packed_len, self.kind == Kind::Stored)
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
    pub fn read(&mut self, input: &[u8], last: bool) -> Result<Option<Header>, Error> {
        if input.is_empty() && self.may_end() {
            return Ok(None);
        }
        let (mut fields, mut phase) = (Fields::new(input, last), self.phase);
        match read_header(self.format, &mut phase, &mut fields) {
            Ok(header) => {
                self.phase = phase;
                self.offset += (input.len() - fields.rest().len()) as u64;
                Ok(Some(header))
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

/// With the format as an argument of its own, a program that names one links only its parser.
/// Where size is no concern the parsers are inlined, which is worth 7% on small messages.
#[cfg_attr(not(any(target_os = "none", target_family = "wasm")), inline(always))]
fn read_header(format: Format, phase: &mut Phase, fields: &mut Fields) -> Parsed {
    let before = core::mem::replace(phase, Phase::Owing(0));
    match format {
        _ if before == Phase::Closed => Err(ErrorKind::TrailingBytes),
        Format::Hadoop => hadoop::read(fields, before, phase),
        Format::Framed => framed::read(fields, before),
        Format::Xerial if !xerial::is_bare(fields, before)? => xerial::read(fields),
        Format::Orc => orc::read(fields),
        Format::Xerial | Format::Raw => {
            *phase = Phase::Closed;
            raw::read(fields)
        }
    }
}

/// [`ErrorKind::Truncated`] means that more bytes are needed.
type Parsed = Result<Header, ErrorKind>;
