//! The inputs that cost most for their size, at two sizes ten times apart. Prints how the time
//! grows, and the peak of the heap at each size.

use std::io::{self, Cursor, Write};
use std::time::Instant;

use hadoop_snappy::*;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// The smaller size, in frames, chunks, tags or bytes.
const COUNT: usize = 1_000_000;
const ROUNDS: usize = 3;

type Input = (&'static str, Format, fn(usize) -> Vec<u8>);
type Job = (&'static str, fn(Format, &[u8]) -> io::Result<()>);

const STREAMS: [Input; 12] = [
    ("a block that claims 4 GiB", Format::Raw, |count| {
        [&b"\xff\xff\xff\xff\x0f"[..], &b"\0a".repeat(count)].concat()
    }),
    ("a frame that claims 4 GiB", Format::Hadoop, |count| {
        [&b"\xff\xff\xff\xff"[..], &b"\0\0\0\x03\x01\0a".repeat(count)].concat()
    }),
    ("the greatest expansion", Format::Raw, |count| block(b"\xfe\x01\0", 64, count)),
    ("copy-4 tags of one byte", Format::Raw, |count| block(b"\x03\x01\0\0\0", 1, count)),
    ("zero frames", Format::Hadoop, |count| vec![0; 4 * count]),
    ("nine-byte empty frames", Format::Hadoop, |count| b"\0\0\0\0\0\0\0\x01\0".repeat(count)),
    ("empty xerial streams", Format::Xerial, |count| joined(Format::Xerial, b"", count)),
    ("padding chunks", Format::Framed, |count| {
        [joined(Format::Framed, b"", 1), b"\xfe\0\0\0".repeat(count)].concat()
    }),
    ("one-byte frames", Format::Hadoop, |count| joined(Format::Hadoop, b"a", count)),
    ("one-byte .sz streams", Format::Framed, |count| joined(Format::Framed, b"a", count)),
    ("one-byte ORC chunks", Format::Orc, |count| joined(Format::Orc, b"a", count)),
    ("a record with no delimiter", Format::Hadoop, |count| {
        joined(Format::Hadoop, &[b'a'; 200_000], count / 4000)
    }),
];

const READERS: [Job; 6] = [
    ("decode_to_vec", |format, input| Ok(decode_to_vec(format, input, usize::MAX).map(drop)?)),
    ("Decoder", |format, input| {
        let mut decoder = Decoder::new(format, [0; 1 << 16]);
        let mut pieces = input.chunks(1500);
        while let Some(mut piece) = pieces.next() {
            while let Progress { consumed, status: Status::NeedOutput, .. } =
                decoder.decode_into(piece, &mut [0; 4096], pieces.len() == 0)?
            {
                piece = &piece[consumed..];
            }
        }
        Ok(())
    }),
    ("Reader", |format, input| discard(Reader::new(format, input))),
    ("on 2 threads", |format, input| discard(parallel::Reader::new(Reader::new(format, input), 2))),
    ("Summary", |format, input| Summary::read(Some(format), input).map(drop)),
    ("8 splits", |format, input| {
        let index = Index::from_slice(format, input)?;
        index.splits(8, Some(b'\n')).try_for_each(|split| discard(split.open(Cursor::new(input))?))
    }),
];

const PLAINTEXTS: [Input; 3] = [
    ("zeros", Format::Hadoop, |count| vec![0; 4 * count]),
    ("two letters at random", Format::Hadoop, |count| random(2, 4 * count)),
    ("random bytes", Format::Hadoop, |count| random(256, 4 * count)),
];

const WRITERS: [Job; 4] = [
    ("Writer", |format, plain| Writer::new(format, io::sink()).write_all(plain)),
    ("dense", |format, plain| {
        Writer::new(format, io::sink()).with_level(Level::Dense).write_all(plain)
    }),
    ("one-byte chunks", |format, plain| {
        Writer::new(format, io::sink()).with_chunk_len(1)?.write_all(plain)
    }),
    ("one raw block", |_, plain| Writer::new(Format::Raw, io::sink()).write_all(plain)),
];

fn main() {
    table(&STREAMS, &READERS);
    table(&PLAINTEXTS, &WRITERS);
}

fn table(inputs: &[Input], jobs: &[Job]) {
    let names: String = jobs.iter().map(|(name, _)| format!(" {name} |")).collect();
    println!("\n| time ratio; MiB | input MiB |{names}\n|---|{}", "--:|".repeat(jobs.len() + 1));
    for &(name, format, make) in inputs {
        let sizes = [make(COUNT), make(10 * COUNT)];
        print!("| {name} | {:.0}, {:.0} |", mebibytes(sizes[0].len()), mebibytes(sizes[1].len()));
        for (_, job) in jobs {
            let [(short, small), (long, large)] = sizes.each_ref().map(|input| {
                // Only the inputs that make a false claim may be refused, and those must be.
                cost(|| assert_eq!(job(format, input).is_err(), name.contains("claims"), "{name}"))
            });
            print!(" {:.0}; {small:.1}, {large:.1} |", long / short);
        }
        println!();
    }
}

/// The best time in seconds, and the most that was held on the heap, in MiB.
fn cost(job: impl Fn()) -> (f64, f64) {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let times = (0..ROUNDS).map(|_| {
        let start = Instant::now();
        job();
        start.elapsed()
    });
    (times.min().unwrap().as_secs_f64(), mebibytes(HEAP.peak_usage() - before))
}

fn mebibytes(len: usize) -> f64 {
    len as f64 / f64::from(1 << 20)
}

fn discard(mut reader: impl io::Read) -> io::Result<()> {
    io::copy(&mut reader, &mut io::sink()).map(drop)
}

fn joined(format: Format, plain: &[u8], count: usize) -> Vec<u8> {
    encode_to_vec(format, plain).unwrap().repeat(count)
}

/// One literal byte, and then `count` times a `copy` that yields `len`.
fn block(copy: &[u8], len: usize, count: usize) -> Vec<u8> {
    let mut block = Vec::new();
    prost::encoding::encode_varint((1 + len * count) as u64, &mut block);
    [&block, &b"\0a"[..], &copy.repeat(count)].concat()
}

fn random(letters: usize, len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| rng.usize(..letters) as u8).collect()
}
