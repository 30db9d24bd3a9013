//! Raw blocks against snap: the same verdict and the same bytes.

#![no_main]

use hadoop_snappy::Format;
use hadoop_snappy_fuzz::{Stream, properties};

libfuzzer_sys::fuzz_target!(|input: Stream| {
    properties::agrees_with_reference(Format::Raw, &input.bytes(Format::Raw));
});
