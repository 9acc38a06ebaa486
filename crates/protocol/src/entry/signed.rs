//! Signing entries, and checking them.

use std::sync::Arc;

use ed25519_dalek::VerifyingKey;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::{EntryId, GameId, Identity, Malformed, PlayerKey, Signature, codec, limits};

const TAG: &[u8] = b"benben/entry/1\0";
const SIGNATURE_BYTES: usize = size_of::<Signature>();

/// Why bytes are not an entry. The fault lies with whoever sent them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EntryError {
    /// It is past the limit for its kind.
    #[error("it is larger than an entry may be")]
    TooLarge,
    /// It does not decode.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// Its author did not sign it.
    #[error("its signature does not match, so it was changed after it was signed")]
    BadSignature,
}

/// An entry and a signature that nobody has checked. Its fields are in the order of the wire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signed {
    /// Who signed it.
    pub author: PlayerKey,
    /// The game. An offer has none, since its own id names the game.
    pub game: Option<GameId>,
    /// What it says.
    pub body: Body,
    /// The author's signature on the tag and the three fields above.
    pub signature: Signature,
}

/// An entry whose signature holds. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified(Arc<(EntryId, Signed)>);

fn message(author: &PlayerKey, game: &Option<GameId>, body: &Body) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    bytes.extend_from_slice(TAG);
    codec::append(&(author, game, body), &mut bytes);
    bytes
}

fn id_of(message: &[u8]) -> EntryId {
    EntryId(blake3::hash(message).into())
}

impl Signed {
    /// Reads an entry as it travels and is stored.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EntryError> {
        if bytes.len() > limits::OFFER_BYTES {
            return Err(EntryError::TooLarge);
        }
        Ok(codec::decode(bytes)?)
    }

    /// The entry as it travels and is stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::encode(self)
    }

    /// The bytes that the signature and the id cover.
    pub fn message(&self) -> Vec<u8> {
        message(&self.author, &self.game, &self.body)
    }

    /// The entry's id.
    pub fn id(&self) -> EntryId {
        id_of(&self.message())
    }

    /// Checks the size and the signature.
    pub fn verify(self) -> Result<Verified, EntryError> {
        self.verify_with(&mut Keys::default())
    }

    pub(crate) fn verify_with(self, keys: &mut Keys) -> Result<Verified, EntryError> {
        let message = self.bounded_message()?;
        if !self.is_signed(&message, keys) {
            return Err(EntryError::BadSignature);
        }
        Ok(Verified(Arc::new((id_of(&message), self))))
    }

    pub(crate) fn is_signed(&self, message: &[u8], keys: &mut Keys) -> bool {
        keys.get(self.author).is_some_and(|key| self.signature.is_by(key, message))
    }

    /// Skips the signature, for an entry that something else vouches for.
    pub(crate) fn vouch(self) -> Result<Verified, EntryError> {
        Ok(Verified(Arc::new((id_of(&self.bounded_message()?), self))))
    }

    fn bounded_message(&self) -> Result<Vec<u8>, EntryError> {
        let message = self.message();
        let limit = match self.body {
            Body::Offer(_) => limits::OFFER_BYTES,
            _ => limits::ENTRY_BYTES,
        };
        let size = message.len() - TAG.len() + SIGNATURE_BYTES;
        if size <= limit { Ok(message) } else { Err(EntryError::TooLarge) }
    }
}

impl Verified {
    /// Signs `body` as `identity`.
    pub fn sign(identity: &Identity, game: Option<GameId>, body: Body) -> Self {
        let author = identity.key();
        let message = message(&author, &game, &body);
        let signed = Signed { author, game, body, signature: identity.sign(&message) };
        Self(Arc::new((id_of(&message), signed)))
    }

    /// Reads an entry that was verified before it went into this computer's own store.
    pub fn from_own_store(bytes: &[u8]) -> Result<Self, EntryError> {
        Signed::from_bytes(bytes)?.vouch()
    }

    /// The entry's id.
    pub fn id(&self) -> EntryId {
        self.0.0
    }

    /// The game that the entry belongs to or, for an offer, begins.
    pub fn game_id(&self) -> GameId {
        self.game.unwrap_or(GameId(self.id().0))
    }
}

impl std::ops::Deref for Verified {
    type Target = Signed;

    fn deref(&self) -> &Signed {
        &self.0.1
    }
}

/// The last few authors' keys, since unpacking one costs a tenth of a signature check.
#[derive(Debug, Default)]
pub(crate) struct Keys(Vec<VerifyingKey>);

impl Keys {
    const CAPACITY: usize = 12;

    fn get(&mut self, author: PlayerKey) -> Option<&VerifyingKey> {
        if let Some(index) = self.0.iter().position(|key| *key.as_bytes() == author.0) {
            return self.0.get(index);
        }
        if self.0.len() == Self::CAPACITY {
            self.0.remove(0);
        }
        self.0.push(author.verifier()?);
        self.0.last()
    }
}
