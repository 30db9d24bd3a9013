//! `hsnap`: Snappy files on the command line.

#![forbid(unsafe_code)]

mod args;
mod failure;
mod input;
mod inspect;
mod live;
mod naming;
mod output;
mod part;
mod signals;
mod transfer;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use args::{Cli, Command, Destination, Part, SplitChoice};
use clap::{CommandFactory, Parser};
use failure::{Blame, Outcome, Report, bad_usage};
use input::{Input, Progress};
use output::Output;
use transfer::Transfer;

/// What every command needs.
struct Session {
    threads: usize,
    progress: Progress,
    report: Report,
}

fn main() -> ExitCode {
    let Cli { command, threads, quiet } = Cli::parse();
    // Plaintext on the terminal shows progress by itself, and a bar would garble it.
    let prints_data = match &command {
        Command::Cat { destination, .. } => destination.file(true).is_none(),
        Command::Decompress { destination, .. } => destination.is_stdout(),
        _ => false,
    };
    let progress = Progress::new(!(quiet || prints_data && io::stdout().is_terminal()));
    let mut session = Session { threads, report: Report::new(progress.bar.clone()), progress };
    let outcome = session.run(command);
    session.report.note(outcome);
    session.report.exit_code()
}

impl Session {
    fn run(&mut self, command: Command) -> Outcome {
        match command {
            Command::Cat { inputs, decoding, part, destination } => {
                let transfer = Transfer {
                    decoding: Some(&decoding),
                    part: checked(&part, &inputs.paths),
                    encoding: None,
                };
                self.transfer(&transfer, &inputs.paths, &destination, true)
            }
            Command::Decompress { inputs, decoding, destination } => {
                let transfer = Transfer { decoding: Some(&decoding), part: None, encoding: None };
                self.transfer(&transfer, &inputs.paths, &destination, false)
            }
            Command::Compress { inputs, format, encoding, destination } => {
                let transfer =
                    Transfer { decoding: None, part: None, encoding: Some((format, &encoding)) };
                self.transfer(&transfer, &inputs.paths, &destination, false)
            }
            Command::Convert { inputs, decoding, to, encoding, destination } => {
                let transfer = Transfer {
                    decoding: Some(&decoding),
                    part: None,
                    encoding: Some((to, &encoding)),
                };
                self.transfer(&transfer, &inputs.paths, &destination, false)
            }
            Command::Check { inputs, decoding, window } => {
                self.print_each(&inputs.paths, |session, input| {
                    inspect::check(session, input, &decoding, window)
                });
                Ok(())
            }
            Command::Info { inputs, source, json } => {
                self.print_each(&inputs.paths, |session, input| {
                    inspect::info(session, input, source.format, json)
                });
                Ok(())
            }
            Command::Split { file, parts, records, source } => {
                let paths = [file];
                require_one_file(&paths);
                let input = input::list(&paths).remove(0)?;
                let index = part::index(&input, source.format).blame(&input)?;
                index
                    .splits(parts.get(), records.byte())
                    .try_for_each(|split| self.print(&split.to_string()))
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hsnap", &mut script);
                self.print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }

    /// The inputs that exist, and whether those are all that were named.
    fn list(&mut self, paths: &[PathBuf]) -> (Vec<Input>, bool) {
        let listed = input::list(paths);
        let count = listed.len();
        let inputs: Vec<_> =
            listed.into_iter().filter_map(|input| self.report.note(input)).collect();
        self.progress
            .expect(inputs.iter().map(|input| input.regular().map(|file| file.len())).sum());
        let is_complete = inputs.len() == count;
        (inputs, is_complete)
    }

    fn transfer(
        &mut self,
        transfer: &Transfer,
        paths: &[PathBuf],
        destination: &Destination,
        joins: bool,
    ) -> Outcome {
        let (inputs, is_complete) = self.list(paths);
        // One file made from only some of its inputs would be a half file.
        if !is_complete && destination.file(joins).is_some() {
            return Ok(());
        }
        transfer.run(self, &inputs, destination, joins)
    }

    fn print_each(
        &mut self,
        paths: &[PathBuf],
        describe: impl Fn(&Self, &Input) -> Outcome<String>,
    ) {
        for input in self.list(paths).0 {
            let outcome = describe(self, &input);
            if let Some(text) = self.report.note(outcome) {
                // Even with nobody listening, the exit status speaks for every file.
                self.report.note(self.print(&text));
            }
        }
    }

    fn print(&self, line: &str) -> Outcome {
        let mut output = Output::standard();
        self.progress
            .bar
            .suspend(|| output.write_all(format!("{line}\n").as_bytes()))
            .blame(&output)
    }
}

/// `part`, if it asks for less than the whole.
fn checked<'a>(part: &'a Part, paths: &[PathBuf]) -> Option<&'a Part> {
    match (&part.split, part.records.delimiter) {
        (None, Some(_)) => bad_usage("--delimiter goes with --split"),
        (Some(SplitChoice::Printed(split)), Some(delimiter))
            if split.delimiter() != delimiter.0 =>
        {
            bad_usage(
                "the split was printed for another delimiter; give --delimiter to `hsnap split`",
            )
        }
        (None, None) if part.range.is_none() => return None,
        _ => require_one_file(paths),
    }
    Some(part)
}

fn require_one_file(paths: &[PathBuf]) {
    if !matches!(paths, [path] if path != "-" && !path.is_dir()) {
        bad_usage(
            "splits and ranges take one file, which must be seekable: not a directory or standard input",
        );
    }
}
