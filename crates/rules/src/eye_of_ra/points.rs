//! Sets of points, as bits.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Point;
use super::point::STRIDE;

const WORDS: usize = 6;
/// South, west, east and north, counted from the point one row below.
const SIDES: u64 = 1 | 0b101 << (STRIDE - 1) | 1 << (2 * STRIDE);

/// A set of points.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Points([u64; WORDS]);

/// The points for which an expression holds, worked out at compile time.
macro_rules! points_where {
    (|$point:ident| $test:expr) => {{
        let (mut set, mut index) = (Points::EMPTY, 0_u16);
        while index < 361 {
            if let Some($point) = Point::new((index % 19) as u8, (index / 19) as u8) {
                if $test {
                    set = set.with($point);
                }
            }
            index += 1;
        }
        set
    }};
}
pub(super) use points_where;

static UP_TO_LINE: [Points; 11] = {
    let (mut sets, mut line) = ([Points::EMPTY; 11], 1);
    while line <= 10 {
        sets[line as usize] = points_where!(|point| point.line() <= line);
        line += 1;
    }
    sets
};

impl Points {
    /// No points.
    pub const EMPTY: Self = Self([0; WORDS]);
    /// The whole board.
    pub const ALL: Self = points_where!(|_point| true);
    /// The nine points at the centre.
    pub const EYE: Self = points_where!(|point| point.line() >= 9);

    /// The points on a line or below it.
    pub fn up_to_line(line: u8) -> Self {
        UP_TO_LINE[usize::from(line.min(10))]
    }

    /// Just `point`.
    pub const fn only(point: Point) -> Self {
        Self::EMPTY.with(point)
    }

    /// This set and `point`.
    #[must_use]
    pub const fn with(mut self, point: Point) -> Self {
        self.insert(point);
        self
    }

    /// Adds a point.
    pub const fn insert(&mut self, point: Point) {
        self.0[point.index() / 64] |= 1 << (point.index() % 64);
    }

    /// Takes out a point.
    pub(crate) const fn remove(&mut self, point: Point) {
        self.0[point.index() / 64] &= !(1 << (point.index() % 64));
    }

    /// Whether `point` is in the set.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.0.get(point.index() / 64).is_some_and(|word| word >> (point.index() % 64) & 1 == 1)
    }

    /// Which of a point's neighbours are in the set, as [`Point::sides`] takes them.
    #[inline]
    pub(super) fn sides_of(&self, point: Point) -> u64 {
        // The neighbours lie within 41 bits, from one row below the point.
        let start = point.index() + 64 - usize::from(STRIDE);
        let word = |index: usize| self.0.get(index.wrapping_sub(1)).copied().unwrap_or_default();
        let window = u128::from(word(start / 64 + 1)) << 64 | u128::from(word(start / 64));
        (window >> (start % 64)) as u64 & SIDES
    }

    /// Whether there are no points.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether there are two points or more.
    #[inline]
    pub(super) fn has_several(self) -> bool {
        let words = self.0.iter().filter(|&&word| word != 0).count();
        words > 1 || self.0.iter().any(|word| word & word.wrapping_sub(1) != 0)
    }

    /// Whether the sets share a point.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The number of points.
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The points, row by row from the south-west.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Point> {
        self.0.into_iter().zip(0..).flat_map(|(mut word, index): (u64, u16)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as u16)?;
                word &= word - 1;
                Some(Point(index * 64 + bit))
            })
        })
    }

    /// Every point that is beside a point of the set.
    #[must_use]
    #[inline]
    pub fn neighbours(self) -> Self {
        (self.shifted::<1>() | self.shifted::<{ STRIDE as u32 }>()) & Self::ALL
    }

    /// The set, and all that is a stretch, diagonal, one-space jump or small knight's move from it.
    #[must_use]
    pub(crate) fn climb(self) -> Self {
        let across = |set: Self| (set | set.shifted::<1>()) & Self::ALL;
        let upright = |set: Self| (set | set.shifted::<{ STRIDE as u32 }>()) & Self::ALL;
        let block = upright(across(self));
        across(block) | upright(block)
    }

    /// All that can be reached from the set by steps that stay `within`.
    #[must_use]
    #[inline]
    pub fn flood(self, within: Self) -> Self {
        let mut reached = self & within;
        loop {
            let mut fresh = 0;
            // Each word is updated in place, so that the next builds on it in the same pass.
            for (index, open) in within.0.into_iter().enumerate() {
                let near = reached.shifted_word::<1>(index)
                    | reached.shifted_word::<{ STRIDE as u32 }>(index);
                let word = (reached.0[index] | near) & open;
                // A carry runs east to the end of each stretch that has been reached.
                let word = word | (open.wrapping_add(word) ^ open) & open;
                fresh |= word ^ reached.0[index];
                reached.0[index] = word;
            }
            if fresh == 0 {
                return reached;
            }
        }
    }

    /// The connected parts of the set.
    pub fn parts(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let part = Self::only(self.iter().next()?).flood(self);
            self = self - part;
            Some(part)
        })
    }

    pub(super) fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().flat_map(u64::to_le_bytes)
    }

    /// The set moved both ways by `BITS`.
    #[inline]
    fn shifted<const BITS: u32>(self) -> Self {
        Self(std::array::from_fn(|index| self.shifted_word::<BITS>(index)))
    }

    #[inline]
    fn shifted_word<const BITS: u32>(&self, index: usize) -> u64 {
        let below = if index > 0 { self.0[index - 1] >> (64 - BITS) } else { 0 };
        let above = if index + 1 < WORDS { self.0[index + 1] << (64 - BITS) } else { 0 };
        self.0[index] << BITS | self.0[index] >> BITS | below | above
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }
}

impl BitOr for Points {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitOrAssign for Points {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Points {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Points {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl FromIterator<Self> for Points {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, Self::bitor)
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
