//! What the daemon keeps on the store's shelves, as JSON. These fields are a stored format.
//!
//! So are those of the API's `GameBrief`, `Seated` and `Friend`, and the wire's `Listing`. A field
//! that is added to any of them needs `#[serde(default)]`.

use std::collections::BTreeSet;

use benben_api::view::GameBrief;
use benben_api::{Code, Failure};
use benben_network::Multiaddr;
use benben_protocol::table::Notes;
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Millis, PlayerKey};
use benben_store::{Batch, Shelf, Store, StoreError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The keys of [`Shelf::Settings`].
pub(crate) mod setting {
    pub(crate) const EPOCH: &[u8] = b"epoch";
    pub(crate) const HUBS: &[u8] = b"hubs";
    pub(crate) const LISTENING: &[u8] = b"listening";
    pub(crate) const NAME: &[u8] = b"name";
}

/// A value of [`Shelf::Live`] or [`Shelf::Past`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub(crate) notes: Notes,
    #[serde(default)]
    pub(crate) extras: Extras,
    /// A past game's line in the list, so that listing it needs no replay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) brief: Option<GameBrief>,
}

/// What the daemon knows about a game and the protocol does not need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extras {
    /// When the last entry came, by the system clock.
    pub(crate) updated_ms: Millis,
    pub(crate) archived: bool,
    /// The daemon whose ticket led here, which may be a watcher's.
    pub(crate) guide: Option<PlayerKey>,
    /// The game that this one is a rematch or a resumption of.
    pub(crate) follows: Option<GameId>,
    /// Those who are to be challenged.
    pub(crate) invited: BTreeSet<PlayerKey>,
    pub(crate) declined: BTreeSet<PlayerKey>,
    /// On a hub, the key whose quota the game counts against.
    pub(crate) kept_for: Option<PlayerKey>,
}

/// A value of [`Shelf::Challenges`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Challenge {
    pub(crate) listing: Listing,
    pub(crate) received_ms: Millis,
    /// It is kept, to be declined again if its host missed the answer.
    pub(crate) declined: bool,
}

pub(crate) fn storage_failure(error: StoreError) -> Failure {
    Failure::new(Code::STORAGE, error)
}

pub(crate) fn put(batch: &mut Batch, shelf: Shelf, key: &[u8], value: &impl Serialize) {
    match serde_json::to_vec(value) {
        Ok(bytes) => batch.put(shelf, key, &bytes),
        Err(error) => tracing::error!("cannot encode a value for {shelf:?}: {error}"),
    }
}

pub(crate) fn get<T: DeserializeOwned>(
    store: &mut Store,
    shelf: Shelf,
    key: &[u8],
) -> Result<Option<T>, Failure> {
    Ok(store.get(shelf, key).map_err(storage_failure)?.and_then(|bytes| decode(shelf, &bytes)))
}

/// The values of a shelf whose keys are ids or public keys.
pub(crate) fn scan<T: DeserializeOwned>(
    store: &mut Store,
    shelf: Shelf,
    prefix: &[u8],
) -> Result<Vec<([u8; 32], T)>, Failure> {
    let items = store.scan(shelf, prefix).map_err(storage_failure)?.into_iter();
    Ok(items.filter_map(|(key, bytes)| key.try_into().ok().zip(decode(shelf, &bytes))).collect())
}

/// A value that cannot be read stays in the store, and stops nothing else from working.
fn decode<T: DeserializeOwned>(shelf: Shelf, bytes: &[u8]) -> Option<T> {
    let report = |error: &_| tracing::error!("cannot read a value of {shelf:?}: {error}");
    serde_json::from_slice(bytes).inspect_err(report).ok()
}

pub(crate) fn listened(store: &mut Store) -> Result<Vec<Multiaddr>, Failure> {
    let texts: Option<Vec<_>> = get(store, Shelf::Settings, setting::LISTENING)?;
    Ok(from_texts(&texts.unwrap_or_default()))
}

pub(crate) fn to_texts(addresses: &[Multiaddr]) -> Vec<String> {
    addresses.iter().map(ToString::to_string).collect()
}

pub(crate) fn from_texts(texts: &[String]) -> Vec<Multiaddr> {
    texts.iter().flat_map(|text| text.parse()).collect()
}
