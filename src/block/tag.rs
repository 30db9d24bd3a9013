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

pub(super) const KIND: u8 = 0b11;
pub(super) const LITERAL: u8 = 0b00;
const COPY_1: u8 = 0b01;
const COPY_2: u8 = 0b10;

/// The longest literal whose length fits in the tag's first byte.
const MAX_SHORT_LITERAL: usize = 60;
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
        // Spelled without a `match` on the kind, which would become a jump that mispredicts.
        let (first, trailer) = match *input {
            [first, a, b, c, d, ..] => (first, u32::from_le_bytes([a, b, c, d])),
            [first, a, b, c] => (first, u32::from_le_bytes([a, b, c, 0])),
            [first, a, b] => (first, u32::from_le_bytes([a, b, 0, 0])),
            [first, a] => (first, a as u32),
            [first] => (first, 0),
            [] => return None,
        };
        let (kind, upper) = (first & KIND, (first >> 2) as usize);
        let (size, len, offset) = if kind == LITERAL && upper < MAX_SHORT_LITERAL {
            (1, upper + 1, None)
        } else if kind == LITERAL {
            let count = upper + 1 - MAX_SHORT_LITERAL;
            (1 + count, low_bytes(trailer, count).wrapping_add(1) as usize, None)
        } else {
            let count = 1 << (kind - 1);
            let (len, high) = if kind == COPY_1 { ((upper & 7) + 4, upper >> 3) } else { (upper + 1, 0) };
            (1 + count, len, Some(high << 8 | low_bytes(trailer, count) as usize))
        };
        if size <= input.len() { Some(Self { size, len, offset }) } else { None }
    }
}

/// The lowest `count` bytes of `word`, for 1 to 4.
#[inline(always)]
const fn low_bytes(word: u32, count: usize) -> u32 {
    word & u32::MAX >> (32 - 8 * count)
}

/// Appends tags to a buffer. Each call gives `None` if the buffer is full.
pub(super) struct TagWriter<'a> {
    output: &'a mut [u8],
    pub written: usize,
}

impl<'a> TagWriter<'a> {
    pub fn new(output: &'a mut [u8]) -> Self {
        Self { output, written: 0 }
    }

    /// Writes the first `len` bytes of `data`, which are 1 to 65,536.
    #[inline(always)]
    pub fn literal(&mut self, data: &[u8], len: usize) -> Option<()> {
        let rest = self.output.get_mut(self.written..)?;
        let [low, high] = ((len - 1) as u16).to_le_bytes();
        // Most literals are short, and one copy of fixed width beats a call to `memcpy`.
        if len <= 16
            && let Some(data) = data.first_chunk::<16>()
            && let Some([first, room @ ..]) = rest.first_chunk_mut::<17>()
        {
            *first = low << 2 | LITERAL;
            *room = *data;
            self.written += 1 + len;
            return Some(());
        }
        match len {
            ..=MAX_SHORT_LITERAL => self.push([low << 2 | LITERAL])?,
            ..=256 => self.push([60 << 2 | LITERAL, low])?,
            _ => self.push([61 << 2 | LITERAL, low, high])?,
        }
        let room = self.output.get_mut(self.written..)?.get_mut(..len)?;
        self.written += super::copy_prefix(room, data);
        Some(())
    }

    /// Writes a match of 4 bytes or more, from under 65,536 bytes back.
    #[inline(always)]
    pub fn copy(&mut self, offset: usize, mut len: usize) -> Option<()> {
        while len > MAX_COPY {
            // Leave at least 4 bytes, so that the last piece can take the two-byte form.
            let piece = if len >= MAX_COPY + 4 { MAX_COPY } else { MAX_COPY - 4 };
            self.one_copy(offset, piece)?;
            len -= piece;
        }
        self.one_copy(offset, len)
    }

    #[inline(always)]
    fn one_copy(&mut self, offset: usize, len: usize) -> Option<()> {
        let is_short = is_short_copy(offset, len);
        let (offset, len) = (offset as u32, len as u32);
        let short = (offset >> 8 << 5) + ((len - 4) << 2) + u32::from(COPY_1);
        let long = ((len - 1) << 2) + u32::from(COPY_2);
        let first = core::hint::select_unpredictable(is_short, short, long);
        self.push((first | offset << 8).to_le_bytes())?;
        self.written -= 1 + usize::from(is_short);
        Some(())
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, bytes: [u8; N]) -> Option<()> {
        *super::view_mut(self.output, self.written)? = bytes;
        self.written += N;
        Some(())
    }
}

/// Whether a copy of 4 bytes or more takes two bytes to write, and not three.
#[inline(always)]
pub(super) fn is_short_copy(offset: usize, len: usize) -> bool {
    (len < 12) & (offset < 2048)
}
