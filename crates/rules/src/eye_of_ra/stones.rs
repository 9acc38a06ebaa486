//! Ordinary Go: stones, liberties and captures.

use std::ops::Not;

use arrayvec::ArrayVec;

use super::{Point, Points};

/// The colour of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the colours")]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    /// The colour's name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
        }
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// An arrangement of stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stones([Points; 2]);

impl Stones {
    /// The stones of a colour.
    #[inline]
    pub fn of(&self, colour: Colour) -> Points {
        self.0[colour as usize]
    }

    /// The points with no stone.
    #[inline]
    pub fn empty(&self) -> Points {
        Points::ALL - self.0[0] - self.0[1]
    }

    /// The stone on a point.
    #[inline]
    pub fn at(&self, point: Point) -> Option<Colour> {
        [Colour::Black, Colour::White]
            .into_iter()
            .find(|&colour| self.0[colour as usize].contains(point))
    }

    #[inline]
    pub(super) fn is_empty_at(&self, point: Point) -> bool {
        !(self.0[0].contains(point) | self.0[1].contains(point))
    }

    /// Puts a stone on a point or clears it, and captures nothing.
    pub fn set(&mut self, point: Point, stone: Option<Colour>) {
        self.0.iter_mut().for_each(|set| set.remove(point));
        if let Some(colour) = stone {
            self.0[colour as usize].insert(point);
        }
    }

    /// The empty points beside some stones.
    pub fn liberties(&self, stones: Points) -> Points {
        stones.neighbours() & self.empty()
    }

    /// The stones of a colour whose chain has one liberty.
    pub fn in_atari(&self, colour: Colour) -> Points {
        self.of(colour).parts().filter(|&chain| self.liberties(chain).len() == 1).collect()
    }

    /// Plays on an empty point and gives the stones captured. Suicide gives `None`, and changes
    /// nothing.
    pub fn place(&mut self, colour: Colour, point: Point) -> Option<Points> {
        self.captures(colour, point).inspect(|captured| self.put(colour, point, captured))
    }

    /// What a stone on an empty point would capture, or `None` if it would be suicide.
    #[inline]
    pub(super) fn captures(&self, colour: Colour, point: Point) -> Option<Points> {
        let (own, other) = (&self.0[colour as usize], &self.0[!colour as usize]);
        let mut empty = self.empty();
        empty.remove(point);
        let (mut captured, mut breathes) = (Points::EMPTY, empty.sides_of(point) != 0);
        for next in point.sides(other.sides_of(point)) {
            if empty.sides_of(next) == 0
                && !captured.contains(next)
                && let Some(chain) = breathless_chain(next, other, &empty)
            {
                captured |= chain;
                breathes = true;
            }
        }
        (breathes || breathless_chain(point, own, &empty).is_none()).then_some(captured)
    }

    #[inline]
    pub(super) fn put(&mut self, colour: Colour, point: Point, captured: &Points) {
        self.0[colour as usize].insert(point);
        self.0[!colour as usize] = self.of(!colour) - *captured;
    }
}

/// The chain at `start`, a stone with no liberty of its own, if it has none at all. Most chains
/// show one within a step or two.
fn breathless_chain(start: Point, stones: &Points, empty: &Points) -> Option<Points> {
    let mut unseen = *stones;
    unseen.remove(start);
    let mut frontier = ArrayVec::<Point, { Point::INDEXES }>::new();
    frontier.push(start);
    while let Some(stone) = frontier.pop() {
        for next in stone.sides(unseen.sides_of(stone)) {
            if empty.sides_of(next) != 0 {
                return None;
            }
            unseen.remove(next);
            frontier.push(next);
        }
    }
    Some(*stones - unseen)
}
