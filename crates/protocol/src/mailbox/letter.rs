//! Letters: padded, encrypted batches of parts, each in one event.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::{Author, Envelope, Event, Hello, PostingKey};
use crate::cipher::Cipher;
use crate::entry::{Secret, Signed};
use crate::hex::hex_type;
use crate::{Access, Blob, GameId, Identity, Malformed, PlayerKey, codec};

pub(super) const KIND: u16 = 4747;
const VERSION: u8 = 1;
/// The most characters in a letter's content.
pub const LETTER_CHARS: usize = 4096;
/// The sizes of a letter before base64. The first holds a move.
const SIZES: [usize; 4] = [384, 768, 1536, LETTER_CHARS / 4 * 3];
/// A nonce and a tag.
const CIPHER_BYTES: usize = 40;
/// The bytes of parts that a letter holds, after its version, length and count.
pub const LETTER_ROOM: usize = SIZES[3] - CIPHER_BYTES - 6;
/// An item that is longer than this is cut up.
const PIECE_BYTES: usize = 2976;
/// Enough for the largest offer.
const PIECES: u8 = 48;
/// Items that one [`Assembler`] holds pieces of.
const UNFINISHED: usize = 16;
const LIFE_SECONDS: u64 = 60 * 86_400;

hex_type! {
    /// The hash of a [`Part`], by which copies of it are recognised.
    PartId, 32
}

/// One thing that is sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// An entry of a game.
    Entry(Signed),
    /// A daemon's introduction.
    Hello(Hello),
    /// A notice for a friend.
    Envelope(Envelope),
    /// Random bytes, to see whether a relay keeps them.
    Probe(Secret),
}

impl Item {
    /// The item in parts that each fit a letter. Nearly every item is one part.
    pub fn to_parts(&self) -> Vec<Part> {
        let bytes = codec::encode(self);
        if bytes.len() <= PIECE_BYTES {
            return vec![Part::Whole(Blob(bytes))];
        }
        let item = PartId(blake3::hash(&bytes).into());
        let count = u8::try_from(bytes.len().div_ceil(PIECE_BYTES)).unwrap_or(u8::MAX);
        debug_assert!(count <= PIECES);
        let piece = |(index, bytes): (u8, &[u8])| Part::Piece {
            item,
            index,
            count,
            bytes: Blob(bytes.to_vec()),
        };
        (0..count).zip(bytes.chunks(PIECE_BYTES)).map(piece).collect()
    }
}

/// An encoded [`Item`], or a piece of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// All of it.
    Whole(Blob),
    /// Some of it.
    Piece {
        /// The hash of all of it.
        item: PartId,
        /// Which piece this is, from 0.
        index: u8,
        /// How many there are.
        count: u8,
        /// The piece.
        bytes: Blob,
    },
}

impl Part {
    /// Its name.
    pub fn id(&self) -> PartId {
        PartId(blake3::hash(&codec::encode(self)).into())
    }

    /// How much of [`LETTER_ROOM`] it takes.
    pub fn size(&self) -> usize {
        codec::encode(self).len()
    }
}

/// Turns parts back into items.
#[derive(Debug, Default)]
pub struct Assembler {
    /// The oldest first. Pieces are kept apart by author, so that nobody can spoil another's.
    unfinished: VecDeque<((Author, PartId), BTreeMap<u8, Blob>)>,
}

impl Assembler {
    /// Gives the item that a part completes, unless that is of a kind from a later release.
    pub fn add(&mut self, author: Author, part: Part) -> Option<Item> {
        let (item, index, count, bytes) = match part {
            Part::Whole(bytes) => return codec::decode(&bytes.0).ok(),
            Part::Piece { item, index, count, bytes } => (item, index, count, bytes),
        };
        if index >= count || count > PIECES {
            return None;
        }
        let place = self.unfinished.iter().position(|(name, _)| *name == (author, item));
        let found = place.and_then(|place| self.unfinished.remove(place));
        let mut pieces = found.map(|(_, pieces)| pieces).unwrap_or_default();
        pieces.insert(index, bytes);
        if pieces.len() < count.into() {
            if self.unfinished.len() == UNFINISHED {
                self.unfinished.pop_front();
            }
            self.unfinished.push_back(((author, item), pieces));
            return None;
        }
        let whole = Vec::from_iter(pieces.into_values().flat_map(|piece| piece.0));
        if blake3::hash(&whole) == item.0 { codec::decode(&whole).ok() } else { None }
    }
}

/// Where some people's letters are found on any relay, and the key that opens them.
#[derive(Clone)]
pub struct MailAddress {
    shared_key: PostingKey,
    cipher: Cipher,
}

