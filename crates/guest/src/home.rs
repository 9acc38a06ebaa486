//! A guest's key and games, as rows of bytes. The database has the same rows as this copy in memory.
//!
//! | A row's key | Its value |
//! |---|---|
//! | 0, a game's id and an entry's id | The entry |
//! | A keyspace's number and a key, as in a daemon's journal | The node's value |
//! | 255 and `key` | The secret key, as in a key file |
//! | 255 and `restored` or `key-shared` | Nothing |
//! | 255, `document/` and a name | A document's text |

use std::collections::BTreeMap;

use benben_driver::stored;
use benben_formats::key;
use benben_model::documents::Document;
use benben_model::{Code, Failure};
use benben_node::{Archive, Change, Item, Keyspace};
use benben_protocol::entry::Verified;
use benben_protocol::{GameId, Identity};

/// The version of the database, and so of these rows.
pub(crate) const VERSION: u32 = 1;

const ENTRY: u8 = 0;
const OWN: u8 = 255;
const SECRET_KEY: &[u8] = b"\xffkey";
const DOCUMENT: &[u8] = b"\xffdocument/";

/// One change to the rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Put(Vec<u8>, Vec<u8>),
    Delete(Vec<u8>),
    /// Deletes these two keys, and all between them.
    DeleteRange(Vec<u8>, Vec<u8>),
}

impl Edit {
    pub(crate) fn of(change: Change) -> Self {
        match change {
            Change::AddEntry(entry) => Self::add_entry(&entry),
            Change::Put(keyspace, key, value) => Self::Put(stored(keyspace).key(&key), value),
            Change::Delete(keyspace, key) => Self::Delete(stored(keyspace).key(&key)),
            Change::Forget(game) => Self::forget(game),
        }
    }

    pub(crate) fn add_entry(entry: &Verified) -> Self {
        Self::Put(entry_key(entry.game_id(), &entry.id().0), entry.to_bytes())
    }

    pub(crate) fn forget(game: GameId) -> Self {
        Self::DeleteRange(entry_key(game, &[0; 32]), entry_key(game, &[255; 32]))
    }

    pub(crate) fn set_key(identity: &Identity) -> Self {
        Self::Put(SECRET_KEY.to_vec(), key::to_text(identity).as_bytes().to_vec())
    }

    pub(crate) fn set_document((name, text): &Document) -> Self {
        let key = [DOCUMENT, name.as_bytes()].concat();
        if text.is_empty() { Self::Delete(key) } else { Self::Put(key, text.as_bytes().to_vec()) }
    }

    pub(crate) fn clear() -> Self {
        Self::DeleteRange(vec![ENTRY], vec![OWN, 255])
    }
}

fn entry_key(game: GameId, entry: &[u8]) -> Vec<u8> {
    [&[ENTRY], &game.0[..], entry].concat()
}

/// Whether a row's key is one of a keyspace.
pub(crate) fn is_value_key(key: &[u8]) -> bool {
    !matches!(key.first(), None | Some(&(ENTRY | OWN)))
}

/// A fact about the home.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    /// It may lack entries that its key has signed.
    Restored,
    /// Another home may hold the key.
    KeyShared,
}

impl Mark {
    pub(crate) fn set(self) -> Edit {
        Edit::Put(self.key().to_vec(), Vec::new())
    }

    pub(crate) fn clear(self) -> Edit {
        Edit::Delete(self.key().to_vec())
    }

