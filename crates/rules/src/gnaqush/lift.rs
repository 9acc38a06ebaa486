//! Which slices of a stack may leave it.

use super::{Illegal, Levels, Square, Stack, Suction, Variant};
use crate::Seat;

/// The two ways to travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gait {
    Slide,
    Jump,
}

impl Gait {
    /// Every hop goes two squares, so no jump ends next to its start.
    pub(super) const fn between(from: Square, to: Square) -> Self {
        if from.touches(to) { Self::Slide } else { Self::Jump }
    }
}

/// A slice that a seat wants to move, told apart into its movers and what they carry.
pub(super) struct Lift {
    square: Square,
    /// The highest level that leaves, and the highest level of the stack.
    high: u8,
    top: u8,
    movers: Levels,
    strength: u8,
    /// Opposed pips taken along from beneath the movers.
    sucked: u8,
    /// Pips above the movers, whether they leave or not: anyone's, and opposed ones.
    load: u8,
    weight: u8,
}

impl Lift {
    /// The movers are the lowest run of the seat's pieces in the slice. Where fewer movers could
    /// carry the same slice, the whole run is stronger, so it is the only choice worth checking.
    pub(super) fn new(
        square: Square,
        stack: Stack,
        seat: Seat,
        levels: Levels,
    ) -> Result<Self, Illegal> {
        let top = stack.height();
        if levels.low == 0 || levels.low > levels.high || levels.high > top {
            return Err(Illegal::NoSuchLevel { square, height: top });
        }
        let slice = stack.slice(levels);
        let beneath = slice.iter().take_while(|piece| piece.seat != seat).count() as u8;
        let count = slice.above(beneath).iter().take_while(|piece| piece.seat == seat).count();
        if count == 0 {
            return Err(Illegal::NotYourLevels { square, levels });
        }
        let low = levels.low + beneath;
        let movers = Levels { low, high: low + count as u8 - 1 };
        let above = stack.above(movers.high);
        Ok(Self {
            square,
            high: levels.high,
            top,
            movers,
            strength: stack.slice(movers).pips(),
            sucked: slice.bottom(beneath).pips(),
            load: above.pips(),
            weight: above.pips_opposed_to(seat),
        })
    }

    pub(super) fn check(&self, gait: Gait, variant: &Variant) -> Result<(), Illegal> {
        self.check_unlocked()?;
        match gait {
            Gait::Slide => self.check_slide(variant)?,
            Gait::Jump => self.check_jump(variant)?,
        }
        self.check_suction(gait, variant.suction)
    }

    fn check_unlocked(&self) -> Result<(), Illegal> {
        let Self { square, strength, weight, movers, .. } = *self;
        if weight <= strength {
            Ok(())
        } else if movers.low == movers.high {
            Err(Illegal::Locked { square, pips: strength, weight })
        } else {
            Err(Illegal::RunLocked { square, strength, weight })
        }
    }

    fn check_slide(&self, variant: &Variant) -> Result<(), Illegal> {
        if variant.cappers_ride && self.high != self.top {
            Err(Illegal::CappersRide { top: self.top })
        } else if !variant.cappers_ride && self.high != self.movers.high {
            Err(Illegal::CappersStay { level: self.movers.high })
        } else {
            Ok(())
        }
    }

    fn check_jump(&self, variant: &Variant) -> Result<(), Illegal> {
        if self.load == 0 {
            return Ok(());
        }
        let per_pip = variant.leap.strength_per_pip();
        let needed = self.load * per_pip.ok_or(Illegal::Capped { square: self.square })?;
        if self.high != self.top {
            Err(Illegal::LeapCarriesAll { top: self.top })
        } else if self.strength < needed {
            Err(Illegal::LeapTooHeavy { strength: self.strength, needed })
        } else {
            Ok(())
        }
    }

    fn check_suction(&self, gait: Gait, suction: Suction) -> Result<(), Illegal> {
        match (suction, gait) {
            _ if self.sucked == 0 => Ok(()),
            (Suction::Off, _) => Err(Illegal::NoSuction),
            (Suction::On, Gait::Jump) => Err(Illegal::SuctionOnJump),
            _ if self.sucked > self.strength => {
                Err(Illegal::SuctionTooHeavy { strength: self.strength, load: self.sucked })
            }
            _ => Ok(()),
        }
    }
}
