//! The open games of neighbours and hubs.
//!
//! A daemon announces its own games to each peer. A hub passes on to its peered hubs only what
//! hosts told it themselves, so a listing never goes round in a circle. A list that may not have
//! fitted in one message is fetched again in pages.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{GameId, Millis, PlayerKey};

use crate::Priority;
use crate::outbox::Outbox;
use crate::peers::Peers;
use crate::requests::RequestKind;

/// Release 1 reads no more than this from one message.
const MESSAGE_LISTINGS: usize = 100;
const MESSAGE_BYTES: usize = 96 * 1024;
const MAX_LISTING_BYTES: usize = 4096;
/// As many games as a player's daemon can have open.
const MAX_FROM_PLAYER: usize = 1000;
const MAX_HELD: usize = 16_384;
const ANNOUNCE_DELAY: Millis = Millis(20);
/// A hub's lobby goes out with each change, and its peers would take more for a flood.
const HUB_ANNOUNCE_DELAY: Millis = Millis::seconds(1);
const RETRY_DELAY: Millis = Millis::seconds(2);
/// A list is fetched again no sooner than this for each of its pages, unless a person asks.
const REST_PER_PAGE: Millis = Millis(500);

/// What the lobby needs of the rest of the node.
pub(crate) struct Context<'a> {
    pub(crate) peers: &'a Peers,
    pub(crate) out: &'a mut Outbox,
    pub(crate) now: Millis,
}

/// A listing and its size in a message, which is found once, when it comes.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Measured {
    listing: Listing,
    bytes: usize,
}

impl Measured {
    fn new(listing: Listing) -> Self {
        let bytes = Request::Announce(vec![listing.clone()]).to_bytes().len();
        Self { listing, bytes }
    }

    fn all(listings: Vec<Listing>) -> Vec<Self> {
        listings.into_iter().map(Self::new).collect()
    }

    fn id(&self) -> GameId {
        self.listing.id
    }

    fn has_ticket(&self) -> bool {
        self.listing.ticket.is_some()
    }

    fn is_sound(&self) -> bool {
        self.listing.ticket.as_ref().is_none_or(|ticket| ticket.game == self.id())
            && self.bytes <= MAX_LISTING_BYTES
    }
}

/// What one connected peer offers, and what is on its way to or from it.
#[derive(Debug, Default)]
struct Source {
    listings: Vec<Measured>,
    announcement: Option<Announcement>,
    /// The pages so far, while they are being fetched.
    pages: Option<Vec<Measured>>,
    /// The first message of a list whose pages are still to be fetched.
    first: Option<Vec<Measured>>,
    needs_pages: bool,
    rest_until: Millis,
    /// Whether its list may be longer than what it would give.
    is_cut: bool,
}

/// The one announcement that is on its way to a peer. Requests can overtake each other, so a second
/// one could be replaced by the first.
#[derive(Debug, Default)]
struct Announcement {
    /// Another must follow it.
    is_outdated: bool,
    /// The peer has made its own meanwhile, which may be newer than its answer.
    is_crossed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Lobby {
    is_hub: bool,
    /// This daemon's games that have a seat for anyone.
    own: BTreeMap<GameId, Measured>,
    sources: BTreeMap<PlayerKey, Source>,
    /// The sources whose pages are due, and when.
    resting: BTreeSet<(Millis, PlayerKey)>,
    announce_at: Option<Millis>,
    /// The peers whom an announcement did not reach, and when to try again.
    retries: BTreeSet<(Millis, PlayerKey)>,
    has_changed: bool,
}

impl Lobby {
    pub(crate) fn new(is_hub: bool) -> Self {
        Self { is_hub, ..Self::default() }
    }

    /// The others' open games, each once.
    pub(crate) fn heard(&self) -> impl Iterator<Item = &Listing> {
        self.heard_once().map(|it| &it.listing)
    }

    /// Whether some peer could not give its whole list.
    pub(crate) fn is_cut(&self) -> bool {
        self.sources.values().any(|source| source.is_cut)
    }

    pub(crate) fn is_announcing_to(&self, peer: PlayerKey) -> bool {
        self.sources.get(&peer).is_some_and(|source| source.announcement.is_some())
    }

    pub(crate) fn own_games(&self) -> Vec<GameId> {
        self.own.keys().copied().collect()
    }

