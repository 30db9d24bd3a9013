//! The streaming decoder, under any cuts and in any window, against one-shot decoding.

#![no_main]

use hadoop_snappy_fuzz::{AnyFormat, Size, Stream, properties};

libfuzzer_sys::fuzz_target!(|input: (AnyFormat, Size, [Size; 3], [Size; 2], Stream)| {
    let (format, window, pieces, outputs, stream) = input;
    let (format, pieces, outputs) = (format.get(), pieces.map(Size::get), outputs.map(Size::get));
    properties::streams_like_one_shot(
        format,
        &stream.bytes(format),
        window.get() - 1,
        &pieces,
        &outputs,
    );
});
