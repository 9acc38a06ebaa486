//! A position, and how play changes it.

use super::about::ABOUT;
use super::board::Board;
use super::table::Table;
use super::{Illegal, MAX_SEATS, Move, Piece, Square, Squares, Stack, Variant, notation, view};
use crate::{About, Diagram, Game, Options, Seat, SeatSet, SetupError, Side};

/// A position of Gnaqush. It owns no heap memory, so a clone is a plain copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gnaqush {
    pub(super) board: Board,
    pub(super) table: Table,
    pub(super) variant: Variant,
    pub(super) active: SeatSet,
    pub(super) nirvana: [u8; MAX_SEATS],
    /// Turns since the last ascension.
    pub(super) quiet_turns: u16,
    pub(super) phase: Phase,
}

/// What the game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Turn(Seat),
    /// The round of ascension after `mover`'s turn has stopped for `chooser` to pick a piece.
    Choice {
        mover: Seat,
        chooser: Seat,
    },
    Won(Seat),
    Drawn,
}

impl Gnaqush {
    /// The number of seats, including those that have left.
    pub fn players(&self) -> u8 {
        self.table.players
    }

    /// The rules in force.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The corner on which a seat's promoted pieces come back.
    pub fn home(&self, seat: Seat) -> Square {
        self.table.home(seat)
    }

    /// The corner from which a seat's pieces ascend.
    pub fn goal(&self, seat: Seat) -> Square {
        self.table.goal(seat)
    }

    /// The squares that nothing may enter or jump over.
    pub fn blockers(&self) -> Squares {
        self.table.blockers()
    }

    /// What stands on a square.
    pub fn stack(&self, square: Square) -> Stack {
        self.board.stack(square)
    }

    /// The squares that hold a piece.
    pub fn occupied(&self) -> Squares {
        self.board.occupied()
    }

    /// A seat's pieces on the board, each with its square.
    pub fn pieces(&self, seat: Seat) -> impl Iterator<Item = (Square, Piece)> {
        self.board.held_by(seat).iter().flat_map(move |square| {
            let own = self.stack(square).iter().filter(move |piece| piece.seat == seat);
            own.map(move |piece| (square, piece))
        })
    }

    /// How many of a seat's pieces are in Nirvana.
    pub fn nirvana(&self, seat: Seat) -> u8 {
        self.nirvana.get(seat.index()).copied().unwrap_or_default()
    }

    /// Whether the seat to move must choose a piece to ascend, instead of taking a turn.
    pub fn is_choosing(&self) -> bool {
        matches!(self.phase, Phase::Choice { .. })
    }

    /// How many more turns with no ascension draw the game.
    pub fn turns_until_draw(&self) -> u16 {
        let limit = u16::from(self.variant.stall) * u16::from(self.players());
        limit.saturating_sub(self.quiet_turns)
    }

    /// The first seat clockwise from `seat` that is still playing.
    pub(super) fn next_active(&self, seat: Seat) -> Seat {
        let mut next = self.table.after(seat);
        while next != seat && !self.active.contains(next) {
            next = self.table.after(next);
        }
        next
    }

    pub(super) fn check_no_choice(&self) -> Result<(), Illegal> {
        let Phase::Choice { chooser, .. } = self.phase else { return Ok(()) };
        let level = self.candidates(chooser).first().copied().unwrap_or(1);
        Err(Illegal::MustAscend { goal: self.goal(chooser), level })
    }

    fn take_turn(&mut self, seat: Seat, mv: Move) -> Result<(), Illegal> {
        match mv {
            Move::Travel { from, to, levels } => {
                self.check_travel(seat, from, to, levels)?;
                let pieces = self.board.take(from, levels);
                self.board.put(to, pieces);
            }
            Move::Pass => self.check_pass(seat)?,
            Move::Ascend { .. } => return Err(Illegal::NothingToAscend),
        }
        self.quiet_turns += 1;
        self.go_round(seat, seat);
        Ok(())
    }
}

impl Game for Gnaqush {
    type Move = Move;
    type Refusal = Illegal;

    const ABOUT: &'static About = &ABOUT;

