//! The index, seeks and splits against the plaintext, and the parser of printed splits.

#![no_main]

use hadoop_snappy::Split;
use hadoop_snappy_fuzz::{AnyFormat, Stream, properties};

/// Positions, and the length to read at each.
type Seeks = [(u32, u16); 4];

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, Seeks, u8, Option<u8>, u64, Stream)| {
    let (format, seeks, count, delimiter, forged, stream) = input;
    let (format, count) = (format.get(), usize::from(count));
    let bytes = stream.bytes(format);
    properties::index_is_exact(format, &bytes, &seeks, count % 20, delimiter);
    properties::forged_split_is_harmless(format, &bytes, count, forged >> (forged % 64));

    if let Ok(split) = String::from_utf8_lossy(&bytes).parse::<Split>() {
        assert_eq!(
            split.to_string().parse::<Split>().map(|again| again.range()),
            Ok(split.range())
        );
    }
});
