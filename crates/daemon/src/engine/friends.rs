//! Named and blocked keys, and challenges to and from them.

use std::collections::BTreeMap;

use benben_api::view::{Friend, OpenGame};
use benben_api::{Code, Event, Failure, call, titled};
use benben_network::Command;
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{GameId, Millis, Name, PlayerKey};
use benben_store::{Batch, Shelf, Store};

use super::Engine;
use super::calls::parse_text;
use super::outbox::{Purpose, refusal};
use crate::shelves::{self, Challenge};

const CHALLENGES_PER_KEY: usize = 16;
/// Friends do not count against this, so strangers cannot crowd them out.
const CHALLENGES_FROM_STRANGERS: usize = 64;
const CHALLENGE_LIFE: Millis = Millis::seconds(14 * 86_400);

#[derive(Debug)]
pub(super) struct Friends {
    named: BTreeMap<PlayerKey, Friend>,
    challenges: BTreeMap<GameId, Challenge>,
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

    pub(super) fn list_challenges(&self) -> Vec<OpenGame> {
        self.friends.challenges().map(|listing| self.describe_challenge(listing)).collect()
    }

    /// A friend goes by the name that they were given here.
    fn describe_challenge(&self, listing: &Listing) -> OpenGame {
        let name =
            self.friends.named.get(&listing.host).map_or(&listing.name, |friend| &friend.name);
        OpenGame { name: name.clone(), ..listing.into() }
    }

    pub(super) fn decline(&mut self, call: call::Decline) -> Result<Vec<OpenGame>, Failure> {
        let listing = self.find_challenge(&call.id)?;
        self.outbox.ask(listing.host, Purpose::Decline, &Request::Decline(listing.id));
        self.keep_challenge(Challenge { listing, received_ms: self.now.wall, declined: true })?;
        Ok(self.list_challenges())
    }

    fn keep_challenge(&mut self, challenge: Challenge) -> Result<(), Failure> {
        let mut batch = Batch::default();
        shelves::put(&mut batch, Shelf::Challenges, &challenge.listing.id.0, &challenge);
        self.write(batch)?;
        self.friends.challenges.insert(challenge.listing.id, challenge);
        self.listeners.tell(None, &Event::Lobby);
        Ok(())
    }

    pub(super) fn forget_challenge(&mut self, id: GameId) {
        if self.friends.challenges.remove(&id).is_some() {
            self.batch.delete(Shelf::Challenges, &id.0);
            self.listeners.tell(None, &Event::Lobby);
        }
    }

    pub(super) fn forget_old_challenges(&mut self) {
        let oldest = self.now.wall - CHALLENGE_LIFE;
        let old =
            self.friends.challenges.iter().filter(|(_, challenge)| challenge.received_ms < oldest);
        old.map(|(&id, _)| id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| self.forget_challenge(id));
    }

    pub(super) fn send_challenge(&mut self, id: GameId, to: PlayerKey) {
        if let Some(listing) = self.games.get(id).map(|game| Box::new(self.listing(game))) {
            self.outbox.ask(to, Purpose::Challenge(id), &Request::Challenge(listing));
        }
    }

    /// The host sends a challenge again whenever it connects, so `Wait` loses nothing.
    pub(super) fn answer_challenge(&mut self, from: PlayerKey, listing: Listing) -> Response {
        let id = listing.id;
        if let Some(known) = self.friends.challenges.get(&id) {
            return if known.declined { refusal("declined") } else { Response::Done };
        }
        if listing.host != from
            || listing.ticket.as_ref().is_none_or(|ticket| ticket.game != id)
            || self.kept.is_some()
        {
            return refusal("that is not a challenge that it can take");
        }
        let hosts = || self.friends.challenges.values().map(|challenge| challenge.listing.host);
        let theirs = self.friends.challenges().filter(|listing| listing.host == from).count();
        let from_strangers = hosts().filter(|&host| !self.friends.is_friend(host)).count();
        let has_room = theirs < CHALLENGES_PER_KEY
            && (self.friends.is_friend(from) || from_strangers < CHALLENGES_FROM_STRANGERS);
        let has_joined = self.games.get(id).is_some_and(|game| game.table.takes_part());
        let offer = self.describe_challenge(&listing);
        let challenge = Challenge { listing, received_ms: self.now.wall, declined: false };
        if has_joined || !has_room || self.keep_challenge(challenge).is_err() {
            return Response::Wait;
        }
        let message = format!(
            "{} #{} challenges you to {}.",
            offer.name,
            from.fingerprint(),
            titled(offer.game.as_str())
        );
        self.notify(id, "challenge", &message);
        self.listeners.tell(None, &Event::Challenge(Box::new(offer)));
        Response::Done
    }

    pub(super) fn note_declined(&mut self, from: PlayerKey, id: GameId) {
        if !self.games.get(id).is_some_and(|game| game.extras.invited.contains(&from)) {
            return;
        }
        let Some(game) = self.games.change(id) else { return };
        game.extras.invited.remove(&from);
        game.extras.declined.insert(from);
        game.is_unsaved = true;
        self.notice(id, format!("{} declined the challenge.", self.label(from)));
    }
}