    fn start(players: u8, options: &Options) -> Result<Self, SetupError> {
        let table = Table::new(players, options.get("corners"))?;
        let active = SeatSet::first(players);
        let mut board = Board::EMPTY;
        for seat in active.iter() {
            for square in table.starting_squares(seat) {
                board.put(square, Stack::of(Piece { seat, pips: 1 }));
            }
        }
        Ok(Self {
            board,
            table,
            variant: Variant::from_options(options),
            active,
            nirvana: [0; MAX_SEATS],
            quiet_turns: 0,
            phase: Phase::Turn(Seat(0)),
        })
    }

    fn seat_name(&self, seat: Seat) -> &'static str {
        self.table.seat_name(seat)
    }

    fn side(&self, seat: Seat) -> Side {
        Side(seat.0)
    }

    fn active(&self) -> SeatSet {
        self.active
    }

    fn to_move(&self) -> Option<Seat> {
        match self.phase {
            Phase::Turn(seat) | Phase::Choice { chooser: seat, .. } => Some(seat),
            Phase::Won(_) | Phase::Drawn => None,
        }
    }

    fn winners(&self) -> SeatSet {
        match self.phase {
            Phase::Won(seat) => SeatSet::only(seat),
            _ => SeatSet::EMPTY,
        }
    }

    fn ending(&self) -> Option<String> {
        match self.phase {
            Phase::Turn(_) | Phase::Choice { .. } => None,
            Phase::Won(_) if self.active.len() == 1 => Some("every other player left".to_owned()),
            Phase::Won(_) if self.variant.nirvana == 1 => Some("a piece in Nirvana".to_owned()),
            Phase::Won(_) => Some(format!("{} pieces in Nirvana", self.variant.nirvana)),
            Phase::Drawn => Some(format!("{} turns with no ascension", self.quiet_turns)),
        }
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        match self.phase {
            Phase::Turn(seat) => {
                let before = moves.len();
                self.for_each_lift(seat, |from, levels, ends| {
                    moves.extend(ends.iter().map(|to| Move::Travel { from, to, levels }));
                });
                if moves.len() == before {
                    moves.push(Move::Pass);
                }
            }
            Phase::Choice { chooser, .. } => {
                let levels = self.candidates(chooser);
                moves.extend(levels.into_iter().map(|level| Move::Ascend { level }));
            }
            Phase::Won(_) | Phase::Drawn => {}
        }
    }

    fn play(&mut self, mv: Move) -> Result<(), Illegal> {
        match (self.phase, mv) {
            (Phase::Turn(seat), _) => self.take_turn(seat, mv),
            (Phase::Choice { mover, chooser }, Move::Ascend { level }) => {
                self.check_candidate(chooser, level)?;
                self.ascend(mover, chooser, level);
                Ok(())
            }
            (Phase::Choice { .. }, _) => self.check_no_choice(),
            (Phase::Won(_) | Phase::Drawn, _) => Err(Illegal::GameOver),
        }
    }

    fn leave(&mut self, seat: Seat) {
        if self.to_move().is_none() || !self.active.contains(seat) {
            return;
        }
        self.active = self.active.without(seat);
        self.board.remove_all(seat);
        self.nirvana[seat.index()] = 0;
        match self.phase {
            _ if self.active.len() == 1 => {
                self.quiet_turns = 0;
                self.phase = Phase::Won(self.next_active(seat));
            }
            Phase::Turn(on_turn) if on_turn == seat => {
                self.phase = Phase::Turn(self.next_active(seat));
            }
            // The chooser may be gone, or may have been left with nothing to choose between.
            Phase::Choice { mover, chooser } => self.go_round(mover, chooser),
            _ => {}
        }
    }

    fn parse(&self, text: &str) -> Result<Move, Illegal> {
        notation::read(self, text)
    }

    fn notation(&self, mv: Move) -> String {
        notation::write(self, mv)
    }

    fn write_state(&self, bytes: &mut Vec<u8>) {
        view::write_state(self, bytes);
    }

    fn board(&self) -> serde_json::Value {
        view::board(self)
    }

    fn details(&self) -> serde_json::Value {
        view::details(self)
    }

    fn diagram(&self) -> Diagram {
        view::diagram(self)
    }
}
