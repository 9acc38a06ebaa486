//! What an organiser signs. The order of fields and variants is the format.

use benben_protocol::score::Score;
use benben_protocol::{GameId, Identity, Malformed, Name, PlayerKey, Signature, codec};
use serde::{Deserialize, Serialize};

const TAG: &[u8] = b"benben/event/1\0";
const VERSION: u8 = 1;

/// A player's number in an event. They count from 0, in the order of entering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntrantId(pub u8);

impl EntrantId {
    /// The number, as a place in a list.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entrant {
    /// Their key.
    pub key: PlayerKey,
    /// What they called themselves when they signed up.
    pub name: Name,
}

/// One step of an event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statement {
    /// These players have signed up.
    Enter(Vec<Entrant>),
    /// The next round begins, with each board's game and its players by seat.
    Round(Vec<(GameId, Vec<EntrantId>)>),
    /// The game at this board of the round has ended, with these scores by seat.
    Result(u8, Vec<Score>),
    /// These players lose their games of the round, on the organiser's word.
    Forfeit(Vec<EntrantId>),
    /// This player is paired no more, on the organiser's word.
    Withdrawal(EntrantId),
    /// The event ends before its last round, on the organiser's word.
    End,
}

/// A statement, and the organiser's signature on it and on all before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignedStatement {
    /// What is stated.
    pub says: Statement,
    /// The signature.
    pub signature: Signature,
}

impl SignedStatement {
    /// The statement as it travels.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::encode_versioned(VERSION, self)
    }

    /// Reads a statement.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        codec::decode_versioned(VERSION, bytes)
    }
}

/// The hash of an event so far, which the next statement signs. The first signs the event's id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tip(pub(crate) [u8; 32]);

impl Tip {
    pub(crate) fn sign(self, organiser: &Identity, says: Statement) -> SignedStatement {
        SignedStatement { signature: organiser.sign(&self.message(&says)), says }
    }

    /// The tip after a statement, if the organiser signed it on this one.
    pub(crate) fn after(self, organiser: PlayerKey, statement: &SignedStatement) -> Option<Self> {
        let message = self.message(&statement.says);
        organiser
            .signed(&message, &statement.signature)
            .then(|| Self(blake3::hash(&message).into()))
    }

    fn message(self, says: &Statement) -> Vec<u8> {
        [TAG, &self.0, &codec::encode_versioned(VERSION, says)].concat()
    }
}
