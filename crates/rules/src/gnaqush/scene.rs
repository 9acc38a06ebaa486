//! Positions from a description, for lessons and tests.

use super::board::Board;
use super::{Gnaqush, MAX_SEATS, PIECES_PER_SEAT, Phase, Piece, Square, Stack};
use crate::{Seat, SeatSet};

/// Why a description is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A word has the wrong form, or names a seat that the game lacks.
    #[error("cannot read {0:?}; write words such as c3=A3,B2, turn=B and nirvana=4,0")]
    Unreadable(String),
    /// A stack stands on a blocker.
    #[error("{0} is a blocker")]
    Blocker(Square),
    /// A seat has more pieces than the game gives it.
    #[error("seat {0} has more than five pieces")]
    TooManyPieces(Seat),
    /// A seat has enough pieces in Nirvana to have ended the game.
    #[error("seat {0} has already won")]
    AlreadyWon(Seat),
}

impl Gnaqush {
    /// A game with these players and options, and only the pieces that `scene` describes.
    ///
    /// `scene` is a list of words. `c3=A3,B2` is a stack from the bottom up, where `A` is seat 0
    /// and the digit is the pips. `turn=B` names the seat to move, and `nirvana=4,0` gives each
    /// seat's count. Nothing ascends until a move is played.
    ///
    /// ```
    /// use benben_rules::Setup;
    /// use benben_rules::gnaqush::{Gnaqush, Square};
    ///
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let start = Setup::standard("gnaqush", 2)?.start();
    /// let game = start.downcast::<Gnaqush>().ok_or("another game")?.with_scene("a1=A1,B2")?;
    /// assert!(game.stack(Square::A1).is_locked(1));
    /// # Ok(())
    /// # }
    /// ```
    pub fn with_scene(&self, scene: &str) -> Result<Self, SceneError> {
        let mut game = Self {
            board: Board::EMPTY,
            active: SeatSet::first(self.players()),
            nirvana: [0; MAX_SEATS],
            quiet_turns: 0,
            phase: Phase::Turn(Seat(0)),
            ..*self
        };
        for word in scene.split_whitespace() {
            let unreadable = || SceneError::Unreadable(word.to_owned());
            match word.split_once('=').ok_or_else(unreadable)? {
                ("turn", letter) => {
                    game.phase = Phase::Turn(self.lettered(letter).ok_or_else(unreadable)?);
                }
                ("nirvana", counts) => {
                    for (index, count) in counts.split(',').enumerate() {
                        let seats = &mut game.nirvana[..usize::from(self.players())];
                        *seats.get_mut(index).ok_or_else(unreadable)? =
                            count.parse().map_err(|_| unreadable())?;
                    }
                    game.check_counts()?;
                }
                (square, pieces) => {
                    let square = Square::named(square).ok_or_else(unreadable)?;
                    for piece in pieces.split(',') {
                        game.place(square, self.piece(piece).ok_or_else(unreadable)?)?;
                    }
                }
            }
        }
        Ok(game)
    }

    fn lettered(&self, letter: &str) -> Option<Seat> {
        let &[letter] = letter.as_bytes() else { return None };
        let index = letter.to_ascii_uppercase().checked_sub(b'A')?;
        (index < self.players()).then_some(Seat(index))
    }

    fn piece(&self, text: &str) -> Option<Piece> {
        let (letter, pips) = text.split_at_checked(1)?;
        let pips = pips.parse().ok().filter(|pips| (1..=Piece::LARGEST).contains(pips))?;
        Some(Piece { seat: self.lettered(letter)?, pips })
    }

    fn place(&mut self, square: Square, piece: Piece) -> Result<(), SceneError> {
        if self.blockers().contains(square) {
            return Err(SceneError::Blocker(square));
        }
        if self.piece_count(piece.seat) >= usize::from(PIECES_PER_SEAT) {
            return Err(SceneError::TooManyPieces(piece.seat));
        }
        self.board.put(square, Stack::of(piece));
        Ok(())
    }

    fn check_counts(&self) -> Result<(), SceneError> {
        self.active.iter().try_for_each(|seat| {
            if self.nirvana(seat) >= self.variant.nirvana {
                Err(SceneError::AlreadyWon(seat))
            } else if self.piece_count(seat) > usize::from(PIECES_PER_SEAT) {
                Err(SceneError::TooManyPieces(seat))
            } else {
                Ok(())
            }
        })
    }

    /// A seat's pieces, on the board and in Nirvana.
    fn piece_count(&self, seat: Seat) -> usize {
        self.pieces(seat).count() + usize::from(self.nirvana(seat))
    }
}