    fn key(self) -> &'static [u8] {
        match self {
            Self::Restored => b"\xffrestored",
            Self::KeyShared => b"\xffkey-shared",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Home {
    rows: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Home {
    /// Takes in edits that the database has made.
    pub(crate) fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            match edit {
                Edit::Put(key, value) => _ = self.rows.insert(key, value),
                Edit::Delete(key) => _ = self.rows.remove(&key),
                Edit::DeleteRange(first, last) => {
                    self.rows.extract_if(first..=last, |_, _| true).for_each(drop);
                }
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        key::from_text(str::from_utf8(self.rows.get(SECRET_KEY)?).ok()?)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.rows.iter().map(|(key, value)| (key.as_slice(), value.as_slice()))
    }

    /// Every entry with its game's id, a game at a time.
    pub(crate) fn all_entries(&self) -> impl Iterator<Item = (GameId, &[u8])> {
        let rows = self.starting_with(vec![ENTRY]);
        rows.filter_map(|(key, bytes)| Some((GameId(*key[1..].first_chunk()?), bytes.as_slice())))
    }

    /// The documents whose names start with `prefix`.
    pub(crate) fn documents(&self, prefix: &str) -> Vec<Document> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let rows = self.starting_with([DOCUMENT, prefix.as_bytes()].concat());
        rows.map(|(key, value)| (text(&key[DOCUMENT.len()..]), text(value))).collect()
    }

    fn starting_with(&self, prefix: Vec<u8>) -> impl Iterator<Item = (&Vec<u8>, &Vec<u8>)> {
        self.rows.range(prefix.clone()..).take_while(move |(key, _)| key.starts_with(&prefix))
    }
}

impl Archive for Home {
    fn get(&mut self, keyspace: Keyspace, key: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
        Ok(self.rows.get(&stored(keyspace).key(key)).cloned())
    }

    fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, Failure> {
        let rows = self.starting_with(stored(keyspace).key(prefix));
        Ok(rows.map(|(key, value)| (key[1..].to_vec(), value.clone())).collect())
    }

    fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, Failure> {
        self.starting_with(entry_key(game, &[])).map(|(_, bytes)| read_entry(bytes)).collect()
    }

    fn is_restored(&self) -> bool {
        self.rows.contains_key(Mark::Restored.key())
    }

    fn is_key_shared(&self) -> bool {
        self.rows.contains_key(Mark::KeyShared.key())
    }
}

/// Reads an entry that was verified before it was stored.
pub(crate) fn read_entry(bytes: &[u8]) -> Result<Verified, Failure> {
    Verified::from_own_store(bytes)
        .map_err(|why| Failure::new(Code::STORAGE, format!("a stored entry is damaged: {why}")))
}

#[cfg(test)]
pub(crate) mod tests {
    use benben_protocol::Ledger;
    use benben_protocol::record::{self, Signatures};
    use data_encoding::HEXLOWER;

    use super::*;

    pub(crate) const RECORD: &str = include_str!("../../../tests/samples/gnaqush.json");
    /// Each line is a row's key and its value, in hex.
    const SAMPLE: &str = include_str!("../../../tests/samples/guest-home.txt");

    pub(crate) fn ledger() -> Ledger {
        record::read(RECORD, Signatures::All).unwrap()
    }

    /// A home with a row of every kind.
    pub(crate) fn home() -> Home {
        let mut home = Home::default();
        let name = Change::Put(Keyspace::Settings, b"name".to_vec(), b"\"Ann\"".to_vec());
        home.apply([Edit::of(name)]);
        home.apply(ledger().entries().take(2).map(Edit::add_entry));
        let identity = Identity::from_secret(&[7; 32]);
        home.apply([Edit::set_key(&identity), Mark::Restored.set(), Mark::KeyShared.set()]);
        home
    }

    #[test]
    fn the_rows_are_those_of_the_frozen_sample() {
        let line = |(key, value)| format!("{}:{}\n", HEXLOWER.encode(key), HEXLOWER.encode(value));
        let text: String = home().rows().map(line).collect();
        assert!(text == SAMPLE && VERSION == 1, "{text}");
    }

    #[test]
    fn each_kind_of_row_is_read_back() {
        let mut home = home();
        assert_eq!(home.identity().unwrap().key(), Identity::from_secret(&[7; 32]).key());
        assert!(home.is_restored() && home.is_key_shared());
        let name = (b"name".to_vec(), b"\"Ann\"".to_vec());
        assert_eq!(home.scan(Keyspace::Settings, b"na").unwrap(), [name]);
        assert_eq!(home.scan(Keyspace::Challenges, b"").unwrap(), []);
        let entries = home.entries(ledger().id()).unwrap();
        assert!(entries.len() == 2 && entries.iter().all(|entry| ledger().holds(entry.id())));
    }

    #[test]
    fn forgetting_a_game_takes_its_entries_and_nothing_else() {
        let mut home = home();
        home.apply([Edit::forget(GameId([0; 32]))]);
        assert_eq!(home.rows().count(), 6);
        home.apply([Edit::forget(ledger().id())]);
        assert_eq!((home.rows().count(), home.all_entries().count()), (4, 0));
        home.apply([Edit::clear()]);
        assert!(home.is_empty());
    }
}
