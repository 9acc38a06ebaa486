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
        self.0[colour as usize].insert(point);
        let (mut captured, mut breathes) = (Points::EMPTY, false);
        for next in point.neighbours() {
            match self.at(next) {
                None => breathes = true,
                Some(other) if other != colour && !captured.contains(next) => {
                    if let Some(chain) = self.breathless_chain(other, next) {
                        captured |= chain;
                        breathes = true;
                    }
                }
                Some(_) => {}
            }
        }
        if !breathes && self.breathless_chain(colour, point).is_some() {
            self.0[colour as usize].remove(point);
            return None;
        }
        self.0[!colour as usize] = self.of(!colour) - captured;
        Some(captured)
    }

    /// The chain at `start` if it has no liberty. Most chains show one within a step or two.
    fn breathless_chain(&self, colour: Colour, start: Point) -> Option<Points> {
        let (own, other) = (&self.0[colour as usize], &self.0[!colour as usize]);
        let mut chain = Points::only(start);
        let mut frontier = ArrayVec::<Point, { Point::INDEXES }>::new();
        frontier.push(start);
        while let Some(stone) = frontier.pop() {
            for next in stone.neighbours() {
                if !own.contains(next) {
                    if !other.contains(next) {
                        return None;
                    }
                } else if !chain.contains(next) {
                    chain.insert(next);
                    frontier.push(next);
                }
            }
        }
        Some(chain)
    }
}
