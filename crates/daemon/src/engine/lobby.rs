//! The open games of neighbours and hubs.
//!
//! A daemon announces its own games to each peer. A hub passes on to its peered hubs only what
//! hosts told it themselves, so a listing never goes round in a circle.

use std::collections::{BTreeMap, BTreeSet};

use benben_api::Event;
use benben_api::view::OpenGame;
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{GameId, Millis, PlayerKey};

use super::Engine;
use super::chores::Chore;
use super::game::Game;
use super::outbox::Purpose;
use super::peers::Role;
use super::waiting::{Outcome, wait};

/// The most listings in one message, and the most that are held from one peer.
const MAX_LISTINGS: usize = 100;
const MAX_MESSAGE_BYTES: usize = 96 * 1024;
const MAX_LISTING_BYTES: usize = 4096;
const MAX_HELD_LISTINGS: usize = 4096;
const ANNOUNCE_DELAY: Millis = Millis(20);
/// A hub's whole lobby goes out with each change, and its peers would take more for a flood.
const HUB_ANNOUNCE_DELAY: Millis = Millis::seconds(1);
const LOBBY_PATIENCE: Millis = Millis::seconds(2);

#[derive(Debug, Default)]
pub(super) struct Lobby {
    /// This daemon's games that have a seat for anyone.
    own: BTreeMap<GameId, Listing>,
    /// What each connected peer last said.
    heard: BTreeMap<PlayerKey, Vec<Listing>>,
    announcing: BTreeMap<PlayerKey, Unanswered>,
}

/// The one announcement that is on its way to a peer. Requests can overtake each other, so a second
/// one could be replaced by the first.
#[derive(Debug, Default)]
struct Unanswered {
    /// Another must follow it.
    is_outdated: bool,
    /// The peer has made its own meanwhile, which may be newer than its answer.
    is_crossed: bool,
}

impl Lobby {
    pub(super) fn heard(&self) -> impl Iterator<Item = &Listing> {
        let mut seen: BTreeSet<_> = self.own.keys().copied().collect();
        let first_hand = self.first_hand().chain(self.heard.values().flatten());
        first_hand.filter(move |listing| seen.insert(listing.id))
    }

    /// The hosts take turns, so that one with many offers cannot hide the others.
    fn first_hand(&self) -> impl Iterator<Item = &Listing> {
        let turns = self.heard.values().map(Vec::len).max().unwrap_or_default();
        (0..turns).flat_map(move |turn| {
            let heard = self.heard.iter();
            heard.filter_map(move |(&peer, all)| all.get(turn).filter(|own| own.host == peer))
        })
    }
}

impl Engine {
    /// A game as a challenge shows it, ticket included.
    pub(super) fn listing(&self, game: &Game) -> Listing {
        let (ledger, plan) = (game.table.ledger(), game.table.seating_plan());
        let offer = ledger.offer();
        let is_free = |seat: &benben_rules::Seat| {
            plan.get(seat.index()).is_none_or(Option::is_none) && !offer.kept_for.contains_key(seat)
        };
        Listing {
            id: game.id(),
            host: ledger.host(),
            name: offer.host.clone(),
            game: offer.game,
            players: offer.players,
            free: ledger.position().active().iter().filter(is_free).count() as u8,
            options: offer.options.clone().into_iter().collect(),
            clock: offer.clock,
            label: offer.label.clone(),
            follows: game.extras.follows,
            ticket: game.table.notes().access.map(|access| self.ticket(game, access)),
        }
    }

    /// Follows a change in a game that may be, or have been, in the lobby.
    pub(super) fn review_offer(&mut self, id: GameId) {
        let is_offered =
            |game: &&Game| game.is_live() && game.is_seating() && game.is_hosted_here();
        let listing = self.games.get(id).filter(is_offered).map(|game| {
            let listing = self.listing(game);
            let is_public = game.table.ledger().offer().public;
            Listing { ticket: listing.ticket.filter(|_| is_public), follows: None, ..listing }
        });
        if listing.is_some() {
            self.admit_those_who_knocked(id);
        }
        let listing = listing.filter(|listing| listing.free > 0);
        if listing.as_ref() != self.lobby.own.get(&id) {
            match listing {
                Some(listing) => self.lobby.own.insert(id, listing),
                None => self.lobby.own.remove(&id),
            };
            self.announce_soon();
        }
    }

    pub(super) fn announce_soon(&mut self) {
        let delay = if self.kept.is_some() { HUB_ANNOUNCE_DELAY } else { ANNOUNCE_DELAY };
        self.schedule.by(Chore::Announce, self.now.steady + delay);
    }

    pub(super) fn announce(&mut self) {
        // The tickets in the listings hold this daemon's addresses, which may have changed.
        for id in self.lobby.own.keys().copied().collect::<Vec<_>>() {
            self.review_offer(id);
        }
        for peer in self.peers.connected().collect::<Vec<_>>() {
            self.announce_to(peer);
        }
    }

    pub(super) fn announce_to(&mut self, peer: PlayerKey) {
        let is_told = self.kept.is_none() || self.peers.my_hubs().contains(&peer);
        if let Some(unanswered) = self.lobby.announcing.get_mut(&peer) {
            unanswered.is_outdated = true;
        } else if is_told && self.peers.is_connected(peer) {
            self.lobby.announcing.insert(peer, Unanswered::default());
            self.outbox.ask(peer, Purpose::Announce, &Request::Announce(self.announcement(peer)));
        }
    }

