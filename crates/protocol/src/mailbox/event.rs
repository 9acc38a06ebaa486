//! Nostr events, and the keys that sign them.

use std::fmt;

use k256::schnorr::signature::hazmat::{PrehashSigner, PrehashVerifier};
use k256::schnorr::{Signature, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::RelayUrl;
use crate::hex::hex_type;
use crate::{GameId, Identity};

/// The kind of event that answers a relay's challenge (NIP-42).
const AUTH_KIND: u16 = 22242;

hex_type! {
    /// The BIP-340 public key that relays know a poster by. It is no player's key.
    Author, 32
}

hex_type! {
    /// The SHA-256 hash of an event's signed fields.
    EventId, 32
}

hex_type! {
    /// A BIP-340 signature.
    EventSignature, 64
}

/// An event, with the fields and names of NIP-01.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "NIP-01 explains them")]
pub struct Event {
    pub id: EventId,
    pub pubkey: Author,
    pub created_at: u64,
    pub kind: u16,
    pub tags: Vec<Vec<String>>,
    pub content: String,
    sig: EventSignature,
}

impl Event {
    /// Whether its id and its signature are right.
    pub fn is_sound(&self) -> bool {
        let key = VerifyingKey::from_slice(&self.pubkey.0);
        let (Ok(key), Ok(signature)) = (key, Signature::from_bytes(&self.sig.0)) else {
            return false;
        };
        self.hash() == self.id && key.verify_prehash(&self.id.0, &signature).is_ok()
    }

    fn hash(&self) -> EventId {
        let Self { pubkey, created_at, kind, tags, content, .. } = self;
        let fields = serde_json::json!([0, pubkey, created_at, kind, tags, content]);
        EventId(Sha256::digest(fields.to_string()).into())
    }
}

/// The secret behind an [`Author`].
#[derive(Clone)]
pub struct PostingKey(SigningKey);

impl PostingKey {
    /// The key for a secret. One secret in 2^127 is out of range, and is hashed again.
    pub fn from_secret(mut secret: [u8; 32]) -> Self {
        loop {
            match SigningKey::from_slice(&secret) {
                Ok(key) => return Self(key),
                Err(_) => secret = blake3::hash(&secret).into(),
            }
        }
    }

    /// The key under which one daemon posts in one game.
    pub fn for_game(me: &Identity, game: GameId) -> Self {
        Self::from_secret(me.derive("benben/mailbox/poster/1", &[&game.0]))
    }

    /// Its public half.
    pub fn author(&self) -> Author {
        Author(self.0.verifying_key().to_bytes().into())
    }

    /// The answer to a relay's challenge.
    pub fn authenticate(&self, relay: &RelayUrl, challenge: &str, created_at: u64) -> Event {
        let tags = [["relay", relay.as_str()], ["challenge", challenge]];
        let tags = tags.map(|tag| tag.map(str::to_owned).into()).into();
        self.sign(AUTH_KIND, created_at, tags, String::new())
    }

    pub(super) fn sign(
        &self,
        kind: u16,
        created_at: u64,
        tags: Vec<Vec<String>>,
        content: String,
    ) -> Event {
        let (id, sig) = (EventId([0; 32]), EventSignature([0; 64]));
        let mut event = Event { id, pubkey: self.author(), created_at, kind, tags, content, sig };
        event.id = event.hash();
        // It fails only if a hash comes out as zero. A relay would then refuse the event.
        if let Ok(signature) = self.0.sign_prehash(&event.id.0) {
            event.sig = EventSignature(signature.to_bytes());
        }
        event
    }
}

impl fmt::Debug for PostingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PostingKey").field(&self.author()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_to_an_event_is_noticed() {
        let event = PostingKey::from_secret([1; 32]).sign(1, 2, Vec::new(), "three".to_owned());
        assert!(event.is_sound());
        let mut redated = Event { created_at: 3, ..event.clone() };
        assert!(!redated.is_sound());
        redated.id = redated.hash();
        assert!(!redated.is_sound());
        assert!(!Event { pubkey: Author([0xff; 32]), ..event }.is_sound());
    }

    #[test]
    fn a_secret_that_is_out_of_range_still_gives_a_key() {
        let hashed = PostingKey::from_secret(blake3::hash(&[0; 32]).into());
        assert_eq!(PostingKey::from_secret([0; 32]).author(), hashed.author());
    }
}
