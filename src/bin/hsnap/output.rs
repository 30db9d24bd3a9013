//! Outputs that lose nothing: a file appears under its name only when it is complete, and replaces
//! another only by `--force`.

use std::collections::HashSet;
use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::failure::{Blame, Failure, Outcome, printable};
use crate::input::Input;
use crate::signals;

const EXISTS: &str = "already exists; --force replaces it";

pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard(io::Stdout),
    /// A device or a pipe, which cannot be swapped in whole, and must not be replaced.
    Special(File),
    /// Removed when dropped. Its name starts with a dot, so Hadoop skips one left by a kill.
    Staged {
        file: NamedTempFile,
        target: PathBuf,
        force: bool,
    },
}

impl Output {
    pub fn standard() -> Self {
        Self { name: "standard output".into(), sink: Sink::Standard(io::stdout()) }
    }

    /// The output that `-o` names, which may also be a link, a device or a pipe.
    pub fn named(path: &Path, inputs: &[&Input], kept: &mut Kept, force: bool) -> Outcome<Self> {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            let file = File::options().write(true).open(path).blame(printable(path))?;
            return Ok(Self { name: printable(path), sink: Sink::Special(file) });
        }
        if is_open_as(path, Handle::stdout()) {
            return Ok(Self::standard());
        }
        let linked = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        Self::file(linked.as_deref().unwrap_or(path), inputs, kept, force)
    }

    /// A file made from `inputs`.
    pub fn file(path: &Path, inputs: &[&Input], kept: &mut Kept, force: bool) -> Outcome<Self> {
        let name = printable(path);
        let target = std::path::absolute(path).blame(&name)?;
        let reads_stdin = inputs.iter().any(|input| input.path().is_none());
        if !kept.add(&target) || reads_stdin && is_open_as(path, Handle::stdin()) {
            return Err(Failure::new(name, "is also an input or another output; name one with -o"));
        }
        if !force && path.symlink_metadata().is_ok() {
            return Err(Failure::new(name, EXISTS));
        }
        let sources: Vec<_> = inputs.iter().filter_map(|input| input.regular()).collect();
        let file = stage(target.parent().unwrap_or(&target), &sources).blame(&name)?;
        signals::remove_on_stop(file.path());
        Ok(Self { name, sink: Sink::Staged { file, target, force } })
    }

    /// Whether this is `input` too, which would then never end.
    pub fn feeds(&self, input: &Input) -> bool {
        matches!(self.sink, Sink::Standard(_))
            && input.path().is_some_and(|path| is_open_as(path, Handle::stdout()))
    }

    pub fn commit(mut self) -> Outcome {
        self.flush().blame(&self.name)?;
        let Sink::Staged { file, target, force } = self.sink else { return Ok(()) };
        // Some file systems report a full disk only now.
        file.as_file().sync_data().blame(&self.name)?;
        match if force { file.persist(target) } else { file.persist_noclobber(target) } {
            Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => {
                Err(Failure::new(self.name, EXISTS))
            }
            result => result.map(drop).blame(self.name),
        }
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Standard(stdout) => stdout,
            Sink::Special(file) => file,
            Sink::Staged { file, .. } => file.as_file_mut(),
        }
    }
}

/// The files that not even `--force` may replace: the inputs, and the outputs made so far.
pub struct Kept(HashSet<PathBuf>);

impl Kept {
    pub fn new(inputs: &[&Input]) -> Self {
        let mut kept = Self(HashSet::new());
        for path in inputs.iter().filter_map(|input| input.path()) {
            // An input that is a link is lost with the link, and with what it leads to.
            for path in [std::path::absolute(path), path.canonicalize()].into_iter().flatten() {
                kept.add(&path);
            }
        }
        kept
    }

    /// Says whether this absolute path is new.
    fn add(&mut self, path: &Path) -> bool {
        let directory = path.parent().and_then(|parent| parent.canonicalize().ok());
        self.0.insert(
            directory
                .zip(path.file_name())
                .map_or(path.into(), |(directory, name)| directory.join(name)),
        )
    }
}

/// Whether `path` is the ordinary file behind a standard stream.
fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file()
        && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// A temporary file that allows what all of `sources` allow, or what the umask does without any.
#[cfg(unix)]
fn stage(directory: &Path, sources: &[&Metadata]) -> io::Result<NamedTempFile> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let permissions = Permissions::from_mode(if sources.is_empty() { 0o666 } else { 0o600 });
    let file = tempfile::Builder::new()
        .prefix(".hsnap")
        .permissions(permissions)
        .tempfile_in(directory)?;
    if let Some(group) = sources.first().map(|source| source.gid()) {
        // The group's rights are not to pass to another group.
        let is_kept = sources.iter().all(|source| source.gid() == group)
            && fchown(&file, None, Some(group)).is_ok();
        let mode = sources.iter().fold(0o777, |mode, source| mode & source.mode());
        let mode = if is_kept { mode } else { mode & (0o707 | mode << 3) };
        // A file system without permissions refuses this, and is none the worse.
        _ = file.as_file().set_permissions(Permissions::from_mode(mode));
    }
    Ok(file)
}

#[cfg(not(unix))]
fn stage(directory: &Path, sources: &[&Metadata]) -> io::Result<NamedTempFile> {
    let file = NamedTempFile::with_prefix_in(".hsnap", directory)?;
    sources.iter().try_for_each(|source| file.as_file().set_permissions(source.permissions()))?;
    Ok(file)
}

impl Write for Output {
    /// Standard output would keep back a last part of a line, which a live pipe may be waiting for.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write_all(bytes)?;
        self.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush()
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
