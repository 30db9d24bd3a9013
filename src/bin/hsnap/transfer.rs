//! `cat`, `decompress`, `compress` and `convert`: one copy, with decoding and encoding optional.

use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use hadoop_snappy::{ErrorKind, Format, Level, Reader, Writer, parallel};

use crate::args::{self, Decoding, Destination, Encoding, Part};
use crate::failure::{Blame, Failure, Outcome, bad_usage, printable};
use crate::input::Input;
use crate::live::Live;
use crate::naming::{self, Parts};
use crate::output::{Kept, Output};
use crate::{Session, part};

/// With this window, the usual chunks of every format decode.
const AMPLE_WINDOW: usize = 64 << 10;

/// Small enough to stay in the cache. A buffer large enough to be mapped by itself also starts just
/// past a page, where the kernel's copy is five times slower on some AMD processors.
const READ_LEN: usize = 96 << 10;

pub struct Transfer<'a> {
    pub decoding: Option<&'a Decoding>,
    /// What to take of the one input, if not all of it.
    pub part: Option<&'a Part>,
    pub encoding: Option<(Format, &'a Encoding)>,
}

impl Transfer<'_> {
    /// Makes one output if `destination` names a file or the transfer `joins`, and else one an input.
    pub fn run(
        &self,
        session: &mut Session,
        inputs: &[Input],
        destination: &Destination,
        joins: bool,
    ) -> Outcome {
        let (all, force) = (Vec::from_iter(inputs), destination.force);
        if let Some(path) = destination.file(joins) {
            self.fill(session, &all, Output::named(path, &all, &mut Kept::new(&all), force)?)
        } else if joins || destination.is_stdout() {
            self.fill(session, &all, self.stdout(force)?)
        } else {
            self.each(session, all, destination.output.as_deref(), force);
            Ok(())
        }
    }

    /// Makes a file from each input, beside it or else under `directory`.
    fn each(
        &self,
        session: &mut Session,
        mut inputs: Vec<&Input>,
        directory: Option<&Path>,
        force: bool,
    ) {
        if directory.is_none() {
            naming::drop_earlier_outputs(&mut inputs, |path| self.name_beside(path).ok());
        }
        let kept = &mut Kept::new(&inputs);
        for input in inputs {
            let output = match input {
                Input::File { path, depth, .. } => (self.place(input, path, *depth, directory))
                    .and_then(|path| Output::file(&path, &[input], kept, force)),
                Input::Standard if directory.is_none() => self.stdout(force),
                Input::Standard => Err(Failure::new(input, "has no name to use in a directory")),
            };
            let outcome = output.and_then(|output| self.fill(session, &[input], output));
            session.report.note(outcome);
        }
    }

    fn stdout(&self, force: bool) -> Outcome<Output> {
        if self.encoding.is_some() && !force && io::stdout().is_terminal() {
            bad_usage(
                "compressed bytes are not written to a terminal; redirect them, or use -o or --force",
            );
        }
        Ok(Output::standard())
    }

    fn name_beside(&self, path: &Path) -> Result<PathBuf, &'static str> {
        naming::beside(path, self.decoding.is_some(), self.encoding.map(|(format, _)| format))
    }

    /// Where the output for `input` goes, with the folders made that it needs.
    fn place(
        &self,
        input: &Input,
        path: &Path,
        depth: usize,
        directory: Option<&Path>,
    ) -> Outcome<PathBuf> {
        let name = self.name_beside(path).map_err(|reason| {
            // That a file is Parquet, say, is of more use than that its name will not do.
            let foreign =
                self.decoding.filter(|_| input.regular().is_some()).and_then(|decoding| {
                    part::format(input, decoding.source.format).blame(input).err()
                });
            foreign.unwrap_or(Failure::new(input, reason))
        })?;
        let Some(directory) = directory else { return Ok(name) };
        let name = naming::under(directory, &name, depth);
        fs::create_dir_all(name.parent().unwrap_or(directory)).blame(printable(directory))?;
        Ok(name)
    }

    /// Copies `inputs` to `output`. A bad input is reported and passed over, and leaves no file.
    fn fill(&self, session: &mut Session, inputs: &[&Input], mut output: Output) -> Outcome {
        if let Some(input) = inputs.iter().find(|input| output.feeds(input)) {
            return Err(Failure::new(input, "is also standard output"));
        }
        let name = output.to_string();
        if self.overfills_raw_block(inputs) {
            return Err(Failure::new(name, ErrorKind::InputTooLarge.to_string()));
        }
        let is_complete = match self.encoding {
            None => self.copy_all(session, inputs, &mut output, &name)?,
            Some((format, encoding)) => {
                let writer = writer(format, encoding, &mut output).blame(&name)?;
                let mut writer = parallel::Writer::new(writer, session.threads);
                let is_complete = self.copy_all(session, inputs, &mut writer, &name)?;
                writer.finish().blame(&name)?;
                is_complete
            }
        };
        if is_complete { output.commit() } else { Ok(()) }
    }

    /// The writer would find this out too, but only with 4 GiB read and held.
    fn overfills_raw_block(&self, inputs: &[&Input]) -> bool {
        let len: u64 = inputs.iter().filter_map(|input| input.regular()).map(Metadata::len).sum();
        matches!((self.decoding, self.encoding), (None, Some((Format::Raw, _))))
            && u32::try_from(len).is_err()
    }

    fn copy_all(
        &self,
        session: &mut Session,
        inputs: &[&Input],
        sink: &mut dyn Write,
        name: &str,
    ) -> Outcome<bool> {
        let (mut is_complete, mut parts) = (true, Parts::default());
        for input in inputs {
            let admitted = if self.decoding.is_some() { parts.admit(input) } else { Ok(()) };
            let read = match admitted.and_then(|()| self.open(session, input)) {
                Ok(reader) => copy(reader, input, sink).blame(name)?,
                Err(failure) => Err(failure),
            };
            is_complete &= session.report.note(read).is_some();
        }
        Ok(is_complete)
    }

    fn open<'a>(&self, session: &'a Session, input: &Input) -> Outcome<Box<dyn BufRead + 'a>> {
        match (self.decoding, self.part) {
            (Some(decoding), Some(part)) => part::open(session, input, decoding, part).blame(input),
            (Some(decoding), None) => Ok(Box::new(decoder(session, input, decoding)?)),
            (None, _) => Ok(Box::new(BufReader::with_capacity(
                READ_LEN,
                session.progress.watch(input.open()?),
            ))),
        }
    }
}

