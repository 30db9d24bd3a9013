//! Holds the decoder to its budgets on the Cortex-M4: state, stack, and instructions beside a plain
//! decoder. Under `qemu -icount` the figures repeat exactly.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_semihosting::{debug, hprintln};
use hadoop_snappy::{Decoder, Format, SliceDecoder, decode_into};
use panic_semihosting as _;

const MAX_STATE: usize = 128;
const MAX_STACK: usize = 512;
const MIN_SPEEDUP: f32 = 2.0;

/// SysTick runs at 25 MHz on this board, and `-icount shift=0` runs an instruction a nanosecond.
const INSTRUCTIONS_PER_TICK: u32 = 40;
const BLOCK_LEN: usize = 218_422;

macro_rules! testdata {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../../../testdata/", $name)).as_slice())
    };
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut clock = cortex_m::Peripherals::take().unwrap().SYST;
    clock.set_clock_source(SystClkSource::Core);
    clock.set_reload(0xff_ffff);
    clock.clear_current();
    clock.enable_counter();
    while SYST::get_current() == 0 {}

    let (mut ours, mut plain) = ([0; BLOCK_LEN], [0; BLOCK_LEN]);
    let files = [
        testdata!("hadoop/spark_csv.snappy"),
        testdata!("hadoop/spark_text.snappy"),
        testdata!("hadoop/hadoop_buffer4k_logs.snappy"),
        testdata!("hadoop/hadoop_runs.snappy"),
    ];
    for (name, file) in files {
        let frame = first_frame(file);
        let (len, fast) = instructions(|| decode_into(Format::Hadoop, frame, &mut ours).unwrap());
        let (_, slow) = instructions(|| byte_at_a_time(&frame[8..], &mut plain).unwrap());
        assert_eq!(ours[..len], plain[..len]);
        let (fast, slow) = (fast as f32 / len as f32, slow as f32 / len as f32);
        hprintln!(
            "{}: {:.1} instructions a byte, against {:.1}: {:.2} times",
            name,
            fast,
            slow,
            slow / fast
        );
        assert!(slow / fast >= MIN_SPEEDUP);
    }

    let state = size_of::<Decoder<[u8; 4096]>>() - 4096;
    hprintln!("state: {} bytes beside the window, of at most {}", state, MAX_STATE);
    assert!(state <= MAX_STATE);

    let (window, page) = (&mut plain[..65_536], &mut [0; 256]);
    let streams = [
        (Format::Hadoop, first_frame(files[0].1)),
        (Format::Framed, testdata!("framed/snappyjava_small_chunks.sz").1),
        (Format::Xerial, testdata!("xerial/concat.snappy").1),
    ];
    for (format, stream) in streams {
        let format = black_box(format);
        let one_shot = stack(&mut || _ = decode_into(format, stream, &mut ours).unwrap());
        let mut decoder = SliceDecoder::new(format, stream, &mut *window);
        let streaming = stack(&mut || while decoder.decode_into(page).unwrap() > 0 {});
        hprintln!(
            "stack, {}: {} bytes one-shot, {} streaming, of at most {}",
            format,
            one_shot,
            streaming,
            MAX_STACK
        );
        assert!(one_shot.max(streaming) <= MAX_STACK);
    }
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has exited")
}

fn first_frame(file: &[u8]) -> &[u8] {
    &file[..8 + u32::from_be_bytes(file[4..8].try_into().unwrap()) as usize]
}

#[inline(never)]
fn instructions<T>(job: impl FnOnce() -> T) -> (T, u32) {
    let start = SYST::get_current();
    let result = black_box(job());
    (result, (start.wrapping_sub(SYST::get_current()) & 0xff_ffff) * INSTRUCTIONS_PER_TICK)
}

/// Paints the stack, runs `job`, and sees how much of the paint is gone.
#[inline(never)]
fn stack(job: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0xcccc_cccc;
    let top = cortex_m::register::msp::read() as usize;
    let mut address = top - 4 * MAX_STACK;
    let bottom = address;
    while address < top {
        // SAFETY: RAM below the stack pointer is free, and no interrupt is enabled.
        unsafe { (address as *mut u32).write_volatile(PAINT) };
        address += 4;
    }
    black_box(job)();
    address = bottom;
    // SAFETY: as above.
    while address < top && unsafe { (address as *const u32).read_volatile() } == PAINT {
        address += 4;
    }
    top - address
}

/// The decoder that one would write from the specification.
fn byte_at_a_time(block: &[u8], output: &mut [u8]) -> Option<usize> {
    let mut input = block.iter().map(|&byte| usize::from(byte));
    while input.next()? >= 0x80 {}
    let mut written = 0;
    while let Some(tag) = input.next() {
        let mut number =
            |count| (0..count).try_fold(0, |sum, at| Some(sum | input.next()? << (8 * at)));
        let (len, offset) = match (tag & 3, tag >> 2) {
            (0, upper @ ..60) => (upper + 1, None),
            (0, upper) => (number(upper - 59)?.checked_add(1)?, None),
            (1, upper) => ((upper & 7) + 4, Some(upper >> 3 << 8 | input.next()?)),
            (2, upper) => (upper + 1, Some(input.next()? | input.next()? << 8)),
            (_, upper) => (upper + 1, Some(number(4)?)),
        };
        if let Some(offset) = offset {
            let from = written - Some(offset).filter(|offset| (1..=written).contains(offset))?;
            for at in 0..len {
                *output.get_mut(written + at)? = output[from + at];
            }
        } else {
            for slot in output.get_mut(written..)?.get_mut(..len)? {
                *slot = input.next()? as u8;
            }
        }
        written += len;
    }
    Some(written)
}
