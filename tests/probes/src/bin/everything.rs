//! Every call that needs no allocator, on arguments and states that the compiler cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use hadoop_snappy::*;
use probes::{bytes, keep};

probes::entry!(|| {
    one_shot(black_box(Format::Hadoop));
    streaming(black_box(Format::Hadoop));
    encoding(black_box(Format::Hadoop));
    #[cfg(feature = "control")]
    keep(bytes()[0]);
});

fn one_shot(format: Format) {
    keep(decode_into(format, bytes(), bytes()));
    keep(decode_into_heapless(format, bytes(), black_box(&mut heapless::Vec::<u8, 64>::new())));
    keep(decoded_len(format, bytes()));
    keep(required_window(format, bytes()));
    keep(Format::detect(bytes(), black_box(true)));
    for chunk in black_box(chunks(format, bytes())).flatten() {
        keep(black_box(chunk).decode_into(bytes()));
    }
}

fn streaming(format: Format) {
    fn drive(mut decoder: Decoder<impl Window>) {
        keep(black_box(&mut decoder).decode_into(bytes(), bytes(), black_box(false)));
        black_box(&mut decoder).reset();
    }
    drive(Decoder::new(format, bytes()));
    drive(Decoder::new(format, [0; 64]));
    drive(Decoder::new(format, heapless::Vec::<u8, 64>::new()));
    keep(black_box(SliceDecoder::new(format, bytes(), bytes())).decode_into(bytes()));
}

fn encoding(format: Format) {
    keep(encode_into(format, bytes(), bytes()));
    keep(max_encoded_len(format, black_box(0)));
    let table: &mut [u16] = black_box(&mut []);
    if let Ok(encoder) = Encoder::new(format, table).with_chunk_len(black_box(0)) {
        let mut encoder = black_box(encoder.with_level(black_box(Level::Dense)));
        keep(encoder.max_encoded_len(black_box(0)));
        keep(encoder.encode_into(bytes(), bytes()));
    }
}
