//! Keeping in touch with each game's daemons: dialling them, starting to compare the game with
//! them, telling them where the others are, and having hubs keep it.

use benben_protocol::wire::{Directory, Request, Response};
use benben_protocol::{Blob, Contact, GameId, Now, PlayerKey, Ticket, address, limits};

use crate::directory::{AddressBook, may_bring_hubs};
use crate::game::{Game, Subject};
use crate::games::Games;
use crate::listeners::Listeners;
use crate::outbox::Outbox;
use crate::own_addresses::OwnAddresses;
use crate::peers::{Interest, Peers, Role};
use crate::requests::RequestKind;
use crate::{Archive, Priority};

/// The games and the peers, borrowed together.
pub(crate) struct Members<'a, A> {
    pub(crate) me: PlayerKey,
    pub(crate) now: Now,
    pub(crate) own: &'a OwnAddresses,
    pub(crate) listeners: &'a Listeners,
    pub(crate) games: &'a mut Games,
    pub(crate) peers: &'a mut Peers,
    pub(crate) archive: &'a mut A,
    pub(crate) out: &'a mut Outbox,
}

impl<A: Archive> Members<'_, A> {
    /// Follows a change in who has a part in a game. It gives those whose challenge has been called
    /// off before they answered it.
    pub(crate) fn update(&mut self, id: GameId) -> Vec<PlayerKey> {
        let mut unanswered = Vec::new();
        let Some(game) = self.games.get(id) else { return unanswered };
        let contacts = game.contacts();
        let before = self.peers.want(Interest::Game(id), contacts.clone(), self.archive, self.out);
        let Some(before) = before else { return unanswered };
        // Someone who was invited is told that the game no longer waits for them.
        for &key in &game.meta().invited {
            if before.contains_key(&key) && !contacts.contains_key(&key) {
                let request = Request::Decline(id);
                self.out.ask(key, RequestKind::Decline(id), Priority::Urgent, &request);
                if !game.has_applicant(key) {
                    unanswered.push(key);
                }
            }
        }
        let mut is_news = false;
        for (key, role) in contacts {
            if before.get(&key) != Some(&role) {
                is_news |= role == Role::Hub || !self.peers.is_connected(key);
                self.start_sync(id, key);
            }
        }
        if is_news {
            self.share_directory(id);
        }
        unanswered
    }

    pub(crate) fn handle_connected(&mut self, peer: PlayerKey) {
        for id in self.games_of(peer) {
            self.start_sync(id, peer);
        }
    }

    pub(crate) fn handle_disconnected(&mut self, peer: PlayerKey) {
        for id in self.games.with_peer(peer) {
            if let Some(game) = self.games.get_mut(id) {
                game.table_mut().handle_disconnected(peer);
            }
        }
    }

    /// Asks the others where a peer has gone. Each answers a directory with its own.
    pub(crate) fn ask_after(&mut self, peer: PlayerKey) {
        for id in self.games_of(peer) {
            self.share_directory(id);
        }
    }

    /// What peers said before a sleep is out of date, and their connections may be dead.
    pub(crate) fn handle_wake(&mut self) {
        self.peers.redial(self.out);
        for id in self.games.ids(|game| !game.is_over() && !game.contacts().is_empty()) {
            if let Some(game) = self.games.get_mut(id) {
                game.ask_afresh(self.now);
            }
        }
    }

    /// Starts to compare a game with a contact if it is connected, or challenges one who is invited.
    pub(crate) fn start_sync(&mut self, id: GameId, key: PlayerKey) {
        let Some(game) = self.games.get(id) else { return };
        if !self.peers.is_connected(key) || !game.contacts().contains_key(&key) {
            return;
        }
        let book = AddressBook { me: self.me, own: self.own, peers: self.peers };
        if game.meta().invited.contains(&key) && game.is_seating() && !game.has_applicant(key) {
            let request = Request::Challenge(Box::new(book.listing(game)));
            return self.out.ask(key, RequestKind::Challenge(id), Priority::Urgent, &request);
        }
        book.send_directory(game, key, game.priority(self.now.steady), self.out);
        if let Some(game) = self.games.get_mut(id) {
            game.table_mut().handle_connected(self.now, key);
        }
    }

    pub(crate) fn take_sync_answer(
        &mut self,
        id: GameId,
        from: PlayerKey,
        response: Option<Response>,
    ) {
        let Some(game) = self.games.get_mut(id) else { return };
        if let Some(Response::Private(answer)) = &response {
            game.clear_warning(Subject::Hub(from));
            return game.table_mut().handle_answer(self.now, from, Some(&answer.0));
        }
        game.table_mut().handle_answer(self.now, from, None);
        // A hub that is new to the game, or has lost it, gets a watcher's ticket: it can read the
        // game, and cannot take a seat.
        if game.has_hub(from)
            && let Some(Response::Refused(_)) = response
            && let Some(access) = game.table().notes().access
        {
            let book = AddressBook { me: self.me, own: self.own, peers: self.peers };
            let request = Request::Keep(Box::new(book.ticket(game, access.to_watcher())));
            self.out.ask(from, RequestKind::Keep(id), game.priority(self.now.steady), &request);
        }
    }

    pub(crate) fn share_directory(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else { return };
        let book = AddressBook { me: self.me, own: self.own, peers: self.peers };
        for key in game.contacts().into_keys().filter(|&key| game.has_peer(key)) {
            book.send_directory(game, key, game.priority(self.now.steady), self.out);
        }
    }

    /// Opens a peer's directory and takes its hubs, if the peer has shown that it holds the ticket.
    pub(crate) fn open_directory(
        &mut self,
        id: GameId,
        from: PlayerKey,
        theirs: &Blob,
    ) -> Option<Directory> {
        let game = self.games.get_mut(id)?;
        let directory = Directory::unwrap(game.table().channel()?, from, theirs).ok()?;
        if may_bring_hubs(game, from) {
            for hub in &directory.hubs {
                game.table_mut().add_hub(hub.key);
            }
        }
        Some(directory)
    }

    /// A peer is believed about itself, and about those of the game who have not been found.
    pub(crate) fn learn_from_directory(&mut self, id: GameId, from: PlayerKey, theirs: &Directory) {
        let contacts = self.games.get(id).map(Game::contacts).unwrap_or_default();
        for contact in theirs.members.iter().chain(&theirs.hubs) {
            let is_sought =
                contacts.contains_key(&contact.key) && !self.peers.is_connected(contact.key);
            if contact.key == from || is_sought {
                self.learn(contact);
            }
        }
    }

    pub(crate) fn learn_from_ticket(&mut self, ticket: &Ticket) {
        for contact in ticket.hubs.iter().take(limits::HUBS).chain([&ticket.issuer]) {
            self.learn(contact);
        }
    }

    pub(crate) fn assign_hubs_to_live_games(&mut self) {
        let is_shared =
            |game: &Game| game.is_live() && !game.table().is_settled() && !game.is_all_local();
        for id in self.games.ids(is_shared) {
            self.assign_hubs(id);
        }
    }

    /// Has this node's hubs keep a game that it takes part in.
    pub(crate) fn assign_hubs(&mut self, id: GameId) {
        let Some(game) = self.games.get_mut(id) else { return };
        if game.topic().is_none() || !game.table().takes_part() || game.meta().hosted_for.is_some()
        {
            return;
        }
        let mut has_all = true;
        for hub in self.peers.own_hubs() {
            has_all &= game.table_mut().add_hub(hub);
        }
        if !has_all {
            let message =
                format!("A game has at most {} hubs, so not all of yours keep it.", limits::HUBS);
            self.listeners.warn(game, Subject::Hubs, &message, self.out);
        }
    }

    fn games_of(&self, peer: PlayerKey) -> Vec<GameId> {
        self.peers.get(peer).map(|peer| peer.games().collect()).unwrap_or_default()
    }

    fn learn(&mut self, contact: &Contact) {
        let addresses = address::from_blobs(&contact.addresses);
        self.peers.learn_addresses(contact.key, addresses, self.out, self.now.steady);
    }
}
