//! A challenge, or the end of one, that a hub or a relay can hold but neither read nor forge.

use serde::{Deserialize, Serialize};

use crate::cipher::Cipher;
use crate::hex::hex_type;
use crate::wire::Listing;
use crate::{Blob, GameId, Identity, Millis, PlayerKey, Signature, codec};

const VERSION: u8 = 1;
const TAG: &[u8] = b"benben/envelope/1\0";
/// The most bytes that are sealed in an envelope: a listing, and room to wrap it.
pub const ENVELOPE_BYTES: usize = 4352;

hex_type! {
    /// The same for all envelopes between two keys about one game, so that a later one can take an
    /// earlier one's place. It does not reveal the game.
    Slot, 32
}

/// What an envelope says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    /// The sender invites the recipient to a game.
    Challenge(Box<Listing>),
    /// The sender turns a challenge down, or takes their own back.
    Decline(GameId),
}

impl Notice {
    /// The game that it is about.
    pub fn game(&self) -> GameId {
        match self {
            Self::Challenge(listing) => listing.id,
            Self::Decline(game) => *game,
        }
    }
}

/// A [`Notice`] that is signed by one key and encrypted to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    /// The sender.
    pub from: PlayerKey,
    /// The recipient.
    pub to: PlayerKey,
    /// What it replaces.
    pub slot: Slot,
    /// The rest.
    pub sealed: Blob,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    expires: Millis,
    notice: Notice,
    signature: Signature,
}

fn message(to: PlayerKey, expires: Millis, notice: &Notice) -> Vec<u8> {
    [TAG, &codec::encode(&(to, expires, notice))].concat()
}

fn cipher(shared: &[u8; 32]) -> Cipher {
    Cipher::new(&blake3::derive_key("benben/envelope/key/1", shared))
}

fn slot(shared: &[u8; 32], game: GameId) -> Slot {
    Slot(blake3::derive_key("benben/envelope/slot/1", &[*shared, game.0].concat()))
}

impl Envelope {
    /// Seals a notice, unless it is too large or `to` is no real key.
    pub fn seal(me: &Identity, to: PlayerKey, notice: Notice, expires: Millis) -> Option<Self> {
        let (from, shared) = (me.key(), me.shared_secret(&to)?);
        let slot = slot(&shared, notice.game());
        let signature = me.sign(&message(to, expires, &notice));
        let plain = codec::encode_versioned(VERSION, &Contents { expires, notice, signature });
        let sealed = Blob(cipher(&shared).encrypt(&from.0, &plain));
        (sealed.0.len() <= ENVELOPE_BYTES).then_some(Self { from, to, slot, sealed })
    }

    /// The notice and the time since 1970 at which it lapses, if its sender sealed it for `me`.
    pub fn open(&self, me: &Identity) -> Option<(Notice, Millis)> {
        if self.to != me.key() || self.sealed.0.len() > ENVELOPE_BYTES {
            return None;
        }
        let shared = me.shared_secret(&self.from)?;
        let plain = cipher(&shared).decrypt(&self.from.0, &self.sealed.0)?;
        let Contents { expires, notice, signature } =
            codec::decode_versioned(VERSION, &plain).ok()?;
        let is_sound = self.slot == slot(&shared, notice.game())
            && self.from.signed(&message(self.to, expires, &notice), &signature);
        is_sound.then_some((notice, expires))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Request;

    #[test]
    fn its_request_keeps_its_number_on_the_wire() {
        let (from, to, slot) = (PlayerKey([1; 32]), PlayerKey([2; 32]), Slot([3; 32]));
        let request =
            Request::Envelope(Box::new(Envelope { from, to, slot, sealed: Blob(vec![4]) }));
        assert_eq!(request.to_bytes(), [&[1, 11][..], &from.0, &to.0, &slot.0, &[1, 4]].concat());
    }

    #[test]
    fn only_its_recipient_opens_an_envelope_and_only_as_it_was_sent() {
        let [ann, bob, eve] = [1, 2, 3].map(|seed| Identity::from_secret(&[seed; 32]));
        let notice = Notice::Decline(GameId([4; 32]));
        let envelope = Envelope::seal(&ann, bob.key(), notice.clone(), Millis(5)).unwrap();
        assert_eq!(envelope.open(&bob), Some((notice, Millis(5))));
        assert_eq!(Envelope { to: eve.key(), ..envelope.clone() }.open(&eve), None);
        assert_eq!(Envelope { from: eve.key(), ..envelope.clone() }.open(&bob), None);
        assert_eq!(Envelope { slot: Slot([0; 32]), ..envelope.clone() }.open(&bob), None);
        assert_eq!(Envelope { from: bob.key(), to: ann.key(), ..envelope }.open(&ann), None);
    }
}
