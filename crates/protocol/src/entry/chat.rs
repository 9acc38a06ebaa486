//! Chat.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Blob, Name, PlayerKey, Text};

/// A message. It names no head, so that a record stays whole without it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chat {
    /// How many moves stood when it was said.
    pub ply: u32,
    /// One more than the highest number that the author had seen, which orders a conversation.
    pub number: u32,
    /// The author's name.
    pub name: Name,
    /// What is said, and to whom.
    pub speech: Speech,
}

/// The content of a [`Chat`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Speech {
    /// For everyone.
    Table(Text),
    /// For the watchers. Players' daemons show it once the game is over.
    Watchers(Text),
    /// For the author's side only.
    Team {
        /// The message's key, encrypted for each member.
        keys: BTreeMap<PlayerKey, Blob>,
        /// The encrypted text.
        text: Blob,
    },
}

/// Whom a message is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Everyone.
    #[default]
    Table,
    /// The watchers.
    Watchers,
    /// The author's side.
    Team,
}
