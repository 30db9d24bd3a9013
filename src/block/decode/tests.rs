//! Each loop by itself. A loop that declined every tag would still give the right bytes through the
//! public calls, by the careful step. So these tests check both its bytes and how far it gets.

extern crate std;

use std::vec;

use fastrand::Rng;

use super::lane::{Ahead, Lane};
use super::samples::{EASY, MIXES, Sample};
use super::{branch_free, branching, narrow, pair, wide};
use crate::block::cpu::with_best_instructions;
use crate::block::limits::OVERSHOOT;
use crate::block::tag::{COPY_1, COPY_2, COPY_4, MAX_COPY, Tag};

/// What a loop finds in the output.
const DIRT: u8 = 0xa5;

struct Loop {
    name: &'static str,
    run: fn(&mut Lane),
    /// The plaintext that it may leave undone at the end of easy tags.
    most_left: usize,
}

const BRANCHING: Loop =
    Loop { name: "branching", run: |lane| _ = branching::run(lane, usize::MAX), most_left: 128 };

const LOOPS: &[Loop] = &[
    BRANCHING,
    Loop { name: "narrow", run: narrow::run, most_left: 128 },
    Loop { name: "wide", run: |lane| _ = wide::run(lane, usize::MAX), most_left: 768 },
    Loop { name: "the choice", run: |lane| lane.run(Ahead::History), most_left: 128 },
    #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
    Loop {
        name: "two-stage",
        run: |lane| super::two_stage::run(lane, Ahead::History),
        most_left: 6000,
    },
    #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
    Loop {
        name: "two-stage without AVX-512",
        run: |lane| _ = super::two_stage::run_portably(lane, Ahead::History),
        most_left: 6000,
    },
];

impl Loop {
    /// Runs on `input`, which is the tags of `sample` with some change. Gives the length written.
    fn run_checked(&self, sample: &Sample, input: &[u8], output_len: usize) -> usize {
        let mut lane = Lane { input, read: 0, output: &mut vec![DIRT; output_len], written: 0 };
        (self.run)(&mut lane);
        check(sample, &lane, self.name);
        lane.written
    }
}

/// Checks that `lane` is between two tags with the right bytes before it, and has spoiled no more
/// than it may. It may have begun the next tag.
fn check(sample: &Sample, lane: &Lane, name: &str) {
    let (position, end) = ((lane.read, lane.written), (sample.tags.len(), sample.plain.len()));
    assert!(position == end || sample.starts.binary_search(&position).is_ok(), "{name} is lost");
    assert!(lane.output[..lane.written] == sample.plain[..lane.written], "{name} is wrong");
    let next_start = sample.starts.iter().map(|start| start.1).find(|&start| start > lane.written);
    let tag_end = next_start.unwrap_or(sample.plain.len());
    let is_kept =
        |at| lane.output[at] == DIRT || at < tag_end && lane.output[at] == sample.plain[at];
    assert!((lane.written + OVERSHOOT..lane.output.len()).all(is_kept), "{name} spoils history");
}

#[test]
fn each_loop_gets_near_the_end_of_easy_tags() {
    let sample = Sample::new(EASY, 200_000, &mut Rng::with_seed(1));
    for each in LOOPS {
        let written = each.run_checked(&sample, &sample.tags, sample.plain.len());
        assert!(sample.plain.len() - written <= each.most_left, "{} stops at {written}", each.name);
    }
}

/// Where a loop stops, one tag is decoded for it, as the careful step would.
#[test]
fn each_loop_gives_the_right_bytes_from_tags_of_every_kind() {
    let rng = &mut Rng::with_seed(2);
    for (mix, len) in MIXES.into_iter().flat_map(|mix| [(mix, 9000), (mix, 150_000)]) {
        let sample = Sample::new(mix, len, rng);
        for each in LOOPS {
            let output = &mut vec![DIRT; sample.plain.len()];
            let mut lane = Lane { input: &sample.tags, read: 0, output, written: 0 };
            for &(read, written) in &sample.starts {
                if written > lane.written || written == 0 {
                    let tag = lane.written..written;
                    lane.output[tag.clone()].copy_from_slice(&sample.plain[tag]);
                    (lane.read, lane.written) = (read, written);
                    (each.run)(&mut lane);
                }
            }
            check(&sample, &lane, each.name);
        }
    }
}

