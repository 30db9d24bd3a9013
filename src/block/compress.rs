//! Compressing one fragment of up to 64 KiB, and the fast search for matches.

use core::mem::replace;
use core::num::NonZeroUsize;

use super::tag::{MIN_COPY, TagWriter};
use super::{FRAGMENT, dense, view, with_best_instructions};

/// How hard an encoder looks for matches. Any Snappy decoder reads either level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Snappy's usual trade: the first match found is taken.
    #[default]
    Fast,
    /// Smaller and several times slower, for data that is packed once and read often. With a
    /// table under 4 KiB it may be the same as `Fast`.
    Dense,
}

pub(crate) const MIN_TABLE_LEN: usize = 256;

const FULL_TABLE_LEN: usize = 1 << 15;

/// A shorter fragment is written as one literal.
const MIN_SEARCHED: usize = 34;

/// Time goes to the branches that mispredict, about two for each match. So a fragment longer than
/// this is hashed by five bytes, which passes over matches of four that would save next to nothing:
/// 15% faster, and 0.5% larger. A shorter one has too few matches to be choosy.
const SMALL: usize = 2 << 10;

/// The bytes of a match that are compared without a loop.
const SIGHT: usize = MIN_COPY + 8;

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
        Level::Fast => positions.min(FULL_TABLE_LEN),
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
    // Chains this short forget so soon that they would find less than the fast search does.
    let level = if 4 * table_len < fragment.len().min(8 << 10) { Level::Fast } else { level };
    // Tags that outgrow the room for one literal are dropped for it, which keeps the bound tight.
    let output = output.get_mut(..fragment.len() + FRAGMENT_OVERHEAD)?;
    let room = &mut *output;
    let len = match level {
        Level::Fast if fragment.len() <= SMALL => with_best_instructions(
            #[inline(always)]
            move || search::<4, 3>(fragment, table, room),
        ),
        // With every length a constant, the limits need no registers: 8% faster.
        Level::Fast
            if cfg!(target_pointer_width = "64")
                && fragment.len() == FRAGMENT
                && table.len() == FULL_TABLE_LEN =>
        {
            with_best_instructions(
                #[inline(always)]
                move || {
                    search::<5, 16>(
                        fragment.get(..FRAGMENT)?,
                        table.get_mut(..FULL_TABLE_LEN)?,
                        room.get_mut(..FRAGMENT + FRAGMENT_OVERHEAD)?,
                    )
                },
            )
        }
        Level::Fast => with_best_instructions(
            #[inline(always)]
            move || search::<5, 16>(fragment, table, room),
        ),
        Level::Dense => dense::search(fragment, table, room),
    };
    len.or_else(|| TagWriter::new(output).finish(fragment))
}

/// Takes the first match that the table offers, trying `PROBES` positions in a row between skips.
/// Gives `None` if tags would save nothing.
#[inline(always)]
fn search<const HASHED: u32, const PROBES: usize>(
    input: &[u8],
    table: &mut [u16],
    output: &mut [u8],
) -> Option<usize> {
    let mask = table.len().checked_sub(1)?;
    // Knowing this up front also spares a check in each view below.
    if input.len() < MIN_SEARCHED || output.len() < MIN_SEARCHED + FRAGMENT_OVERHEAD {
        return None;
    }
    let factor = hash_factor(HASHED);
    let mut tags = TagWriter::new(output);
    let (mut at, mut emitted) = (1, 0);
    'search: while let Some(here) = input.get(at..).and_then(|rest| rest.get(..PROBES - 1 + SIGHT))
    {
        for probe in 0..PROBES {
            let slot = table.get_mut(hash(word(here, probe)?, factor, mask))?;
            let candidate = usize::from(replace(slot, (at + probe) as u16));
            let there = view::<SIGHT>(input, candidate)?;
            if word(there, 0)? as u32 != word(here, probe)? as u32 {
                continue;
            }
            at += probe;
            // The next position is at hand, and wins back what the longer hash loses.
            if HASHED > 4 {
                *table.get_mut(hash(word(here, probe + 1)?, factor, mask))? = (at + 1) as u16;
            }
            let len = match word(there, MIN_COPY)? ^ word(here, probe + MIN_COPY)? {
                0 => SIGHT + common_len(input, candidate + SIGHT, at + SIGHT),
                difference => MIN_COPY + difference.trailing_zeros() as usize / 8,
            };
            tags.sequence(input, emitted..at, at - candidate, len)?;
            at += len;
            emitted = at;
            continue 'search;
        }
        // The longer nothing matches, the less likely it is to, so the search speeds up. The
        // longer hash finds its first matches later. Any faster, and text after noise is missed.
        let barren = at - emitted;
        at += PROBES + barren / 32 * if HASHED > 4 && barren < 256 { 1 } else { 3 };
    }
    tags.finish(input.get(emitted..)?)
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> Option<u64> {
    view(bytes, at).copied().map(u64::from_le_bytes)
}

/// The factor with which [`hash`] depends on the first `len` bytes of a word.
pub(super) const fn hash_factor(len: u32) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    GOLDEN_RATIO << (64 - 8 * len)
}

/// A slot in a table of `mask + 1`, a power of two. The product's top bits are the best mixed, and
/// the mask only shows the compiler that the slot exists.
#[inline(always)]
pub(super) fn hash(word: u64, factor: u64, mask: usize) -> usize {
    word.wrapping_mul(factor).wrapping_shr((mask as u64).leading_zeros()) as usize & mask
}

/// How many bytes agree from `earlier` and from `at` on.
#[inline(always)]
pub(super) fn common_len(input: &[u8], earlier: usize, at: usize) -> usize {
    let mut len = 0;
    while len < 64
        && let Some(ahead) = word(input, at + len)
        && let Some(behind) = word(input, earlier + len)
    {
        if ahead != behind {
            return len + (ahead ^ behind).trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    len + long_common_len(input, earlier + len, at + len).unwrap_or(0)
}

/// As [`common_len`], for a match that is long or near the end.
#[cold]
#[inline(never)]
fn long_common_len(input: &[u8], earlier: usize, at: usize) -> Option<usize> {
    let (ahead, behind) = (input.get(at..)?, input.get(earlier..)?);
    let strides = ahead.as_chunks::<32>().0.iter().zip(behind.as_chunks().0);
    let mut len = 32 * strides.take_while(|(a, b)| a == b).count();
    while let (Some(a), Some(b)) = (word(ahead, len), word(behind, len)) {
        if a != b {
            return Some(len + (a ^ b).trailing_zeros() as usize / 8);
        }
        len += 8;
    }
    Some(len + ahead.iter().zip(behind).skip(len).take_while(|(a, b)| a == b).count())
}
