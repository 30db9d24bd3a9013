//! The index, seeks and splits.

use std::io::{Cursor, Read, Seek, SeekFrom};

use hadoop_snappy::*;

use crate::files::testdata;
use crate::support::{drive, properties};
use crate::{encode_in_chunks, noise, sample};

fn parts(format: Format, stream: &[u8], count: usize, delimiter: Option<u8>) -> Vec<Vec<u8>> {
    let index = Index::from_slice(format, stream).unwrap();
    let read = |split: Split| {
        drive::buffered(split.open(Cursor::new(stream)).unwrap().with_threads(2)).result().unwrap()
    };
    index.splits(count, delimiter).map(read).collect()
}

#[test]
fn a_record_goes_to_the_part_in_which_it_starts() {
    let stream = encode_in_chunks(Format::Hadoop, b"abc\nd\nefghijklm\nnopq", 3);
    let expected = ["abc\n", "d\nefghijklm\n", "", "", "nopq"].map(str::as_bytes);
    assert_eq!(parts(Format::Hadoop, &stream, 5, Some(b'\n')), expected);
    assert_eq!(parts(Format::Hadoop, &stream, 2, None), [b"abc\nd\nefgh", b"ijklm\nnopq"]);
    assert_eq!(parts(Format::Hadoop, &stream, 0, None).len(), 1);
}

#[test]
fn parts_end_where_they_should_however_chunks_and_reads_fall() {
    let plain = b"a\n\nbc\ndef\n\n\nghij\nk\nlmnop\nq";
    let record_from =
        |at| (at..plain.len()).find(|&at| at == 0 || plain[at - 1] == b'\n').unwrap_or(plain.len());
    for (chunk_len, count) in (1..8).flat_map(|len| (1..plain.len()).map(move |count| (len, count)))
    {
        let stream = encode_in_chunks(Format::Orc, plain, chunk_len);
        let index = Index::from_slice(Format::Orc, &stream).unwrap();
        assert_eq!(index.split(count, count, None), None);
        for split in index.splits(count, Some(b'\n')) {
            assert_eq!(split.delimiter(), Some(b'\n'));
            let [start, end] =
                [split.range().start, split.range().end].map(|at| record_from(at as usize));
            assert_eq!(
                drive::reading(split.open(Cursor::new(&stream)).unwrap(), 1).bytes,
                plain[start..end]
            );
        }
    }
}

#[test]
fn a_part_is_not_failed_by_damage_after_it() {
    let mut stream = encode_in_chunks(Format::Framed, b"one\ntwo\n", 4);
    *stream.last_mut().unwrap() ^= 1;
    let index = Index::from_slice(Format::Framed, &stream).unwrap();
    for delimiter in [None, Some(b'\n')] {
        let part = index.split(0, 2, delimiter).unwrap().open(Cursor::new(&stream)).unwrap();
        assert_eq!(drive::buffered(part).result(), Ok(b"one\n".into()));
    }
}

#[test]
fn a_frame_of_many_blocks_is_split_inside() {
    let stream = std::fs::read(testdata("hadoop/hadoop_buffer4k_random.snappy")).unwrap();
    assert!(parts(Format::Hadoop, &stream, 8, None).iter().all(|part| part.len() == 5000));
    properties::index_is_exact(Format::Hadoop, &stream, &[], 8, Some(0xff));
}

#[test]
fn false_headers_in_literals_mislead_nothing() {
    let inner = encode_in_chunks(Format::Hadoop, &noise(500_000), 3382);
    let outer = encode_to_vec(Format::Hadoop, &inner).unwrap();
    for count in [2, 7, 130] {
        assert!(parts(Format::Hadoop, &outer, count, None).concat() == inner);
    }
}

