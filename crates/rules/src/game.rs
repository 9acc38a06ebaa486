//! The interface that every game implements.

use std::fmt::Debug;

use crate::{About, Diagram, Options, Reason, Seat, SeatSet, SetupError, Side};

/// A position of one game, together with its rules. Every value is a legal position.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// One move.
    type Move: Copy + Eq + Debug + Send + Sync + 'static;
    /// Why a move, or the text of one, is refused.
    type Refusal: Reason;

    /// The game's name, rules and options.
    const ABOUT: &'static About;

    /// The first position. `players` and each single option already fit [`Self::ABOUT`], so
    /// only what the options mean together is left to check.
    fn start(players: u8, options: &Options) -> Result<Self, SetupError>;

    /// The game's own name for a seat, in lower case, such as `white` or `a1`.
    fn seat_name(&self, seat: Seat) -> &'static str;

    /// The team that a seat is on.
    fn side(&self, seat: Seat) -> Side;

    /// The seats that have not left.
    fn active(&self) -> SeatSet;

    /// The seat on turn, or `None` once the game is over.
    fn to_move(&self) -> Option<Seat>;

    /// Who won. It is empty while playing and after a draw.
    fn winners(&self) -> SeatSet;

    /// How the rules ended the game, as a phrase, or `None` while playing.
    fn ending(&self) -> Option<String>;

    /// Appends every legal move once, in an order that depends on the position alone.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// Plays a move for the seat on turn. A refused move changes nothing.
    fn play(&mut self, mv: Self::Move) -> Result<(), Self::Refusal>;

    /// Takes out a seat that resigned or ran out of time, on turn or not. It does nothing if the
    /// seat is not active or the game is over.
    fn leave(&mut self, seat: Seat);

    /// Whether a move gives the game away in a way that a client should ask about first.
    fn needs_confirmation(&self, _mv: Self::Move) -> bool {
        false
    }

    /// Whether a hint would tell the seat on turn something that the rules make them judge alone.
    fn forbids_hint(&self) -> bool {
        false
    }

    /// Reads a move as a person types it. The move need not be legal.
    fn parse(&self, text: &str) -> Result<Self::Move, Self::Refusal>;

    /// The one spelling of a move in this position. These are the bytes that a player signs.
    fn notation(&self, mv: Self::Move) -> String;

    /// Appends the bytes that the digest covers: the options and all that decides later play,
    /// and nothing that depends only on the route taken.
    fn write_state(&self, bytes: &mut Vec<u8>);

    /// The occupied points, for programs.
    fn board(&self) -> serde_json::Value;

    /// The rest of the position, for programs.
    fn details(&self) -> serde_json::Value;

    /// The board, for people.
    fn diagram(&self) -> Diagram;
}
