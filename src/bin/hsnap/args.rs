//! The command line.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use hadoop_snappy::{Format, Split};

use crate::naming::is_directory;

/// Read and write the .snappy files of Hadoop, Spark and Hive, and other Snappy formats.
#[derive(Parser)]
#[command(
    name = "hsnap",
    version,
    after_help = "\
Examples:
  hsnap cat part-00000.snappy | head          Look at a file
  hsnap cat output/ > all.jsonl               Join the parts of a job's output
  hsnap decompress output/ -o plain/          Or keep them apart, in their partitions
  hsnap cat --split 2/8 big.snappy            The lines of the second of eight parts
  hsnap compress events.jsonl                 Write events.jsonl.snappy, for Hadoop
  hsnap compress -F framed --window 4K a.bin  Write a.bin.sz, for a device with little RAM
  hsnap convert --to framed part.snappy       Write part.sz, which has checksums

Exit status: 0 for success, 1 for bad data or an I/O error, 2 for bad usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads; 0 is one for each core
    #[arg(short = 'T', long, global = true, default_value_t = 0, value_name = "N")]
    pub threads: usize,
    /// Show no progress bar
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the plaintext to standard output
    #[command(after_help = "\
Examples:
  hsnap cat output/                        All parts of a job, in order
  hsnap cat --range 1G..1025M big.snappy   One MiB of the plaintext
  hsnap cat --split 2/8 big.snappy         The lines of the second of eight parts")]
    Cat {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        decoding: Decoding,
        #[command(flatten)]
        part: Part,
        #[command(flatten)]
        destination: Destination,
    },
    /// Write each NAME.snappy, NAME.sz or NAME.raw as NAME, and keep it
    Decompress {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        decoding: Decoding,
        #[command(flatten)]
        destination: Destination,
    },
    /// Write each NAME as NAME.snappy, or with the suffix of another format, and keep it
    Compress {
        #[command(flatten)]
        inputs: Inputs,
        /// The format to write
        #[arg(short = 'F', long, value_parser = format(), default_value = "hadoop")]
        format: Format,
        #[command(flatten)]
        encoding: Encoding,
        #[command(flatten)]
        destination: Destination,
    },
    /// Write each file again in another format, and keep it
    Convert {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        decoding: Decoding,
        /// The format to write
        #[arg(long, value_parser = format(), value_name = "FORMAT")]
        to: Format,
        #[command(flatten)]
        encoding: Encoding,
        #[command(flatten)]
        destination: Destination,
    },
    /// Verify each file
    Check {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        decoding: Decoding,
        /// Also require that it decodes in a window of this size, such as 4K
        #[arg(long, value_parser = window, value_name = "SIZE")]
        window: Option<usize>,
    },
    /// Verify and describe each file: format, sizes, ratio, frames, blocks and the window needed
    Info {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        source: Source,
        /// Print a JSON object on one line for each file
        #[arg(long)]
        json: bool,
    },
    /// Print one value for each part of a file, for workers to give to `cat --split`
    #[command(after_help = "\
Example:
  hsnap split -n 8 big.snappy | xargs -P 8 -I {} sh -c 'hsnap cat --split {} big.snappy | wc -l'")]
    Split {
        file: PathBuf,
        /// The number of parts
        #[arg(short = 'n', long, value_name = "N")]
        parts: NonZeroUsize,
        #[command(flatten)]
        records: Records,
        #[command(flatten)]
        source: Source,
    },
    /// Print a script that completes hsnap's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Inputs {
    /// Files, or directories such as a job's output; - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Source {
    /// The format to read [default: told by content, which works for all but orc]
    #[arg(short = 'F', long, value_parser = format())]
    pub format: Option<Format>,
}

#[derive(Args)]
pub struct Decoding {
    #[command(flatten)]
    pub source: Source,
    /// The furthest back that a copy may reach, which bounds memory
    #[arg(long, value_parser = window, default_value = "64M", value_name = "SIZE")]
    pub window_limit: usize,
}

