//! Each way of using the crate on a microcontroller, with its result checked.

#![no_std]
#![no_main]

mod update;

use cortex_m_semihosting::{debug, hprintln};
use hadoop_snappy::{Encoder, ErrorKind, Format, SliceDecoder, decode_into};
use panic_semihosting as _;
use sha2::{Digest, Sha256};
use update::{PAGE_LEN, Slot, UpdateError};

#[cortex_m_rt::entry]
fn main() -> ! {
    // The digests are those of testdata/manifest.tsv.
    let small_blocks = include_bytes!("../../../testdata/hadoop/hadoop_buffer4k_logs.snappy");
    decode_from_flash::<4096>(small_blocks, 0xe393_d9cf_e9b6_e0e3);
    #[cfg(target_abi = "eabihf")]
    {
        let default_blocks = include_bytes!("../../../testdata/hadoop/hadoop_logs.snappy");
        decode_from_flash::<65536>(default_blocks, 0x2933_022e_b2e5_236b);
    }
    update_over_uart();
    encode_a_log();
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has exited")
}

/// Decodes a file that Hadoop wrote, and compares the start of its SHA-256.
#[inline(never)]
fn decode_from_flash<const WINDOW_LEN: usize>(file: &[u8], expected: u64) {
    let mut window = [0; WINDOW_LEN];
    let mut decoder = SliceDecoder::new(Format::Hadoop, file, &mut window);
    let (mut piece, mut digest, mut total) = ([0; 256], Sha256::new(), 0);
    while let len @ 1.. = decoder.decode_into(&mut piece).unwrap() {
        digest.update(&piece[..len]);
        total += len;
    }
    assert_eq!(digest.finalize()[..8], expected.to_be_bytes());
    hprintln!("decoded {} bytes from flash in a window of {}", total, WINDOW_LEN);
}

/// Stands in for flash, which QEMU's boards cannot program.
#[derive(Default)]
struct FakeSlot {
    pages: usize,
}

impl Slot for FakeSlot {
    fn append(&mut self, _: &[u8; PAGE_LEN]) -> bool {
        self.pages += 1;
        self.pages <= 256
    }
}

/// Gives a few bytes a read, with the byte at `noisy` flipped.
struct FakeUart<'a> {
    line: core::iter::Enumerate<core::slice::Iter<'a, u8>>,
    noisy: Option<usize>,
}

impl embedded_io::ErrorType for FakeUart<'_> {
    type Error = core::convert::Infallible;
}

impl embedded_io::Read for FakeUart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Self::Error> {
        let mut len = 0;
        for (slot, (at, byte)) in buffer.iter_mut().take(7).zip(&mut self.line) {
            *slot = byte ^ u8::from(self.noisy == Some(at));
            len += 1;
        }
        Ok(len)
    }
}

#[inline(never)]
fn update_over_uart() {
    let sent = include_bytes!("../update.bin");
    let receive = |sent: &[u8], noisy| {
        let mut slot = FakeSlot::default();
        let result =
            update::receive(&mut FakeUart { line: sent.iter().enumerate(), noisy }, &mut slot);
        (result, slot.pages)
    };
    assert_eq!(receive(sent, None), (Ok(50_000), 50_000_usize.div_ceil(PAGE_LEN)));
    assert!(matches!(receive(&sent[..9000], None).0, Err(UpdateError::Link(_))));
    assert_eq!(receive(sent, Some(4)).0, Err(UpdateError::Digest));
    // Noise in the first chunk's first literal: none of that chunk reaches flash.
    let (result, pages) = receive(sent, Some(60));
    assert!(
        matches!(result, Err(UpdateError::Stream(error)) if error.kind() == ErrorKind::BadChecksum)
    );
    assert_eq!(pages, 0);
    hprintln!("received an update of {} bytes, and refused three damaged ones", sent.len());
}

#[inline(never)]
fn encode_a_log() {
    let mut log = [0; 2048];
    for (minute, line) in log.chunks_mut(16).enumerate() {
        line.copy_from_slice(b"sensor ok, t=20\n");
        line[14] += (minute * minute % 7) as u8;
    }
    let mut stream = [0; 2100];
    let len = Encoder::new(Format::Hadoop, [0; 256]).encode_into(&log, &mut stream).unwrap();
    assert!(len < log.len() / 3);

    let mut decoded = [0; 2048];
    assert_eq!(decode_into(Format::Hadoop, &stream[..len], &mut decoded), Ok(log.len()));
    assert_eq!(decoded, log);
    hprintln!("encoded {} bytes to {} with a table of 512", log.len(), len);
}
