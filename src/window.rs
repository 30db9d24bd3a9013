//! The window: where a chunk is decoded when it cannot go straight to the output.
//!
//! Each block starts at index 0, and starts there again when the window is full: a new *lap*.
//! The fast loop thus sees one flat slice. Most encoders restart matching every 64 KiB, so with a
//! window of that size no copy crosses a lap.

use core::ops::Range;

use crate::block::{Block, FRAGMENT, Lane, OVERSHOOT, copy_prefix};
use crate::format::Header;
use crate::stream::Consumer;
use crate::{Error, ErrorKind, checksum};

/// Memory in which a [`Decoder`](crate::Decoder) keeps recent output.
///
/// A slice, an array, a `Vec` or a boxed slice counts by its length, and a `heapless::Vec` by its
/// capacity. A `GrowingWindow` follows the data. The contents on entry do not matter.
pub trait Window: sealed::Storage {}

impl<T: sealed::Storage + ?Sized> Window for T {}

mod sealed {
    pub trait Storage {
        fn bytes(&mut self) -> &mut [u8];

        /// The length that [`grow`](Self::grow) can reach.
        fn limit(&mut self) -> usize {
            self.bytes().len()
        }

        /// Gets longer if it can, keeping its contents.
        fn grow(&mut self) {}
    }
}

impl<T: sealed::Storage + ?Sized> sealed::Storage for &mut T {
    fn bytes(&mut self) -> &mut [u8] {
        T::bytes(self)
    }

    fn limit(&mut self) -> usize {
        T::limit(self)
    }

    fn grow(&mut self) {
        T::grow(self);
    }
}

impl sealed::Storage for [u8] {
    fn bytes(&mut self) -> &mut [u8] {
        self
    }
}

impl<const N: usize> sealed::Storage for [u8; N] {
    fn bytes(&mut self) -> &mut [u8] {
        self
    }
}

impl<const N: usize, L: heapless::LenType> sealed::Storage for heapless::Vec<u8, N, L> {
    fn bytes(&mut self) -> &mut [u8] {
        to_capacity(self)
    }
}

pub(crate) fn to_capacity<const N: usize, L: heapless::LenType>(
    vec: &mut heapless::Vec<u8, N, L>,
) -> &mut [u8] {
    while vec.push(0).is_ok() {}
    vec
}

#[cfg(feature = "alloc")]
pub use heap::GrowingWindow;

#[cfg(feature = "alloc")]
mod heap {
    use alloc::boxed::Box;
    use alloc::vec::Vec;

    use super::sealed::Storage;

    /// A [`Window`](super::Window) on the heap that doubles as a block's bytes are decoded, up to
    /// a limit. Only then does it start a new lap. The default limit is 64 MiB.
    #[derive(Clone, Debug)]
    pub struct GrowingWindow {
        bytes: Vec<u8>,
        limit: usize,
    }

    impl GrowingWindow {
        const FIRST_LEN: usize = 1024;

        /// An empty window that will not grow past `limit` bytes.
        pub const fn new(limit: usize) -> Self {
            Self { bytes: Vec::new(), limit }
        }

        /// A block up to this long never laps.
        #[cfg(feature = "std")]
        pub(crate) fn longest_lap(&self) -> usize {
            super::lap_len(self.limit)
        }

        pub(crate) fn set_limit(&mut self, limit: usize) {
            // History in use cannot be given back.
            self.limit = limit.max(self.bytes.len());
        }
    }

    impl Default for GrowingWindow {
        fn default() -> Self {
            Self::new(64 << 20)
        }
    }

    impl Storage for GrowingWindow {
        fn bytes(&mut self) -> &mut [u8] {
            &mut self.bytes
        }

        fn limit(&mut self) -> usize {
            self.limit
        }

        fn grow(&mut self) {
            let len = self.bytes.len().saturating_mul(2).max(Self::FIRST_LEN).min(self.limit);
            if self.bytes.try_reserve_exact(len - self.bytes.len()).is_ok() {
                self.bytes.resize(len, 0);
            }
        }
    }

    impl Storage for Vec<u8> {
        fn bytes(&mut self) -> &mut [u8] {
            self
        }
    }

