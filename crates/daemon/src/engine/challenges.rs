//! Invitations to a game that go straight to a key, with no ticket to pass on.

use std::cmp::Reverse;

use benben_api::view::OpenGame;
use benben_api::{Event, Failure, call, titled};
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{GameId, Millis, PlayerKey};
use benben_store::{Batch, Shelf};

use super::outbox::{Purpose, refusal};
use super::{Engine, lobby};
use crate::shelves::{self, Challenge};

const CHALLENGES_PER_KEY: usize = 16;
/// Friends do not count against this, so strangers cannot crowd them out.
const CHALLENGES_FROM_STRANGERS: usize = 64;
/// Those that are declined, or from a blocked key, wait for no answer. The oldest are forgotten.
const HIDDEN_CHALLENGES: usize = 256;
const CHALLENGE_LIFE: Millis = Millis::seconds(14 * 86_400);

impl Engine {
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
        let mut by_age = Vec::from_iter(self.friends.challenges.values());
        by_age.sort_by_key(|challenge| Reverse(challenge.received_ms));
        let (oldest, mut hidden) = (self.now.wall - CHALLENGE_LIFE, 0);
        by_age.retain(|challenge| {
            let is_hidden = challenge.declined || self.friends.is_blocked(challenge.listing.host);
            hidden += usize::from(is_hidden);
            challenge.received_ms < oldest || (is_hidden && hidden > HIDDEN_CHALLENGES)
        });
        for id in Vec::from_iter(by_age.iter().map(|challenge| challenge.listing.id)) {
            self.forget_challenge(id);
        }
    }

    pub(super) fn send_challenge(&mut self, id: GameId, to: PlayerKey) {
        if let Some(listing) = self.games.get(id).map(|game| Box::new(self.listing(game))) {
            self.outbox.ask(to, Purpose::Challenge(id), &Request::Challenge(listing));
        }
    }

    /// Tells someone who was invited to a game that it no longer waits for them.
    pub(super) fn withdraw_challenge(&mut self, id: GameId, to: PlayerKey) {
        if self.games.get(id).is_some_and(|game| game.extras.invited.contains(&to)) {
            self.outbox.ask(to, Purpose::Decline, &Request::Decline(id));
        }
    }

    /// The host sends a challenge again whenever it connects, so `Wait` loses nothing.
    pub(super) fn answer_challenge(&mut self, from: PlayerKey, listing: Listing) -> Response {
        let id = listing.id;
        if let Some(known) = self.friends.challenges.get(&id) {
            return if known.declined { refusal("declined") } else { Response::Done };
        }
        let is_ticket = listing.ticket.is_some() && lobby::is_sound(&listing);
        if listing.host != from || !is_ticket || self.kept.is_some() {
            return refusal("that is not a challenge that it can take");
        }
        self.forget_old_challenges();
        let hosts = || self.friends.challenges().map(|listing| listing.host);
        let theirs = hosts().filter(|&host| host == from).count();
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

    /// Either side can call a challenge off.
    pub(super) fn note_declined(&mut self, from: PlayerKey, id: GameId) {
        if self.friends.challenges.get(&id).is_some_and(|known| known.listing.host == from) {
            return self.forget_challenge(id);
        }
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
