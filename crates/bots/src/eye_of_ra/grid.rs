//! Tables with one item for each point, and a margin that spares every check for the edge.

use std::ops::{Index, IndexMut};

use benben_rules::eye_of_ra::Point;

/// A power of two with room for the board and a margin, which wraps round to lie on both sides.
const CELLS: usize = 512;
/// From one row to the next, as in [`Point::index`].
const ROW: i16 = Point::INDEXES as i16 / Point::SIDE as i16;

/// The steps to the eight cells around one, clockwise from north: sides are even, corners odd.
const AROUND: [i16; 8] = [ROW, ROW + 1, 1, 1 - ROW, -ROW, -ROW - 1, -1, ROW - 1];

/// A point of the board or of its margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(pub(super) u16);

impl Cell {
    /// A cell of the margin that is nowhere near the board.
    pub(super) const NOWHERE: Self = Self(445);

    pub(super) fn point(self) -> Option<Point> {
        Point::new((self.0 % ROW as u16) as u8, (self.0 / ROW as u16) as u8)
    }

    #[inline]
    pub(super) fn around(self) -> [Self; 8] {
        let [a, b, c, d, e, f, g, h] = AROUND;
        let to = |step| self.step(step);
        [to(a), to(b), to(c), to(d), to(e), to(f), to(g), to(h)]
    }

    #[inline]
    pub(super) fn sides(self) -> [Self; 4] {
        [self.step(ROW), self.step(1), self.step(-ROW), self.step(-1)]
    }

    #[inline]
    pub(super) fn corners(self) -> [Self; 4] {
        [self.step(ROW + 1), self.step(1 - ROW), self.step(-ROW - 1), self.step(ROW - 1)]
    }

    #[inline]
    fn step(self, step: i16) -> Self {
        Self(self.0.wrapping_add_signed(step) % CELLS as u16)
    }
}

impl From<Point> for Cell {
    #[inline]
    fn from(point: Point) -> Self {
        Self(point.index() as u16)
    }
}

/// A value for each cell.
#[derive(Clone)]
pub(super) struct Grid<T>([T; CELLS]);

impl<T: Copy> Grid<T> {
    pub(super) const fn filled(value: T) -> Self {
        Self([value; CELLS])
    }
}

impl<T, At: Into<Cell>> Index<At> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: At) -> &T {
        &self.0[usize::from(at.into().0) % CELLS]
    }
}

impl<T, At: Into<Cell>> IndexMut<At> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: At) -> &mut T {
        &mut self.0[usize::from(at.into().0) % CELLS]
    }
}