    impl Storage for Box<[u8]> {
        fn bytes(&mut self) -> &mut [u8] {
            self
        }
    }
}

/// A window just over 64 KiB would lose the alignment that makes 64 KiB enough, without gaining
/// the reach to make up for it. It is used as 64 KiB, so that a larger window is never worse.
fn is_awkward(len: usize) -> bool {
    (FRAGMENT + 1..FRAGMENT + OVERSHOOT).contains(&len)
}

fn lap_len(window_len: usize) -> usize {
    if is_awkward(window_len) { FRAGMENT } else { window_len }
}

/// The smallest window whose laps are at least `lap_len` long.
pub(crate) fn window_len(lap_len: usize) -> usize {
    if is_awkward(lap_len) { FRAGMENT + OVERSHOOT } else { lap_len }
}

/// A window in use. Its owner takes all that is [`ready`](Self::ready) before each step.
#[derive(Clone)]
pub(crate) struct History<W> {
    pub window: W,
    /// The window up to here holds this lap.
    written: usize,
    /// And up to here it has been handed out.
    taken: usize,
    /// The checksum that holds the chunk back until it is whole, and its header's offset.
    seal: Option<(u32, u64)>,
}

impl<W: Window> History<W> {
    pub const fn new(window: W) -> Self {
        Self { window, written: 0, taken: 0, seal: None }
    }

    pub fn clear(&mut self) {
        (self.written, self.taken, self.seal) = (0, 0, None);
    }

    fn ready_range(&self) -> Range<usize> {
        self.taken..if self.seal.is_some() { self.taken } else { self.written }
    }

    pub fn has_ready(&self) -> bool {
        !self.ready_range().is_empty()
    }

    pub fn ready(&mut self) -> &[u8] {
        let range = self.ready_range();
        self.window.bytes().get(range).unwrap_or_default()
    }

    /// Counts up to `len` ready bytes as handed out, and says how many that was.
    pub fn take(&mut self, len: usize) -> usize {
        let len = len.min(self.ready_range().len());
        self.taken += len;
        len
    }

    pub fn hand_out(&mut self, output: &mut [u8]) -> usize {
        let len = copy_prefix(output, self.ready());
        self.take(len)
    }

    fn lap(window: &mut W) -> &mut [u8] {
        let bytes = window.bytes();
        bytes.get_mut(..lap_len(bytes.len())).unwrap_or_default()
    }
}

impl<W: Window> Consumer for History<W> {
    fn begin_chunk(&mut self, header: &Header, offset: u64) -> Result<(), Error> {
        self.clear();
        self.seal = header.checksum.map(|checksum| (checksum, offset));
        let needed = header.min_window();
        if self.window.limit() < needed {
            return Err(Error::new(ErrorKind::WindowTooSmall, offset).needing(needed));
        }
        Ok(())
    }

    fn payload(
        &mut self,
        block: &mut Block,
        input: &[u8],
        read: &mut usize,
    ) -> Result<bool, Error> {
        if self.written == Self::lap(&mut self.window).len() && !block.is_complete() {
            // Once a block has lapped, its history lies by the length that the window had then.
            if self.written == block.decoded() {
                self.window.grow();
            }
            if self.written == Self::lap(&mut self.window).len() {
                // Only a window that the allocator refused to grow gets here unable to lap.
                if self.written == 0 || self.seal.is_some() {
                    return Err(Error::new(ErrorKind::WindowTooSmall, 0).needing(self.written + 1));
                }
                self.clear();
            }
        }
        let output = Self::lap(&mut self.window);
        let mut lane = Lane { input, read: 0, output, written: self.written };
        let result = block.decode(&mut lane);
        (*read, self.written) = (lane.read, lane.written);
        match result {
            Ok(()) => Ok(lane.written == lane.output.len()),
            Err(error) => Err(error.needing(error.needed().map_or(0, window_len))),
        }
    }

    fn end_chunk(&mut self) -> Result<(), Error> {
        if let Some((expected, offset)) = self.seal {
            let plain = self.window.bytes().get(..self.written).unwrap_or_default();
            checksum::verify(plain, expected, offset)?;
            self.seal = None;
        }
        Ok(())
    }
}
