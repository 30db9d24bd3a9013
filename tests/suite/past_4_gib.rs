//! Streams longer than 32 bits can count. The tests also run on a 32-bit machine.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use hadoop_snappy::*;

use crate::files::hex;
use crate::noise;
use crate::support::drive;

const GIB: u64 = 1 << 30;

/// A file of `len` bytes that takes no space: `head`, and then `unit` over and over.
#[derive(Clone, Copy)]
struct Endless<'a> {
    head: &'a [u8],
    unit: &'a [u8],
    len: u64,
    position: u64,
}

impl Read for Endless<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = match self.position.checked_sub(self.head.len() as u64) {
            Some(at) => &self.unit[(at % self.unit.len() as u64) as usize..],
            None => &self.head[self.position as usize..],
        };
        let len = bytes.take(self.len - self.position).read(buffer)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Endless<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = match target {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(distance) => self.position.strict_add_signed(distance),
            SeekFrom::End(distance) => self.len.strict_add_signed(distance),
        };
        Ok(self.position)
    }
}

/// The length of what `reader` gives, and the error after it.
fn measure(mut reader: impl BufRead) -> (u64, Option<(ErrorKind, u64)>) {
    let mut total = 0;
    loop {
        match reader.fill_buf().map(<[u8]>::len).map_err(|error| drive::inner(&error)) {
            Ok(len @ 1..) => {
                reader.consume(len);
                total += len as u64;
            }
            end => return (total, end.err().map(|error| (error.kind(), error.offset()))),
        }
    }
}

#[test]
fn a_cut_past_4_gib_is_found_where_it_is() {
    let unit = encode_to_vec(Format::Hadoop, &noise(1 << 20)).unwrap();
    let len = 4097 * unit.len() as u64 - 7;
    let file = Endless { head: &[], unit: &unit, len, position: 0 };
    assert_eq!(
        measure(Reader::detect(file)),
        (4 * GIB + (1 << 20) - 7, Some((ErrorKind::Truncated, len)))
    );
    assert_eq!(drive::inner(&Summary::read(None, file).unwrap_err()).offset(), len);
}

#[test]
fn seeks_and_splits_reach_past_4_gib() {
    let plain = noise(1 << 20);
    for format in [Format::Hadoop, Format::Framed, Format::Xerial, Format::Orc] {
        let unit = encode_to_vec(format, &plain).unwrap();
        let file = Endless { head: &[], unit: &unit, len: 5120 * unit.len() as u64, position: 0 };
        let mut reader = SeekReader::new(format, file).unwrap().with_threads(2);
        assert_eq!(reader.index().plain_len(), 5 * GIB);
        let split = reader.index().split(4500, 5120, None).unwrap().to_string();

        reader.seek(SeekFrom::End(-(3 << 20) - 5)).unwrap();
        let expected = [&plain[plain.len() - 5..], &plain.repeat(3)].concat();
        assert!(drive::buffered(reader).result() == Ok(expected));
        let part = split.parse::<Split>().unwrap().open(file).unwrap();
        assert!(drive::buffered(part).result().as_ref() == Ok(&plain));
    }
}

#[test]
fn the_longest_block_is_read_in_a_small_window() {
    let (head, longest) = (hex("ffffffff0f fcfeffffff"), 4 * GIB - 1);
    let file = Endless { head: &head, unit: &[7; 1 << 16], len: 10 + longest, position: 0 };
    assert_eq!(measure(Reader::detect(file).with_window_limit(1 << 16)), (longest, None));
    assert_eq!(Index::from_reader(Format::Raw, file).unwrap().plain_len(), longest);
}