impl MailAddress {
    /// The address that all who know a secret share.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        Self {
            shared_key: PostingKey::from_secret(blake3::derive_key("benben/mailbox/key/1", secret)),
            cipher: Cipher::new(&blake3::derive_key("benben/mailbox/cipher/1", secret)),
        }
    }

    /// A game's address, which its players and watchers can work out.
    pub fn of_game(game: GameId, access: Access) -> Self {
        let (Access::Watcher(secret) | Access::Player(secret)) = access.to_watcher();
        Self::from_secret(&blake3::derive_key(
            "benben/mailbox/game/1",
            &[secret.0, game.0].concat(),
        ))
    }

    /// The box that two friends share, unless `friend` is no real key.
    pub fn of_friends(me: &Identity, friend: PlayerKey) -> Option<Self> {
        let shared = me.shared_secret(&friend)?;
        Some(Self::from_secret(&blake3::derive_key("benben/mailbox/friends/1", &shared)))
    }

    /// The key that all who know the address can post under.
    pub fn shared_key(&self) -> &PostingKey {
        &self.shared_key
    }

    /// Writes a letter. The parts must fit [`LETTER_ROOM`].
    pub fn write(&self, key: &PostingKey, parts: &[&Part], created_at: u64) -> Event {
        let body = codec::encode(&parts);
        let length = u16::try_from(body.len()).unwrap_or(u16::MAX).to_be_bytes();
        let mut plain = [&[VERSION][..], &length, &body].concat();
        let size = SIZES.into_iter().find(|size| plain.len() + CIPHER_BYTES <= *size);
        debug_assert!(size.is_some(), "the parts do not fit a letter");
        plain.resize(size.map_or(plain.len(), |size| size - CIPHER_BYTES), 0);
        let content = BASE64.encode(&self.cipher.encrypt(&key.author().0, &plain));
        let expiry = created_at.saturating_add(LIFE_SECONDS).to_string();
        key.sign(KIND, created_at, vec![vec!["expiration".to_owned(), expiry]], content)
    }

    /// Reads a letter. The event's own signature is for the caller to check.
    pub fn read(&self, event: &Event) -> Result<Vec<Part>, Malformed> {
        if event.kind != KIND || event.content.len() > LETTER_CHARS {
            return Err(Malformed);
        }
        let sealed = BASE64.decode(event.content.as_bytes()).map_err(|_| Malformed)?;
        let plain = self.cipher.decrypt(&event.pubkey.0, &sealed).ok_or(Malformed)?;
        let [VERSION, high, low, rest @ ..] = &plain[..] else { return Err(Malformed) };
        codec::decode(rest.get(..u16::from_be_bytes([*high, *low]).into()).ok_or(Malformed)?)
    }
}

impl fmt::Debug for MailAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MailAddress").field(&self.shared_key.author()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits;
    use crate::mailbox::Slot;

    fn item(bytes: usize) -> Item {
        let (from, to, slot) = (PlayerKey([1; 32]), PlayerKey([2; 32]), Slot([3; 32]));
        let sealed = Blob((0..bytes).map(|index| (index % 251) as u8).collect());
        Item::Envelope(Envelope { from, to, slot, sealed })
    }

    #[test]
    fn an_item_of_any_size_travels_in_letters_of_four_lengths() {
        let address = MailAddress::from_secret(&[4; 32]);
        let key = address.shared_key();
        for bytes in [0, 400, 1000, 2876, 2877, limits::OFFER_BYTES] {
            let (mut assembler, mut arrived) = (Assembler::default(), Vec::new());
            for part in item(bytes).to_parts().iter().rev() {
                assert!(part.size() <= LETTER_ROOM);
                let event = address.write(key, &[part], 1);
                assert!([512, 1024, 2048, 4096].contains(&event.content.len()));
                let parts = address.read(&event).unwrap().into_iter();
                arrived.extend(parts.filter_map(|part| assembler.add(key.author(), part)));
            }
            assert_eq!(arrived, [item(bytes)]);
        }
    }

    #[test]
    fn a_letter_opens_only_at_its_address_and_under_its_author() {
        let [address, other] = [4, 5].map(|seed| MailAddress::from_secret(&[seed; 32]));
        let mut event = address.write(address.shared_key(), &[&item(1).to_parts()[0]], 1);
        assert_eq!(other.read(&event), Err(Malformed));
        event.pubkey = other.shared_key().author();
        assert_eq!(address.read(&event), Err(Malformed));
    }

    #[test]
    fn a_false_piece_from_another_author_spoils_nothing() {
        let [first, second] = item(4000).to_parts().try_into().unwrap();
        let Part::Piece { item: name, .. } = first else { panic!() };
        let forged = Part::Piece { item: name, index: 1, count: 2, bytes: Blob(vec![0]) };
        let mut assembler = Assembler::default();
        assert_eq!(assembler.add(Author([1; 32]), first), None);
        assert_eq!(assembler.add(Author([2; 32]), forged), None);
        assert_eq!(assembler.add(Author([1; 32]), second), Some(item(4000)));
    }

    #[test]
    fn players_and_watchers_share_an_address_and_so_do_two_friends() {
        let author = |address: MailAddress| address.shared_key().author();
        let (game, player) = (GameId([1; 32]), Access::Player(Secret([2; 32])));
        let watchers = author(MailAddress::of_game(game, player.to_watcher()));
        assert_eq!(author(MailAddress::of_game(game, player)), watchers);
        assert_ne!(author(MailAddress::of_game(GameId([3; 32]), player)), watchers);
        let [ann, bob] = [1, 2].map(|seed| Identity::from_secret(&[seed; 32]));
        let anns = MailAddress::of_friends(&ann, bob.key()).unwrap();
        assert_eq!(author(MailAddress::of_friends(&bob, ann.key()).unwrap()), author(anns));
    }
}
