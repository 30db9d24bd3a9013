//! Compressing one fragment of up to 64 KiB, and the fast search for matches.

use core::num::NonZeroUsize;

use super::tag::TagWriter;
use super::{FRAGMENT, dense, view, with_best_instructions};

/// How hard an encoder looks for matches. Any Snappy decoder reads either level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Snappy's usual trade: the first match found is taken.
    #[default]
    Fast,
    /// Smaller and several times slower, for data that is packed once and read often.
    Dense,
}

pub(crate) const MIN_TABLE_LEN: usize = 256;

/// The tag of a literal that holds a whole fragment.
const FRAGMENT_OVERHEAD: usize = 3;

/// The most that `plain_len` bytes take as tags. Saturates.
pub(crate) const fn max_compressed_len(plain_len: usize, fragment_len: NonZeroUsize) -> usize {
    let fragments = plain_len.div_ceil(fragment_len.get());
    plain_len.saturating_add(fragments.saturating_mul(FRAGMENT_OVERHEAD))
}

/// The table entries past which `plain_len` bytes gain nothing. A power of two.
pub(crate) fn useful_table_len(plain_len: usize, level: Level) -> usize {
    let positions = plain_len.clamp(MIN_TABLE_LEN, FRAGMENT).next_power_of_two();
    match level {
        Level::Fast => positions.min(1 << 15),
        Level::Dense => positions * 2,
    }
}

/// Writes the tags for `fragment`, which is not empty, and gives their length.
pub(crate) fn compress(
    fragment: &[u8],
    level: Level,
    table: &mut [u16],
    output: &mut [u8],
) -> Option<usize> {
    let table_len = useful_table_len(fragment.len(), level).min(1 << table.len().checked_ilog2()?);
    let table = table.get_mut(..table_len)?;
    table.fill(0);
    // Tags that outgrow the room for one literal are dropped for it, which keeps the bound tight.
    let output = output.get_mut(..fragment.len() + FRAGMENT_OVERHEAD)?;
    let len = match level {
        Level::Fast => with_best_instructions(
            #[inline(always)]
            || search(fragment, table, output),
        ),
        Level::Dense => dense::search(fragment, table, output),
    };
    len.or_else(|| finish(TagWriter::new(output), fragment, 0))
}

/// Writes what follows the last match, and gives the length of all the tags.
#[inline(always)]
pub(super) fn finish(mut tags: TagWriter, input: &[u8], emitted: usize) -> Option<usize> {
    let rest = input.get(emitted..)?;
    if !rest.is_empty() {
        tags.literal(rest, rest.len())?;
    }
    Some(tags.written)
}

#[inline(always)]
fn search(input: &[u8], table: &mut [u16], output: &mut [u8]) -> Option<usize> {
    let mut tags = TagWriter::new(output);
    let mut emitted = 0;
    let mask = table.len().checked_sub(1)?;
    let mut at = 1;
    let mut misses = 32;
    while let Some(here) = word(input, at) {
        let slot = table.get_mut(hash::<4>(here) & mask)?;
        let candidate = usize::from(core::mem::replace(slot, at as u16));
        if word(input, candidate)? as u32 != here as u32 {
            at += misses >> 5;
            misses += 1;
            continue;
        }
        if at > emitted {
            tags.literal(input.get(emitted..)?, at - emitted)?;
        }
        let len = common_len(input, candidate, at);
        tags.copy(at - candidate, len)?;
        at += len;
        (emitted, misses) = (at, 32);
    }
    finish(tags, input, emitted)
}

#[inline(always)]
pub(super) fn word(input: &[u8], at: usize) -> Option<u64> {
    view(input, at).copied().map(u64::from_le_bytes)
}

/// Sixteen bits that depend on the first `LEN` bytes of `word`.
#[inline(always)]
pub(super) fn hash<const LEN: u32>(word: u64) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (word.wrapping_mul(GOLDEN_RATIO << (64 - 8 * LEN)) >> 48) as usize
}

/// How many bytes agree from `earlier` and from `at` on.
#[inline(always)]
pub(super) fn common_len(input: &[u8], earlier: usize, at: usize) -> usize {
    let mut len = 0;
    while let (Some(a), Some(b)) = (word(input, earlier + len), word(input, at + len)) {
        if a != b {
            return len + (a ^ b).trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    while input.get(at + len).is_some_and(|byte| input.get(earlier + len) == Some(byte)) {
        len += 1;
    }
    len
}
