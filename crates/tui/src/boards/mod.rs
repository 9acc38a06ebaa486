//! One widget for each game. No other part of the client knows which game it shows.

mod eye_of_ra;
mod gnaqush;

use benben_protocol::Word;
use benben_rules::{Position, Seat};
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use crate::Look;
use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::Binding;
use crate::lesson::Lesson;

/// Gives a widget for a first position of its own game, and nothing for any other.
type Maker = fn(&Position) -> Option<Box<dyn Board>>;

const WIDGETS: &[Maker] = &[gnaqush::widget, eye_of_ra::widget];

pub(crate) fn widget(first: &Position) -> Option<Box<dyn Board>> {
    WIDGETS.iter().find_map(|widget| widget(first))
}

/// A square or a point, counted from 0 in the south-west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) column: u8,
    pub(crate) row: u8,
}

/// What a player can do on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// Moves the cursor east and north.
    Step(i8, i8),
    /// Moves the cursor to the next place worth choosing.
    Next,
    Hover(Spot),
    /// Chooses what is under the cursor.
    Pick,
    Click(Spot),
    /// Ends a drag that began elsewhere on the board.
    Drop(Spot),
    Cancel,
    ToggleMarks,
}

/// How the person at the keyboard stands to the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stance {
    pub(crate) seat: Option<Seat>,
    /// Why they may not move now, if they may not.
    pub(crate) why_cannot_move: Option<String>,
    /// Words whose squares or points are to stand out, from a hint or the chat.
    pub(crate) pointed: String,
    /// Whether to keep quiet about anything that would give away a lesson's answer.
    pub(crate) is_quiz: bool,
}

impl Stance {
    fn may_move(&self) -> bool {
        self.why_cannot_move.is_none()
    }

    fn pointed_words(&self) -> impl Iterator<Item = &str> {
        self.pointed.split(|c: char| !c.is_alphanumeric())
    }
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
pub(crate) trait Board {
    /// Takes in a new scene, and keeps the cursor where it is.
    fn show(&mut self, scene: &Scene);

    /// The roomiest size that fits in `room`, or else the smallest.
    fn size(&self, room: Size) -> Size;

    /// Draws in an area of one of its own sizes, with a [`Gesture::Click`] on every spot.
    fn draw(&self, canvas: &mut Canvas, area: Rect);

    /// What the board itself cannot show, for the column beside it.
    fn aside(&self, width: u16) -> Vec<Line<'static>>;

    /// What is under the cursor, or what to do next.
    fn prompt(&self) -> String;

    /// What the marks mean, one paragraph to an item.
    fn legend(&self, look: Look) -> Vec<String>;

    /// Three columns that stand for a seat.
    fn badge(&self, seat: Seat, look: Look) -> Span<'static>;

    /// The name of the spot under the cursor.
    fn cursor_name(&self) -> String;

    /// Its keys besides the arrows, the two most useful first.
    fn keys(&self) -> Vec<Binding>;

    /// Gives [`Action::Play`] once the gestures add up to a move, legal or not.
    fn act(&mut self, gesture: Gesture) -> Action;

    /// The lessons that teach the game.
    fn course(&self) -> &'static [Lesson];
}

/// The last of `scales` whose size fits in `room`, or else the first.
fn roomiest<const N: usize>(scales: [Size; N], size: fn(Size) -> Size, room: Size) -> Size {
    let fits = |&scale: &Size| size(scale).width <= room.width && size(scale).height <= room.height;
    scales.into_iter().rfind(fits).unwrap_or(scales[0])
}
