//! Each game's board: its cursor, its marks, and the way from gestures to a move.

pub mod eye_of_ra;
pub mod gnaqush;

use benben_protocol::Word;
use benben_rules::{Position, Seat};

use crate::Action;
use crate::practice::Lesson;

/// A square or a point, counted from 0 in the south-west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// From the west.
    pub column: u8,
    /// From the south.
    pub row: u8,
}

/// What a player can do on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Moves the cursor east and north.
    Step(i8, i8),
    /// Moves the cursor to the next place worth choosing.
    Next,
    /// Moves the cursor to a spot.
    Hover(Spot),
    /// Chooses what is under the cursor.
    Pick,
    /// Does both.
    Click(Spot),
    /// Ends a drag that began elsewhere on the board.
    Drop(Spot),
    /// Puts back what was picked up.
    Cancel,
    /// Hides or shows a teacher's marks.
    ToggleMarks,
}

/// How the player stands to the board.
#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// Their seat, unless they only watch.
    pub seat: Option<Seat>,
    /// Why they may not move now, if they may not.
    pub(crate) why_cannot_move: Option<String>,
    /// Words whose squares or points are to stand out, from a hint or the chat.
    pub(crate) pointed: String,
    /// Whether to keep quiet about anything that would give away a lesson's answer.
    pub(crate) is_quiz: bool,
}

impl Stance {
    /// Whether they may move now.
    pub fn may_move(&self) -> bool {
        self.why_cannot_move.is_none()
    }

    /// The same, with a hint standing out too.
    pub(crate) fn pointing_at(self, hint: &str) -> Self {
        Self { pointed: format!("{} {hint}", self.pointed), ..self }
    }

    fn pointed_words(&self) -> impl Iterator<Item = &str> {
        self.pointed.split(|c: char| !c.is_alphanumeric())
    }
}

/// How a face tells its player to do each thing on a board.
pub struct Instructions {
    /// A sentence on placing a stone.
    pub place: &'static str,
    /// A sentence on answering a stone as the referee.
    pub judge: &'static str,
    /// A sentence on picking a piece up.
    pub pick_up: &'static str,
    /// The words for a square that a piece can go to.
    pub destination: &'static str,
    /// What comes before "to choose which piece ascends".
    pub ascend: &'static str,
    /// What comes after "You have no move, so".
    pub pass: &'static str,
}

/// All that a board shows.
pub(crate) struct Scene<'a> {
    pub(crate) position: &'a Position,
    /// The position before the last move.
    pub(crate) before: &'a Position,
    /// The moves that the last player to move made in a row, oldest first.
    pub(crate) recent: &'a [Word],
    pub(crate) stance: &'a Stance,
}

/// A game's board, with its cursor.
#[allow(missing_docs, reason = "they are the games")]
pub enum Board {
    Gnaqush(Box<gnaqush::Board>),
    EyeOfRa(Box<eye_of_ra::Board>),
}

impl Board {
    /// The board for a first position, if its game has one.
    pub fn new(first: &Position) -> Option<Self> {
        if let Some(game) = first.downcast() {
            return Some(Self::Gnaqush(Box::new(gnaqush::Board::new(game))));
        }
        Some(Self::EyeOfRa(Box::new(eye_of_ra::Board::new(first.downcast()?))))
    }

    /// What is under the cursor, or what to do next.
    pub fn prompt(&self, how: &Instructions) -> String {
        match self {
            Self::Gnaqush(board) => gnaqush::words::prompt(board, how),
            Self::EyeOfRa(board) => eye_of_ra::words::prompt(board, how),
        }
    }

    /// The name of the spot under the cursor.
    pub fn cursor_name(&self) -> String {
        match self {
            Self::Gnaqush(board) => board.cursor().to_string(),
            Self::EyeOfRa(board) => board.cursor().to_string(),
        }
    }

    /// The lessons that teach the game.
    pub fn course(&self) -> &'static [Lesson] {
        match self {
            Self::Gnaqush(_) => gnaqush::course::LESSONS,
            Self::EyeOfRa(_) => eye_of_ra::course::LESSONS,
        }
    }

    /// Takes in a new scene, and keeps the cursor where it is.
    pub(crate) fn show(&mut self, scene: &Scene) {
        match self {
            Self::Gnaqush(board) => board.show(scene),
            Self::EyeOfRa(board) => board.show(scene),
        }
    }

    /// Gives [`Action::Play`] once the gestures add up to a move, legal or not.
    pub(crate) fn act(&mut self, gesture: Gesture) -> Action {
        match self {
            Self::Gnaqush(board) => board.act(gesture),
            Self::EyeOfRa(board) => board.act(gesture),
        }
    }
}
