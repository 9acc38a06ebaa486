//! The mailbox as clients see it.

use std::fmt;

use benben_protocol::Name;
use serde::{Deserialize, Serialize};

use crate::GameView;
use crate::prose::listed;

/// Whether relays are used, and how each is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MailboxView {
    /// The user's answer, if they have given one.
    pub enabled: Option<bool>,
    /// Whether to put [`Self::QUESTION`]: it is unanswered, and there are relays to use.
    pub needs_consent: bool,
    /// The relays for new games, and then any others that are in use.
    pub relays: Vec<RelayView>,
}

impl MailboxView {
    /// What the user is told before they answer.
    pub const QUESTION: &str = "Where a direct connection fails, or a player is away, Benben can \
        leave moves on public Nostr relays, which strangers run. The moves are encrypted. A relay \
        sees your IP address, when you post and roughly how much, and which other addresses read \
        it. It sees no names, keys or moves.";
    /// How to answer without being asked.
    pub const SETTING: &str = "Relays are not used until you agree: run `benben mailbox on`, or \
        set `enabled = true` under `[mailbox]` in the config";
}

/// A relay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RelayView {
    /// Where it is.
    pub url: String,
    /// How it is doing.
    pub state: RelayState,
    /// What last went wrong, if it is failing.
    pub trouble: Option<String>,
}

/// How a relay is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RelayState {
    /// Nothing is awaited from it, so there is no connection.
    #[default]
    Idle,
    /// It is being called.
    Connecting,
    /// It answers.
    Connected,
    /// It cannot be reached, or does not keep letters.
    Failing,
    /// Something from a later release.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for RelayState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::Connecting => "connecting",
            Self::Connected => "connected",
            Self::Failing => "failing",
            Self::Unknown => "unknown",
        })
    }
}

/// One game's use of relays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameMailbox {
    /// The relays that carry the game.
    pub relays: Vec<String>,
    /// Those from which this computer's last move was read back.
    pub held_by: Vec<String>,
    /// Whether the game would use relays, and the user has yet to be asked.
    pub needs_consent: bool,
}

impl GameView {
    /// Whether the game would use relays, and [`MailboxView::QUESTION`] has yet to be answered.
    pub fn needs_consent(&self) -> bool {
        self.mailbox.as_ref().is_some_and(|mailbox| mailbox.needs_consent)
    }

    /// Who holds this computer's last move.
    pub fn whereabouts(&self) -> Option<String> {
        let line = self.delivery_line()?;
        let hosts = self.holding_relays().iter().map(|url| url.trim_start_matches("wss://"));
        let hosts = Vec::from_iter(hosts.map(str::to_owned));
        if hosts.is_empty() {
            return Some(line.to_owned());
        }
        let relays = if hosts.len() == 1 { "relay" } else { "relays" };
        Some(format!("Your last move is held by the {relays} {}.", listed(hosts)))
    }

    /// While a game starts, whose turn it is to come online.
    pub fn awaited_note(&self) -> Option<String> {
        if self.awaited.is_empty() {
            return None;
        }
        let names = listed(self.awaited.iter().map(Name::to_string).collect());
        Some(format!("{names} must come online next, for the game to start."))
    }

    /// The relays that hold this computer's last move, until another player has it.
    pub fn holding_relays(&self) -> &[String] {
        match (&self.mailbox, self.delivery) {
            (Some(mailbox), Some(benben_protocol::table::Delivery::AtHub)) => &mailbox.held_by,
            _ => &[],
        }
    }
}
