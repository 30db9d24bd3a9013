//! Detection, on any prefix.

#![no_main]

use hadoop_snappy_fuzz::{AnyFormat, Size, Stream, properties};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, Size, Stream)| {
    let (format, cut, stream) = input;
    properties::detection_is_stable(&stream.bytes(format.get()), cut.get() - 1);
});