#[derive(Args)]
pub struct Encoding {
    /// Make a file that decodes in a window of this size, such as 4K
    #[arg(long, value_parser = window, value_name = "SIZE")]
    pub window: Option<usize>,
    /// How hard to look for matches
    #[arg(short, long, default_value = "fast")]
    pub level: Level,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Level {
    Fast,
    /// Smaller and several times slower; any Snappy decoder reads it
    Dense,
}

#[derive(Args)]
pub struct Destination {
    /// Write everything to this file; - is standard output. Except in `cat`, DIR/ gets a file for
    /// each input
    #[arg(short, long, value_name = "FILE|DIR/")]
    pub output: Option<PathBuf>,
    /// Write everything to standard output
    #[arg(short = 'c', long, conflicts_with = "output")]
    stdout: bool,
    /// Replace existing files, and write compressed bytes even to a terminal
    #[arg(short, long)]
    pub force: bool,
    /// Accepted for gzip's sake: inputs are always kept
    #[arg(short, long, hide = true)]
    keep: bool,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.stdout || self.output.as_ref().is_some_and(|path| path == "-")
    }

    /// The one file that is to hold everything. A command that `joins` takes no directory.
    pub fn file(&self, joins: bool) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-" && (joins || !is_directory(path)))
    }
}

#[derive(Args)]
pub struct Part {
    /// Only part K of N, counted from 1, or a part that `hsnap split` printed
    #[arg(long, value_parser = split, value_name = "K/N|VALUE")]
    pub split: Option<SplitChoice>,
    /// Only these bytes of the plaintext, END excluded; either side may be left out
    #[arg(long, value_parser = range, value_name = "START..END", conflicts_with_all = ["split", "delimiter"])]
    pub range: Option<Range<u64>>,
    #[command(flatten)]
    pub records: Records,
}

#[derive(Args)]
pub struct Records {
    /// The byte that ends a record in a split: a character, hex such as 0xff, or none
    /// [default: newline]. CSV with newlines inside quotes cannot be split
    #[arg(short, long, value_parser = delimiter, value_name = "BYTE")]
    pub delimiter: Option<Delimiter>,
}

impl Records {
    pub fn byte(&self) -> Option<u8> {
        self.delimiter.map_or(Some(b'\n'), |delimiter| delimiter.0)
    }
}

#[derive(Clone, Copy)]
pub struct Delimiter(pub Option<u8>);

#[derive(Clone)]
pub enum SplitChoice {
    /// Counted from 0.
    Numbered {
        number: usize,
        count: usize,
    },
    Printed(Split),
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

fn size(text: &str) -> Result<u64, String> {
    parse_size::Config::new().with_binary().parse_size(text).map_err(|error| error.to_string())
}

fn window(text: &str) -> Result<usize, String> {
    usize::try_from(size(text)?)
        .ok()
        .filter(|&size| size > 0)
        .ok_or("the size is out of range".into())
}

fn range(text: &str) -> Result<Range<u64>, String> {
    let (start, end) = text.split_once("..").ok_or("expected START..END, such as 100..2M")?;
    let side = |text: &str, default| if text.is_empty() { Ok(default) } else { size(text) };
    let range = side(start, 0)?..side(end, u64::MAX)?;
    if range.start <= range.end { Ok(range) } else { Err("the range ends before it starts".into()) }
}

fn split(text: &str) -> Result<SplitChoice, &'static str> {
    let Some((part, count)) = text.split_once('/') else {
        return text
            .parse()
            .map(SplitChoice::Printed)
            .map_err(|_| "expected K/N, or a line from `hsnap split`");
    };
    match (part.parse::<usize>(), count.parse()) {
        (Ok(part), Ok(count)) if (1..=count).contains(&part) => {
            Ok(SplitChoice::Numbered { number: part - 1, count })
        }
        _ => Err("K must be from 1 to N"),
    }
}

fn delimiter(text: &str) -> Result<Delimiter, &'static str> {
    let byte = match text.as_bytes() {
        b"none" => return Ok(Delimiter(None)),
        br"\n" => Some(b'\n'),
        br"\t" => Some(b'\t'),
        &[byte] => Some(byte),
        _ => text.strip_prefix("0x").and_then(|hex| u8::from_str_radix(hex, 16).ok()),
    };
    byte.map(|byte| Delimiter(Some(byte)))
        .ok_or("expected one ASCII character, hex such as 0xff, or none")
}