pub fn decoder<'a>(
    session: &'a Session,
    input: &Input,
    decoding: &Decoding,
) -> Outcome<impl BufRead + use<'a>> {
    let source = input.open()?;
    let is_live = input.regular().is_none() && session.threads != 1;
    let source = session.progress.watch(if is_live {
        Box::new(Live::new(source).blame(input)?)
    } else {
        source
    });
    let reader = match decoding.source.format {
        Some(format) => Reader::new(format, source),
        None => Reader::detect(source),
    };
    Ok(parallel::Reader::new(reader.with_window_limit(decoding.window_limit), session.threads))
}

fn writer<W>(
    format: Format,
    encoding: &Encoding,
    sink: W,
) -> Result<Writer<W>, hadoop_snappy::Error> {
    let writer = Writer::new(format, sink).with_level(match encoding.level {
        args::Level::Fast => Level::Fast,
        args::Level::Dense => Level::Dense,
    });
    match encoding.window {
        Some(window @ ..AMPLE_WINDOW) => writer.with_chunk_len(window),
        _ => Ok(writer),
    }
}

/// The outer error is the sink's, and the inner one the input's.
pub fn copy(
    mut reader: impl BufRead,
    input: &Input,
    sink: &mut dyn Write,
) -> io::Result<Result<(), Failure>> {
    loop {
        let len = match reader.fill_buf() {
            Ok([]) => return Ok(Ok(())),
            Ok(bytes) => sink.write_all(bytes).map(|()| bytes.len())?,
            Err(error) if Live::is_pause(&error) => 0,
            Err(error) => return Ok(Err(error).blame(input)),
        };
        reader.consume(len);
    }
}
