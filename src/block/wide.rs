//! The fast loop for large processors: no branch on the kind of tag.
//!
//! [`step`] looks a tag up in tables and copies a fixed width. What then limits speed is the
//! chain from one tag to the next: load the tag, load its size, add, about ten cycles in all.
//! There are two ways around that. [`run_pair`] interleaves two blocks, so that one's chain hides
//! the other's (2.0 times snap, from 1.1). [`run`] has one block, and works out with vector
//! instructions where the next tag would be for *every* byte ahead, which leaves a single load in
//! the chain (1.9 times).

use core::hint::{cold_path, select_unpredictable};

use super::fast::Lane;
use super::tag::{KIND, LITERAL, MAX_COPY, Tag};
use super::{OVERSHOOT, copy_prefix, view, view_mut, with_best_instructions};

/// Copied for every tag. Longer tags take a branch, and a copy of [`MAX_COPY`].
const WIDTH: usize = 32;
const _: () = assert!(WIDTH <= OVERSHOOT && MAX_COPY - WIDTH <= OVERSHOOT);

/// The input that a step may read: a tag byte and the longest copy after it.
pub(super) const REACH: usize = 1 + MAX_COPY;

/// The positions whose next tag is worked out at once. With [`REACH`] they just fit in a `u8`.
const SPAN: usize = 192;

/// With less input or output than this, setting up a span costs more than it saves.
const MIN_INPUT: usize = 32;
const MIN_OUTPUT: usize = 320;

/// Each tag byte's meaning, in columns, so that every look-up folds into another instruction.
struct Tables {
    /// The bits of the two bytes after the tag byte that belong to the offset.
    offset_mask: [u32; 256],
    /// The bits of the offset that the tag byte holds. For a literal, its length.
    offset_high: [u32; 256],
    len: [u8; 256],
    size: [u8; 256],
}

static TABLES: Tables = {
    let mut tables =
        Tables { offset_mask: [0; 256], offset_high: [0; 256], len: [0; 256], size: [0; 256] };
    let mut byte = 0;
    while byte < 256 {
        let least = Tag::parse(&[byte as u8, 0, 0, 0, 0]).unwrap();
        let most = Tag::parse(&[byte as u8, 0xff, 0xff, 0xff, 0xff]).unwrap();
        let (mask, high) = match (least.size, least.offset, most.offset) {
            // A literal poses as a copy that just avoids overlap, so one check serves both.
            (1, None, None) => (0, least.len),
            (2 | 3, Some(high), Some(offset)) => (offset - high, high),
            // Long literals and copy-4 pose as copies from offset 0, and are declined.
            _ => (0, 0),
        };
        (tables.offset_mask[byte], tables.offset_high[byte]) = (mask as u32, high as u32);
        (tables.len[byte], tables.size[byte]) = (least.len as u8, easy_size(byte as u8));
        byte += 1;
    }
    tables
};

/// The input that a tag takes, data included, if it is one that [`step`] accepts.
#[inline(always)]
const fn easy_size(byte: u8) -> u8 {
    if byte & KIND == LITERAL { (byte >> 2) + 2 } else { (byte & KIND) + 1 }
}

/// Whether a tag that [`step`] accepts yields more than [`WIDTH`] bytes. The branch on this is the
/// one that mispredicts, and without a look-up it does so sooner (3% overall).
#[inline(always)]
const fn is_long(byte: usize) -> bool {
    byte & 0x81 == 0x80
}

/// Decodes a short literal, or a copy-1 or copy-2 that does not overlap, and gives its length.
#[inline(always)]
pub(super) fn step(tag: &[u8; REACH], output: &mut [u8], written: usize) -> Option<usize> {
    let [byte, literal @ ..] = tag;
    let index = usize::from(*byte);
    view::<MAX_COPY>(output, written)?;

    let trailer = u32::from(u16::from_le_bytes([literal[0], literal[1]]));
    let offset = trailer & TABLES.offset_mask[index] | TABLES.offset_high[index];
    let history = view::<MAX_COPY>(output, written.wrapping_sub(offset as usize))?;
    let len = usize::from(TABLES.len[index]);
    if (offset as usize) < len {
        cold_path();
        return None;
    }
    let source = select_unpredictable(byte & KIND == LITERAL, literal, history);
    if !is_long(index) {
        *view_mut::<MAX_COPY>(output, written)?.first_chunk_mut()? =
            *source.first_chunk::<WIDTH>()?;
    } else {
        cold_path();
        // As one copy, this would be a call in WebAssembly, for which the loop would spill.
        let [head, tail] = *source.as_chunks::<WIDTH>().0.first_chunk()?;
        let room = view_mut::<MAX_COPY>(output, written)?;
        *room.first_chunk_mut()? = head;
        *room.last_chunk_mut()? = tail;
    }
    Some(len)
}

