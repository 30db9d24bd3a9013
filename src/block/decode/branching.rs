//! The loop that branches on the kind of tag, and takes every kind.
//!
//! On text those branches mispredict, and the other loops are twice as fast. This one takes the
//! tags that they decline, the last bytes of a block, and data whose tags each yield many bytes:
//! long literals, and runs.

use core::array::from_fn;
use core::ops::Range;

use super::lane::Lane;
use super::repeat;
use crate::block::bytes::{copy_lines, copy_prefix, view, view_mut};
use crate::block::cpu::{Vectors, with_best_instructions};
use crate::block::limits::OVERSHOOT;
use crate::block::tag::{KIND, LITERAL, MAX_COPY, Tag};

/// Copies move this many bytes at a time, so they can start as near as this.
const STRIDE: usize = repeat::UNIT;

/// Two of these hold any copy, or any short literal.
const LONG_STRIDE: usize = 2 * STRIDE;
const _: () = assert!(LONG_STRIDE <= OVERSHOOT && MAX_COPY <= 2 * LONG_STRIDE);

/// One long literal foretells another, which would cut short a pass of a faster loop. So this loop
/// goes on after one for half the stretch that it was given, up to this many bytes of output.
const MAX_EXTENSION: usize = 512;

/// At these lengths [`copy_lines`] is faster than `memcpy`.
const COPIED_BY_LINES: Range<usize> = 512..16 << 10;

/// Decodes tags until the output reaches `goal`, or somewhat more. Gives `None` if it stops short.
#[inline(always)]
pub(super) fn run(lane: &mut Lane, goal: usize) -> Option<()> {
    with_best_instructions(
        #[inline(always)]
        move |vectors| run_with(vectors, lane, goal),
    )
}

/// Decodes as many tags as it can. For a small block, choosing instructions would cost more than
/// they gain. WebAssembly has none to choose, and calls [`run`] so as to hold one copy of the loop.
#[inline(always)]
pub(super) fn run_to_end(lane: &mut Lane) {
    if cfg!(target_family = "wasm") {
        run(lane, usize::MAX)
    } else {
        run_with(Vectors::NONE, lane, usize::MAX)
    };
}

#[inline(always)]
fn run_with(vectors: Vectors, lane: &mut Lane, goal: usize) -> Option<()> {
    let extension = (goal.saturating_sub(lane.written) / 2).min(MAX_EXTENSION);
    let mut end = goal;
    // A local copy stays in registers.
    let mut local = Lane { output: &mut *lane.output, ..*lane };
    while local.written < end
        && let Some(is_long_literal) = take_tag(vectors, &mut local)
    {
        if is_long_literal {
            end = end.max(local.written + extension);
        }
    }
    (lane.read, lane.written) = (local.read, local.written);
    (lane.written >= goal).then_some(())
}

/// Decodes one tag, or one run of equal copies.
#[inline(always)]
pub(super) fn run_once(lane: &mut Lane) -> Option<()> {
    run(lane, lane.written + 1)
}

/// Gives whether the tag was a long literal.
#[inline(always)]
fn take_tag(vectors: Vectors, lane: &mut Lane) -> Option<bool> {
    let input = lane.input.get(lane.read..)?;
    if input.first()? & KIND == LITERAL {
        let Tag { size, len, .. } = Tag::parse(input)?;
        literal(vectors, input.get(size..)?, lane.output.get_mut(lane.written..)?, len)?;
        (lane.read, lane.written) = (lane.read + size + len, lane.written + len);
        return Some(len > 2 * LONG_STRIDE);
    }
    let (read, written) = take_copy(vectors, input, lane.output, lane.written)?;
    (lane.read, lane.written) = (lane.read + read, lane.written + written);
    Some(false)
}

