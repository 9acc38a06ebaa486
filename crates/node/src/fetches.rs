//! Tickets whose game is not held yet, and asking for their offers.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::{Code, Failure, Remedy};
use benben_protocol::entry::{Body, Verified};
use benben_protocol::table::Table;
use benben_protocol::wire::{Request, Response};
use benben_protocol::{
    Blob, GameId, Identity, Millis, Now, OfferRequest, PlayerKey, Ticket, limits,
};

use crate::Priority;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::peers::{Peers, Role};
use crate::requests::RequestKind;
use crate::schema::GameMeta;

/// How long a fetch goes on with no question under way.
const FETCH_TIMEOUT: Millis = Millis::seconds(12);
/// How long it goes on while a source is being dialled or asked, as on a slow link.
const LONGEST_FETCH: Millis = Millis::seconds(90);
/// On a lossy link a dial may fail, and the next one work.
const SECOND_CHANCE: Millis = Millis::seconds(7);
const RETRY: Millis = Millis(500);

pub(crate) fn misfit() -> Failure {
    Failure::new(Code::BAD_TICKET, "the ticket does not fit its game; ask for a new one")
        .with_remedy(Remedy::NewTicket)
}

/// The daemons that a ticket names.
pub(crate) fn sources(ticket: &Ticket) -> BTreeMap<PlayerKey, Role> {
    let hubs = ticket.hubs.iter().take(limits::HUBS).map(|hub| (hub.key, Role::Hub));
    [(ticket.issuer.key, Role::Player)].into_iter().chain(hubs).collect()
}

#[derive(Debug)]
pub(crate) struct Fetch {
    ticket: Ticket,
    offer_request: OfferRequest,
    began: Millis,
    last_hope: Millis,
    /// On a hub, who asked for the game to be kept. Nobody else is asked for it.
    hosted_for: Option<PlayerKey>,
    /// Those whose last word was that they hold no such game.
    refusers: BTreeSet<PlayerKey>,
}

impl Fetch {
    pub(crate) fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    /// The game of the offer that was found.
    pub(crate) fn open(&self, me: &Identity, offer: Verified, now: Now) -> Result<Game, Failure> {
        let Self { ticket, hosted_for, .. } = self;
        let mut table = Table::open(me.clone(), offer, Some(ticket.access), now)?;
        // Its own offer, which it did not hold, was made on another computer.
        if table.ledger().host() == me.key() {
            table.mark_restored();
        }
        if hosted_for.is_some() {
            table.add_hub(me.key());
        }
        for hub in &ticket.hubs {
            table.add_hub(hub.key);
        }
        let ticket_issuer = Some(ticket.issuer.key).filter(|&key| key != me.key());
        let meta = GameMeta { ticket_issuer, hosted_for: *hosted_for, ..Default::default() };
        Ok(Game::new(table, meta))
    }

    pub(crate) fn was_refused_by(&self, key: PlayerKey) -> bool {
        self.refusers.contains(&key)
    }

    /// A neighbour may hold the game too. Asking tells it only the topic.
    fn may_hold(&self, peer: PlayerKey, peers: &Peers) -> bool {
        match self.hosted_for {
            Some(asker) => asker == peer,
            None => sources(&self.ticket).contains_key(&peer) || peers.is_nearby(peer),
        }
    }

