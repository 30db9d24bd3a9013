//! Finding and opening inputs, and showing how much of them has been read.

use std::ffi::OsStr;
use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use walkdir::WalkDir;

use crate::failure::{Blame, Failure, Outcome, printable};

pub enum Input {
    Standard,
    File {
        path: PathBuf,
        metadata: Box<Metadata>,
        /// How far below a directory it was found, or 0 if it was named itself.
        depth: usize,
    },
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    /// Its path, if it was not named but found in a directory.
    pub fn found(&self) -> Option<&Path> {
        if let Self::File { path, depth: 1.., .. } = self { Some(path) } else { None }
    }

    /// The metadata of an ordinary file, as opposed to a pipe or a device.
    pub fn regular(&self) -> Option<&Metadata> {
        if let Self::File { metadata, .. } = self {
            metadata.is_file().then_some(metadata)
        } else {
            None
        }
    }

    pub fn open(&self) -> Outcome<Box<dyn Read + Send>> {
        Ok(match self.path() {
            Some(path) => Box::new(File::open(path).blame(self)?),
            None => Box::new(io::stdin()),
        })
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path().map_or("standard input".into(), printable))
    }
}

/// The inputs that `paths` name. A directory is read as Hadoop reads a job's output.
pub fn list(paths: &[PathBuf]) -> Vec<Outcome<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path == "-" {
            inputs.push(Ok(Input::Standard));
        } else if path.is_dir() {
            inputs.extend(walk(path));
        } else {
            inputs.push(file(path, 0));
        }
    }
    inputs
}

fn file(path: &Path, depth: usize) -> Outcome<Input> {
    let metadata = path.metadata().blame(printable(path))?;
    Ok(Input::File { path: path.into(), metadata: metadata.into(), depth })
}

/// Spark names a column `_c0` by default, so a partition's folder may start with an underscore.
fn is_hidden(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"_") && !name.contains(&b'=')
}

fn walk(directory: &Path) -> impl Iterator<Item = Outcome<Input>> {
    let entries = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(move |entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
    entries.filter_map(move |entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| file(entry.path(), entry.depth())),
        // A dangling link fails before the filter sees its name.
        Err(error)
            if error.depth() > 0
                && error.path().and_then(Path::file_name).is_some_and(is_hidden) =>
        {
            None
        }
        Err(error) => Some(Err(Failure::new(printable(directory), error))),
    })
}

/// A bar over all inputs, which appears on a terminal once the work has proved long.
pub struct Progress {
    pub bar: ProgressBar,
    is_wanted: bool,
}

impl Progress {
    const PATIENCE: Duration = Duration::from_millis(500);

    pub fn new(is_wanted: bool) -> Self {
        Self { bar: ProgressBar::hidden(), is_wanted }
    }

    pub fn expect(&self, total: Option<u64>) {
        let template = match total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{spinner} {bytes}, {bytes_per_sec}",
        };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.bar.set_length(total.unwrap_or(0));
    }

    pub fn watch<R>(&self, reader: R) -> Watched<'_, R> {
        Watched { reader, progress: self }
    }

    pub fn advance(&self, len: usize) {
        self.bar.inc(len as u64);
        if self.is_wanted && self.bar.is_hidden() && self.bar.elapsed() > Self::PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

pub struct Watched<'a, R> {
    reader: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&len| self.progress.advance(len))
    }
}
