//! Errors that name their file, and the exit status that they add up to.

use std::path::Path;
use std::process::ExitCode;
use std::{fmt, io};

use clap::CommandFactory;
use hadoop_snappy::{Error, ErrorKind};
use indicatif::ProgressBar;

pub struct Failure {
    name: String,
    cause: io::Error,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(
        name: impl fmt::Display,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { name: name.to_string(), cause: io::Error::other(cause) }
    }
}

pub trait Blame<T> {
    /// Puts an error down to the file with this name.
    fn blame(self, name: impl fmt::Display) -> Outcome<T>;
}

impl<T, E: Into<io::Error>> Blame<T> for Result<T, E> {
    fn blame(self, name: impl fmt::Display) -> Outcome<T> {
        self.map_err(|cause| Failure { name: name.to_string(), cause: cause.into() })
    }
}

/// A path for a message. Control characters are escaped, so that a name cannot steer a terminal.
pub fn printable(path: &Path) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    path.to_string_lossy().chars().map(escape).collect()
}

pub fn bad_usage(message: &str) -> ! {
    crate::args::Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

/// The flag that gets past an error, if one does.
fn advice(cause: &io::Error) -> &'static str {
    match cause.get_ref().and_then(|inner| inner.downcast_ref()).map(Error::kind) {
        Some(ErrorKind::WindowTooSmall) => "; raise --window-limit",
        _ => "",
    }
}

/// Prints failures as they happen, so that one bad file does not hide the others.
pub struct Report {
    bar: ProgressBar,
    has_failed: bool,
}

impl Report {
    pub fn new(bar: ProgressBar) -> Self {
        Self { bar, has_failed: false }
    }

    pub fn note<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        let Failure { name, cause } = match outcome {
            Ok(value) => return Some(value),
            Err(failure) => failure,
        };
        // Whoever closed the pipe has all that they want.
        if cause.kind() != io::ErrorKind::BrokenPipe {
            self.bar.suspend(|| eprintln!("hsnap: {name}: {cause}{}", advice(&cause)));
            self.has_failed = true;
        }
        None
    }

    pub fn exit_code(self) -> ExitCode {
        self.bar.finish_and_clear();
        ExitCode::from(u8::from(self.has_failed))
    }
}
