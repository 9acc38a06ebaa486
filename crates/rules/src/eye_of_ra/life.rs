//! Unconditional life, by Benson's algorithm (David Benson, "Life in the game of Go", 1976).

use super::{Colour, Point, Points, Stones};

/// The stones that cannot be captured even if their owner passes for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Life {
    /// The stones.
    pub stones: Points,
    /// The regions that keep them alive.
    pub eyes: Points,
}

/// Whether a region is an eye of a chain: every empty point in it is one of the chain's liberties.
pub(super) fn is_vital(region: Points, empty: Points, beside_chain: Points) -> bool {
    region.meets(beside_chain) && ((region & empty) - beside_chain).is_empty()
}

impl Stones {
    /// What is alive of a colour, if no region that holds a point of `barred` counts as an eye.
    pub fn life(&self, colour: Colour, barred: Points) -> Life {
        let (own, empty) = (self.of(colour), self.empty());
        let mut regions: Vec<_> = self.small_regions(own, barred).parts().collect();
        let walls = regions.iter().copied().collect::<Points>().neighbours().flood(own);
        let mut chains: Vec<_> = walls.parts().map(|chain| (chain, chain.neighbours())).collect();
        loop {
            let before = chains.len();
            chains.retain(|&(_, beside)| {
                regions.iter().filter(|&&region| is_vital(region, empty, beside)).nth(1).is_some()
            });
            let stones: Points = chains.iter().map(|&(chain, _)| chain).collect();
            if chains.len() == before {
                regions.retain(|&region| {
                    chains.iter().any(|&(_, beside)| is_vital(region, empty, beside))
                });
                return Life { stones, eyes: regions.into_iter().collect() };
            }
            let exposed = (own - stones).neighbours();
            regions.retain(|region| !region.meets(exposed));
        }
    }

    /// Whether Black has a living stone in the Eye. It nearly always stops at a cheap first test.
    pub fn black_lives_in_eye(&self, barred: Points) -> bool {
        self.may_have_two_eyes(Points::EYE, barred)
            && self.life(Colour::Black, barred).stones.meets(Points::EYE)
    }

    /// Whether the stone just played at `point` could have brought a Black chain to life. Life
    /// that does not rest on the stone's chain, or on its region, was there before it.
    pub(super) fn may_bring_life(&self, point: Point, barred: Points) -> bool {
        let (black, stone) = (self.of(Colour::Black), Points::only(point));
        if !black.meets(Points::EYE) {
            return false;
        }
        let touching = black.sides_of(point).count_ones();
        let is_black = black.contains(point);
        if is_black && (touching != 1 || Points::EYE.contains(point)) {
            return self.may_have_two_eyes(stone, barred);
        }
        let changed = if is_black { stone.neighbours() } else { stone };
        !self.unspoiled(changed, black, black.neighbours(), barred).is_empty()
            && (touching == 0 || self.may_have_two_eyes(stone.neighbours(), barred))
    }

    /// Whether the Black chains on `points`, taken together, have two regions that could be eyes.
    fn may_have_two_eyes(&self, points: Points, barred: Points) -> bool {
        let black = self.of(Colour::Black);
        let beside = points.flood(black).neighbours();
        let rims = self.unspoiled(beside, black, beside, barred);
        let first = rims.iter().next().map(|point| Points::only(point).flood(Points::ALL - black));
        first.is_some_and(|region| !(rims - region).is_empty())
    }

    /// The regions cut out by `own` in which every empty point is beside it.
    pub(super) fn small_regions(&self, own: Points, barred: Points) -> Points {
        let beside = own.neighbours();
        self.unspoiled(beside, own, beside, barred).flood(Points::ALL - own)
    }

    /// Those of `points` whose region has no barred point, and no empty point but those `beside`.
    fn unspoiled(&self, points: Points, own: Points, beside: Points, barred: Points) -> Points {
        let outside = Points::ALL - own;
        let mut spoiled = (self.empty() - beside) | (barred & outside);
        loop {
            let left = (points & outside) - spoiled;
            let wider = (spoiled | spoiled.neighbours()) & outside;
            if left.is_empty() || (wider - spoiled).is_empty() {
                return left;
            }
            spoiled = wider;
        }
    }
}
