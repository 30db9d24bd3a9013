//! What the processor can do, as known when compiling and when running.

/// Whether this target gets the wide decoding loops rather than the narrow one. They cost several
/// KiB, and pay only on a processor with vector registers that runs instructions out of order.
pub(crate) const WIDE: bool = cfg!(any(
    target_pointer_width = "64",
    target_arch = "x86",
    target_family = "wasm",
    target_feature = "neon",
));

cfg_select! {
    all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")) => {
        use fearless_simd::prelude::*;
        use fearless_simd::{Avx2, Level, u8x16, u8x32};

        use super::forced::Loop;

        /// The vector instructions that a job may use, beyond those of the target.
        #[derive(Clone, Copy)]
        pub(super) struct Vectors(Option<Avx2>);

        impl Vectors {
            pub const NONE: Self = Self(None);

            /// Whether one instruction moves 32 bytes.
            #[inline(always)]
            pub fn are_wide(self) -> bool {
                self.0.is_some()
            }

            /// The byte of `bytes` at each index in `order`, if one instruction finds them all.
            #[inline(always)]
            pub fn shuffle(self, bytes: &[u8; 16], order: &[u8; 32]) -> Option<[u8; 32]> {
                let avx2 = self.0?;
                let bytes = u8x16::from_slice(avx2, bytes);
                let order = u8x32::from_slice(avx2, order);
                Some(bytes.combine(bytes).swizzle_dyn_within_blocks(order).into())
            }

            /// How many bytes agree at the start, if one instruction compares them all.
            #[inline(always)]
            pub fn common_len(self, a: &[u8; 32], b: &[u8; 32]) -> Option<usize> {
                let avx2 = self.0?;
                let is_equal = u8x32::from_slice(avx2, a).simd_eq(u8x32::from_slice(avx2, b));
                Some((is_equal.to_bitmask() as u32).trailing_ones() as usize)
            }
        }

        /// Runs `job` compiled for AVX2 if the processor has it. The closure must be
        /// `#[inline(always)]`. It becomes a function of its own, so its state stays in registers.
        #[inline(always)]
        pub(super) fn with_best_instructions<T>(job: impl FnOnce(Vectors) -> T) -> T {
            match Level::new().as_avx2().filter(|_| Loop::forced() != Some(Loop::Baseline)) {
                Some(avx2) => avx2.vectorize(#[inline(always)] move || job(Vectors(Some(avx2)))),
                None => out_of_line(#[inline(always)] move || job(Vectors::NONE)),
            }
        }
    }
    _ => {
        #[derive(Clone, Copy)]
        pub(super) struct Vectors;

        impl Vectors {
            pub const NONE: Self = Self;

            #[inline(always)]
            pub fn are_wide(self) -> bool {
                false
            }

            #[inline(always)]
            pub fn shuffle(self, _: &[u8; 16], _: &[u8; 32]) -> Option<[u8; 32]> {
                None
            }

            #[inline(always)]
            pub fn common_len(self, _: &[u8; 32], _: &[u8; 32]) -> Option<usize> {
                None
            }
        }

        #[inline(always)]
        pub(super) fn with_best_instructions<T>(job: impl FnOnce(Vectors) -> T) -> T {
            out_of_line(#[inline(always)] move || job(Vectors::NONE))
        }
    }
}

#[inline(never)]
fn out_of_line<T>(job: impl FnOnce() -> T) -> T {
    job()
}
