//! Sets of seats and witnesses.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use benben_rules::{Seat, SeatSet};

/// One bit for each seat, and above those one for each witness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signers(u16);

impl Signers {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn witness(index: usize) -> Self {
        Self(1 << (usize::from(SeatSet::CAPACITY) + index))
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub(crate) fn seats(self) -> SeatSet {
        SeatSet::first(SeatSet::CAPACITY).iter().filter(|&seat| self.meets(seat.into())).collect()
    }
}

impl From<SeatSet> for Signers {
    fn from(seats: SeatSet) -> Self {
        Self(seats.bits().into())
    }
}

impl From<Seat> for Signers {
    fn from(seat: Seat) -> Self {
        SeatSet::only(seat).into()
    }
}

impl BitOr for Signers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Signers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Signers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Signers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Self> for Signers {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}