    pub(super) fn end_announcement(&mut self, peer: PlayerKey, answer: Option<Response>) {
        let ended = self.lobby.announcing.remove(&peer).unwrap_or_default();
        if let Some(Response::Lobby(listings)) = answer.filter(|_| !ended.is_crossed) {
            self.take_announcement(peer, listings);
        }
        if ended.is_outdated {
            self.announce_to(peer);
        }
    }

    /// Only neighbours hear of private games, since only they can compare the words of a knock.
    fn announcement(&self, peer: PlayerKey) -> Vec<Listing> {
        let is_nearby = self.peers.is_nearby(peer);
        let own = self.lobby.own.values().filter(|listing| is_nearby || listing.ticket.is_some());
        let hosted = self
            .lobby
            .first_hand()
            .filter(|listing| self.kept.is_some() && listing.ticket.is_some());
        fit(own.chain(hosted))
    }

    pub(super) fn answer_announcement(
        &mut self,
        from: PlayerKey,
        listings: Vec<Listing>,
    ) -> Response {
        if let Some(unanswered) = self.lobby.announcing.get_mut(&from) {
            unanswered.is_crossed = true;
        }
        self.take_announcement(from, listings);
        Response::Lobby(self.announcement(from))
    }

    /// A player asks its hubs for all that they know, and has no use for a part.
    fn take_announcement(&mut self, from: PlayerKey, listings: Vec<Listing>) {
        if self.kept.is_some() || !self.is_hub(from) {
            self.take_listings(from, listings);
        }
    }

    pub(super) fn answer_lobby(&self, from: PlayerKey) -> Response {
        let all = self.lobby.own.values().chain(self.lobby.heard());
        Response::Lobby(match self.kept {
            Some(_) => fit(all.filter(|listing| listing.ticket.is_some())),
            None => self.announcement(from),
        })
    }

    pub(super) fn take_listings(&mut self, from: PlayerKey, mut listings: Vec<Listing>) {
        let before = self.lobby.heard.remove(&from).unwrap_or_default();
        let held: usize = self.lobby.heard.values().map(Vec::len).sum();
        let room =
            if self.peers.is_connected(from) { MAX_HELD_LISTINGS.saturating_sub(held) } else { 0 };
        listings.truncate(room.min(MAX_LISTINGS));
        listings.retain(is_sound);
        if listings != before {
            self.listeners.tell(None, &Event::Lobby);
            if self.kept.is_some() {
                self.announce_soon();
            }
        }
        if !listings.is_empty() {
            self.lobby.heard.insert(from, listings);
        }
    }

    /// Hubs are asked only while somebody is looking. Peered hubs always are.
    pub(super) fn poll_hubs(&mut self) {
        if self.kept.is_some() {
            self.peers.my_hubs().into_iter().for_each(|hub| self.announce_to(hub));
        } else if self.listeners.any_follow(None) {
            self.ask_hubs_for_lobby();
        }
    }

    fn ask_hubs_for_lobby(&mut self) {
        for hub in self.peers.connected().filter(|&peer| self.is_hub(peer)).collect::<Vec<_>>() {
            if self.kept.is_none() && !self.outbox.is_asking(hub, Purpose::Lobby) {
                self.outbox.ask(hub, Purpose::Lobby, &Request::Lobby);
            }
        }
    }

    /// Brings the lobby up to date, after giving hubs that are being dialled time to connect.
    pub(super) fn refresh_lobby(&mut self) -> Outcome<()> {
        let is_dialling =
            |engine: &Self, hub| engine.peers.is_in_reach(hub) && !engine.peers.is_connected(hub);
        let has_dialled = move |engine: &Self| {
            !engine.peers.my_hubs().into_iter().any(|hub| is_dialling(engine, hub))
        };
        wait(LOBBY_PATIENCE, has_dialled, |engine| {
            engine.ask_hubs_for_lobby();
            wait::<(), ()>(
                LOBBY_PATIENCE,
                |engine| !engine.outbox.is_asking_anyone(Purpose::Lobby),
                |_| Ok(()),
            )
        })
    }

    pub(super) fn list_lobby(&mut self) -> Outcome<Vec<OpenGame>> {
        self.refresh_lobby()?.then(self, |engine, ()| {
            let is_shown = |listing: &&Listing| {
                listing.host != engine.me.key() && !engine.friends.is_blocked(listing.host)
            };
            Ok(engine.lobby.heard().filter(is_shown).map(OpenGame::from).collect::<Vec<_>>().into())
        })
    }

    pub(super) fn is_hub(&self, key: PlayerKey) -> bool {
        self.peers.get(key).is_some_and(|peer| peer.wanted == Some(Role::Hub))
    }
}

/// Whether a peer's listing is small enough to hold, and has no ticket to some other game.
pub(super) fn is_sound(listing: &Listing) -> bool {
    listing.ticket.as_ref().is_none_or(|ticket| ticket.game == listing.id)
        && size(listing) <= MAX_LISTING_BYTES
}

fn size(listing: &Listing) -> usize {
    Request::Announce(vec![listing.clone()]).to_bytes().len()
}

/// As many listings as one message can carry.
fn fit<'a>(listings: impl Iterator<Item = &'a Listing>) -> Vec<Listing> {
    let mut room = MAX_MESSAGE_BYTES;
    let fits =
        |listing: &&Listing| room.checked_sub(size(listing)).inspect(|&left| room = left).is_some();
    listings.take(MAX_LISTINGS).take_while(fits).cloned().collect()
}