#[test]
fn large_parts_on_threads_join() {
    let plain = sample(5 << 20);
    let stream = encode_to_vec(Format::Framed, &plain).unwrap();
    assert!(parts(Format::Framed, &stream, 2, Some(b'\n')).concat() == plain);

    let mut reader = SeekReader::new(Format::Framed, Cursor::new(&stream)).unwrap().with_threads(2);
    for start in [3 << 20, 1000, 2 << 20] {
        reader.seek(SeekFrom::Start(start as u64)).unwrap();
        assert!(drive::buffered(reader.by_ref().take(1 << 20)).bytes == plain[start..][..1 << 20]);
    }
}

#[test]
fn a_smile_stream_splits_at_its_end_markers() {
    let records: Vec<(u32, String, f64)> =
        (0..5000).map(|n| (n * 255, format!("é\n{n}"), f64::from(n) / 7.0)).collect();
    let mut plain = Vec::new();
    for record in &records {
        let mut serializer = serde_smile::Serializer::new(&mut plain);
        serde::Serialize::serialize(record, &mut serializer).unwrap();
        serializer.end().unwrap();
    }
    let mut parsed: Vec<(u32, String, f64)> = Vec::new();
    for part in
        parts(Format::Hadoop, &encode_in_chunks(Format::Hadoop, &plain, 4096), 7, Some(0xff))
    {
        assert!(part.starts_with(b":)\n"));
        parsed.extend(
            part.split_inclusive(|&byte| byte == 0xff)
                .map(|document| serde_smile::from_slice::<(u32, String, f64)>(document).unwrap()),
        );
    }
    assert!(parsed == records);
}

/// Counts the bytes read.
struct Metered<'a>(Cursor<&'a [u8]>, usize);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|len| self.1 += len)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, target: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(target)
    }
}

#[test]
fn only_headers_and_the_chunks_needed_are_read() {
    let stream = encode_in_chunks(Format::Hadoop, &noise(1_000_000), 10_000);
    let mut source = Metered(Cursor::new(&stream), 0);
    let index = Index::from_reader(Format::Hadoop, &mut source).unwrap();
    assert_eq!(
        (source.1, index.format(), index.compressed_len()),
        (3200, Format::Hadoop, stream.len() as u64)
    );

    let mut reader = SeekReader::with_index(index.clone(), Metered(Cursor::new(&stream), 0));
    // Seeks forward in a chunk go on from where decoding is.
    for start in (500_000..509_000).step_by(1000) {
        reader.seek(SeekFrom::Start(start)).unwrap();
        reader.read_exact(&mut [0; 10]).unwrap();
    }
    assert!(reader.into_inner().1 < 11_000);

    let mut reader = SeekReader::with_index(index, Metered(Cursor::new(&stream), 0));
    reader.read_exact(&mut [0; 15_000]).unwrap();
    reader.seek(SeekFrom::Current(4000)).unwrap();
    reader.read_exact(&mut [0; 10]).unwrap();
    // Reads grow fourfold from 2 KiB, and the third of them covers both chunks.
    assert_eq!(reader.into_inner().1, 16 + (21 << 11));
}

#[test]
fn a_record_with_no_end_is_read_by_one_part_alone() {
    let stream = encode_in_chunks(Format::Orc, &vec![b'x'; 5_000_000], 10_000);
    let mut source = Metered(Cursor::new(&stream), 0);
    for split in Index::from_slice(Format::Orc, &stream).unwrap().splits(10, Some(b'\n')) {
        let len = drive::buffered(split.open(&mut source).unwrap()).bytes.len();
        assert_eq!(len, if split.range().start == 0 { 5_000_000 } else { 0 });
    }
    assert!(source.1 < 4 * stream.len());
}

