//! Squares, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

/// One of the 64 squares, `a1` to `h8`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The south-west corner.
    pub const A1: Self = Self(0);
    /// The north-west corner.
    pub const A8: Self = Self(56);
    /// The north-east corner.
    pub const H8: Self = Self(63);
    /// The south-east corner.
    pub const H1: Self = Self(7);

    /// The square on a file and a rank, both counted from 0.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self(rank * 8 + file)) } else { None }
    }

    /// The square with a name such as `c3`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let &[file, rank] = name.as_bytes() else { return None };
        Self::new(file.to_ascii_lowercase().checked_sub(b'a')?, rank.checked_sub(b'1')?)
    }

    /// The column, from 0 for `a`.
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// The row, from 0 for `1`.
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }

    /// 0 for `a1`, 1 for `b1`, and so on to 63 for `h8`.
    pub const fn index(self) -> usize {
        // Always below 64. Saying so spares every table lookup a bounds check.
        (self.0 % 64) as usize
    }

    /// The square across the centre of the board.
    pub(super) const fn opposite(self) -> Self {
        Self(63 - self.0)
    }

    /// How many files and ranks lie from here to `other`.
    pub(super) const fn delta(self, other: Self) -> (i8, i8) {
        (other.file() as i8 - self.file() as i8, other.rank() as i8 - self.rank() as i8)
    }

    pub(super) fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::new(self.file().checked_add_signed(files)?, self.rank().checked_add_signed(ranks)?)
    }

    /// Whether the two squares touch, at a side or a corner.
    pub(super) const fn touches(self, other: Self) -> bool {
        let (files, ranks) = self.delta(other);
        self.0 != other.0 && files.abs() <= 1 && ranks.abs() <= 1
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of squares.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares(pub(super) u64);

impl Squares {
    /// No squares.
    pub const EMPTY: Self = Self(0);
    /// The whole board.
    pub const ALL: Self = Self(u64::MAX);

    /// Just `square`.
    pub const fn only(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 & Self::only(square).0 != 0
    }

    /// Whether there are no squares.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The squares in the order of [`Square::index`].
    pub fn iter(self) -> impl Iterator<Item = Square> + Clone {
        let mut left = self.0;
        // A range knows its length, so a list that takes the squares grows only once.
        (0..left.count_ones()).map(move |_| {
            let square = Square(left.trailing_zeros() as u8);
            left &= left - 1;
            square
        })
    }
}

impl BitAnd for Squares {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Squares {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Not for Squares {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::only(square))
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
