//! Seating entrants and playing their games.

use benben_rules::{Position, Refusal, Seat, SeatSet, Setup};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Decision;

/// A competitor, counted from 0 in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrant(pub usize);

/// A series of games between the same entrants.
///
/// Each entrant takes one side, and the last takes all the sides that are left over. Everyone
/// moves on by one side from each game to the next.
#[derive(Clone, Debug)]
pub struct Match {
    setup: Setup,
    /// The seats of each side.
    sides: Vec<SeatSet>,
    entrants: usize,
    seed: u64,
}

/// The number of entrants does not fit the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this game has {sides} sides, so it takes 1 to {sides} entrants, not {entrants}")]
pub struct TooManyEntrants {
    entrants: usize,
    sides: usize,
}

/// What an entrant is asked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// Who is asked.
    pub entrant: Entrant,
    /// The seat to move.
    pub seat: Seat,
    /// The position.
    pub position: &'a Position,
    /// The moves so far, in notation.
    pub moves: &'a [String],
    /// A seed that depends only on the match's seed, the game's number and the turn.
    pub seed: u64,
}

/// Why a game could not be finished.
#[derive(Debug, thiserror::Error)]
pub enum Fault<E> {
    /// An entrant gave no answer.
    #[error(transparent)]
    NoAnswer(E),
    /// An entrant's move was refused.
    #[error("its move {text:?} at ply {ply} was refused: {refusal}")]
    Illegal {
        /// Whose move it was.
        entrant: Entrant,
        /// The move's number, from 1.
        ply: usize,
        /// The move.
        text: String,
        /// Why it was refused.
        refusal: Refusal,
    },
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The game's number in its match, from 0.
    pub game: u32,
    /// Who won. It is empty for a draw.
    pub winners: SeatSet,
    /// Every move, in notation.
    pub moves: Vec<String>,
}

impl Match {
    /// A match between `entrants` competitors. A single one plays itself.
    pub fn new(setup: Setup, entrants: usize, seed: u64) -> Result<Self, TooManyEntrants> {
        let start = setup.start();
        let mut sides = Vec::new();
        for seat in setup.seats().iter() {
            let allies = setup.seats().iter().filter(|&ally| start.side(ally) == start.side(seat));
            let allies: SeatSet = allies.collect();
            if !sides.contains(&allies) {
                sides.push(allies);
            }
        }
        if !(1..=sides.len()).contains(&entrants) {
            return Err(TooManyEntrants { entrants, sides: sides.len() });
        }
        Ok(Self { setup, sides, entrants, seed })
    }

    /// The game that is played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The seats of each side.
    pub(crate) fn sides(&self) -> &[SeatSet] {
        &self.sides
    }

    /// Every entrant.
    pub(crate) fn entrants(&self) -> impl Iterator<Item = Entrant> {
        (0..self.entrants).map(Entrant)
    }

    /// Who has `seat` in game number `game`.
    pub fn entrant(&self, game: u32, seat: Seat) -> Entrant {
        let count = self.sides.len();
        let side = self.sides.iter().position(|side| side.contains(seat)).unwrap_or_default();
        let place = (side + count - game as usize % count) % count;
        Entrant(place.min(self.entrants - 1))
    }

    /// Plays game number `game` to its end. Games do not depend on each other.
    pub fn play<E>(
        &self,
        game: u32,
        mut answer: impl FnMut(&Turn<'_>) -> Result<Decision, E>,
    ) -> Result<Outcome, Fault<E>> {
        let mut seeds = ChaCha8Rng::seed_from_u64(self.seed);
        seeds.set_stream(game.into());
        let mut position = self.setup.start();
        let mut moves = Vec::new();
        while let Some(seat) = position.to_move() {
            let entrant = self.entrant(game, seat);
            let turn =
                Turn { entrant, seat, position: &position, moves: &moves, seed: seeds.random() };
            match answer(&turn).map_err(Fault::NoAnswer)? {
                Decision::Resign => position.leave(seat),
                Decision::Move(text) => match position.play(&text) {
                    Ok(notation) => moves.push(notation),
                    Err(refusal) => {
                        return Err(Fault::Illegal {
                            entrant,
                            ply: moves.len() + 1,
                            text,
                            refusal,
                        });
                    }
                },
            }
        }
        Ok(Outcome { game, winners: position.winners(), moves })
    }
}
