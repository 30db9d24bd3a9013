//! The fast loop for large processors: no branch on the kind of tag.
//!
//! [`step`] looks a tag up in tables and copies a fixed width. What then limits speed is the
//! chain from one tag to the next: load the tag, load its size, add, about ten cycles in all.
//! There are two ways around that. [`run_pair`] interleaves two blocks, so that one's chain hides
//! the other's (1.7 times the speed). [`run`] has one block, and works out with vector
//! instructions where the next tag would be for *every* byte ahead, which leaves a single load in
//! the chain (1.5 times).

use core::hint::{cold_path, select_unpredictable};

use super::fast::Lane;
use super::tag::{KIND, LITERAL, MAX_COPY, Tag};
use super::{OVERSHOOT, copy_prefix, view, view_mut, with_best_instructions};

/// Copied for every tag. Longer tags take a branch, and a copy of [`MAX_COPY`].
const WIDTH: usize = 32;
const _: () = assert!(WIDTH <= OVERSHOOT && MAX_COPY - WIDTH <= OVERSHOOT);

/// The input that a step may read: a tag byte and the longest copy after it.
const REACH: usize = 1 + MAX_COPY;

/// The positions whose next tag is worked out at once. With [`REACH`] they just fit in a `u8`.
const SPAN: usize = 192;

/// Under this much input or output, setting up a span costs more than it saves.
const WORTHWHILE: usize = 48;

/// Each tag byte's meaning, in columns, so that every look-up folds into another instruction.
struct Tables {
    /// The bits of the two bytes after the tag byte that belong to the offset.
    offset_mask: [u32; 256],
    /// The bits of the offset that the tag byte holds.
    offset_high: [u32; 256],
    /// Under this offset a copy overlaps. A tag that [`step`] cannot take never reaches it.
    min_offset: [u32; 256],
    len: [u8; 256],
    size: [u8; 256],
}

static TABLES: Tables = {
    let mut tables = Tables {
        offset_mask: [0; 256],
        offset_high: [0; 256],
        min_offset: [u32::MAX; 256],
        len: [0; 256],
        size: [0; 256],
    };
    let mut byte = 0;
    while byte < 256 {
        let least = Tag::parse(&[byte as u8, 0, 0, 0, 0]).unwrap();
        let most = Tag::parse(&[byte as u8, 0xff, 0xff, 0xff, 0xff]).unwrap();
        tables.len[byte] = least.len as u8;
        tables.size[byte] = easy_size(byte as u8);
        match (least.size, least.offset, most.offset) {
            (1, None, None) => tables.min_offset[byte] = 0,
            (2 | 3, Some(high), Some(offset)) => {
                tables.offset_mask[byte] = (offset - high) as u32;
                tables.offset_high[byte] = high as u32;
                tables.min_offset[byte] = least.len as u32;
            }
            _ => {}
        }
        byte += 1;
    }
    tables
};

/// The input that a tag takes, data included, if it is one that [`step`] accepts.
#[inline(always)]
const fn easy_size(byte: u8) -> u8 {
    if byte & KIND == LITERAL { (byte >> 2) + 2 } else { (byte & KIND) + 1 }
}

/// Decodes a short literal, or a copy-1 or copy-2 that does not overlap, and moves `written` on.
#[inline(always)]
fn step(input: &[u8; REACH], output: &mut [u8], written: &mut usize) -> Option<()> {
    let [byte, literal @ ..] = input;
    let index = usize::from(*byte);
    view::<MAX_COPY>(output, *written)?;

    // A literal has offset 0 here, so its `copy` is in bounds too, and unused.
    let trailer = u32::from(u16::from_le_bytes([literal[0], literal[1]]));
    let offset = trailer & TABLES.offset_mask[index] | TABLES.offset_high[index];
    let copy = view::<MAX_COPY>(output, written.wrapping_sub(offset as usize))?;
    if offset < TABLES.min_offset[index] {
        return None;
    }
    let source = select_unpredictable(byte & KIND == LITERAL, literal, copy);

    let len = usize::from(TABLES.len[index]);
    if len <= WIDTH {
        *view_mut(output, *written)? = *source.first_chunk::<WIDTH>()?;
    } else {
        cold_path();
        *view_mut(output, *written)? = *source;
    }
    *written += len;
    Some(())
}

/// Advances two blocks together, until either nears its end or has a fault.
pub(crate) fn run_pair(first: &mut Lane, second: &mut Lane) {
    // With common limits the loop's state fits in registers.
    let input_len = first.input.len().min(second.input.len());
    let output_len = first.output.len().min(second.output.len());
    let (mut a, mut b) =
        (first.within(input_len, output_len), second.within(input_len, output_len));
    while a.step().and(b.step()).is_some() {
        with_best_instructions(
            #[inline(always)]
            || interleave(&mut a, &mut b),
        );
    }
    let (a, b) = ((a.read, a.written), (b.read, b.written));
    (first.read, first.written) = a;
    (second.read, second.written) = b;
}

#[inline(always)]
fn interleave(a: &mut Lane, b: &mut Lane) -> Option<()> {
    let (a_input, b_input) = (a.input, b.input.get(..a.input.len())?);
    let b_output = b.output.get_mut(..a.output.len())?;
    let (mut a_at, mut b_at) = ((a.read, a.written), (b.read, b.written));
    while advance(a_input, a.output, &mut a_at).is_some()
        && advance(b_input, b_output, &mut b_at).is_some()
    {}
    ((a.read, a.written), (b.read, b.written)) = (a_at, b_at);
    Some(())
}

#[inline(always)]
fn advance(input: &[u8], output: &mut [u8], (read, written): &mut (usize, usize)) -> Option<()> {
    let tag = view(input, *read)?;
    let size = usize::from(TABLES.size[usize::from(tag[0])]);
    step(tag, output, written)?;
    *read += size;
    Some(())
}

/// Advances one block, until it nears its end or has a fault.
pub(super) fn run(lane: &mut Lane) -> Option<()> {
    loop {
        let rest = lane.input.get(lane.read..)?;
        if rest.len().min(lane.output.len() - lane.written) < WORTHWHILE {
            return None;
        }
        if let Some(bytes) = rest.first_chunk() {
            run_span(lane, bytes, SPAN - 1)?;
        } else {
            let mut padded = [0; SPAN + REACH];
            let len = copy_prefix(&mut padded, rest);
            run_span(lane, &padded, len.min(SPAN - 1))?;
        }
    }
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
        let (mut at, mut written) = (lane.read - start, lane.written);
        (at, written) = with_best_instructions(
            #[inline(always)]
            || {
                while let Some(after) = next.get(at).map(|&after| usize::from(after))
                    && after <= limit
                    && view(bytes, at)
                        .and_then(|tag| step(tag, lane.output, &mut written))
                        .is_some()
                {
                    at = after;
                }
                (at, written)
            },
        );
        (lane.read, lane.written) = (start + at, written);
        if at > 0 && usize::from(*next.get(at)?) > limit {
            break;
        }
        lane.step()?;
    }
    Some(())
}