    /// Says whether [`Self::heard`] has changed since the last time.
    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn set_own(&mut self, id: GameId, listing: Option<Listing>, now: Millis) {
        if listing.as_ref() != self.own.get(&id).map(|it| &it.listing) {
            match listing {
                Some(listing) => self.own.insert(id, Measured::new(listing)),
                None => self.own.remove(&id),
            };
            self.announce_soon(now);
        }
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        let due = self.resting.first().into_iter().chain(self.retries.first());
        due.map(|&(time, _)| time).chain(self.announce_at).min()
    }

    pub(crate) fn handle_time(&mut self, context: &mut Context) {
        let Context { peers, now, .. } = *context;
        if self.announce_at.take_if(|time| *time <= now).is_some() {
            peers.connected().for_each(|peer| self.announce_to(peer, context));
        }
        for (_, peer) in Vec::from_iter(self.retries.extract_if(.., |&(time, _)| time <= now)) {
            self.announce_to(peer, context);
        }
        while let Some(&(_, peer)) = self.resting.first().filter(|(time, _)| *time <= now) {
            self.resting.pop_first();
            self.start_paging(peer, context);
        }
    }

    pub(crate) fn announce_to(&mut self, peer: PlayerKey, context: &mut Context) {
        let peers = context.peers;
        if !peers.is_connected(peer) || (self.is_hub && !peers.own_hubs().contains(&peer)) {
            return;
        }
        match &mut self.sources.entry(peer).or_default().announcement {
            Some(under_way) => under_way.is_outdated = true,
            free => {
                *free = Some(Announcement::default());
                let request = Request::Announce(fit(self.for_peer(peer, peers, false)));
                context.out.ask(peer, RequestKind::Announce, Priority::Urgent, &request);
            }
        }
    }

    /// A player asks its hubs only while somebody is looking.
    pub(crate) fn ask_hubs(&mut self, priority: Priority, context: &mut Context) {
        let Context { peers, out, now } = context;
        for hub in peers.connected().filter(|&peer| !self.is_hub && peers.is_used_as_hub(peer)) {
            let source = self.sources.entry(hub).or_default();
            if priority == Priority::Urgent {
                source.rest_until = Millis::ZERO;
            }
            if source.rest_until <= *now && !out.is_asking(hub, RequestKind::Lobby) {
                out.ask(hub, RequestKind::Lobby, priority, &Request::Lobby);
            }
        }
    }

    pub(crate) fn answer_announcement(
        &mut self,
        from: PlayerKey,
        listings: Vec<Listing>,
        context: &mut Context,
    ) -> Response {
        if let Some(under_way) = self.sources.get_mut(&from).and_then(|it| it.announcement.as_mut())
        {
            under_way.is_crossed = true;
        }
        self.take_announcement(from, Measured::all(listings), context);
        Response::Lobby(fit(self.for_peer(from, context.peers, false)))
    }

    pub(crate) fn answer_lobby(&self, from: PlayerKey, peers: &Peers) -> Response {
        Response::Lobby(fit(self.for_peer(from, peers, true)))
    }

    pub(crate) fn answer_page(
        &self,
        from: PlayerKey,
        after: Option<GameId>,
        with_hearsay: bool,
        peers: &Peers,
    ) -> Response {
        let mut page = BTreeMap::new();
        for listing in self.for_peer(from, peers, with_hearsay).filter(|it| Some(it.id()) > after) {
            page.insert(listing.id(), listing);
            if page.len() > MESSAGE_LISTINGS {
                page.pop_last();
            }
        }
        Response::Lobby(fit(page.into_values()))
    }

    /// Takes in the answer to a request of one of the lobby's kinds.
    pub(crate) fn take_response(
        &mut self,
        (from, kind): (PlayerKey, RequestKind),
        response: Option<Response>,
        context: &mut Context,
    ) {
        let Some(source) = self.sources.get_mut(&from) else { return };
        if kind == RequestKind::Announce && matches!(response, None | Some(Response::Wait)) {
            self.retries.insert((context.now + RETRY_DELAY, from));
        }
        let listings = match response {
            Some(Response::Lobby(listings)) => Some(Measured::all(listings)),
            _ => None,
        };
        match (kind, listings) {
            (RequestKind::Announce, listings) => {
                let ended = source.announcement.take().unwrap_or_default();
                if let Some(listings) = listings
                    && !ended.is_crossed
                {
                    self.take_announcement(from, listings, context);
                }
                if ended.is_outdated {
                    self.announce_to(from, context);
                }
            }
            (RequestKind::Lobby, Some(listings)) => self.take_first(from, listings, context),
            (RequestKind::LobbyPage, page) => self.take_page(from, page, context),
            _ => {}
        }
    }

