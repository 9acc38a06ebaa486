//! What one side can try to bring about.

use std::fmt;

use benben_rules::eye_of_ra::Point;
use benben_rules::{Game, Side};

/// Something that the rules can see has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To win.
    Win,
    /// In Eye of Ra, to capture the chain on a point.
    Capture(Point),
    /// In Eye of Ra, to make the chain on a point alive.
    Live(Point),
    /// In Eye of Ra, to make one chain of those on two points.
    Join(Point, Point),
    /// In Gnaqush, to have a piece ascend.
    Ascend,
    /// In Gnaqush, to hold more pieces locked than at first.
    Lock,
}

impl Aim {
    /// The word for its kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Capture(_) => "capture",
            Self::Live(_) => "live",
            Self::Join(..) => "join",
            Self::Ascend => "ascend",
            Self::Lock => "lock",
        }
    }

    /// The points that it is about.
    pub fn points(self) -> Vec<Point> {
        match self {
            Self::Capture(point) | Self::Live(point) => vec![point],
            Self::Join(from, to) => vec![from, to],
            Self::Win | Self::Ascend | Self::Lock => Vec::new(),
        }
    }

    /// Reads the words that [`fmt::Display`] writes.
    pub(super) fn read(words: &[&str]) -> Option<Self> {
        Some(match words {
            ["win"] => Self::Win,
            ["capture", point] => Self::Capture(point.parse().ok()?),
            ["live", point] => Self::Live(point.parse().ok()?),
            ["join", from, to] => Self::Join(from.parse().ok()?, to.parse().ok()?),
            ["ascend"] => Self::Ascend,
            ["lock"] => Self::Lock,
            _ => return None,
        })
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.points().iter().try_for_each(|point| write!(f, " {point}"))
    }
}

/// How an aim stands, with no search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prospect {
    Reached,
    Open,
    /// It needs more moves than are left, even against a defender who does nothing.
    Hopeless,
}

/// Judges a position in which the attacker has some moves left.
pub(super) type Gauge<G> = Box<dyn Fn(&G, u8) -> Prospect>;

/// What a search for aims needs to know of a game.
pub(super) trait Tactics: Game {
    /// The gauge for an aim that a side takes up in this position, if the game has that aim.
    fn gauge(&self, aim: Aim, attacker: Side) -> Option<Gauge<Self>>;

    /// Whether the seat on turn only has a question to answer, which does not count as a move.
    fn is_answering(&self) -> bool;

    /// Whether a finished game's losers ended it by not playing on, which is no defence.
    fn is_given_up(&self) -> bool;
}
