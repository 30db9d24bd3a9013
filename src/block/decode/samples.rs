//! Tags for the tests, in any mix of kinds, with the plaintext that they yield.

extern crate std;

use std::vec::Vec;

use fastrand::Rng;

use crate::block::tag::{COPY_1, COPY_2, COPY_4, FIRST_LONG_LITERAL, MAX_COPY};

#[derive(Default)]
pub struct Sample {
    pub tags: Vec<u8>,
    pub plain: Vec<u8>,
    /// The input and the output before each tag.
    pub starts: Vec<(usize, usize)>,
}

/// How to make a sample. The shares are in a thousand tags.
#[derive(Clone, Copy, Debug)]
pub struct Mix {
    longest: usize,
    /// Copies from under 70 bytes back, which may overlap.
    pub near: usize,
    /// Long literals, copy-4 and runs of equal copies.
    hard: usize,
}

pub const EASY: Mix = Mix { longest: 64, near: 0, hard: 0 };

pub const MIXES: [Mix; 7] = [
    EASY,
    Mix { longest: 8, near: 20, hard: 0 },
    Mix { longest: 64, near: 100, hard: 0 },
    Mix { longest: 12, near: 900, hard: 0 },
    Mix { longest: 64, near: 900, hard: 2 },
    Mix { longest: 40, near: 50, hard: 10 },
    Mix { longest: 64, near: 300, hard: 300 },
];

impl Sample {
    pub fn new(mix: Mix, len: usize, rng: &mut Rng) -> Self {
        let mut sample = Self::default();
        sample.literal(60, rng);
        sample.literal(60, rng);
        while sample.plain.len() < len {
            let (len, reach) = (rng.usize(1..=mix.longest), sample.plain.len().min(0xffff));
            let offset = match rng.usize(..1000) {
                share if share < mix.near => rng.usize(1..70),
                share if share % 2 == 0 => rng.usize(70..=reach.min(2047)),
                _ => rng.usize(70..=reach),
            };
            match (rng.usize(..1000) < mix.hard, rng.u8(..3)) {
                (true, 0) => sample.literal(rng.usize(61..=256), rng),
                (true, 1) => sample.copy(COPY_4, offset, len),
                (true, _) => (0..rng.u8(..9)).for_each(|_| sample.copy(COPY_2, offset, MAX_COPY)),
                (false, 0) => sample.literal(len.min(60), rng),
                (false, 1) if offset < 2048 => sample.copy(COPY_1, offset, 4 + len % 8),
                (false, _) => sample.copy(COPY_2, offset, len),
            }
        }
        sample
    }

    pub fn literal(&mut self, len: usize, rng: &mut Rng) {
        self.starts.push((self.tags.len(), self.plain.len()));
        match u16::try_from(len - 1).unwrap().to_le_bytes() {
            [short @ ..60, 0] => self.tags.push(short << 2),
            [long, 0] => self.tags.extend([FIRST_LONG_LITERAL, long]),
            [low, high] => self.tags.extend([FIRST_LONG_LITERAL + (1 << 2), low, high]),
        }
        let data: Vec<u8> = (0..len).map(|_| rng.u8(..)).collect();
        self.tags.extend(&data);
        self.plain.extend(data);
    }

    pub fn copy(&mut self, kind: u8, offset: usize, len: usize) {
        self.starts.push((self.tags.len(), self.plain.len()));
        let (upper, offset_len) = match kind {
            COPY_1 => (offset >> 8 << 3 | (len - 4), 1),
            COPY_2 => (len - 1, 2),
            _ => (len - 1, 4),
        };
        self.tags.push((upper as u8) << 2 | kind);
        self.tags.extend(&offset.to_le_bytes()[..offset_len]);
        for _ in 0..len {
            self.plain.push(self.plain[self.plain.len() - offset]);
        }
    }
}
