//! A position.

use super::disproof::Disproof;
use super::ending::Ending;
use super::face::Fits;
use super::history::History;
use super::{Colour, Move, Point, Points, Refusal, Stones, Variant, about, view};
use crate::{About, Diagram, Game, Options, Seat, SeatSet, SetupError, Side};

/// A position of Eye of Ra.
#[derive(Clone, Debug)]
pub struct EyeOfRa {
    pub(super) variant: Variant,
    pub(super) board: Board,
    pub(super) history: History,
    pub(super) phase: Phase,
    /// Follows from the phase and the stones, and is updated with them.
    pub(super) open_points: Points,
    pub(super) active: SeatSet,
    pub(super) moves: u16,
    pub(super) is_first_turn: bool,
    /// Under a limit, the turns that Black has still to play or to finish.
    pub(super) turns_left: Option<u8>,
    /// White's wrong challenges in this turn.
    pub(super) penalty: u8,
    /// While White has to answer a stone: the board before it, and whether it was legal.
    pub(super) disputed: Option<Box<(Board, bool)>>,
}

/// All that a stone changes, and that a right challenge puts back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Board {
    pub(super) stones: Stones,
    /// The highest line on which Black has played.
    pub(super) height: u8,
    /// The Black seats that have placed their first stone.
    pub(super) begun: SeatSet,
    pub(super) placed_this_turn: bool,
    pub(super) strays: [u16; 5],
    /// Why Black did not live after the last stone that was judged.
    pub(super) disproof: Option<Disproof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// `extra` counts handicap moves after this one. A `checked` move replaces a challenged stone.
    Black {
        seat: Seat,
        extra: u8,
        checked: bool,
    },
    Answer {
        seat: Seat,
        extra: u8,
        stone: Point,
    },
    White {
        played: u8,
        fits: Fits,
    },
    Over(Ending),
}

impl EyeOfRa {
    /// The options.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The stones on the board.
    #[inline]
    pub fn stones(&self) -> &Stones {
        &self.board.stones
    }

    /// White's seat, which is the last.
    pub fn white(&self) -> Seat {
        Seat(self.variant.faces.len() as u8)
    }

    /// The Black seats still in the game.
    pub fn blacks(&self) -> SeatSet {
        self.active.without(self.white())
    }

    /// The colour that a seat plays.
    pub fn colour(&self, seat: Seat) -> Colour {
        if seat == self.white() { Colour::White } else { Colour::Black }
    }

    /// The highest line on which White may play without contact.
    pub fn height(&self) -> u8 {
        self.board.height
    }

    /// How many stones White may still place in this turn.
    pub fn white_moves_left(&self) -> u8 {
        let played = if let Phase::White { played, .. } = self.phase { played } else { 0 };
        (self.blacks().len() as u8).saturating_sub(self.penalty + played)
    }

    /// The turns that Black has still to play or to finish, if the game has a limit.
    pub fn turns_left(&self) -> Option<u8> {
        self.turns_left
    }

    /// The stone that White has to answer as referee.
    pub fn stone_to_answer(&self) -> Option<Point> {
        if let Phase::Answer { stone, .. } = self.phase { Some(stone) } else { None }
    }

    /// Whether the stone that White has to answer was legal. A client must not show this.
    pub fn answer_key(&self) -> Option<bool> {
        self.disputed.as_ref().map(|disputed| disputed.1)
    }

    /// A seat's stones outside its bounds.
    pub fn strays(&self, seat: Seat) -> u16 {
        self.board.strays.get(seat.index()).copied().unwrap_or_default()
    }

    /// A position for a lesson or a test: these stones stand, the first turn is past, and it is
    /// the start of a colour's turn.
    #[must_use]
    pub fn with_scene(mut self, stones: Stones, to_move: Colour) -> Self {
        let height = stones.of(Colour::Black).iter().map(Point::line).max().unwrap_or_default();
        let (begun, strays, disproof) = (self.blacks(), self.board.strays, None);
        self.board = Board { stones, height, begun, placed_this_turn: true, strays, disproof };
        self.history = History::from(&stones);
        self.is_first_turn = false;
        self.disputed = None;
        match to_move {
            _ if stones.black_lives_in_eye(self.variant.barred()) => {
                self.phase = Phase::Over(Ending::BlackLives);
            }
            Colour::Black => self.begin_turn(),
            Colour::White => self.next_black(self.white()),
        }
        self.update_open_points();
        self
    }
}