/// Advances two blocks from their starts, until either nears its end or has a fault. `both` starts
/// with the input of the first and ends with that of the second.
pub(crate) fn run_pair(both: &[u8], first: &mut Lane, second: &mut Lane) -> Option<()> {
    // With one input, and one limit for the outputs, the loop's state just fits in registers.
    let second_start = both.len().checked_sub(second.input.len())?;
    let output_len = first.output.len().min(second.output.len());
    let mut a = Lane { input: both, read: 0, output: &mut first.output[..output_len], written: 0 };
    let mut b = Lane {
        input: both,
        read: second_start,
        output: &mut second.output[..output_len],
        written: 0,
    };
    loop {
        let (at, a_output, b_output) =
            ([(a.read, a.written), (b.read, b.written)], &mut *a.output, &mut *b.output);
        let a_stopped;
        ([(a.read, a.written), (b.read, b.written)], a_stopped) = with_best_instructions(
            #[inline(always)]
            move || interleave(both, a_output, b_output, at),
        );
        if (if a_stopped { &mut a } else { &mut b }).step().is_none() {
            break;
        }
    }
    // A damaged first block may have run on into the second. It then starts again, alone.
    if a.read <= first.input.len() {
        (first.read, first.written) = (a.read, a.written);
    }
    (second.read, second.written) = (b.read - second_start, b.written);
    Some(())
}

/// Where a block is in its input and in its output.
type Position = (usize, usize);

/// Takes turns until [`step`] declines a tag. Gives the positions, and whether that tag is `a`'s.
#[inline(always)]
fn interleave(
    input: &[u8],
    a_output: &mut [u8],
    b_output: &mut [u8],
    [mut a, mut b]: [Position; 2],
) -> ([Position; 2], bool) {
    let Some(b_output) = b_output.get_mut(..a_output.len()) else { return ([a, b], false) };
    loop {
        if advance(input, a_output, &mut a).is_none() {
            return ([a, b], true);
        }
        if advance(input, b_output, &mut b).is_none() {
            return ([a, b], false);
        }
    }
}

#[inline(always)]
fn advance(input: &[u8], output: &mut [u8], (read, written): &mut Position) -> Option<()> {
    let tag = view(input, *read)?;
    let byte = tag[0];
    *written += step(tag, output, *written)?;
    *read += usize::from(TABLES.size[usize::from(byte)]);
    Some(())
}

/// Whether there is enough to do to repay setting up a span.
#[inline(always)]
pub(super) fn is_worthwhile(lane: &Lane) -> bool {
    lane.input.len() - lane.read >= MIN_INPUT && lane.output.len() - lane.written >= MIN_OUTPUT
}

/// Advances one block, until it nears its end or has a fault.
pub(super) fn run(lane: &mut Lane) -> Option<()> {
    while lane.input.len() - lane.read >= MIN_INPUT && lane.output.len() - lane.written > MAX_COPY {
        let rest = lane.input.get(lane.read..)?;
        if let Some(bytes) = rest.first_chunk() {
            run_span(lane, bytes, SPAN - 1)?;
        } else {
            let mut padded = [0; SPAN + REACH];
            let len = copy_prefix(&mut padded, rest);
            run_span(lane, &padded, len.min(SPAN - 1))?;
        }
    }
    Some(())
}

/// Decodes the tags that start `bytes`, as far as they end within `limit`. Takes one at least.
#[inline(always)]
fn run_span(lane: &mut Lane, bytes: &[u8; SPAN + REACH], limit: usize) -> Option<()> {
    let start = lane.read;
    let mut next = [0; SPAN];
    with_best_instructions(
        #[inline(always)]
        || {
            for (at, next) in next.iter_mut().enumerate() {
                *next = (at as u8).wrapping_add(easy_size(bytes[at]));
            }
        },
    );
    while lane.read - start <= limit {
        let (at, written, output, next) =
            (lane.read - start, lane.written, &mut *lane.output, &next);
        let (at, written) = with_best_instructions(
            #[inline(always)]
            move || follow(bytes, next, limit, at, output, written),
        );
        (lane.read, lane.written) = (start + at, written);
        if at > 0 && usize::from(*next.get(at)?) > limit {
            break;
        }
        lane.step()?;
    }
    Some(())
}

/// Follows `next` from `at` for as long as [`step`] can, and gives the positions reached.
#[inline(always)]
fn follow(
    bytes: &[u8; SPAN + REACH],
    next: &[u8; SPAN],
    limit: usize,
    mut at: usize,
    output: &mut [u8],
    mut written: usize,
) -> (usize, usize) {
    let limit = limit.min(SPAN - 1);
    while let Some(after) = next.get(at).map(|&after| usize::from(after))
        && after <= limit
        && let Some(len) = view(bytes, at).and_then(|tag| step(tag, output, written))
    {
        (at, written) = (after, written + len);
    }
    (at, written)
}
