//! The four faces of the pyramid.

use std::fmt;
use std::ops::BitAnd;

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

/// The points of every set of faces.
static POINTS: [Points; 16] = {
    let (mut sets, mut bits) = ([Points::EMPTY; 16], 1);
    while bits < 16 {
        sets[bits as usize] = points_where!(|point| Faces::at(point).0 & bits != 0);
        bits += 1;
    }
    sets
};

impl Face {
    /// Every face, in the default order of seats.
    pub const ALL: [Self; 4] = [Self::South, Self::West, Self::North, Self::East];

    /// The face's name in options and seats.
    pub const fn name(self) -> &'static str {
        FACE_NAMES[self as usize]
    }

    /// Its 100 points.
    pub fn points(self) -> Points {
        *Faces::from(self).points()
    }

    /// The faces that a point is in: two on a ridge, and all four at tengen.
    pub fn of(point: Point) -> impl Iterator<Item = Self> {
        Faces::at(point).iter()
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of faces, with one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Faces(u8);

impl Faces {
    pub(super) const ALL: Self = Self(0b1111);

    /// The faces whose edge is nearest to a point.
    pub(super) const fn at(point: Point) -> Self {
        let (column, row, depth) = (point.column(), point.row(), point.line() - 1);
        let (south, west) = ((row == depth) as u8, (column == depth) as u8);
        let (north, east) = ((18 - row == depth) as u8, (18 - column == depth) as u8);
        Self(south | west << 1 | north << 2 | east << 3)
    }

    #[inline]
    pub(super) fn points(self) -> &'static Points {
        &POINTS[usize::from(self.0 & Self::ALL.0)]
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Face> {
        Face::ALL.into_iter().filter(move |&face| self.0 & Self::from(face).0 != 0)
    }
}

impl From<Face> for Faces {
    #[inline]
    fn from(face: Face) -> Self {
        Self(1 << face as u8)
    }
}

impl FromIterator<Face> for Faces {
    fn from_iter<I: IntoIterator<Item = Face>>(faces: I) -> Self {
        Self(faces.into_iter().fold(0, |bits, face| bits | Self::from(face).0))
    }
}

impl BitAnd for Faces {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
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

    /// The faces that one more stone could count for.
    #[inline]
    pub(super) fn open(self) -> Faces {
        let is_open = |face: usize| u8::from(self.0 & Self::LACKING[face] != 0);
        Faces(is_open(0) | is_open(1) << 1 | is_open(2) << 2 | is_open(3) << 3)
    }

    /// After one more stone, which may count for any of `faces`.
    pub(super) fn after(self, faces: Faces) -> Self {
        let with = |face: usize| {
            let is_offered = u16::from(faces.0 >> face & 1);
            ((self.0 & Self::LACKING[face]) * is_offered) << (1 << face)
        };
        Self((0..4).fold(0, |all, face| all | with(face)))
    }
}
