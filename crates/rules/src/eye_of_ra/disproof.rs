//! Showing that Black does not live in the Eye, in a way that outlasts most moves.

use super::rims::Rims;
use super::{Colour, Point, Points, Stones};

/// What it rests on that no Black stone in the Eye is alive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disproof {
    /// The chains in the Eye, and those that they need, which were found to lack two eyes.
    chains: Points,
    /// Where a Black stone would join those chains, or be a new one in the Eye.
    joins: Points,
    /// Where a stone of either colour could give them an eye.
    spoilers: Points,
}

impl Disproof {
    /// Benson's algorithm, on just the chains that those in the Eye need. `None` if one is alive.
    pub(super) fn find(stones: &Stones, mut barred: Points) -> Option<Self> {
        let black = stones.of(Colour::Black);
        let mut found = Self { chains: Points::EMPTY, joins: Points::EYE, spoilers: Points::EMPTY };
        let (mut needed, mut with_eyes) = (black & Points::EYE, Points::EMPTY);
        while let Some(stone) = (needed - with_eyes).iter().next() {
            let chain = Points::only(stone).flood(black);
            let beside = chain.neighbours();
            let rims = Rims::find(stones, black, beside, barred, Points::has_several);
            if rims.are_of_two_regions() {
                with_eyes |= chain;
                needed |= rims.regions().neighbours() & black;
            } else {
                found.chains |= chain;
                found.joins |= beside;
                found.spoilers |= rims.spoilers();
                // No region beside this chain is an eye, so those that seemed to have two may not.
                barred |= beside;
                (needed, with_eyes) = ((black & Points::EYE) - found.chains, Points::EMPTY);
            }
        }
        with_eyes.is_empty().then_some(found)
    }

    /// Whether it still holds, now that `stone` has been played and has made these `stones`.
    pub(super) fn survives(&self, stones: &Stones, stone: Point) -> bool {
        let black = stones.of(Colour::Black);
        let has_joined = black.contains(stone) && self.joins.contains(stone);
        !has_joined && !self.spoilers.contains(stone) && (self.chains - black).is_empty()
    }
}