impl Game for EyeOfRa {
    type Move = Move;
    type Refusal = Refusal;

    const ABOUT: &'static About = &about::ABOUT;

    fn start(players: u8, options: &Options) -> Result<Self, SetupError> {
        let variant = Variant::new(players, options)?;
        let mut game = Self {
            phase: Phase::Black { seat: Seat(0), extra: variant.handicaps[0], checked: false },
            open_points: Points::EMPTY,
            variant,
            board: Board::default(),
            history: History::from(&Stones::default()),
            active: SeatSet::first(players),
            moves: 0,
            is_first_turn: true,
            turns_left: options.get("turns").parse().ok().filter(|&turns| turns > 0),
            penalty: 0,
            disputed: None,
        };
        game.update_open_points();
        Ok(game)
    }

    fn seat_name(&self, seat: Seat) -> &'static str {
        self.variant.faces.get(seat.index()).map_or("white", |face| face.name())
    }

    fn side(&self, seat: Seat) -> Side {
        Side(self.colour(seat) as u8)
    }

    fn active(&self) -> SeatSet {
        self.active
    }

    fn to_move(&self) -> Option<Seat> {
        match self.phase {
            Phase::Black { seat, .. } => Some(seat),
            Phase::Answer { .. } | Phase::White { .. } => Some(self.white()),
            Phase::Over(_) => None,
        }
    }

    fn winners(&self) -> SeatSet {
        if let Phase::Over(ending) = self.phase {
            self.winners_after(ending)
        } else {
            SeatSet::EMPTY
        }
    }

    fn ending(&self) -> Option<String> {
        if let Phase::Over(ending) = self.phase { Some(self.describe(ending)) } else { None }
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        match self.phase {
            Phase::Over(_) => {}
            Phase::Answer { .. } => moves.extend([Move::Ok, Move::Challenge]),
            _ => {
                self.legal_points().iter().for_each(|point| moves.push(Move::Stone(point)));
                moves.push(Move::Pass);
            }
        }
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<(), Refusal> {
        if let Move::Stone(point) = mv {
            self.check_open(point)?;
        }
        self.advance(mv)
    }

    fn leave(&mut self, seat: Seat) {
        if !self.active.contains(seat) || self.to_move().is_none() {
            return;
        }
        self.active = self.active.without(seat);
        match self.phase {
            _ if seat == self.white() => self.phase = Phase::Over(Ending::WhiteLeft),
            _ if self.blacks().is_empty() => self.phase = Phase::Over(Ending::BlackLeft),
            Phase::Black { seat: mover, .. } if mover == seat => self.next_black(seat),
            Phase::White { .. } if self.white_moves_left() == 0 => self.end_turn(),
            _ => {}
        }
        if self.stone_to_answer().is_none() {
            self.disputed = None;
        }
        self.update_open_points();
    }

    fn needs_confirmation(&self, mv: Move) -> bool {
        let loses = |mover| {
            let mut after = self.clone();
            after.play(mv).is_ok() && after.to_move().is_none() && !after.winners().contains(mover)
        };
        mv == Move::Pass && self.to_move().is_some_and(loses)
    }

    fn forbids_hint(&self) -> bool {
        self.stone_to_answer().is_some()
    }

    fn parse(&self, text: &str) -> Result<Move, Refusal> {
        text.parse()
    }

    fn notation(&self, mv: Move) -> String {
        mv.to_string()
    }

    fn write_state(&self, bytes: &mut Vec<u8>) {
        view::write_state(self, bytes);
    }

    fn board(&self) -> serde_json::Value {
        view::board(self.stones())
    }

    fn details(&self) -> serde_json::Value {
        view::details(self)
    }

    fn diagram(&self) -> Diagram {
        view::diagram(self)
    }
}
