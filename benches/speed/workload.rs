//! An input cut into messages, each compressed ahead of time.

use std::io::Write;
use std::ops::Range;

use hadoop_snappy::{Format, Level, Writer};

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Huge,
    Large,
    Page,
    Message,
}

impl Size {
    pub const ALL: [Self; 4] = [Self::Large, Self::Huge, Self::Page, Self::Message];

    pub fn name(self, format: Format) -> &'static str {
        match self {
            Self::Large if format == Format::Raw => "213 KiB",
            Self::Large => "large",
            Self::Huge => "64 MiB",
            Self::Page => "4 KiB",
            Self::Message => "300 B",
        }
    }

    fn message_len(self, format: Format) -> usize {
        match self {
            Self::Large if format == Format::Raw => block_len(format),
            Self::Large | Self::Huge => usize::MAX,
            Self::Page => 4096,
            Self::Message => 300,
        }
    }
}

/// The encoder that makes the streams to decode.
#[derive(Clone, Copy)]
pub enum Producer {
    Snap,
    Ours(Level),
}

pub struct Workload {
    pub format: Format,
    pub plain: Vec<u8>,
    pub messages: Vec<Message>,
}

pub struct Message {
    pub plain: Range<usize>,
    pub stream: Vec<u8>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub plain: Range<usize>,
    /// Where it lies in the stream, for peers that know no container. Empty in a `.sz` stream.
    pub packed: Range<usize>,
}

/// What each format's usual writer puts in a block.
pub fn block_len(format: Format) -> usize {
    match format {
        Format::Framed => 64 << 10,
        Format::Xerial => 32 << 10,
        Format::Orc => 256 << 10,
        _ => 218_422,
    }
}

fn cut(range: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(len).map(move |start| start..range.end.min(start.saturating_add(len)))
}

impl Workload {
    pub fn new(plain: Vec<u8>, format: Format, size: Size, producer: Producer) -> Self {
        let messages = cut(0..plain.len(), size.message_len(format))
            .map(|range| Message::new(&plain, range, format, producer))
            .collect();
        Self { format, plain, messages }
    }
}

impl Producer {
    fn block(self, plain: &[u8]) -> Vec<u8> {
        match self {
            Self::Snap => snap::raw::Encoder::new().compress_vec(plain).unwrap(),
            Self::Ours(level) => {
                let mut writer = Writer::new(Format::Raw, Vec::new()).with_level(level);
                writer.write_all(plain).unwrap();
                writer.finish().unwrap()
            }
        }
    }
}

impl Message {
    fn new(input: &[u8], plain: Range<usize>, format: Format, producer: Producer) -> Self {
        let mut stream = Vec::new();
        let mut blocks: Vec<_> = cut(plain.clone(), block_len(format))
            .map(|plain| Block { plain, packed: 0..0 })
            .collect();
        if format == Format::Framed {
            snap::write::FrameEncoder::new(&mut stream).write_all(&input[plain.clone()]).unwrap();
            return Self { plain, stream, blocks };
        }
        if format == Format::Xerial {
            stream.extend(b"\x82SNAPPY\0\0\0\0\x01\0\0\0\x01");
        }
        for block in &mut blocks {
            let packed = producer.block(&input[block.plain.clone()]);
            let (plain_len, packed_len) = (block.plain.len() as u32, packed.len() as u32);
            match format {
                Format::Hadoop => {
                    stream.extend([plain_len, packed_len].map(u32::to_be_bytes).concat())
                }
                Format::Xerial => stream.extend(packed_len.to_be_bytes()),
                Format::Orc => stream.extend(&(packed_len * 2).to_le_bytes()[..3]),
                _ => {}
            }
            block.packed = stream.len()..stream.len() + packed.len();
            stream.extend(packed);
        }
        Self { plain, stream, blocks }
    }
}
