//! The fast loop: whole tags, copied in strides of fixed width, in one flat buffer.
//!
//! It never fails. It stops before a tag that is cut, is invalid or lacks room, having spoiled
//! at most [`OVERSHOOT`](super::OVERSHOOT) bytes past its position. Small targets run
//! [`Lane::step`] alone; the others keep it for the tags that [`wide`] leaves.

use super::tag::Tag;
use super::{WIDE, copy_prefix, view, view_mut, wide};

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

    #[inline(always)]
    pub(super) fn run(&mut self) {
        if WIDE {
            wide::run(self);
        }
        while self.step().is_some() {}
    }

    /// Decodes one tag of any kind.
    #[inline(always)]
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
        if len <= STRIDE
            && let Some(data) = view::<STRIDE>(self.input, start)
            && let Some(room) = view_mut(self.output, self.written)
        {
            *room = *data;
        } else {
            let data = self.input.get(start..)?.get(..len)?;
            copy_prefix(self.output.get_mut(self.written..)?.get_mut(..len)?, data);
        }
        Some(())
    }

    /// Writes only what the copy yields, and overshoot, so stopping halfway does no harm.
    #[inline(always)]
    fn copy(&mut self, offset: usize, len: usize) -> Option<()> {
        let (mut to, end) = (self.written, self.written + len);
        let mut from = to.checked_sub(offset)?;
        let mut bytes = *view::<STRIDE>(self.output, from)?;
        if offset < len.min(STRIDE) {
            return self.repeat(bytes, offset, end);
        }
        loop {
            *view_mut(self.output, to)? = bytes;
            (from, to) = (from + STRIDE, to + STRIDE);
            if to >= end {
                return Some(());
            }
            bytes = *view(self.output, from)?;
        }
    }

    /// Repeats the first `period` of `bytes` up to `end`. The pattern is built in a register,
    /// because reading back what was just written stalls the processor.
    #[inline(always)]
    fn repeat(&mut self, bytes: [u8; STRIDE], period: usize, end: usize) -> Option<()> {
        if !WIDE {
            return None;
        }
        let &(spread, advance) = PERIODS.get(period.checked_sub(1)?)?;
        let unit = u128::from_le_bytes(bytes) & ((1 << (8 * period)) - 1);
        let pattern = unit.wrapping_mul(spread).to_le_bytes();
        let mut to = self.written;
        while to < end {
            *view_mut(self.output, to)? = pattern;
            to += advance;
        }
        Some(())
    }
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
