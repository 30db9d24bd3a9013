//! Choosing between a loop and a simpler one, by how its last pass went.
//!
//! The wide loop and the two-stage loop both prepare a piece of input, and then decode it. That
//! is wasted if a long literal soon ends the pass, and needless for runs, which the branching loop
//! takes many tags at a time. So after a poor pass a simpler loop takes a stretch of output. The
//! stretch grows while passes stay poor, which keeps their share of the time small.

use super::lane::Lane;

const SHORTEST_STRETCH: usize = 16;
const LONGEST_STRETCH: usize = 64 << 10;
const GROWTH: usize = 4;

/// Input that yields this many times its length is nearly all copies of 64 bytes, which yield 21.
const RUN_YIELD: usize = 16;

/// Whether a pass repaid its preparation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Good,
    Poor,
}

impl Pass {
    /// Judges a pass that took `read` bytes of input to yield `written`, and pays from `enough`.
    #[inline(always)]
    pub fn judge(read: usize, written: usize, enough: usize) -> Self {
        if read >= enough && written < RUN_YIELD * read { Self::Good } else { Self::Poor }
    }
}

/// Makes passes until the output reaches `goal`. After a poor one, `simpler` is given a goal of its
/// own. Gives `None` as soon as either does.
///
/// The last pass is always a good one. The loop that set `goal` would do no better on a poor stretch,
/// and its passes cost more.
#[inline(always)]
pub(super) fn alternate(
    lane: &mut Lane,
    goal: usize,
    mut pass: impl FnMut(&mut Lane) -> Option<Pass>,
    simpler: impl Fn(&mut Lane, usize) -> Option<()>,
) -> Option<()> {
    let mut stretch = SHORTEST_STRETCH;
    while lane.written < goal || stretch > SHORTEST_STRETCH {
        if pass(lane)? == Pass::Good {
            stretch = SHORTEST_STRETCH;
        } else {
            simpler(lane, lane.written + stretch)?;
            stretch = (stretch * GROWTH).min(LONGEST_STRETCH);
        }
    }
    Some(())
}
