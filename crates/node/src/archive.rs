//! What a node reads from its store, and the changes that it asks for.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_protocol::GameId;
use benben_protocol::entry::Verified;

/// A named map of small values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keyspace {
    /// The games that the node follows.
    Live,
    /// The other games.
    Past,
    /// The past game behind each topic.
    Topics,
    /// Named and blocked keys.
    Friends,
    /// Where other daemons were last found.
    Addresses,
    /// Challenges that were received.
    Challenges,
    /// The name, the hubs and the like.
    Settings,
}

/// A key, and its value.
pub type Item = (Vec<u8>, Vec<u8>);

/// One change to the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Adds an entry to its game.
    AddEntry(Verified),
    /// Sets a key's value.
    Put(Keyspace, Vec<u8>, Vec<u8>),
    /// Removes a key.
    Delete(Keyspace, Vec<u8>),
    /// Removes all of a game's entries.
    Forget(GameId),
}

/// The store, as far as its writes have completed.
pub trait Archive {
    /// A key's value.
    fn get(&mut self, keyspace: Keyspace, key: &[u8]) -> Result<Option<Vec<u8>>, Failure>;

    /// The items whose keys start with `prefix`, in key order.
    fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, Failure>;

    /// A game's entries, in any order.
    fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, Failure>;

    /// Whether it may lack entries that its key has signed, until [`crate::Output::ClearRestored`].
    fn is_restored(&self) -> bool;

    /// Whether its key has been handed out, or came from elsewhere.
    fn is_key_shared(&self) -> bool;
}

/// An archive that is held whole in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryArchive {
    values: BTreeMap<(Keyspace, Vec<u8>), Vec<u8>>,
    entries: BTreeMap<GameId, Vec<Verified>>,
    /// What [`Archive::is_restored`] says.
    pub is_restored: bool,
    /// What [`Archive::is_key_shared`] says.
    pub is_key_shared: bool,
}

impl MemoryArchive {
    /// Takes in a write that has completed.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            match change {
                Change::AddEntry(entry) => {
                    self.entries.entry(entry.game_id()).or_default().push(entry);
                }
                Change::Put(keyspace, key, value) => _ = self.values.insert((keyspace, key), value),
                Change::Delete(keyspace, key) => _ = self.values.remove(&(keyspace, key)),
                Change::Forget(game) => _ = self.entries.remove(&game),
            }
        }
    }

    /// A game's entries, in the order stored.
    pub fn stored(&self, game: GameId) -> &[Verified] {
        self.entries.get(&game).map_or(&[], Vec::as_slice)
    }
}

impl Archive for MemoryArchive {
    fn get(&mut self, keyspace: Keyspace, key: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
        Ok(self.values.get(&(keyspace, key.to_vec())).cloned())
    }

    fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, Failure> {
        let later = self.values.range((keyspace, prefix.to_vec())..);
        let fitting = later.take_while(|((at, key), _)| *at == keyspace && key.starts_with(prefix));
        Ok(fitting.map(|((_, key), value)| (key.clone(), value.clone())).collect())
    }

    fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, Failure> {
        Ok(self.stored(game).to_vec())
    }

    fn is_restored(&self) -> bool {
        self.is_restored
    }

    fn is_key_shared(&self) -> bool {
        self.is_key_shared
    }
}
