//! The entries between an offer and the first move.

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use crate::hex::hex_type;
use crate::{EntryId, Name, PlayerKey, Signature, Word};

hex_type! {
    /// Random bytes that are kept back until everyone is bound to theirs.
    Secret, 32
}

hex_type! {
    /// The hash of a [`Secret`].
    Commitment, 32
}

impl Secret {
    /// The hash that binds its author to this secret.
    pub fn commitment(&self) -> Commitment {
        Commitment(blake3::derive_key("benben/commitment/1", &self.0))
    }
}

/// A request for a seat, which accepts the offer's terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// The player's name.
    pub name: Name,
    /// The seat that they would like.
    pub wish: Option<Seat>,
    /// The level, if the player is a bot.
    pub bot: Option<Word>,
    /// The daemon that plays for this key, if it is a bot's or a guest's.
    pub agent: Option<PlayerKey>,
    /// The hash of the secret that their [`Ready`] reveals.
    pub commitment: Commitment,
    /// The door's signature on the author's key, which shows that they hold a player's ticket.
    pub pass: Option<Signature>,
}

/// The end of a join, by its author or the host, or of the whole offer, by the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The join, or `None` for the offer.
    pub join: Option<EntryId>,
}

/// The host's list of who plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// A join for each seat, before any draw, or `None` for a seat that left in the opening.
    pub joins: Vec<Option<EntryId>>,
}

/// A player's acceptance of one [`Start`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ready {
    /// The start.
    pub start: EntryId,
    /// The secret that their join committed to.
    pub secret: Secret,
}