#[test]
fn a_seek_recovers_from_damage_elsewhere() {
    let plain = noise(3000);
    let mut stream = encode_in_chunks(Format::Framed, &plain, 1000);
    stream[1500] ^= 1;
    let mut reader = SeekReader::new(Format::Framed, Cursor::new(&stream)).unwrap();
    assert_eq!(drive::buffered(&mut reader).error.unwrap().kind(), ErrorKind::BadChecksum);
    reader.seek(SeekFrom::Start(2000)).unwrap();
    assert!(drive::buffered(&mut reader).result() == Ok(plain[2000..].to_vec()));
    assert_eq!(
        reader.seek(SeekFrom::Current(-3001)).unwrap_err().kind(),
        std::io::ErrorKind::InvalidInput
    );
}

#[test]
fn a_seek_recovers_from_damage_just_before_it() {
    let stream = crate::files::hex("080000 010061 00 060000 010062");
    let mut reader = SeekReader::new(Format::Orc, Cursor::new(&stream)).unwrap();
    assert_eq!(drive::reading(&mut reader, 9).error.unwrap().kind(), ErrorKind::TrailingBytes);
    reader.seek(SeekFrom::Start(1)).unwrap();
    assert_eq!(drive::buffered(reader).result(), Ok(b"b".into()));

    // The same, when reading has stopped just short of the damage.
    let stream = crate::files::hex("080000 010061 00 080000 02046263");
    let mut reader = SeekReader::new(Format::Orc, Cursor::new(&stream)).unwrap();
    reader.read_exact(&mut [0]).unwrap();
    reader.seek(SeekFrom::Start(2)).unwrap();
    assert_eq!(drive::buffered(reader).result(), Ok(b"c".into()));
}

#[test]
fn a_file_that_differs_only_further_on_is_still_not_read_as_whole() {
    let head = encode_to_vec(Format::Orc, &noise(20)).unwrap();
    let [short, long] = ["0a0000 05 0061 0101", "0a0000 09 0061 1101"]
        .map(|tail| [head.clone(), crate::files::hex(tail)].concat());
    for (indexed, read) in [(&short, &long), (&long, &short)] {
        let reader = SeekReader::with_index(
            Index::from_slice(Format::Orc, indexed).unwrap(),
            Cursor::new(read),
        );
        assert_eq!(drive::buffered(reader).error.unwrap().kind(), ErrorKind::WrongFile);
    }
}

#[test]
fn a_split_is_refused_on_another_file_or_when_edited() {
    let (stream, other) = [noise(3000), noise(3001)[1..].to_vec()]
        .map(|plain| encode_in_chunks(Format::Hadoop, &plain, 1000))
        .into();
    let split =
        Index::from_slice(Format::Hadoop, &stream).unwrap().split(1, 2, Some(b'\n')).unwrap();
    let refusal = |split: &Split, file: &[u8]| {
        drive::inner(&split.open(Cursor::new(file)).unwrap_err()).kind()
    };
    assert_eq!(stream.len(), other.len());
    assert_eq!(refusal(&split, &other), ErrorKind::WrongFile);
    assert_eq!(refusal(&split, &[&stream[..], &[0; 4]].concat()), ErrorKind::WrongFile);
    assert_eq!(
        refusal(&split.to_string().replace(":1500:", ":1501:").parse().unwrap(), &stream),
        ErrorKind::WrongFile
    );
    for text in
        ["", "2/8", "hadoop:1:2:3", "hadoop:9:9:10:0:0:0:9:none:0", "hadoop:9:9:0:0:0:5:4:none:0"]
    {
        assert_eq!(text.parse::<Split>().unwrap_err().kind(), ErrorKind::BadSplit);
    }
}

/// A driver and its workers may run different releases.
#[test]
fn a_printed_split_keeps_its_meaning() {
    let stream = std::fs::read(testdata("hadoop/hadoop_small_multiblock.snappy")).unwrap();
    let split =
        Index::from_slice(Format::Hadoop, &stream).unwrap().split(1, 3, Some(b'\n')).unwrap();
    assert_eq!(split.to_string(), "hadoop:3658:12000:1007:8618:3382:4000:8000:0a:673d3901");
}