#[test]
fn each_loop_stops_before_a_cut_or_the_end_of_its_room() {
    let rng = &mut Rng::with_seed(3);
    for mix in MIXES {
        let sample = Sample::new(mix, 80_000, rng);
        for each in LOOPS {
            for _ in 0..10 {
                let cut = &sample.tags[..rng.usize(..sample.tags.len())];
                each.run_checked(&sample, cut, sample.plain.len());
                each.run_checked(&sample, &sample.tags, rng.usize(..sample.plain.len()));
            }
        }
    }
}

#[test]
fn each_loop_stops_before_a_copy_from_nowhere() {
    let rng = &mut Rng::with_seed(4);
    for mix in MIXES {
        let sample = Sample::new(mix, 60_000, rng);
        for _ in 0..10 {
            let (read, written) = sample.starts[rng.usize(..sample.starts.len())];
            let [low, high] = (if rng.bool() { 0 } else { written as u16 + 1 }).to_le_bytes();
            let bad = [rng.u8(..64) << 2 | COPY_2, low, high];
            let input = [&sample.tags[..read], &bad, &sample.tags[read..]].concat();
            for each in LOOPS {
                let reached = each.run_checked(&sample, &input, sample.plain.len());
                assert!(reached <= written, "{} takes a bad copy", each.name);
            }
        }
    }
}

#[test]
fn the_pair_loop_advances_both_blocks() {
    let rng = &mut Rng::with_seed(5);
    for mix in MIXES {
        let [a, b] = [(); 2].map(|()| Sample::new(mix, 30_000, rng));
        let (a_output, b_output) = (&mut vec![DIRT; a.plain.len()], &mut vec![DIRT; b.plain.len()]);
        let mut first = Lane { input: &a.tags, read: 0, output: a_output, written: 0 };
        let mut second = Lane { input: &b.tags, read: 0, output: b_output, written: 0 };
        pair::run(&[first.input, second.input].concat(), &mut first, &mut second);
        check(&a, &first, "the first of a pair");
        check(&b, &second, "the second of a pair");
        assert!(mix.near > 20 || first.written.min(second.written) > 25_000, "{mix:?}");
    }
}

#[test]
fn every_easy_tag_is_decoded_without_a_branch() {
    for byte in 0..=u8::MAX {
        let mut bytes = [0; branch_free::REACH];
        (bytes[0], bytes[1]) = (byte, 64);
        let tag = Tag::parse(&bytes).unwrap();
        let is_easy = matches!((tag.size, tag.offset), (1, None) | (2 | 3, Some(_)));
        let decode = |vectors| branch_free::decode(vectors, &bytes, &mut [0; 4096], 2048);
        assert_eq!(with_best_instructions(decode), is_easy.then_some(tag.len));
    }
}

#[test]
fn the_branching_loop_takes_every_period_and_the_last_byte() {
    let rng = &mut Rng::with_seed(6);
    let mut sample = Sample::new(EASY, 1000, rng);
    for period in 1..=MAX_COPY {
        for len in 1..=MAX_COPY {
            sample.literal(period, rng);
            (0..3).for_each(|_| sample.copy(COPY_2, period, len));
            sample.copy(COPY_4, period, len);
        }
    }
    sample.literal(100, rng);
    sample.copy(COPY_1, 50, 4);
    let len = sample.plain.len();
    assert_eq!(BRANCHING.run_checked(&sample, &sample.tags, len), len);
}

/// The copies between them move each literal to another place in its cache line.
#[test]
fn the_branching_loop_takes_long_literals_wherever_they_start_and_end() {
    let rng = &mut Rng::with_seed(7);
    let mut sample = Sample::new(EASY, 1000, rng);
    for len in (61..1200).chain(16_320..16_450) {
        sample.copy(COPY_2, 100, rng.usize(1..=MAX_COPY));
        sample.literal(len, rng);
    }
    let len = sample.plain.len();
    assert_eq!(BRANCHING.run_checked(&sample, &sample.tags, len), len);
    for &(_, room) in sample.starts.iter().step_by(97) {
        BRANCHING.run_checked(&sample, &sample.tags, room + 700);
    }
}
