//! The options, as types.

use crate::Options;

/// When opposed pieces beneath the movers may be taken along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suction {
    /// Never.
    Off,
    /// On slides.
    On,
    /// On slides and jumps.
    Super,
}

/// When capped movers may jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leap {
    /// Never.
    Off,
    /// With four times the pips above them.
    On,
    /// With three times the pips above them.
    Super,
}

impl Leap {
    /// The strength that a jump needs for each pip that it carries.
    pub(super) const fn strength_per_pip(self) -> Option<u8> {
        match self {
            Self::Off => None,
            Self::On => Some(4),
            Self::Super => Some(3),
        }
    }
}

/// The rules in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// `liberty`: a player may cap their own pieces freely.
    pub(crate) liberty: bool,
    /// `suction`.
    pub(crate) suction: Suction,
    /// `leap`.
    pub(crate) leap: Leap,
    /// `meek`: only a player's smallest pieces on the goal may ascend.
    pub(crate) meek: bool,
    /// `steps=orthogonal`: four directions instead of eight.
    pub(crate) orthogonal: bool,
    /// `jumps=single`: one hop to a move.
    pub(crate) single_jumps: bool,
    /// `cappers=ride`: a slide carries everything above the movers.
    pub(crate) cappers_ride: bool,
    /// `squatters=ignored`: opposed pieces on a home do not hold up its owner.
    pub(crate) squatters_ignored: bool,
    /// `nirvana`: the pieces in Nirvana that win.
    pub nirvana: u8,
    /// `stall`: the turns for each seat, with no ascension, that draw the game.
    pub stall: u8,
}

impl Variant {
    /// `options` have been checked against the game's description, so each value is known.
    pub(super) fn from_options(options: &Options) -> Self {
        let number = |key| options.get(key).parse().unwrap_or_default();
        Self {
            liberty: options.get("liberty") == "true",
            suction: match options.get("suction") {
                "on" => Suction::On,
                "super" => Suction::Super,
                _ => Suction::Off,
            },
            leap: match options.get("leap") {
                "on" => Leap::On,
                "super" => Leap::Super,
                _ => Leap::Off,
            },
            meek: options.get("meek") == "true",
            orthogonal: options.get("steps") == "orthogonal",
            single_jumps: options.get("jumps") == "single",
            cappers_ride: options.get("cappers") == "ride",
            squatters_ignored: options.get("squatters") == "ignored",
            nirvana: number("nirvana"),
            stall: number("stall"),
        }
    }

    /// The options as the digest covers them.
    pub(super) fn bytes(self) -> [u8; 10] {
        [
            self.liberty.into(),
            self.suction as u8,
            self.leap as u8,
            self.meek.into(),
            self.orthogonal.into(),
            self.single_jumps.into(),
            self.cappers_ride.into(),
            self.squatters_ignored.into(),
            self.nirvana,
            self.stall,
        ]
    }
}
