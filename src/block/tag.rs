//! The elements of a raw block, read and written.
//!
//! ```text
//! LLLLLL00 data           literal of L + 1 bytes; for L >= 60, L is in the next 1 to 4 bytes
//! OOOLLL01 offset:1       copy of L + 4 bytes; OOO are bits 8 to 10 of the offset
//! LLLLLL10 offset:2       copy of L + 1 bytes
//! LLLLLL11 offset:4       copy of L + 1 bytes
//! ```
//!
//! Numbers are little-endian. A copy may overlap its own output, and then repeats it.

use core::hint::{cold_path, select_unpredictable};
use core::ops::Range;

use super::{copy_prefix, view, view_mut};

pub(super) const KIND: u8 = 0b11;
pub(super) const LITERAL: u8 = 0b00;
pub(super) const COPY_1: u8 = 0b01;
pub(super) const COPY_2: u8 = 0b10;

/// The longest literal whose length fits in the tag's first byte.
pub(super) const MAX_SHORT_LITERAL: usize = 60;
/// The shortest copy that is worth writing.
pub(super) const MIN_COPY: usize = 4;
pub(super) const MAX_COPY: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    /// The bytes that the tag takes, without a literal's data.
    pub size: usize,
    /// The bytes that it yields. A literal of 2^32 bytes, which no block can hold, reads as 0.
    pub len: usize,
    /// How far back a copy starts. A literal has none.
    pub offset: Option<usize>,
}

impl Tag {
    /// Reads the tag that starts `input`, if all of it is there.
    #[inline(always)]
    pub const fn parse(input: &[u8]) -> Option<Self> {
        let &[first, ref trailer @ ..] = input else { return None };
        let (kind, upper) = (first & KIND, (first >> 2) as usize);
        // A `match` on the kind would become one jump, which mispredicts more than these tests do.
        let (size, len, offset) = if kind == LITERAL && upper < MAX_SHORT_LITERAL {
            (1, upper + 1, None)
        } else if kind == LITERAL {
            let count = upper + 1 - MAX_SHORT_LITERAL;
            let Some((bytes, _)) = trailer.split_at_checked(count) else { return None };
            (1 + count, little_endian(bytes).wrapping_add(1) as usize, None)
        } else if kind & COPY_2 == 0 {
            let &[low, ..] = trailer else { return None };
            (2, (upper & 7) + 4, Some(upper >> 3 << 8 | low as usize))
        } else if kind & COPY_1 == 0 {
            let Some(&offset) = trailer.first_chunk() else { return None };
            (3, upper + 1, Some(u16::from_le_bytes(offset) as usize))
        } else {
            let Some(&offset) = trailer.first_chunk() else { return None };
            (5, upper + 1, Some(u32::from_le_bytes(offset) as usize))
        };
        Some(Self { size, len, offset })
    }
}

#[inline(always)]
const fn little_endian(mut bytes: &[u8]) -> u32 {
    let mut value = 0;
    while let &[ref lower @ .., top] = bytes {
        (value, bytes) = (value << 8 | top as u32, lower);
    }
    value
}

/// Literals up to this long are copied at this width, which beats a call to `memcpy`.
const STRIDE: usize = 32;

/// Appends tags to a buffer. Each call gives `None` if the buffer is full.
pub(super) struct TagWriter<'a> {
    output: &'a mut [u8],
    written: usize,
}

impl<'a> TagWriter<'a> {
    pub fn new(output: &'a mut [u8]) -> Self {
        Self { output, written: 0 }
    }

    /// Writes `input[literal]`, which may be empty, and then a match of 4 bytes or more from under
    /// 65,536 bytes back.
    #[inline(always)]
    pub fn sequence(
        &mut self,
        input: &[u8],
        literal: Range<usize>,
        offset: usize,
        len: usize,
    ) -> Option<()> {
        let literal_len = literal.end - literal.start;
        if literal_len <= STRIDE
            && len <= MAX_COPY
            && let Some(room) = view_mut::<{ 1 + STRIDE + 4 }>(self.output, self.written)
            && let Some(data) = view::<STRIDE>(input, literal.start)
        {
            let mut at = 0;
            if literal_len > 0 {
                let [first, rest @ ..] = room;
                *first = (literal_len as u8 - 1) << 2 | LITERAL;
                *rest.first_chunk_mut()? = *data;
                at = 1 + literal_len;
            }
            let (tag, size) = copy_tag(offset, len);
            *room.get_mut(at..)?.first_chunk_mut()? = tag;
            self.written += at + size;
        } else {
            cold_path();
            // By value, so that the usual case keeps its position in a register.
            let tags = TagWriter { output: self.output, written: self.written };
            self.written = tags.long_sequence(input.get(literal)?, offset, len)?;
        }
        Some(())
    }

    /// Writes a last literal, which may be empty, and gives the length of all the tags.
    #[inline(always)]
    pub fn finish(mut self, literal: &[u8]) -> Option<usize> {
        let [low, high] = (literal.len().wrapping_sub(1) as u16).to_le_bytes();
        match literal.len() {
            0 => return Some(self.written),
            1..=MAX_SHORT_LITERAL => self.push([low << 2 | LITERAL], 1)?,
            61..=256 => self.push([60 << 2 | LITERAL, low], 2)?,
            _ => self.push([61 << 2 | LITERAL, low, high], 3)?,
        }
        let room = self.output.get_mut(self.written..)?.get_mut(..literal.len())?;
        Some(self.written + copy_prefix(room, literal))
    }

    #[inline(never)]
    fn long_sequence(mut self, literal: &[u8], offset: usize, mut len: usize) -> Option<usize> {
        self.written = TagWriter { output: self.output, written: self.written }.finish(literal)?;
        while len >= MAX_COPY + MIN_COPY {
            self.push_copy(offset, MAX_COPY)?;
            len -= MAX_COPY;
        }
        // The last piece keeps enough for the two-byte form.
        if len > MAX_COPY {
            self.push_copy(offset, MAX_COPY - MIN_COPY)?;
            len -= MAX_COPY - MIN_COPY;
        }
        self.push_copy(offset, len)?;
        Some(self.written)
    }

    #[inline(always)]
    fn push_copy(&mut self, offset: usize, len: usize) -> Option<()> {
        let (tag, size) = copy_tag(offset, len);
        self.push(tag, size)
    }

    /// Writes all of `bytes`, and keeps `size` of them.
    #[inline(always)]
    fn push<const N: usize>(&mut self, bytes: [u8; N], size: usize) -> Option<()> {
        *view_mut(self.output, self.written)? = bytes;
        self.written += size;
        Some(())
    }
}

/// The tag for a copy of 4 to 64 bytes, and its size.
#[inline(always)]
fn copy_tag(offset: usize, len: usize) -> ([u8; 4], usize) {
    let size = copy_size(offset, len);
    let (offset, len) = (offset as u32, len as u32);
    let copy_2 = (offset << 8) + ((len - 1) << 2) + u32::from(COPY_2);
    // The same, but for the kind, the bias of the length and the offset's top bits.
    let copy_1 = copy_2 + (offset >> 8 << 5) - (3 << 2) - u32::from(COPY_2 - COPY_1);
    (select_unpredictable(size == 2, copy_1, copy_2).to_le_bytes(), size)
}

/// The size of the tag for a copy of 4 to 64 bytes.
#[inline(always)]
pub(super) fn copy_size(offset: usize, len: usize) -> usize {
    3 - usize::from((len < 12) & (offset < 2048))
}
