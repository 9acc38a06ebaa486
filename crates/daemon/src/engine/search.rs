//! Fetching the offer of a game when a ticket is all that is held.

use std::collections::BTreeMap;

use benben_api::{Code, Failure};
use benben_network::{Trouble, address};
use benben_protocol::entry::{Body, Verified};
use benben_protocol::table::Table;
use benben_protocol::wire::{Request, Response};
use benben_protocol::{Approach, Blob, GameId, Millis, PlayerKey, Ticket, limits};

use super::Engine;
use super::chores::Chore;
use super::doctor::NO_HUB_ADVICE;
use super::outbox::Purpose;
use super::peers::Role;
use crate::shelves::Extras;

pub(super) const SEARCH_TIME: Millis = Millis::seconds(12);
const RETRY: Millis = Millis(500);

#[derive(Debug)]
pub(super) struct Search {
    ticket: Ticket,
    approach: Approach,
    until: Millis,
    /// On a hub, who asked for the game to be kept. Nobody else is asked for it.
    pub(super) kept_for: Option<PlayerKey>,
    /// Why the offer that was found cannot be used.
    pub(super) failure: Option<Failure>,
}

fn sources(ticket: &Ticket) -> BTreeMap<PlayerKey, Role> {
    let hubs = ticket.hubs.iter().take(limits::HUBS).map(|hub| (hub.key, Role::Hub));
    [(ticket.issuer.key, Role::Player)].into_iter().chain(hubs).collect()
}

impl Engine {
    pub(super) fn search(&mut self, ticket: Ticket, kept_for: Option<PlayerKey>) {
        let (id, approach, until) =
            (ticket.game, Approach::new(&ticket), self.now.steady + SEARCH_TIME + RETRY);
        self.end_search(id);
        if kept_for.is_none() {
            for (key, role) in sources(&ticket) {
                self.peers.set_interest(key, id, Some(role));
                self.review_want(key);
            }
            self.learn_from_ticket(&ticket);
            self.redial();
        }
        self.searches.insert(id, Search { ticket, approach, until, kept_for, failure: None });
        self.schedule.by(Chore::Search, self.now.steady + RETRY);
        match kept_for {
            Some(asker) => self.ask_for_searched_games(asker),
            None => self.review_searches(),
        }
    }

    pub(super) fn learn_from_ticket(&mut self, ticket: &Ticket) {
        for contact in ticket.hubs.iter().take(limits::HUBS).chain([&ticket.issuer]) {
            self.learn_addresses(contact.key, address::from_blobs(&contact.addresses));
        }
    }

    pub(super) fn review_searches(&mut self) {
        let late = self.searches.iter().filter(|(_, search)| search.until < self.now.steady);
        for id in late.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.end_search(id);
        }
        if !self.searches.is_empty() {
            self.schedule.by(Chore::Search, self.now.steady + RETRY);
            for key in self.peers.connected().collect::<Vec<_>>() {
                self.ask_for_searched_games(key);
            }
        }
    }

    /// A neighbour may hold the game too. Asking tells it only the topic.
    pub(super) fn ask_for_searched_games(&mut self, peer: PlayerKey) {
        for (&id, search) in &self.searches {
            let may_hold = match search.kept_for {
                Some(asker) => asker == peer,
                None => sources(&search.ticket).contains_key(&peer) || self.peers.is_nearby(peer),
            };
            if may_hold
                && search.failure.is_none()
                && !self.outbox.is_asking(peer, Purpose::Search(id))
            {
                let question = Blob(search.approach.question(self.me.key()));
                let request = Request::Sync(search.approach.channel().topic(), question);
                self.outbox.ask(peer, Purpose::Search(id), &request);
            }
        }
    }

    pub(super) fn take_offer(&mut self, from: PlayerKey, id: GameId, response: Response) {
        let (Some(search), Response::Private(answer)) = (self.searches.get(&id), response) else {
            return;
        };
        let Some(offer) = search.approach.offer(from, &answer.0) else { return };
        let (ticket, kept_for) = (search.ticket.clone(), search.kept_for);
        match self.open_found_game(offer, &ticket, kept_for) {
            Ok(()) => {
                self.games
                    .touch(id)
                    .into_iter()
                    .for_each(|game| game.table.handle_connected(self.now, from));
                self.review_contacts(id);
                self.learn_from_ticket(&ticket);
                self.end_search(id);
            }
            Err(failure) => {
                self.searches.entry(id).and_modify(|search| search.failure = Some(failure));
            }
        }
    }

    fn open_found_game(
        &mut self,
        offer: Verified,
        ticket: &Ticket,
        kept_for: Option<PlayerKey>,
    ) -> Result<(), Failure> {
        if !matches!(&offer.body, Body::Offer(terms) if ticket.access.fits(terms)) {
            return Err(Failure::new(
                Code::BAD_TICKET,
                "the ticket does not fit its game; ask for a new one",
            ));
        }
        if self.try_open(ticket.game)?.is_some() {
            return Ok(());
        }
        let mut table = Table::open(self.me.clone(), offer, Some(ticket.access), self.now)?;
        let me = kept_for.map(|_| self.me.key());
        me.into_iter()
            .chain(ticket.hubs.iter().map(|hub| hub.key))
            .for_each(|hub| _ = table.add_hub(hub));
        let guide = Some(ticket.issuer.key).filter(|&key| key != self.me.key());
        self.adopt(table, Extras { guide, kept_for, ..Extras::default() })?;
        self.kept.iter_mut().zip(kept_for).for_each(|(kept, key)| kept.add(key));
        Ok(())
    }

    pub(super) fn end_search(&mut self, id: GameId) {
        let Some(search) = self.searches.remove(&id) else { return };
        for key in sources(&search.ticket).into_keys() {
            if !self.games.get(id).is_some_and(|game| game.contacts.contains_key(&key)) {
                self.peers.set_interest(key, id, None);
                self.review_want(key);
            }
        }
    }

    /// Ends a search that found nothing, and says why.
    pub(super) fn give_up_search(&mut self, ticket: &Ticket) -> Failure {
        let found = self.searches.get_mut(&ticket.game).and_then(|search| search.failure.take());
        let issuer = self.peers.get(ticket.issuer.key);
        let (why, advice) = match issuer {
            Some(peer) if peer.route.is_some() => {
                ("it answers, but no longer offers this game".to_owned(), "Ask for a new ticket")
            }
            _ => {
                let otherwise = match ticket.hubs.is_empty() {
                    true => NO_HUB_ADVICE,
                    false => {
                        "No hub in the ticket gave the game either. Try again when one is back"
                    }
                };
                let trouble = issuer.and_then(|peer| peer.trouble).unwrap_or(Trouble::Silent);
                let isolation = issuer.and_then(|peer| self.isolation_advice(peer));
                (trouble.to_string(), isolation.unwrap_or(otherwise))
            }
        };
        let message =
            format!("cannot get the game from the daemon that wrote the ticket: {why}. {advice}");
        self.end_search(ticket.game);
        found.unwrap_or_else(|| Failure::new(Code::UNREACHABLE, message))
    }
}
