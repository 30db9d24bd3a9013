//! Encoding at both levels, with any table and chunk length, read back by snap and by us.

#![no_main]

use hadoop_snappy::{Format, Level};
use hadoop_snappy_fuzz::properties::{self, Settings};
use hadoop_snappy_fuzz::{AnyFormat, Size, Stream};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, bool, [Size; 3], Stream)| {
    let (format, is_dense, [chunk_len, table_len, piece], stream) = input;
    // The plaintext of a script is full of matches at all distances.
    let bytes = stream.bytes(Format::Raw);
    let plain = properties::one_shot(Format::Raw, &bytes).unwrap_or(bytes);
    let level = if is_dense { Level::Dense } else { Level::Fast };
    let settings = Settings { level, chunk_len: chunk_len.get(), table_len: 255 + table_len.get() };
    properties::round_trips(format.get(), &plain, settings, piece.get());
});
