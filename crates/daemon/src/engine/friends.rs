//! Named and blocked keys.

use std::collections::BTreeMap;

use benben_api::view::Friend;
use benben_api::{Code, Event, Failure, call};
use benben_network::Command;
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Name, PlayerKey};
use benben_store::{Batch, Shelf, Store};

use super::Engine;
use super::calls::parse_text;
use crate::shelves::{self, Challenge};

#[derive(Debug)]
pub(super) struct Friends {
    pub(super) named: BTreeMap<PlayerKey, Friend>,
    pub(super) challenges: BTreeMap<GameId, Challenge>,
}

impl Friends {
    pub(super) fn load(store: &mut Store) -> Result<Self, Failure> {
        let named = shelves::scan(store, Shelf::Friends, &[])?.into_iter();
        let challenges = shelves::scan(store, Shelf::Challenges, &[])?.into_iter();
        Ok(Self {
            named: named.map(|(key, friend)| (PlayerKey(key), friend)).collect(),
            challenges: challenges.map(|(id, challenge)| (GameId(id), challenge)).collect(),
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Friend> {
        self.named.values()
    }

    pub(super) fn keys(&self) -> Vec<PlayerKey> {
        self.named.keys().copied().collect()
    }

    pub(super) fn blocked(&self) -> impl Iterator<Item = PlayerKey> {
        self.iter().filter(|friend| friend.blocked).map(|friend| friend.key)
    }

    pub(super) fn is_friend(&self, key: PlayerKey) -> bool {
        self.named.get(&key).is_some_and(|friend| !friend.blocked)
    }

    pub(super) fn is_blocked(&self, key: PlayerKey) -> bool {
        self.named.get(&key).is_some_and(|friend| friend.blocked)
    }

    /// The challenges that wait for an answer.
    pub(super) fn challenges(&self) -> impl Iterator<Item = &Listing> {
        let waiting = self.challenges.values().filter(|challenge| !challenge.declined);
        waiting.map(|challenge| &challenge.listing).filter(|listing| !self.is_blocked(listing.host))
    }
}

impl Engine {
    pub(super) fn list_friends(&self) -> Vec<Friend> {
        let with_presence = |friend: &Friend| Friend {
            connected: self.peers.is_connected(friend.key),
            ..friend.clone()
        };
        self.friends.iter().map(with_presence).collect()
    }

    pub(super) fn set_friend(&mut self, call: call::SetFriend) -> Result<Vec<Friend>, Failure> {
        let key = self.find_person(&call.who)?;
        if key == self.me.key() {
            return Err(Failure::new(Code::REFUSED, "that is your own key"));
        }
        let mut batch = Batch::default();
        if call.forget {
            batch.delete(Shelf::Friends, &key.0);
            self.write(batch)?;
            self.friends.named.remove(&key);
        } else {
            let friend = Friend {
                key,
                name: self.name_for_friend(key, call.name)?,
                blocked: call.blocked,
                connected: false,
            };
            shelves::put(&mut batch, Shelf::Friends, &key.0, &friend);
            self.write(batch)?;
            self.friends.named.insert(key, friend);
        }
        self.outbox.command(if self.friends.is_blocked(key) {
            Command::Ban(key, None)
        } else {
            Command::Unban(key)
        });
        self.review_want(key);
        self.listeners.tell(None, &Event::Lobby);
        Ok(self.list_friends())
    }

    pub(super) fn unblock(&mut self, call: call::Unblock) -> Result<Vec<Friend>, Failure> {
        let key = self.find_person(&call.who)?;
        if !self.friends.is_blocked(key) {
            let message = "that key is not blocked; `benben friends` shows which are";
            return Err(Failure::new(Code::NOT_FOUND, message));
        }
        self.set_friend(call::SetFriend {
            who: key.to_string(),
            forget: true,
            ..Default::default()
        })
    }

    fn name_for_friend(&mut self, key: PlayerKey, chosen: Option<String>) -> Result<Name, Failure> {
        let is_taken = |engine: &Self, name: &Name| {
            engine.friends.iter().any(|friend| {
                friend.key != key && friend.name.as_str().eq_ignore_ascii_case(name.as_str())
            })
        };
        let Some(chosen) = chosen else {
            let own = self
                .known_people()?
                .into_iter()
                .find(|(known, _)| *known == key)
                .map(|(_, name)| name);
            return Ok(own
                .filter(|name| !is_taken(self, name))
                .unwrap_or_else(|| Name::lossy(&key.fingerprint())));
        };
        let name = parse_text(&chosen, "that name")?;
        match is_taken(self, &name) {
            true => Err(Failure::new(
                Code::REFUSED,
                format!("you have a friend called {name} already; choose another name"),
            )),
            false => Ok(name),
        }
    }
}
