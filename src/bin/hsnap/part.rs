//! Parts of one seekable file: splits and ranges.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use hadoop_snappy::{Format, Index, SeekReader};

use crate::Session;
use crate::args::{Part, SplitChoice};
use crate::input::Input;

pub fn index(input: &Input, format: Option<Format>) -> io::Result<Index> {
    let mut file = open_seekable(input)?;
    let format = match format {
        Some(format) => format,
        None => {
            let mut prefix = Vec::new();
            file.by_ref().take(Format::DETECT_LEN as u64).read_to_end(&mut prefix)?;
            Format::detect(&prefix, true).into_result()?.expect("a whole input gets an answer")
        }
    };
    Index::from_reader(format, file)
}

pub fn open<'a>(
    session: &'a Session,
    input: &Input,
    format: Option<Format>,
    part: &Part,
) -> io::Result<Box<dyn BufRead + 'a>> {
    let file = open_seekable(input)?;
    let (reader, len): (Box<dyn Read>, _) = if let Some(choice) = &part.split {
        let split = match *choice {
            SplitChoice::Printed(ref split) => split.clone(),
            SplitChoice::Numbered { number, count } => index(input, format)?
                .split(number, count, part.records.byte())
                .expect("K is at most N"),
        };
        (
            Box::new(split.open(file)?.with_threads(session.threads)),
            split.range().end - split.range().start,
        )
    } else {
        let range = part.range.clone().unwrap_or(0..u64::MAX);
        let mut reader =
            SeekReader::with_index(index(input, format)?, file).with_threads(session.threads);
        let len = range.end.min(reader.index().plain_len()).saturating_sub(range.start);
        reader.seek(SeekFrom::Start(range.start))?;
        (Box::new(reader.take(len)), len)
    };
    // Only the plaintext's length is known here, so that is what the bar counts.
    session.progress.expect(Some(len));
    Ok(Box::new(BufReader::with_capacity(256 << 10, session.progress.watch(reader))))
}

fn open_seekable(input: &Input) -> io::Result<File> {
    match input.regular().and(input.path()) {
        Some(path) => File::open(path),
        None => Err(io::Error::other("splits and ranges need a file that can seek, not a pipe")),
    }
}
