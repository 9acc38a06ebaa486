//! The secret in a ticket, and all that is derived from it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cipher::Cipher;
use crate::entry::{Commitment, Offer, Secret, Signed};
use crate::{GameId, Identity, Malformed, PlayerKey, Signature, Topic, codec};

/// What a ticket lets its holder do. A watcher's secret is a hash of a player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Read the game, and ask for a seat.
    Player(Secret),
    /// Read the game.
    Watcher(Secret),
}

impl Access {
    /// The same game, with no right to a seat.
    #[must_use]
    pub fn to_watcher(self) -> Self {
        Self::Watcher(self.watch_secret())
    }

    /// Whether this is the secret that an offer was made with.
    pub fn fits(self, offer: &Offer) -> bool {
        self.lock() == offer.lock && self.door().is_none_or(|door| door.key() == offer.door)
    }

    /// The private channel of a game. The id is part of it, so two offers never share a topic.
    pub fn channel(self, game: GameId) -> Channel {
        let material = [self.watch_secret().0, game.0].concat();
        Channel {
            topic: Topic(blake3::derive_key("benben/topic/1", &material)),
            cipher: Cipher::new(&blake3::derive_key("benben/channel/1", &material)),
        }
    }

    pub(crate) fn lock(self) -> Commitment {
        self.watch_secret().commitment()
    }

    pub(crate) fn door(self) -> Option<Identity> {
        match self {
            Self::Player(secret) => Some(door(secret)),
            Self::Watcher(_) => None,
        }
    }

    pub(crate) fn pass(self, game: GameId, player: PlayerKey) -> Option<Signature> {
        self.door().map(|door| door.sign(&pass_message(game, player)))
    }

    fn watch_secret(self) -> Secret {
        match self {
            Self::Player(secret) => Secret(blake3::derive_key("benben/watch/1", &secret.0)),
            Self::Watcher(secret) => secret,
        }
    }
}

pub(crate) fn door(secret: Secret) -> Identity {
    Identity::from_secret(&blake3::derive_key("benben/door/1", &secret.0))
}

pub(crate) fn pass_message(game: GameId, player: PlayerKey) -> Vec<u8> {
    [&b"benben/pass/1\0"[..], &game.0, &player.0].concat()
}

/// The topic and the key of one game's messages.
#[derive(Clone)]
pub struct Channel {
    topic: Topic,
    cipher: Cipher,
}

const GOSSIP: &[u8] = b"gossip";
const VERSION: u8 = 1;

impl Channel {
    /// The name under which the game's messages travel.
    pub fn topic(&self) -> Topic {
        self.topic
    }

    /// An entry as it is gossiped.
    pub fn wrap_entry(&self, entry: &Signed) -> Vec<u8> {
        self.cipher.encrypt(GOSSIP, &codec::encode_versioned(VERSION, entry))
    }

    /// Gives `None` for what a ticket's holder wrote and this release cannot read, since that may
    /// come from a later one.
    pub(crate) fn unwrap_entry(&self, bytes: &[u8]) -> Result<Option<Signed>, Malformed> {
        let plain = self.cipher.decrypt(GOSSIP, bytes).ok_or(Malformed)?;
        Ok(codec::decode_versioned(VERSION, &plain).ok())
    }

    /// Binds a message to its sender, so that nobody else can replay it to prove they hold a ticket.
    pub(crate) fn wrap(&self, sender: PlayerKey, message: &impl Serialize) -> Vec<u8> {
        self.cipher.encrypt(&sender.0, &codec::encode_versioned(VERSION, message))
    }

    pub(crate) fn unwrap<T: Serialize + DeserializeOwned>(
        &self,
        sender: PlayerKey,
        bytes: &[u8],
    ) -> Result<T, Malformed> {
        codec::decode_versioned(VERSION, &self.cipher.decrypt(&sender.0, bytes).ok_or(Malformed)?)
    }
}

impl std::fmt::Debug for Channel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Channel").field(&self.topic).finish()
    }
}