    pub(crate) fn forget_peer(&mut self, peer: PlayerKey, now: Millis) {
        if self.sources.remove(&peer).is_some_and(|source| !source.listings.is_empty()) {
            self.note_change(now);
        }
    }

    /// A player asks its hubs for all that they know, and has no use for a part.
    fn take_announcement(
        &mut self,
        from: PlayerKey,
        listings: Vec<Measured>,
        context: &mut Context,
    ) {
        let peers = context.peers;
        if peers.is_connected(from) && (self.is_hub || !peers.is_used_as_hub(from)) {
            self.take_first(from, listings, context);
        }
    }

    fn take_first(&mut self, from: PlayerKey, listings: Vec<Measured>, context: &mut Context) {
        let source = self.sources.entry(from).or_default();
        source.needs_pages = may_be_cut(&listings);
        if source.needs_pages {
            // Until the pages are in, the first message is added to what is known.
            let ids: BTreeSet<_> = listings.iter().map(Measured::id).collect();
            let known = source.listings.iter().filter(|listing| !ids.contains(&listing.id()));
            let mut both = Vec::from_iter(known.chain(&listings).cloned());
            both.sort_by_key(Measured::id);
            source.first = Some(listings);
            self.replace(from, both, context);
            self.start_paging(from, context);
        } else {
            source.pages = None;
            source.is_cut = false;
            self.replace(from, listings, context);
        }
    }

    fn start_paging(&mut self, peer: PlayerKey, context: &mut Context) {
        let Some(source) = self.sources.get_mut(&peer) else { return };
        if !source.needs_pages || context.out.is_asking(peer, RequestKind::LobbyPage) {
            return;
        }
        if context.now < source.rest_until {
            self.resting.insert((source.rest_until, peer));
            return;
        }
        source.needs_pages = false;
        source.pages = Some(Vec::new());
        self.ask_for_page(peer, None, context.out);
    }

    fn ask_for_page(&self, peer: PlayerKey, after: Option<GameId>, out: &mut Outbox) {
        let request = Request::LobbyPage { after, with_hearsay: !self.is_hub };
        out.ask(peer, RequestKind::LobbyPage, Priority::Background, &request);
    }

    fn take_page(&mut self, from: PlayerKey, page: Option<Vec<Measured>>, context: &mut Context) {
        let room = self.room_for(from, context.peers);
        let Some(source) = self.sources.get_mut(&from) else { return };
        if let Some(mut listings) = source.pages.take() {
            source.is_cut = page.as_ref().is_none_or(|page| may_be_cut(page));
            match page {
                Some(page) => {
                    let (last, before) = (page.last().map(Measured::id), listings.len());
                    listings.extend(page.into_iter().filter(Measured::is_sound));
                    if source.is_cut && (before + 1..room).contains(&listings.len()) {
                        source.pages = Some(listings);
                        return self.ask_for_page(from, last, context.out);
                    }
                }
                // Release 1 gives no pages, so its first message is all that there is.
                None => listings = source.first.take().unwrap_or(listings),
            }
            let pages = listings.len().div_ceil(MESSAGE_LISTINGS) as u64;
            source.rest_until = context.now + Millis(REST_PER_PAGE.0 * pages);
            self.replace(from, listings, context);
        }
        self.start_paging(from, context);
    }

    fn replace(&mut self, from: PlayerKey, mut listings: Vec<Measured>, context: &Context) {
        listings.truncate(self.room_for(from, context.peers));
        listings.retain(Measured::is_sound);
        let source = self.sources.entry(from).or_default();
        if source.listings != listings {
            source.listings = listings;
            self.note_change(context.now);
        }
    }

    fn room_for(&self, peer: PlayerKey, peers: &Peers) -> usize {
        let others = self.sources.iter().filter(|(key, _)| **key != peer);
        let held = others.map(|(_, it)| it.listings.len() + it.pages.as_ref().map_or(0, Vec::len));
        let room = MAX_HELD.saturating_sub(held.sum());
        if peers.is_used_as_hub(peer) { room } else { room.min(MAX_FROM_PLAYER) }
    }

    fn note_change(&mut self, now: Millis) {
        self.has_changed = true;
        if self.is_hub {
            self.announce_soon(now);
        }
    }

    fn announce_soon(&mut self, now: Millis) {
        let delay = if self.is_hub { HUB_ANNOUNCE_DELAY } else { ANNOUNCE_DELAY };
        self.announce_at.get_or_insert(now + delay);
    }

