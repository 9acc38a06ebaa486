//! Where chains touch the regions that could be their eyes.

use super::{Points, Stones};

/// A region is spoiled by a barred point, or by an empty point that is not beside the chains.
pub(super) struct Rims {
    beside: Points,
    /// The points beside the chains whose regions are not spoiled.
    points: Points,
    /// The points of regions that do not themselves spoil one.
    within: Points,
    /// Every other point beside the chains is at most so many steps from what spoils its region.
    reach: u16,
}

impl Rims {
    /// For some chains among `own`. It stops early once the points left are not `enough`.
    pub(super) fn find(
        stones: &Stones,
        own: Points,
        beside: Points,
        barred: Points,
        enough: impl Fn(Points) -> bool,
    ) -> Self {
        let mut front = (stones.empty() - beside) | (barred - own);
        let within = Points::ALL - own - front;
        let (mut unspoiled, mut reach) = (within, 0);
        for distance in 1.. {
            front = front.neighbours() & unspoiled;
            unspoiled = unspoiled - front;
            if front.meets(beside) {
                reach = distance;
                if !enough(unspoiled & beside) {
                    break;
                }
            } else if front.is_empty() {
                break;
            }
        }
        Self { beside, points: unspoiled & beside, within, reach }
    }

    pub(super) fn regions(&self) -> Points {
        self.points.flood(self.within)
    }

    pub(super) fn are_of_two_regions(&self) -> bool {
        let region = |point| Points::only(point).flood(self.within);
        self.points.has_several()
            && self.points.iter().next().is_some_and(|it| !(self.points - region(it)).is_empty())
    }

    /// The points, other than those beside the chains, that spoil their regions or lead there.
    pub(super) fn spoilers(&self) -> Points {
        let widen = |near: Points, _| near | (near & self.within).neighbours();
        (0..self.reach).fold(self.beside, widen) - self.beside
    }
}
