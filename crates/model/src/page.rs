//! What passes between the page and whatever runs its node: the owner's daemon, or a worker.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::call::Call;
use crate::documents::DocumentCall;
use crate::{Event, Failure};

/// The page's name for one question, until it is answered or withdrawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Number(pub u32);

/// A message from the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromPage {
    /// One [`ToPage::Answer`] or [`ToPage::Failure`] follows, unless [`ToPage::Away`] comes first.
    Ask(Number, Question),
    /// Nobody waits for that answer any more.
    Withdraw(Number),
}

/// What the page can ask.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Any call but `events`, since every event comes unasked.
    Call(Box<Call>),
    /// Reads or writes the player's documents.
    Documents(DocumentCall),
    /// A guest's key and games, as the base64 of a backup that a daemon can restore.
    Backup,
    /// Puts the base64 of a backup or a key file in place of a guest's home. The answer is `null`.
    Restore {
        /// The file.
        base64: String,
        /// Whether a key that has games here may be replaced.
        replace: bool,
    },
}

/// A message to the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToPage {
    /// The node answers. The state of every live game follows, and then [`Event::Ready`].
    Here(Place),
    /// It does not, and no open question will be answered. Unless the reason says otherwise,
    /// [`Self::Here`] comes again by itself.
    Away(Absence),
    /// The JSON of a reply.
    Answer(Number, Box<RawValue>),
    /// Why there is none.
    Failure(Number, Failure),
    /// Something has happened.
    Event(Event),
}

/// Where the page's node runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Whether it runs in this browser. Otherwise it is the owner's daemon.
    pub is_guest: bool,
    /// The page at which others can play, if there is one.
    pub guest_url: Option<String>,
}

/// Why the page has no node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absence {
    /// The daemon is stopped, or the node is moving to another tab.
    Reconnecting,
    /// The daemon does not know this page's secret. Only a fresh `benben web` mends that.
    Locked,
    /// The browser will not store, so nothing is signed. The text is the cause.
    NoStorage(String),
}

/// `site.json`, which tells the page who serves it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    /// The version of this format.
    pub version: u32,
    /// Whether it is the visitor's own daemon.
    pub own: bool,
    /// The peer id of the daemon that answers at `p2p` beside the page. A static host has none.
    pub peer_id: Option<String>,
    /// Whether that daemon is a hub.
    pub hub: bool,
    /// The relays for a guest's games, in place of the built-in ones.
    pub relays: Option<Vec<String>>,
}

/// The link that opens a ticket at a page. No server is sent the fragment.
pub fn link(page_url: &str, ticket: &str) -> String {
    format!("{page_url}#/join/{ticket}")
}

/// The ticket in a link, or else the text itself.
pub fn ticket_in(text: &str) -> &str {
    text.split_once("#/join/").map_or(text, |(_, ticket)| ticket)
}
