//! What the daemon tells those who listen.

use benben_protocol::GameId;
use serde::{Deserialize, Serialize};

use crate::GameView;
use crate::view::{ChatLine, OpenGame};

/// Something that has happened. Its fields stand beside `event` in one JSON object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A game as it now stands.
    Game(Box<GameView>),
    /// The state of every live game has been sent.
    Ready,
    /// Somebody said something.
    Chat(Box<ChatLine>),
    /// Somebody invites you to a game.
    Challenge(Box<OpenGame>),
    /// A club's event as it now stands.
    Tournament(Box<crate::TournamentView>),
    /// The lobby or the list of challenges has changed.
    Lobby,
    /// Something for a person to read, such as a warning of time.
    Notice {
        /// The game that it is about.
        id: Option<GameId>,
        /// The words.
        message: String,
    },
    /// Nothing has happened, and the daemon is still there.
    KeepAlive,
    /// An event from a later release.
    #[serde(other)]
    Unknown,
}
