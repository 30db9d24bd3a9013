//! Parts of one seekable file: splits and ranges.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use hadoop_snappy::{Format, Index, Reader, SeekReader};

use crate::Session;
use crate::args::{Decoding, Part, SplitChoice};
use crate::input::Input;

pub fn index(input: &Input, format: Option<Format>) -> io::Result<Index> {
    Index::from_reader(self::format(input, format)?, open_seekable(input)?)
}

pub fn open<'a>(
    session: &'a Session,
    input: &Input,
    decoding: &Decoding,
    part: &Part,
) -> io::Result<Box<dyn BufRead + 'a>> {
    let (format, limit, threads) = (decoding.source.format, decoding.window_limit, session.threads);
    let file = open_seekable(input)?;
    let reader: Box<dyn Read> = if let Some(choice) = &part.split {
        let split = match *choice {
            SplitChoice::Printed(ref split) => split.clone(),
            SplitChoice::Numbered { number, count } => index(input, format)?
                .split(number, count, part.records.byte())
                .expect("K is at most N"),
        };
        Box::new(split.open(file)?.with_window_limit(limit).with_threads(threads))
    } else {
        let range = part.range.clone().unwrap_or(0..u64::MAX);
        let reader = read_from(self::format(input, format)?, file, range.start, limit, threads)?;
        Box::new(reader.take(range.end - range.start))
    };
    // The file's length says nothing here, so the bar counts plaintext.
    session.progress.expect(None);
    Ok(Box::new(BufReader::with_capacity(256 << 10, session.progress.watch(reader))))
}

fn read_from(
    format: Format,
    mut file: File,
    start: u64,
    window_limit: usize,
    threads: usize,
) -> io::Result<Box<dyn Read>> {
    if let Ok(index) = Index::from_reader(format, &file) {
        let reader = SeekReader::with_index(index, file);
        let mut reader = reader.with_window_limit(window_limit).with_threads(threads);
        reader.seek(SeekFrom::Start(start))?;
        return Ok(Box::new(reader));
    }
    // A damaged file has no index, but the range may come before the damage.
    file.rewind()?;
    let mut reader = Reader::new(format, file).with_window_limit(window_limit);
    io::copy(&mut reader.by_ref().take(start), &mut io::sink())?;
    Ok(Box::new(reader))
}

/// The format that was `named`, or else the one that the file's content tells.
pub fn format(input: &Input, named: Option<Format>) -> io::Result<Format> {
    if let Some(format) = named {
        return Ok(format);
    }
    let mut prefix = Vec::new();
    open_seekable(input)?.take(Format::DETECT_LEN as u64).read_to_end(&mut prefix)?;
    Ok(Format::detect(&prefix, true).into_result()?.expect("a whole input gets an answer"))
}

fn open_seekable(input: &Input) -> io::Result<File> {
    match input.regular().and(input.path()) {
        Some(path) => File::open(path),
        None => Err(io::Error::other("splits and ranges need a file that can seek, not a pipe")),
    }
}
