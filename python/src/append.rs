//! Where more can be written to a file, so that every reader gets all of it.

use std::io::{self, Read, Seek, SeekFrom};

use hadoop_snappy::{Format, Index};
use pyo3::prelude::*;

use crate::error::is_fault;
use crate::index::scan;
use crate::options::FormatName;
use crate::source::{Compressed, Source};

/// Hadoop ends some files with a frame that holds nothing, and python-snappy may add an empty block
/// to it. Hadoop stops reading at either, so it would miss whatever came after.
const EMPTY_FRAMES: [&[u8]; 2] = [b"\0\0\0\0", b"\0\0\0\0\0\0\0\x01\0"];
const LONGEST_EMPTY_FRAME: u64 = EMPTY_FRAMES[1].len() as u64;

/// The format of a file, the length to cut it to before appending, and that of its plaintext. It
/// raises if the file is cut, since its last chunk would swallow the new ones.
#[pyfunction]
pub fn append_point(
    py: Python,
    source: &Source,
    format: Option<FormatName>,
) -> PyResult<(&'static str, u64, u64)> {
    let find = || {
        // The sidecar is about to be removed, so this is its last chance to show damage.
        if source.has_sidecar() {
            io::copy(&mut source.open()?, &mut io::sink())?;
        }
        let mut index = scan(source.open()?, format.map(|name| name.0))?;
        if index.format() == Format::Hadoop {
            index = without_empty_frames(source, index)?;
        }
        Ok((index.format().name(), index.compressed_len(), index.plain_len()))
    };
    py.detach(find).map_err(|error| source.blame(error))
}

/// The last bytes of a block can look like empty frames, and without them the file would be cut.
/// All such starts come before the true ones, so a binary search finds the first that is true.
fn without_empty_frames(source: &Source, mut index: Index) -> io::Result<Index> {
    let starts = starts_of_empty_frames(source.open()?, index.compressed_len())?;
    let mut untried = &starts[..];
    while let (later, [start, earlier @ ..]) = untried.split_at(untried.len() / 2) {
        match Index::from_reader(Format::Hadoop, Head { file: source.open()?, len: *start }) {
            Err(error) if is_fault(&error) => untried = later,
            shorter => (index, untried) = (shorter?, earlier),
        }
    }
    Ok(index)
}

/// Where the bytes before `end` look like one empty frame after another, the last one first.
fn starts_of_empty_frames(mut file: Compressed, mut end: u64) -> io::Result<Vec<u64>> {
    let mut starts = Vec::new();
    loop {
        let mut tail = vec![0; end.min(LONGEST_EMPTY_FRAME) as usize];
        file.seek(SeekFrom::Start(end - tail.len() as u64))?;
        file.read_exact(&mut tail)?;
        let Some(frame) = EMPTY_FRAMES.iter().find(|frame| tail.ends_with(frame)) else {
            return Ok(starts);
        };
        end -= frame.len() as u64;
        starts.push(end);
    }
}

/// A file that says it is `len` bytes long. An index asks that first, and uses nothing beyond.
struct Head {
    file: Compressed,
    len: u64,
}

impl Read for Head {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.file.read(output)
    }
}

impl Seek for Head {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file.seek(match target {
            SeekFrom::End(distance) => SeekFrom::Start(self.len.saturating_add_signed(distance)),
            target => target,
        })
    }
}
