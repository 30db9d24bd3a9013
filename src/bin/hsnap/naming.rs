//! The names of the files that are made from inputs, and knowing those files when they turn up again.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hadoop_snappy::Format;

use crate::failure::{Failure, Outcome, printable};
use crate::input::Input;

fn suffix(format: Format) -> &'static str {
    match format {
        Format::Framed => "sz",
        Format::Raw => "raw",
        Format::Orc => "orc-chunks",
        _ => "snappy",
    }
}

/// `path` without its suffix, if that is one of a format.
fn plain_name(path: &Path) -> Option<PathBuf> {
    let has = |&format| path.extension() == Some(OsStr::new(suffix(format)));
    Format::ALL.iter().any(has).then(|| path.with_extension(""))
}

/// The name beside `path` for what it becomes, when it is perhaps decoded and perhaps encoded.
pub fn beside(
    path: &Path,
    decodes: bool,
    encodes: Option<Format>,
) -> Result<PathBuf, &'static str> {
    // Many files that end in `.raw` have nothing to do with Snappy.
    let is_snappy = path.extension().is_some_and(|suffix| suffix == "snappy" || suffix == "sz");
    let name = match (plain_name(path).filter(|_| decodes), encodes) {
        (Some(plain), None) => plain,
        (Some(plain), Some(format)) => plain.with_added_extension(suffix(format)),
        (None, None) => return Err("has no suffix to remove; name the output with -o, or use -c"),
        (None, Some(_)) if is_snappy => {
            return Err("is already compressed; use `convert`, or name the output with -o");
        }
        (None, Some(format)) => path.with_added_extension(suffix(format)),
    };
    Ok(name)
}

/// `name` moved into `directory`, with the folders that lie within `depth` of it.
pub fn under(directory: &Path, name: &Path, depth: usize) -> PathBuf {
    let kept = name.components().skip(name.components().count().saturating_sub(depth.max(1)));
    directory.components().chain(kept).collect()
}

/// Whether `-o` names a directory, which need not exist yet if it ends with a slash.
pub fn is_directory(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// What an earlier run left in a directory is an output to replace, and not one more input.
pub fn drop_earlier_outputs(inputs: &mut Vec<&Input>, name: impl Fn(&Path) -> Option<PathBuf>) {
    let output = |path: &Path| name(path).filter(|name| name != path);
    let outputs: HashSet<_> = inputs.iter().filter_map(|input| output(input.path()?)).collect();
    let is_earlier = |path| outputs.contains(path) && output(path).is_none();
    inputs.retain(|input| !input.found().is_some_and(is_earlier));
}

/// The parts that have been joined, by their plain names. After `convert` a directory holds each
/// part twice, and its rows must not double.
#[derive(Default)]
pub struct Parts<'a>(HashMap<PathBuf, &'a Path>);

impl<'a> Parts<'a> {
    pub fn admit(&mut self, input: &'a Input) -> Outcome {
        if let Some(path) = input.found()
            && let Some(plain) = plain_name(path)
            && let first = *self.0.entry(plain).or_insert(path)
            && first != path
        {
            let first = printable(first);
            return Err(Failure::new(
                input,
                format!("is left out, as a copy of {first}; name it to read it"),
            ));
        }
        Ok(())
    }
}
