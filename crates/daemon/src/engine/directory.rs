//! How a game's daemons find each other: tickets at first, and then directories of addresses.

use std::collections::BTreeMap;

use benben_network::{Multiaddr, address};
use benben_protocol::entry::{Body, Verified};
use benben_protocol::wire::{Directory, Request, Response};
use benben_protocol::{Access, Blob, Contact, GameId, PlayerKey, Ticket, Topic};

use super::Engine;
use super::game::Game;
use super::outbox::Purpose;
use super::peers::Role;

/// These keep a ticket short enough to paste.
const OWN_ADDRESSES: usize = 6;
const HUB_ADDRESSES: usize = 3;

impl Game {
    /// A hub's word starts a clock, so neither a watcher nor a mere applicant may bring one.
    fn may_bring_hubs(&self, key: PlayerKey) -> bool {
        let ledger = self.table.ledger();
        self.contacts.contains_key(&key)
            && (key == ledger.host()
                || self.extras.guide == Some(key)
                || self.table.notes().hubs.contains(&key)
                || ledger.offer().witnesses.contains(&key)
                || ledger.seated().any(|(_, player)| player.daemon == key))
    }

    /// The daemons to keep in step with, and whether each is a hub.
    fn present_contacts(&self) -> BTreeMap<PlayerKey, bool> {
        if self.topic().is_none() || !self.is_live() {
            return BTreeMap::new();
        }
        let guide = self.extras.guide.filter(|_| self.table.local_seats().next().is_none());
        let invited = self.extras.invited.iter().copied().filter(|_| self.is_seating());
        let keys = self.table.members().into_iter().chain(guide).chain(invited);
        keys.map(|key| (key, self.table.notes().hubs.contains(&key))).collect()
    }
}

impl Engine {
    /// Follows a change in who has a part in a game.
    pub(super) fn review_contacts(&mut self, id: GameId) {
        let Some(game) = self.games.note(id) else { return };
        let contacts = game.present_contacts();
        if contacts == game.contacts {
            return;
        }
        let before = std::mem::replace(&mut game.contacts, contacts.clone());
        for &key in before.keys().filter(|key| !contacts.contains_key(key)) {
            self.withdraw_challenge(id, key);
            self.peers.set_interest(key, id, None);
            self.review_want(key);
        }
        let mut is_news = false;
        for (&key, &is_hub) in
            contacts.iter().filter(|(key, is_hub)| before.get(key) != Some(is_hub))
        {
            self.peers.set_interest(key, id, Some(if is_hub { Role::Hub } else { Role::Player }));
            self.review_want(key);
            let is_connected = self.peers.is_connected(key);
            is_news |= is_hub || !is_connected;
            if is_connected {
                self.greet(id, key);
            }
        }
        if is_news {
            self.share_directory(id);
        }
    }

    /// Starts to compare a game with a contact that is connected.
    pub(super) fn greet(&mut self, id: GameId, key: PlayerKey) {
        let Some(game) = self.games.touch(id).filter(|game| game.contacts.contains_key(&key))
        else {
            return;
        };
        if game.extras.invited.contains(&key) && game.is_seating() && !game.has_applicant(key) {
            return self.send_challenge(id, key);
        }
        game.table.handle_connected(self.now, key);
        self.send_directory(id, key);
    }

    /// Names this daemon's hubs again once it has a seat, since only then do the others take them.
    pub(super) fn review_seat(&mut self, id: GameId, entry: &Verified) {
        let has_hubs = self.games.get(id).is_some_and(|game| !game.table.notes().hubs.is_empty());
        if has_hubs && entry.author == self.me.key() && matches!(entry.body, Body::Ready(_)) {
            self.share_directory(id);
        }
    }

    pub(super) fn share_directory(&mut self, id: GameId) {
        let contacts = self.games.get(id).map(|game| {
            game.contacts.keys().copied().filter(|&key| game.has_peer(key)).collect::<Vec<_>>()
        });
        contacts.into_iter().flatten().for_each(|key| self.send_directory(id, key));
    }

    fn send_directory(&mut self, id: GameId, to: PlayerKey) {
        let Some(game) = self.games.get(id) else { return };
        if let Some((topic, directory)) = game.topic().zip(self.directory(game)) {
            self.outbox.ask(to, Purpose::Directory(id), &Request::Directory(topic, directory));
        }
    }

    pub(super) fn answer_directory(
        &mut self,
        from: PlayerKey,
        topic: Topic,
        theirs: &Blob,
    ) -> Option<Response> {
        let id = self.open_topic(topic)?.id();
        self.take_directory(from, id, theirs)?;
        self.directory(self.games.get(id)?).map(Response::Private)
    }

    /// Gives `None` unless the sender has shown that it holds the ticket.
    pub(super) fn take_directory(
        &mut self,
        from: PlayerKey,
        id: GameId,
        theirs: &Blob,
    ) -> Option<()> {
        let game = self.games.touch(id)?;
        let Directory { members, hubs } =
            Directory::unwrap(game.table.channel()?, from, theirs).ok()?;
        if game.may_bring_hubs(from) {
            hubs.iter().for_each(|hub| _ = game.table.add_hub(hub.key));
            self.review_contacts(id);
        }
        for contact in members.into_iter().chain(hubs) {
            let is_needed = self.games.get(id)?.contacts.contains_key(&contact.key);
            if contact.key == from || (is_needed && !self.peers.is_connected(contact.key)) {
                self.learn_addresses(contact.key, address::from_blobs(&contact.addresses));
            }
        }
        Some(())
    }

    fn directory(&self, game: &Game) -> Option<Blob> {
        let players = game.contacts.iter().filter(|(_, is_hub)| !**is_hub).map(|(&key, _)| key);
        let members =
            players.chain([self.me.key()]).map(|key| self.contact(key, address::PER_PEER));
        let directory = Directory { members: members.collect(), hubs: self.hub_contacts(game) };
        Some(directory.wrap(game.table.channel()?, self.me.key()))
    }

    pub(super) fn ticket(&self, game: &Game, access: Access) -> Ticket {
        let issuer = self.contact(self.me.key(), OWN_ADDRESSES);
        Ticket { game: game.id(), access, issuer, hubs: self.hub_contacts(game) }
    }

    fn hub_contacts(&self, game: &Game) -> Vec<Contact> {
        game.table.notes().hubs.iter().map(|&hub| self.contact(hub, HUB_ADDRESSES)).collect()
    }

    fn contact(&self, key: PlayerKey, most: usize) -> Contact {
        let mut addresses =
            if key == self.me.key() { self.own_addresses() } else { self.peers.addresses(key) };
        addresses.truncate(most);
        Contact { key, addresses: address::to_blobs(&addresses) }
    }

    /// The direct ways to this daemon, with those that reach furthest first.
    pub(super) fn own_addresses(&self) -> Vec<Multiaddr> {
        let reach = &self.peers.reach;
        let mut listening = reach.listening.clone();
        if !listening.iter().all(address::is_loopback) {
            listening.retain(|own| !address::is_loopback(own));
        }
        [reach.external.clone(), listening].concat()
    }
}
