//! The four faces of the pyramid.

use std::fmt;

use super::points::points_where;
use super::{Point, Points};

pub(super) const FACE_NAMES: [&str; 4] = ["south", "west", "north", "east"];

/// A quarter of the board, with its two ridges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the compass points")]
pub enum Face {
    South,
    West,
    North,
    East,
}

static POINTS: [Points; 4] = [
    points_where!(|point| point.row() + 1 == point.line()),
    points_where!(|point| point.column() + 1 == point.line()),
    points_where!(|point| 19 - point.row() == point.line()),
    points_where!(|point| 19 - point.column() == point.line()),
];

impl Face {
    /// Every face, in the default order of seats.
    pub const ALL: [Self; 4] = [Self::South, Self::West, Self::North, Self::East];

    /// The face's name in options and seats.
    pub const fn name(self) -> &'static str {
        FACE_NAMES[self as usize]
    }

    /// Its 100 points.
    pub fn points(self) -> Points {
        POINTS[self as usize]
    }

    /// The faces that a point is in: two on a ridge, and all four at tengen.
    pub fn of(point: Point) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |&face| POINTS[face as usize].contains(point))
    }

    pub(super) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Every way to count White's stones of this turn for distinct faces. Bit `n` is set if they can
/// use up exactly the faces whose bits make `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fits(pub(super) u16);

impl Fits {
    pub(super) const NO_STONES: Self = Self(1);
    /// For each face, the subsets that lack it.
    const LACKING: [u16; 4] = [0x5555, 0x3333, 0x0f0f, 0x00ff];

    pub(super) fn is_open(self, face: Face) -> bool {
        self.0 & Self::LACKING[face as usize] != 0
    }

    /// After one more stone, which may count for any of `faces`.
    pub(super) fn after(self, faces: impl Iterator<Item = Face>) -> Self {
        Self(faces.fold(0, |all, face| all | (self.0 & Self::LACKING[face as usize]) << face.bit()))
    }
}
