//! Seats, sides and sets of seats.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place at the table, counted from 0 in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(pub u8);

impl Seat {
    /// The seat as an index into a list with one item for each seat.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A team. Seats on one side win together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Side(pub u8);

/// A set of seats. It is written as an ascending list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<Seat>", try_from = "Vec<Seat>")]
pub struct SeatSet(u8);

impl SeatSet {
    /// The most seats that a set can hold. A seat past this is in no set.
    pub const CAPACITY: u8 = 8;
    /// No seats.
    pub const EMPTY: Self = Self(0);

    /// Seats 0 to `count - 1`.
    pub fn first(count: u8) -> Self {
        (0..count).map(Seat).collect()
    }

    /// Just `seat`.
    pub const fn only(seat: Seat) -> Self {
        if seat.0 < Self::CAPACITY { Self(1 << seat.0) } else { Self::EMPTY }
    }

    /// This set and `seat`.
    #[must_use]
    pub const fn with(self, seat: Seat) -> Self {
        Self(self.0 | Self::only(seat).0)
    }

    /// This set less `seat`.
    #[must_use]
    pub const fn without(self, seat: Seat) -> Self {
        Self(self.0 & !Self::only(seat).0)
    }

    /// Whether `seat` is in the set.
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 & Self::only(seat).0 != 0
    }

    /// Whether every seat of `other` is in this set.
    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// The number of seats.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no seats.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// One bit for each seat, with seat 0 lowest.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The seats in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        (0..Self::CAPACITY).map(Seat).filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// Takes only the one spelling of a set, so that a signed list cannot be padded.
impl TryFrom<Vec<Seat>> for SeatSet {
    type Error = &'static str;

    fn try_from(seats: Vec<Seat>) -> Result<Self, Self::Error> {
        let set: Self = seats.iter().copied().collect();
        if set.iter().eq(seats) { Ok(set) } else { Err("seats must be listed once, in order") }
    }
}

impl From<SeatSet> for Vec<Seat> {
    fn from(seats: SeatSet) -> Self {
        seats.iter().collect()
    }
}

impl fmt::Debug for SeatSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|seat| seat.0)).finish()
    }
}
