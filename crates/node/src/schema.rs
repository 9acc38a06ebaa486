//! What the node stores, as JSON. These types are a stored format, and so is the wire's `Listing`.
//! A field that is added needs `#[serde(default)]`.

use std::collections::BTreeSet;

use benben_model::{Code, Failure};
use benben_protocol::address::Multiaddr;
use benben_protocol::table::LocalState;
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Millis, Name, PlayerKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::mailbox::Roster;
use crate::{Archive, Keyspace};

/// The keys of [`Keyspace::Settings`]. The daemon has one more, `epoch`.
pub(crate) mod setting {
    pub(crate) const HUBS: &[u8] = b"hubs";
    pub(crate) const KEY_SHARED: &[u8] = b"key_shared";
    pub(crate) const LISTENING: &[u8] = b"listening";
    pub(crate) const NAME: &[u8] = b"name";
    pub(crate) const SERVICE: &[u8] = b"service";
}

/// A value of [`Keyspace::Live`] or [`Keyspace::Past`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub(crate) notes: LocalState,
    #[serde(default, rename = "extras")]
    pub(crate) meta: GameMeta,
    /// A past game's line in the list. It only saves a replay, so no change to that view can make
    /// a game unreadable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) brief: Option<Box<RawValue>>,
}

/// What the node knows about a game, and the protocol does not need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GameMeta {
    /// When the last entry came, by the system clock.
    pub(crate) updated_ms: Millis,
    pub(crate) archived: bool,
    /// The daemon whose ticket led here, which may be a watcher's.
    #[serde(rename = "guide")]
    pub(crate) ticket_issuer: Option<PlayerKey>,
    /// The game that this one is a rematch, a resumption or a replacement of.
    pub(crate) follows: Option<GameId>,
    /// Those who are to be challenged.
    pub(crate) invited: BTreeSet<PlayerKey>,
    pub(crate) declined: BTreeSet<PlayerKey>,
    /// On a hub, the key whose quota the game counts against.
    #[serde(rename = "kept_for")]
    pub(crate) hosted_for: Option<PlayerKey>,
    /// On a hub, the size of the entries.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bytes: u64,
    /// On a hub, how long it had run when the last entry came.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) touched_ms: Millis,
    /// The game that took this one's place before it began.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) replaced_by: Option<GameId>,
    /// The latest rematch of this game that this computer has offered or joined.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rematch: Option<GameId>,
    /// Whether the player asked for a seat here, and not to watch.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) wants_seat: bool,
    /// Its relays, and who posts there.
    #[serde(rename = "mailbox", skip_serializing_if = "is_default")]
    pub(crate) roster: Roster,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A value of [`Keyspace::Friends`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedFriend {
    pub(crate) key: PlayerKey,
    pub(crate) name: Name,
    pub(crate) blocked: bool,
}

/// A value of [`Keyspace::Challenges`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedChallenge {
    pub(crate) listing: Listing,
    pub(crate) received_ms: Millis,
    /// It is kept, to be declined again if its host missed the answer.
    pub(crate) declined: bool,
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(bytes)
        .map_err(|error| Failure::new(Code::STORAGE, format!("what is stored is damaged: {error}")))
}

/// A value that cannot be read is as good as absent, for all but games, which are never lost so.
pub(crate) fn get<T: DeserializeOwned>(
    archive: &mut impl Archive,
    keyspace: Keyspace,
    key: &[u8],
) -> Result<Option<T>, Failure> {
    Ok(archive.get(keyspace, key)?.and_then(|bytes| decode(&bytes).ok()))
}

/// The values of a keyspace that can be read.
pub(crate) fn values<T: DeserializeOwned>(
    archive: &mut impl Archive,
    keyspace: Keyspace,
) -> Result<Vec<T>, Failure> {
    Ok(archive.scan(keyspace, &[])?.iter().flat_map(|(_, bytes)| decode(bytes)).collect())
}

/// The settings whose keys start with `prefix`, and that can be read.
pub(crate) fn settings<T: DeserializeOwned>(
    archive: &mut impl Archive,
    prefix: &[u8],
) -> Result<Vec<T>, Failure> {
    let items = archive.scan(Keyspace::Settings, prefix)?;
    Ok(items.iter().flat_map(|(_, bytes)| decode(bytes)).collect())
}

/// The stored games whose ids start with `prefix`, not yet decoded.
pub(crate) fn games(
    archive: &mut impl Archive,
    keyspace: Keyspace,
    prefix: &[u8],
) -> Result<Vec<(GameId, Vec<u8>)>, Failure> {
    let items = archive.scan(keyspace, prefix)?.into_iter();
    Ok(items.filter_map(|(key, bytes)| Some((GameId(key.try_into().ok()?), bytes))).collect())
}

pub(crate) fn to_texts(addresses: &[Multiaddr]) -> Vec<String> {
    addresses.iter().map(ToString::to_string).collect()
}

pub(crate) fn from_texts(texts: &[String]) -> Vec<Multiaddr> {
    texts.iter().flat_map(|text| text.parse()).collect()
}
