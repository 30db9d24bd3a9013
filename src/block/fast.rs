//! What the fast loops share: a [`Lane`], and a branching step for the tags that [`wide`] leaves.
//!
//! A fast loop takes whole tags, and copies in strides of fixed width in one flat buffer. It never
//! fails. It stops before a tag that is cut, is invalid or lacks room, having spoiled at most
//! [`OVERSHOOT`] bytes past its position.

use super::tag::Tag;
use super::{OVERSHOOT, WIDE, copy_prefix, narrow, view, view_mut, wide};

const STRIDE: usize = 16;

/// A block's tags and its output, with the position in each.
pub(crate) struct Lane<'a> {
    pub input: &'a [u8],
    pub read: usize,
    pub output: &'a mut [u8],
    pub written: usize,
}

impl Lane<'_> {
    /// The same positions, in buffers that end no later than the given lengths.
    #[inline(always)]
    pub(super) fn within(&mut self, input_len: usize, output_len: usize) -> Lane<'_> {
        let output_len = output_len.min(self.output.len());
        Lane {
            input: &self.input[..input_len.min(self.input.len())],
            read: self.read,
            output: &mut self.output[..output_len],
            written: self.written,
        }
    }

    /// Decodes tags for as long as it can.
    #[inline(always)]
    pub fn run(&mut self) {
        if WIDE { self.run_wide() } else { narrow::run(self) }
    }

    #[inline(never)]
    fn run_wide(&mut self) {
        if wide::is_worthwhile(self) {
            wide::run(self);
        }
        // A copy of its own stays in registers.
        let mut lane = Lane { output: &mut *self.output, ..*self };
        while lane.step().is_some() {}
        (self.read, self.written) = (lane.read, lane.written);
    }

    /// Decodes one tag of any kind.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn step(&mut self) -> Option<()> {
        let Tag { size, len, offset } = Tag::parse(self.input.get(self.read..)?)?;
        if let Some(offset) = offset {
            self.copy(offset, len)?;
            self.read += size;
        } else {
            self.literal(self.read + size, len)?;
            self.read += size + len;
        }
        self.written += len;
        Some(())
    }

    #[inline(always)]
    fn literal(&mut self, start: usize, len: usize) -> Option<()> {
        if len == 0 {
            return None;
        }
        let (data, room) = (self.input.get(start..)?, self.output.get_mut(self.written..)?);
        // Two strides that overlap as far as they must leave no branch on the length to mispredict.
        let reach = len.max(OVERSHOOT);
        if len <= 2 * OVERSHOOT
            && let (Some(data), Some(room)) = (data.get(..reach), room.get_mut(..reach))
        {
            *room.first_chunk_mut()? = *data.first_chunk::<OVERSHOOT>()?;
            *room.last_chunk_mut()? = *data.last_chunk::<OVERSHOOT>()?;
        } else {
            copy_prefix(room.get_mut(..len)?, data.get(..len)?);
        }
        Some(())
    }

    #[inline(always)]
    fn copy(&mut self, offset: usize, len: usize) -> Option<()> {
        let from = self.written.checked_sub(offset)?;
        // From the start of the source to the end of the output.
        let span = self.output.get_mut(from..)?;
        if offset + len + STRIDE > span.len() {
            let (history, room) = span.split_at_mut_checked(offset)?;
            copy_prefix(room.get_mut(..len)?, history.get(..len)?);
        } else if offset >= len.min(STRIDE) {
            let mut done = 0;
            loop {
                *view_mut(span, offset + done)? = *view::<STRIDE>(span, done)?;
                done += STRIDE;
                if done >= len {
                    break;
                }
            }
        } else {
            repeat(span, offset, len)?;
        }
        Some(())
    }
}

/// Continues the first `period` bytes of `span` for `len` more. The pattern is built in a register,
/// because reading back what was just written stalls the processor.
fn repeat(span: &mut [u8], period: usize, len: usize) -> Option<()> {
    let &(spread, advance) = PERIODS.get(period.checked_sub(1)?)?;
    let unit = u128::from_le_bytes(*span.first_chunk()?) & ((1 << (8 * period)) - 1);
    let pattern = unit.wrapping_mul(spread).to_le_bytes();
    let mut to = period;
    while to < period + len {
        *view_mut(span, to)? = pattern;
        to += advance;
    }
    Some(())
}

/// For each period from 1: the factor that repeats a unit across a stride, and the length of the
/// whole units in that stride.
static PERIODS: [(u128, usize); STRIDE - 1] = {
    let mut periods = [(0, 0); STRIDE - 1];
    let mut period = 1;
    while period < STRIDE {
        let (mut spread, mut at) = (0, 0);
        while at < STRIDE {
            spread |= 1 << (8 * at);
            at += period;
        }
        periods[period - 1] = (spread, STRIDE - STRIDE % period);
        period += 1;
    }
    periods
};
