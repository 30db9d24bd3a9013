//! Each container against an independent reading.

#![no_main]

use hadoop_snappy_fuzz::{AnyFormat, Stream, properties};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, Stream)| {
    let (format, stream) = input;
    properties::agrees_with_reference(format.get(), &stream.bytes(format.get()));
});
