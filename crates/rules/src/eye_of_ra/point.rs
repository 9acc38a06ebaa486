//! A point of the board.

use std::fmt;
use std::str::FromStr;

use super::Refusal;

/// Each row has one spare bit, so that a shift never carries a stone round the edge.
pub(super) const STRIDE: u16 = 20;
const COLUMNS: &[u8; 19] = b"ABCDEFGHJKLMNOPQRST";

/// One of the 361 points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(super) u16);

impl Point {
    /// The points along a side.
    pub const SIDE: u8 = 19;
    /// The centre.
    pub const TENGEN: Self = Self(9 * STRIDE + 9);
    /// One more than the largest [`Self::index`].
    pub const INDEXES: usize = 380;

    /// The point in a column and a row, counted from 0 in the south-west.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < Self::SIDE && row < Self::SIDE {
            Some(Self(row as u16 * STRIDE + column as u16))
        } else {
            None
        }
    }

    /// The column, from 0 in the west.
    pub const fn column(self) -> u8 {
        (self.0 % STRIDE) as u8
    }

    /// The row, from 0 in the south.
    pub const fn row(self) -> u8 {
        (self.0 / STRIDE) as u8
    }

    /// A number for tables with one item for each point.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The height: 1 on the edge and 10 at tengen.
    pub const fn line(self) -> u8 {
        let (across, up) = (self.column().abs_diff(9), self.row().abs_diff(9));
        10 - if across > up { across } else { up }
    }

    /// The point that many columns east and rows north.
    pub fn offset(self, east: i8, north: i8) -> Option<Self> {
        Self::new(self.column().checked_add_signed(east)?, self.row().checked_add_signed(north)?)
    }

    /// The up to four points beside this one.
    pub(crate) fn neighbours(self) -> impl Iterator<Item = Self> {
        let indexes =
            [self.0.wrapping_sub(STRIDE), self.0.wrapping_sub(1), self.0 + 1, self.0 + STRIDE];
        indexes.into_iter().map(Self).filter(|&point| super::Points::ALL.contains(point))
    }

    /// The neighbours that [`Points::sides_of`](super::Points::sides_of) found.
    #[inline]
    pub(super) fn sides(self, mut bits: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as u16)?;
            bits &= bits - 1;
            Some(Self(self.0 + bit - STRIDE))
        })
    }

    /// The letter of a column.
    pub fn column_name(column: u8) -> char {
        COLUMNS.get(usize::from(column)).map_or('?', |&letter| letter.into())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::column_name(self.column()), self.row() + 1)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (letter, digits) = text.trim().split_at_checked(1).ok_or(Refusal::Unreadable)?;
        let (letter, digits) = (letter.as_bytes()[0].to_ascii_uppercase(), digits.trim_start());
        if !letter.is_ascii_uppercase()
            || digits.is_empty()
            || !digits.bytes().all(|b| b.is_ascii_digit())
        {
            return Err(Refusal::Unreadable);
        }
        if letter == b'I' {
            return Err(Refusal::ColumnI);
        }
        let row = digits.parse::<u8>().ok().and_then(|row| row.checked_sub(1));
        let column = letter - b'A' - u8::from(letter > b'I');
        row.and_then(|row| Self::new(column, row)).ok_or(Refusal::OffBoard)
    }
}
