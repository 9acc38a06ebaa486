//! Pieces, and the stacks that they form.

use std::fmt;

use crate::Seat;

/// One pyramid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The owner.
    pub seat: Seat,
    /// Its size: 1, 2 or 3.
    pub pips: u8,
}

impl Piece {
    /// The size that ascends to Nirvana.
    pub const LARGEST: u8 = 3;

    /// Four bits that are never all zero, since a piece has at least one pip.
    pub(super) const fn code(self) -> u8 {
        self.seat.0 << 2 | self.pips
    }

    const fn from_code(code: u8) -> Self {
        Self { seat: Seat(code >> 2 & 3), pips: code & 3 }
    }
}

/// The owner as a letter, `A` for seat 0, and then the pips: `B2`.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A'.saturating_add(self.seat.0)), self.pips)
    }
}

/// A slice of a stack. Levels count from 1 at the bottom, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Levels {
    /// The lowest level.
    pub low: u8,
    /// The highest level.
    pub high: u8,
}

impl Levels {
    /// A single level.
    pub const fn only(level: u8) -> Self {
        Self { low: level, high: level }
    }
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { low, high } if low == high => write!(f, "{low}"),
            Self { low, high } => write!(f, "{low}-{high}"),
        }
    }
}

/// What stands on one square.
// Four bits to a piece, with the bottom piece lowest. All 20 pieces of a game take 80 bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stack(pub(super) u128);

impl Stack {
    /// The number of pieces.
    pub const fn height(self) -> u8 {
        (u128::BITS - self.0.leading_zeros()).div_ceil(4) as u8
    }

    /// Whether there are no pieces.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The piece at a level, counted from 1 at the bottom.
    pub fn get(self, level: u8) -> Option<Piece> {
        self.above(level.checked_sub(1)?).iter().next()
    }

    /// The highest piece.
    pub fn top(self) -> Option<Piece> {
        self.get(self.height())
    }

    /// The pieces, bottom first.
    pub fn iter(self) -> impl Iterator<Item = Piece> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            (left != 0).then(|| {
                let piece = Piece::from_code(left as u8);
                left >>= 4;
                piece
            })
        })
    }

    /// The run of one owner's adjacent pieces that includes `level`.
    pub(crate) fn run(self, level: u8) -> Option<Levels> {
        let owner = self.get(level)?.seat;
        let owned = |level: &u8| self.get(*level).is_some_and(|piece| piece.seat == owner);
        let low = (1..=level).rev().take_while(owned).last()?;
        let high = (level..=self.height()).take_while(owned).last()?;
        Some(Levels { low, high })
    }

    /// Whether the piece at `level` cannot slide, even with the help of its whole run.
    pub fn is_locked(self, level: u8) -> bool {
        let (Some(piece), Some(run)) = (self.get(level), self.run(level)) else { return false };
        self.above(run.high).pips_opposed_to(piece.seat) > self.slice(run).pips()
    }

    pub(super) const fn of(piece: Piece) -> Self {
        Self(piece.code() as u128)
    }

    /// The pieces with their levels, bottom first.
    pub(super) fn levels(self) -> impl Iterator<Item = (u8, Piece)> {
        (1..).zip(self.iter())
    }

    /// The pieces higher than `level`.
    pub(super) const fn above(self, level: u8) -> Self {
        Self(self.0.unbounded_shr(4 * level as u32))
    }

    /// The lowest `count` pieces.
    pub(super) const fn bottom(self, count: u8) -> Self {
        Self(self.0 & !u128::MAX.unbounded_shl(4 * count as u32))
    }

    pub(super) const fn slice(self, levels: Levels) -> Self {
        self.bottom(levels.high).above(levels.low - 1)
    }

    /// What settles when `levels` are taken out.
    pub(super) const fn without(self, levels: Levels) -> Self {
        self.bottom(levels.low - 1).under(self.above(levels.high))
    }

    /// This stack with `cap` on top.
    pub(super) const fn under(self, cap: Self) -> Self {
        Self(self.0 | cap.0.unbounded_shl(4 * self.height() as u32))
    }

    pub(super) fn pips(self) -> u8 {
        self.iter().map(|piece| piece.pips).sum()
    }

    pub(super) fn pips_opposed_to(self, seat: Seat) -> u8 {
        self.iter().filter(|piece| piece.seat != seat).map(|piece| piece.pips).sum()
    }

    pub(super) fn retain(self, keep: impl Fn(&Piece) -> bool) -> Self {
        self.iter().filter(keep).fold(Self::default(), |stack, piece| stack.under(Self::of(piece)))
    }
}

/// The pieces from the bottom up: `A3,B2`.
impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.levels().try_for_each(|(level, piece)| match level {
            1 => write!(f, "{piece}"),
            _ => write!(f, ",{piece}"),
        })
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
