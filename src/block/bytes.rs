//! Access to slices that cannot panic.

use core::hint::{black_box, cold_path};

/// Copies as much as both slices hold, and says how much that was.
#[inline(always)]
pub(crate) fn copy_prefix(to: &mut [u8], from: &[u8]) -> usize {
    let len = to.len().min(from.len());
    if cfg!(feature = "alloc") {
        to[..len].copy_from_slice(&from[..len]);
    } else {
        // At opt-level "z" the call above is not inlined, and so keeps a panic that it cannot reach.
        // The compiler makes the same `memcpy` of this loop.
        for (to, from) in to.iter_mut().zip(from) {
            *to = *from;
        }
    }
    len
}

/// As [`copy_prefix`], for handing out a stream's pieces. On a Cortex-M4, `memcpy` takes over four
/// instructions a byte if its two ends are not aligned alike, and this about one.
#[inline(always)]
pub(crate) fn copy_piece(to: &mut [u8], from: &[u8]) -> usize {
    if !cfg!(all(target_arch = "arm", target_os = "none", target_has_atomic = "32")) {
        return copy_prefix(to, from);
    }
    let len = to.len().min(from.len());
    let (Some(to), Some(from)) = (to.get_mut(..len), from.get(..len)) else { return 0 };
    let ((to_words, to_rest), (words, rest)) = (to.as_chunks_mut::<8>(), from.as_chunks());
    // `black_box` keeps the compiler from making each loop a `memcpy` again.
    for (to, &word) in to_words.iter_mut().zip(words) {
        *to = u64::from_ne_bytes(word).to_ne_bytes();
        black_box(());
    }
    for (to, &byte) in to_rest.iter_mut().zip(rest) {
        *to = byte;
        black_box(());
    }
    len
}

/// Copies between slices of one length, a cache line of `to` at a time. Gives `None`, and writes
/// nothing, if they are shorter than a line.
#[inline(always)]
pub(super) fn copy_lines(to: &mut [u8], from: &[u8]) -> Option<()> {
    const LINE: usize = 64;
    *to.first_chunk_mut()? = *from.first_chunk::<LINE>()?;
    let start = LINE - to.as_ptr().addr() % LINE;
    let lines = to.get_mut(start..)?.as_chunks_mut::<LINE>().0;
    for (to, from) in lines.iter_mut().zip(from.get(start..)?.as_chunks().0) {
        *to = *from;
        // This keeps the compiler from making the loop a `memcpy` again.
        black_box(());
    }
    *to.last_chunk_mut()? = *from.last_chunk::<LINE>()?;
    Some(())
}

/// The `N` bytes at `at`. In a loop this compiles to one comparison with a hoisted limit.
#[inline(always)]
pub(super) fn view<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    if at > bytes.len().checked_sub(N)? {
        cold_path();
        return None;
    }
    bytes.get(at..at + N)?.try_into().ok()
}

/// As [`view`], for writing.
#[inline(always)]
pub(super) fn view_mut<const N: usize>(bytes: &mut [u8], at: usize) -> Option<&mut [u8; N]> {
    if at > bytes.len().checked_sub(N)? {
        cold_path();
        return None;
    }
    bytes.get_mut(at..at + N)?.try_into().ok()
}
