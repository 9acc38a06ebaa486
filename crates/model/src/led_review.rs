//! A review that one person leads, and others can follow.

pub use benben_protocol::slide::Showing;
use benben_protocol::{Name, PlayerKey};
use serde::{Deserialize, Serialize};

/// Who leads a review of a game, and what is on their board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LedReview {
    /// The leader's key.
    pub leader: PlayerKey,
    /// The name under which they took part in the game.
    pub name: Name,
    /// Whether the key is this daemon's.
    pub mine: bool,
    /// What is on their board.
    pub showing: Showing,
}

impl LedReview {
    #[doc(hidden)]
    pub fn new(leader: PlayerKey, name: Name, mine: bool, showing: Showing) -> Self {
        Self { leader, name, mine, showing }
    }
}