/// Gives the input taken, and the output written.
#[inline(always)]
fn take_copy(
    vectors: Vectors,
    input: &[u8],
    output: &mut [u8],
    written: usize,
) -> Option<(usize, usize)> {
    let Tag { size, len, offset } = Tag::parse_copy(input)?;
    let offset = offset?;
    let span = output.get_mut(written.checked_sub(offset)?..)?;
    if vectors.are_wide() {
        if offset >= len && offset + MAX_COPY <= span.len() {
            return copy_ends(span, offset, len).map(|()| (size, len));
        }
    } else if len <= LONG_STRIDE && offset >= len && offset + LONG_STRIDE <= span.len() {
        *view_mut(span, offset)? = *view::<LONG_STRIDE>(span, 0)?;
        return Some((size, len));
    }
    let may_go_on = len == MAX_COPY && size == LONG_COPY_SIZE;
    let count = if may_go_on { count_equal_copies(input, span.len() - offset) } else { 1 };
    copy(vectors, span, offset, count * len)?;
    Some((count * size, count * len))
}

/// Makes a copy that does not overlap itself, with no branch on its length. As for a literal, two
/// strides overlap as far as they must. Both are read first, lest the second wait for a write.
#[inline(always)]
fn copy_ends(span: &mut [u8], offset: usize, len: usize) -> Option<()> {
    let last = len.clamp(LONG_STRIDE, MAX_COPY) - LONG_STRIDE;
    // As words a stride stays in a register. As bytes it would pass through the stack.
    let read = |start| -> Option<[u64; LONG_STRIDE / 8]> {
        let words = view::<LONG_STRIDE>(span, start)?.as_chunks().0;
        Some(from_fn(|index| u64::from_ne_bytes(words[index])))
    };
    let strides = [(0, read(0)?), (last, read(last)?)];
    let room = view_mut::<MAX_COPY>(span, offset)?;
    for (start, words) in strides {
        let to = view_mut::<LONG_STRIDE>(room, start)?.as_chunks_mut().0;
        to.iter_mut().zip(words).for_each(|(to, word)| *to = word.to_ne_bytes());
    }
    Some(())
}

/// The size of a copy-2 tag.
const LONG_COPY_SIZE: usize = 3;

/// A long match is written as many equal tags, which can be taken as one copy. Counts those that
/// start `input`: the first, and as many more as `room` holds with a stride to spare.
#[inline(always)]
fn count_equal_copies(input: &[u8], room: usize) -> usize {
    let [first, rest @ ..] = input.as_chunks::<LONG_COPY_SIZE>().0 else { return 1 };
    let most = room.saturating_sub(MAX_COPY + LONG_STRIDE) / MAX_COPY;
    1 + rest.iter().take(most).take_while(|tag| *tag == first).count()
}

#[inline(always)]
fn literal(vectors: Vectors, data: &[u8], room: &mut [u8], len: usize) -> Option<()> {
    if len == 0 {
        return None;
    }
    // Two strides that overlap as far as they must leave no branch on the length to mispredict.
    let reach = len.max(LONG_STRIDE);
    if len <= 2 * LONG_STRIDE
        && let (Some(data), Some(room)) = (data.get(..reach), room.get_mut(..reach))
    {
        *room.first_chunk_mut()? = *data.first_chunk::<LONG_STRIDE>()?;
        *room.last_chunk_mut()? = *data.last_chunk::<LONG_STRIDE>()?;
    } else if vectors.are_wide() && COPIED_BY_LINES.contains(&len) {
        copy_lines(room.get_mut(..len)?, data.get(..len)?)?;
    } else {
        copy_prefix(room.get_mut(..len)?, data.get(..len)?);
    }
    Some(())
}

/// `span` runs from the start of the copy's source to the end of the output.
#[inline(always)]
fn copy(vectors: Vectors, span: &mut [u8], offset: usize, len: usize) -> Option<()> {
    if offset + len + STRIDE > span.len() {
        // Too near the end for whole strides.
        let (history, room) = span.split_at_mut_checked(offset)?;
        copy_prefix(room.get_mut(..len)?, history.get(..len)?);
    } else if (LONG_STRIDE..=MAX_COPY).contains(&len) && offset >= LONG_STRIDE {
        // As for a literal. The second stride may read what the first has written.
        for start in [0, len - LONG_STRIDE] {
            *view_mut(span, offset + start)? = *view::<LONG_STRIDE>(span, start)?;
        }
    } else if offset > STRIDE || offset >= len {
        let mut done = 0;
        loop {
            *view_mut(span, offset + done)? = *view::<STRIDE>(span, done)?;
            done += STRIDE;
            if done >= len {
                break;
            }
        }
    } else {
        repeat::extend(vectors, span, offset, len)?;
    }
    Some(())
}