    /// Only neighbours hear of private games, since only they can compare the words of a knock.
    fn for_peer(
        &self,
        peer: PlayerKey,
        peers: &Peers,
        with_hearsay: bool,
    ) -> impl Iterator<Item = &Measured> {
        let is_nearby = peers.is_nearby(peer);
        let own = self.own.values().filter(move |listing| is_nearby || listing.has_ticket());
        let others: Vec<_> = match (self.is_hub, with_hearsay) {
            (true, true) => self.heard_once().collect(),
            (true, false) => self.first_hand().collect(),
            (false, _) => Vec::new(),
        };
        own.chain(others.into_iter().filter(|listing| listing.has_ticket()))
    }

    fn heard_once(&self) -> impl Iterator<Item = &Measured> {
        let mut seen: BTreeSet<_> = self.own.keys().copied().collect();
        let hearsay = self.sources.values().flat_map(|source| &source.listings);
        self.first_hand().chain(hearsay).filter(move |listing| seen.insert(listing.id()))
    }

    /// The hosts take turns, so that one with many offers cannot hide the others.
    fn first_hand(&self) -> impl Iterator<Item = &Measured> {
        let mut all = Vec::new();
        for (&peer, source) in &self.sources {
            all.extend(source.listings.iter().filter(|it| it.listing.host == peer).enumerate());
        }
        all.sort_by_key(|&(turn, _)| turn);
        all.into_iter().map(|(_, listing)| listing)
    }
}

/// Whether a peer's listing is small enough to hold, and has no ticket to some other game.
pub(crate) fn is_sound(listing: &Listing) -> bool {
    Measured::new(listing.clone()).is_sound()
}

fn may_be_cut(listings: &[Measured]) -> bool {
    listings.len() >= MESSAGE_LISTINGS
        || listings.iter().map(|it| it.bytes).sum::<usize>() + MAX_LISTING_BYTES > MESSAGE_BYTES
}

/// As many listings as one message can carry.
fn fit<'a>(listings: impl Iterator<Item = &'a Measured>) -> Vec<Listing> {
    let mut bytes = 0;
    let fitting = listings.take(MESSAGE_LISTINGS).take_while(|it| {
        bytes += it.bytes;
        bytes <= MESSAGE_BYTES
    });
    fitting.map(|it| it.listing.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NetworkCommand;
    use crate::fixtures::{config, key, listing, route, sent};
    use crate::outbox::refusal;

    const NOW: Millis = Millis::ZERO;

    /// Has a hub hear a host's 250 offers, with `answer` for each request that it then makes.
    fn hear(answer: impl Fn(&Lobby, &Peers, Request) -> Response) -> Lobby {
        let (mut host, mut hub, mut out) = (Lobby::new(false), Lobby::new(true), Outbox::default());
        let mut peers = Peers::new(key(1), &config());
        peers.handle_connected(key(2), route());
        for listing in (0..250).map(|serial| listing(2, serial)) {
            host.set_own(listing.id, Some(listing), NOW);
        }
        let first = fit(host.for_peer(key(1), &peers, false));
        let mut context = Context { peers: &peers, out: &mut out, now: NOW };
        hub.answer_announcement(key(2), first, &mut context);
        while let [NetworkCommand::Request(id, _, _, bytes)] = &sent(context.out)[..] {
            let response = answer(&host, &peers, Request::from_bytes(bytes).unwrap());
            let asked = context.out.finish_request(*id).unwrap();
            hub.take_response(asked, Some(response), &mut context);
        }
        hub
    }

    #[test]
    fn a_long_list_comes_whole_in_pages() {
        let hub = hear(|host, peers, request| match request {
            Request::LobbyPage { after, .. } => host.answer_page(key(1), after, false, peers),
            other => panic!("{other:?}"),
        });
        assert_eq!((hub.heard().count(), hub.is_cut()), (250, false));
    }

    #[test]
    fn a_peer_that_gives_no_pages_is_known_to_be_cut_short() {
        let hub = hear(|_, _, _| refusal("it holds no such game"));
        assert_eq!((hub.heard().count(), hub.is_cut()), (100, true));
    }

    #[test]
    fn endless_pages_stop_at_the_bound() {
        let hub = hear(|_, _, _| Response::Lobby(vec![listing(2, 0); 100]));
        assert_eq!(hub.sources[&key(2)].listings.len(), MAX_FROM_PLAYER);
    }
}