    fn is_hopeless(&mut self, peers: &Peers, now: Millis) -> bool {
        let is_slow = |key| peers.is_in_reach(key) && !self.refusers.contains(&key);
        let has_hope = match self.hosted_for {
            Some(asker) => is_slow(asker),
            None => sources(&self.ticket).into_keys().any(is_slow),
        };
        if has_hope {
            self.last_hope = now;
        }
        let took = now - self.began;
        took >= LONGEST_FETCH || (took >= FETCH_TIMEOUT && now - self.last_hope >= SECOND_CHANCE)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Fetches {
    under_way: BTreeMap<GameId, Fetch>,
    retry_at: Option<Millis>,
}

impl Fetches {
    pub(crate) fn contains(&self, id: GameId) -> bool {
        self.under_way.contains_key(&id)
    }

    /// How many games are being fetched for a key, and how many in all.
    pub(crate) fn count(&self, key: PlayerKey) -> (usize, usize) {
        let theirs = self.under_way.values().filter(|fetch| fetch.hosted_for == Some(key));
        (theirs.count(), self.under_way.len())
    }

    pub(crate) fn start(&mut self, ticket: Ticket, hosted_for: Option<PlayerKey>, now: Millis) {
        let (offer_request, refusers) = (OfferRequest::new(&ticket), BTreeSet::new());
        let fetch =
            Fetch { ticket, offer_request, began: now, last_hope: now, hosted_for, refusers };
        self.under_way.insert(fetch.ticket.game, fetch);
        self.retry_at.get_or_insert(now + RETRY);
    }

    /// Asks a peer for each game that it may hold.
    pub(crate) fn ask(&self, me: PlayerKey, peer: PlayerKey, peers: &Peers, out: &mut Outbox) {
        for (&id, fetch) in &self.under_way {
            if fetch.may_hold(peer, peers) && !out.is_asking(peer, RequestKind::Fetch(id)) {
                let topic = fetch.offer_request.channel().topic();
                let request = Request::Sync(topic, Blob(fetch.offer_request.question(me)));
                out.ask(peer, RequestKind::Fetch(id), Priority::Urgent, &request);
            }
        }
    }

    /// Ends the fetch if the answer holds its offer.
    pub(crate) fn take_answer(
        &mut self,
        id: GameId,
        from: PlayerKey,
        response: &Response,
    ) -> Option<(Fetch, Result<Verified, Failure>)> {
        let fetch = self.under_way.get_mut(&id)?;
        let offer = match response {
            Response::Private(answer) => fetch.offer_request.offer(from, &answer.0),
            Response::Wait => return None,
            _ => None,
        };
        let Some(offer) = offer else {
            fetch.refusers.insert(from);
            return None;
        };
        self.take_offer(offer)
    }

    /// Ends the fetch of an offer that has been found.
    pub(crate) fn take_offer(
        &mut self,
        offer: Verified,
    ) -> Option<(Fetch, Result<Verified, Failure>)> {
        let fetch = self.under_way.remove(&offer.game_id())?;
        let fits = matches!(&offer.body, Body::Offer(terms) if fetch.ticket.access.fits(terms));
        Some((fetch, if fits { Ok(offer) } else { Err(misfit()) }))
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.retry_at
    }

    /// Asks again when it is time, and gives the fetches that have failed.
    pub(crate) fn handle_time(
        &mut self,
        me: PlayerKey,
        peers: &Peers,
        out: &mut Outbox,
        now: Millis,
    ) -> Vec<Fetch> {
        if self.retry_at.take_if(|time| *time <= now).is_none() {
            return Vec::new();
        }
        let failed = self.under_way.extract_if(.., |_, fetch| fetch.is_hopeless(peers, now));
        let failed = failed.map(|(_, fetch)| fetch).collect();
        if !self.under_way.is_empty() {
            self.retry_at = Some(now + RETRY);
            peers.connected().for_each(|peer| self.ask(me, peer, peers, out));
        }
        failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{config, key, listing, route};
    use crate::outbox::refusal;

    /// The second at which a fetch from a connected issuer fails.
    fn gives_up_at(answer: Option<Response>) -> u64 {
        let (mut fetches, mut out) = (Fetches::default(), Outbox::default());
        let (mut peers, ticket) = (Peers::new(key(1), &config()), listing(2, 1).ticket.unwrap());
        peers.handle_connected(key(2), route());
        fetches.start(ticket.clone(), None, Millis::ZERO);
        if let Some(answer) = answer {
            assert!(fetches.take_answer(ticket.game, key(2), &answer).is_none());
        }
        let mut fails = |second| {
            !fetches.handle_time(key(1), &peers, &mut out, Millis::seconds(second)).is_empty()
        };
        (1..).find(|&second| fails(second)).unwrap()
    }

    #[test]
    fn a_slow_answer_is_waited_for_and_a_refusal_is_not() {
        assert_eq!((gives_up_at(None), gives_up_at(Some(refusal("no")))), (90, 12));
    }
}
