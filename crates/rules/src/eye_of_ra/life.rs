//! Unconditional life, by Benson's algorithm (David Benson, "Life in the game of Go", 1976).

use super::disproof::Disproof;
use super::rims::Rims;
use super::{Colour, Points, Stones};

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

    /// Whether Black has a living stone in the Eye.
    pub fn black_lives_in_eye(&self, barred: Points) -> bool {
        Disproof::find(self, barred).is_none()
    }

    /// The regions cut out by `own` in which every empty point is beside it.
    pub(super) fn small_regions(&self, own: Points, barred: Points) -> Points {
        Rims::find(self, own, own.neighbours(), barred, |left| !left.is_empty()).regions()
    }
}
