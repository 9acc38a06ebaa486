//! Changes that are stored together or not at all, and their bytes in the journal.

use benben_protocol::GameId;
use benben_protocol::entry::Verified;

/// A named map of small values. The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[non_exhaustive]
pub enum Keyspace {
    /// The notes of each game that the daemon follows.
    Live = 1,
    /// The notes and summary of each other game.
    Past = 2,
    /// The game behind each topic.
    Topics = 3,
    /// Named and blocked keys.
    Friends = 4,
    /// Where other daemons were last found.
    Addresses = 5,
    /// Challenges that wait for an answer.
    Challenges = 6,
    /// The name, the hubs and the ports.
    Settings = 7,
}

/// One change. A `key` starts with its keyspace's number.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the methods of `Batch` say what each does")]
pub enum Change<'a> {
    Entry { game: &'a [u8], bytes: &'a [u8] },
    Put { key: &'a [u8], value: &'a [u8] },
    Delete { key: &'a [u8] },
    Forget { game: &'a [u8] },
    Pack { game: &'a [u8] },
}

/// Changes that are stored together or not at all.
#[derive(Clone, Debug, Default)]
pub struct Batch(Vec<u8>);

impl Batch {
    /// Adds an entry to its game.
    pub fn add_entry(&mut self, entry: &Verified) {
        self.push(Change::Entry { game: &entry.game_id().0, bytes: &entry.to_bytes() });
    }

    /// Sets a value.
    pub fn put(&mut self, keyspace: Keyspace, key: &[u8], value: &[u8]) {
        self.push(Change::Put { key: &keyspace.key(key), value });
    }

    /// Removes a value.
    pub fn delete(&mut self, keyspace: Keyspace, key: &[u8]) {
        self.push(Change::Delete { key: &keyspace.key(key) });
    }

    /// Removes all of a game's entries.
    pub fn forget(&mut self, game: GameId) {
        self.push(Change::Forget { game: &game.0 });
    }

    /// Says that a game is unlikely to grow. Only the first release's index makes use of that.
    pub fn pack(&mut self, game: GameId) {
        self.push(Change::Pack { game: &game.0 });
    }

    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The payload of its frame.
    #[doc(hidden)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Adds any change.
    #[doc(hidden)]
    pub fn push(&mut self, change: Change<'_>) {
        let (tag, first, second): (u8, &[u8], &[u8]) = match change {
            Change::Entry { game, bytes } => (1, game, bytes),
            Change::Put { key, value } => (2, key, value),
            Change::Delete { key } => (3, key, &[]),
            Change::Forget { game } => (4, game, &[]),
            Change::Pack { game } => (5, game, &[]),
        };
        self.0.push(tag);
        put_field(&mut self.0, first);
        put_field(&mut self.0, second);
    }
}

impl Keyspace {
    /// A key with this number before it.
    #[doc(hidden)]
    pub fn key(self, key: &[u8]) -> Vec<u8> {
        [&[self as u8], key].concat()
    }
}

/// Appends a field, with its length before it.
pub fn put_field(bytes: &mut Vec<u8>, field: &[u8]) {
    bytes.extend((field.len() as u32).to_le_bytes());
    bytes.extend(field);
}

fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *bytes = rest;
    Some(field)
}

/// The fields that [`put_field`] has appended.
pub fn fields(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || take_field(&mut bytes))
}

/// The changes in the payload of a frame.
pub fn changes(mut bytes: &[u8]) -> impl Iterator<Item = Change<'_>> {
    std::iter::from_fn(move || {
        let tag = *bytes.split_off_first()?;
        let (first, second) = (take_field(&mut bytes)?, take_field(&mut bytes)?);
        match tag {
            1 => Some(Change::Entry { game: first, bytes: second }),
            2 => Some(Change::Put { key: first, value: second }),
            3 => Some(Change::Delete { key: first }),
            4 => Some(Change::Forget { game: first }),
            5 => Some(Change::Pack { game: first }),
            _ => None,
        }
    })
}
