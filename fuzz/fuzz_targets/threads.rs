//! Threads against one thread, in both directions.

#![no_main]

use hadoop_snappy_fuzz::{AnyFormat, Size, Stream, properties};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, bool, Size, Stream)| {
    let (format, three, piece, stream) = input;
    let (format, threads) = (format.get(), 2 + usize::from(three));
    properties::threads_change_nothing(format, &stream.bytes(format), threads, piece.get());
});
