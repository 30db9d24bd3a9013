//! Raw Snappy: a varint that gives the plain length, then tags.
//!
//! Decoding is shared between a fast loop, which takes what is easy and never fails, and a careful
//! step, which can stop and resume anywhere and owns every error.

mod careful;
mod compress;
mod dense;
mod fast;
mod narrow;
mod tag;
mod wide;

use core::hint::cold_path;

pub(crate) use careful::Block;
pub use compress::Level;
pub(crate) use compress::{MIN_TABLE_LEN, compress, max_compressed_len, useful_table_len};
pub(crate) use fast::Lane;
pub(crate) use wide::run_pair;

/// Whether this target gets the loops of [`wide`] rather than that of [`narrow`]. They cost several
/// KiB, and pay only on a processor with vector registers that runs instructions out of order.
/// `--cfg narrow_loop` lets a desktop fuzz the other one.
pub(crate) const WIDE: bool = !cfg!(narrow_loop)
    && cfg!(any(
        target_pointer_width = "64",
        target_arch = "x86",
        target_family = "wasm",
        target_feature = "neon",
    ));

/// Nearly every encoder, ours included, starts matching afresh after this many bytes.
pub(crate) const FRAGMENT: usize = 1 << 16;

/// The fast loops copy a fixed width, and so spoil up to this many bytes past their position.
/// It is the same on every target, so that a window checked on a desktop holds on a device.
pub(crate) const OVERSHOOT: usize = 32;

const _: () = assert!(usize::BITS >= 32, "lengths and offsets take 32 bits");

/// The most that `packed_len` bytes of tags can yield: three bytes make a copy of 64.
pub(crate) const fn max_yield(packed_len: usize) -> usize {
    if packed_len / 3 > usize::MAX / 64 { usize::MAX } else { packed_len * 21 + packed_len / 3 }
}

/// The most tag bytes that `plain_len` can take: each byte a literal with a five-byte tag.
pub(crate) const fn max_cost(plain_len: usize) -> usize {
    plain_len.saturating_mul(6)
}

/// Copies as much as both slices hold, and says how much that was.
#[inline(always)]
pub(crate) fn copy_prefix(to: &mut [u8], from: &[u8]) -> usize {
    let len = to.len().min(from.len());
    to[..len].copy_from_slice(&from[..len]);
    len
}

/// The `N` bytes at `at`. In a loop this compiles to one comparison with a hoisted limit.
#[inline(always)]
fn view<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    if at > bytes.len().checked_sub(N)? {
        cold_path();
        return None;
    }
    bytes.get(at..at + N)?.try_into().ok()
}

/// As [`view`], for writing.
#[inline(always)]
fn view_mut<const N: usize>(bytes: &mut [u8], at: usize) -> Option<&mut [u8; N]> {
    if at > bytes.len().checked_sub(N)? {
        cold_path();
        return None;
    }
    bytes.get_mut(at..at + N)?.try_into().ok()
}

/// Runs `job` compiled for AVX2 if the processor has it. The closure must be `#[inline(always)]`.
///
/// A hot loop that is a function of its own also keeps its state in registers.
#[inline(never)]
fn with_best_instructions<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, job);
    }
    job()
}

#[cfg(test)]
mod tests;
