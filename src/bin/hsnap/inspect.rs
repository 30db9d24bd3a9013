//! `check` and `info`: a line or two about each input.

use std::io;

use hadoop_snappy::{Format, Summary};
use indicatif::{HumanBytes, HumanCount};

use crate::args::Decoding;
use crate::failure::{Blame, Failure, Outcome};
use crate::input::Input;
use crate::{Session, transfer};

pub fn check(
    session: &Session,
    input: &Input,
    decoding: &Decoding,
    window: Option<usize>,
) -> Outcome<String> {
    if let Some(window) = window {
        let needed = summarize(session, input, decoding.source.format)?.required_window;
        if needed > window {
            return Err(Failure::new(
                input,
                format!("needs a window of {needed} bytes, not {window}"),
            ));
        }
    } else {
        transfer::copy(transfer::decoder(session, input, decoding)?, input, &mut io::sink())
            .blame(input)??;
    }
    Ok(format!("{input}: ok"))
}

pub fn info(
    session: &Session,
    input: &Input,
    format: Option<Format>,
    json: bool,
) -> Outcome<String> {
    let Summary { format, compressed_len, plain_len, frames, blocks, required_window, .. } =
        summarize(session, input, format)?;
    let ratio = plain_len as f64 / compressed_len.max(1) as f64;
    if json {
        return Ok(serde_json::json!({
            "file": input.path().map_or("-".into(), |path| path.to_string_lossy()),
            "format": format.name(),
            "compressed_bytes": compressed_len,
            "plain_bytes": plain_len,
            "ratio": ratio,
            "frames": frames,
            "blocks": blocks,
            "window_bytes": required_window,
        })
        .to_string());
    }
    let size = |bytes| format!("{bytes} bytes ({})", HumanBytes(bytes));
    let rows = [
        ("format", format.to_string()),
        ("compressed", size(compressed_len)),
        ("plain", size(plain_len)),
        ("ratio", format!("{ratio:.2}")),
        ("frames", HumanCount(frames).to_string()),
        ("blocks", HumanCount(blocks).to_string()),
        ("window", size(required_window as u64)),
    ];
    Ok(rows
        .iter()
        .fold(input.to_string(), |text, (label, value)| format!("{text}\n  {label:<11} {value}")))
}

fn summarize(session: &Session, input: &Input, format: Option<Format>) -> Outcome<Summary> {
    Summary::read(format, session.progress.watch(input.open()?)).blame(input)
}
