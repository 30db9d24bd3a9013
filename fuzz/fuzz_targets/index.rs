//! The index, seeks and splits against the plaintext, and the parser of printed splits.

#![no_main]

use std::io::Cursor;

use hadoop_snappy::Split;
use hadoop_snappy_fuzz::{AnyFormat, Stream, drive, properties};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, [(u32, u16); 4], u8, Option<u8>, Stream)| {
    let (format, seeks, count, delimiter, stream) = input;
    let bytes = stream.bytes(format.get());
    properties::index_is_exact(format.get(), &bytes, &seeks, usize::from(count % 20), delimiter);

    if let Ok(split) = String::from_utf8_lossy(&bytes).parse::<Split>()
        && let Ok(reader) = split.open(Cursor::new(&bytes))
    {
        drive::reading(reader, 100);
    }
});
