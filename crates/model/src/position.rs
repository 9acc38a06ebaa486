//! A position as clients see it.

use benben_protocol::Status;
use benben_rules::{Digest, Position, Seat, SeatSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A position of any game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PositionView {
    /// The moves that stand.
    pub ply: u32,
    /// How far the game has come.
    pub status: Status,
    /// The seat on turn.
    pub to_move: Option<Seat>,
    /// The legal moves, in notation.
    pub legal: Vec<String>,
    /// Who won. It is empty while playing and for a draw.
    pub winners: SeatSet,
    /// Equal on all peers for equal positions.
    pub digest: Digest,
    /// The occupied points.
    pub board: Value,
    /// The rest that a bot needs.
    pub details: Value,
    /// How the rules ended the game, as a phrase.
    pub ending: Option<String>,
}

impl PositionView {
    /// A position that `ply` moves have led to.
    pub fn of(position: &Position, ply: u32) -> Self {
        let to_move = position.to_move();
        Self {
            ply,
            status: if to_move.is_some() { Status::Playing } else { Status::Finished },
            to_move,
            legal: position.legal_moves(),
            winners: position.winners(),
            digest: position.digest(),
            board: position.board(),
            details: position.details(),
            ending: position.ending(),
        }
    }
}
