//! Outputs that lose nothing: a file appears under its name only when it is complete, and replaces
//! another only by `--force`.

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Blame, Failure, Outcome, printable};
use crate::input::Input;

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

    /// A file made from `inputs`.
    pub fn create(path: &Path, inputs: &[&Input], force: bool) -> Outcome<Self> {
        let name = printable(path);
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            let file = File::options().write(true).open(path).blame(&name)?;
            return Ok(Self { name, sink: Sink::Special(file) });
        }
        let is_same = |input: &&Input| match input.path() {
            Some(other) => {
                input.regular().is_some() && same_file::is_same_file(path, other).unwrap_or(false)
            }
            None => same_file::Handle::stdin()
                .is_ok_and(|stdin| same_file::Handle::from_path(path).is_ok_and(|it| it == stdin)),
        };
        if inputs.iter().any(is_same) {
            return Err(Failure::new(name, "is also an input; name another output with -o"));
        }
        if !force && path.symlink_metadata().is_ok() {
            return Err(Failure::new(name, EXISTS));
        }
        // Through a link, it is the file that is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).blame(&name)?;
        let sources: Vec<_> = inputs.iter().filter_map(|input| input.regular()).collect();
        let file = stage(target.parent().unwrap_or(&target), &sources).blame(&name)?;
        Ok(Self { name, sink: Sink::Staged { file, target, force } })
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
