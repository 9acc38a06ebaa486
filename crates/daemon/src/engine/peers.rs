//! Other daemons: where they are, whether they are connected, and which are worth dialling.

use std::collections::{BTreeMap, BTreeSet};

use benben_api::Failure;
use benben_network::{Command, Multiaddr, Reach, Route, Trouble, address};
use benben_protocol::{GameId, PlayerKey};
use benben_store::{Shelf, Store};

use super::Engine;
use crate::config::{Config, HubAddress};
use crate::shelves::{self, setting};

/// Failures come several a second at first, and two a minute in the end.
const FAILURES_PER_INQUIRY: u32 = 16;
/// How often one peer's addresses are stored between two rounds of expiry.
const MAX_ADDRESS_WRITES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Player,
    Hub,
}

#[derive(Debug, Default)]
pub(super) struct Peer {
    pub(super) route: Option<Route>,
    pub(super) is_nearby: bool,
    pub(super) addresses: Vec<Multiaddr>,
    /// Why the last attempt to reach it failed.
    pub(super) trouble: Option<Trouble>,
    failures: u32,
    address_writes: u32,
    /// The games and searches that need it, and as what.
    pub(super) games: BTreeMap<GameId, Role>,
    /// As what it is being dialled.
    pub(super) wanted: Option<Role>,
}

#[derive(Debug, Default)]
pub(super) struct Peers {
    known: BTreeMap<PlayerKey, Peer>,
    /// The hubs from `hub add`, as they are stored.
    pub(super) added_hubs: BTreeMap<PlayerKey, Vec<String>>,
    pub(super) configured_hubs: Vec<HubAddress>,
    pub(super) reach: Reach,
    /// Where this daemon has listened, latest first.
    listened: Vec<Multiaddr>,
}

impl Peers {
    pub(super) fn load(store: &mut Store, config: &Config) -> Result<Self, Failure> {
        let added_hubs = shelves::get(store, Shelf::Settings, setting::HUBS)?.unwrap_or_default();
        let listened = shelves::listened(store)?;
        Ok(Self { added_hubs, listened, configured_hubs: config.hubs.clone(), ..Self::default() })
    }

    pub(super) fn get(&self, key: PlayerKey) -> Option<&Peer> {
        self.known.get(&key)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (PlayerKey, &Peer)> {
        self.known.iter().map(|(&key, peer)| (key, peer))
    }

    pub(super) fn connected(&self) -> impl Iterator<Item = PlayerKey> {
        self.iter().filter(|(_, peer)| peer.route.is_some()).map(|(key, _)| key)
    }

    pub(super) fn is_connected(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(|peer| peer.route.is_some())
    }

    pub(super) fn is_nearby(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(|peer| peer.is_nearby)
    }

    /// Whether it is connected, or has yet to be tried.
    pub(super) fn is_in_reach(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(|peer| {
            peer.route.is_some() || (peer.wanted.is_some() && peer.trouble.is_none())
        })
    }

    /// The hubs that this daemon's owner has chosen.
    pub(super) fn my_hubs(&self) -> BTreeSet<PlayerKey> {
        self.configured_hubs
            .iter()
            .map(|hub| hub.0)
            .chain(self.added_hubs.keys().copied())
            .collect()
    }

    fn chosen_addresses(&self, key: PlayerKey) -> Vec<Multiaddr> {
        let configured =
            self.configured_hubs.iter().filter(|hub| hub.0 == key).map(|hub| hub.1.clone());
        let added = self.added_hubs.get(&key).map(|texts| shelves::from_texts(texts));
        configured.chain(added.unwrap_or_default()).collect()
    }

    /// Where a peer may be, with what the owner typed first.
    pub(super) fn addresses(&self, key: PlayerKey) -> Vec<Multiaddr> {
        let mut addresses = self.get(key).map(|peer| peer.addresses.clone()).unwrap_or_default();
        address::merge(&mut addresses, self.chosen_addresses(key));
        addresses
    }

    pub(super) fn allow_more_address_writes(&mut self) {
        self.known.values_mut().for_each(|peer| peer.address_writes = 0);
    }

    pub(super) fn set_interest(&mut self, key: PlayerKey, game: GameId, role: Option<Role>) {
        let games = &mut self.known.entry(key).or_default().games;
        match role {
            Some(role) => games.insert(game, role),
            None => games.remove(&game),
        };
    }
}

impl Engine {
    pub(super) fn call_on_contacts(&mut self) {
        for key in self.peers.my_hubs().into_iter().chain(self.friends.keys()) {
            self.review_want(key);
        }
        for key in self.friends.blocked() {
            self.outbox.command(Command::Ban(key, None));
        }
        self.bring_hubs_to_live_games();
    }

    /// Starts or stops dialling a peer, and forgets one that nothing needs.
    pub(super) fn review_want(&mut self, key: PlayerKey) {
        let is_my_hub = self.peers.my_hubs().contains(&key);
        let peer = self.peers.known.entry(key).or_default();
        let standing =
            is_my_hub.then_some(Role::Hub).or(self.friends.is_friend(key).then_some(Role::Player));
        let role = standing.max(peer.games.values().copied().max());
        // Players come to a hub. It never goes to them.
        let role =
            role.filter(|&role| (role == Role::Hub || self.kept.is_none()) && key != self.me.key());
        let before = std::mem::replace(&mut peer.wanted, role);
        if role < before {
            self.outbox.command(Command::Unwant(key));
        }
        if role.is_none() && peer.route.is_none() && !peer.is_nearby && peer.games.is_empty() {
            self.peers.known.remove(&key);
        } else if role.is_some() && role != before {
            let stored: Option<Vec<_>> =
                shelves::get(&mut self.store, Shelf::Addresses, &key.0).unwrap_or_default();
            let fresh = std::mem::replace(
                &mut peer.addresses,
                shelves::from_texts(&stored.unwrap_or_default()),
            );
            self.learn_addresses(key, fresh);
            self.dial(key);
        }
    }

    pub(super) fn dial(&self, key: PlayerKey) {
        let mut addresses = self.peers.addresses(key);
        if self.kept.is_some() {
            // To a hosting company, dialling the private addresses that others name is a scan.
            let chosen = self.peers.chosen_addresses(key);
            addresses.retain(|known| address::is_public(known) || chosen.contains(known));
        }
        match self.peers.get(key).and_then(|peer| peer.wanted) {
            Some(Role::Hub) => self.outbox.command(Command::WantHub(key, addresses)),
            Some(Role::Player) => self.outbox.command(Command::Want(key, addresses)),
            None => {}
        }
    }

    /// Only the addresses of wanted peers are stored, and only so often, lest they fill the disk.
    pub(super) fn learn_addresses(&mut self, key: PlayerKey, fresh: Vec<Multiaddr>) {
        let Some(peer) = self.peers.known.get_mut(&key) else { return };
        if address::merge(&mut peer.addresses, fresh) && peer.wanted.is_some() {
            if peer.address_writes < MAX_ADDRESS_WRITES {
                peer.address_writes += 1;
                let texts = shelves::to_texts(&peer.addresses);
                shelves::put(&mut self.batch, Shelf::Addresses, &key.0, &texts);
            }
            self.dial(key);
        }
    }

    pub(super) fn handle_connected(&mut self, key: PlayerKey, route: Route) {
        let peer = self.peers.known.entry(key).or_default();
        (peer.trouble, peer.failures) = (None, 0);
        if peer.route.replace(route).is_some() {
            return;
        }
        tracing::debug!(peer = key.fingerprint(), "connected");
        self.metrics.peers.inc();
        for id in peer.games.keys().copied().collect::<Vec<_>>() {
            self.greet(id, key);
        }
        self.ask_for_searched_games(key);
        self.announce_to(key);
    }

    pub(super) fn handle_disconnected(&mut self, key: PlayerKey) {
        if self.peers.known.get_mut(&key).and_then(|peer| peer.route.take()).is_none() {
            return;
        }
        tracing::debug!(peer = key.fingerprint(), "disconnected");
        self.metrics.peers.dec();
        for id in self.games.ids(|game| game.has_peer(key)) {
            self.games.touch(id).into_iter().for_each(|game| game.table.handle_disconnected(key));
        }
        self.take_listings(key, Vec::new());
        self.review_want(key);
    }

    pub(super) fn handle_unreachable(&mut self, key: PlayerKey, why: Trouble) {
        let Some(peer) = self.peers.known.get_mut(&key) else { return };
        (peer.trouble, peer.failures) = (Some(why), peer.failures.wrapping_add(1));
        // The others may know where it has gone. A hub's players tell it without being asked.
        if peer.failures.is_multiple_of(FAILURES_PER_INQUIRY) && self.kept.is_none() {
            for id in peer.games.keys().copied().collect::<Vec<_>>() {
                self.share_directory(id);
            }
        }
    }

    /// Tries every absent peer now, because a person is waiting and old failures may be stale.
    pub(super) fn redial(&mut self) {
        self.peers.known.values_mut().for_each(|peer| peer.trouble = None);
        self.outbox.command(Command::Redial);
    }

    pub(super) fn handle_nearby(&mut self, key: PlayerKey, is_nearby: bool) {
        let peer = self.peers.known.entry(key).or_default();
        if std::mem::replace(&mut peer.is_nearby, is_nearby) != is_nearby && peer.route.is_some() {
            self.announce_to(key);
        }
        self.review_want(key);
    }

    pub(super) fn handle_reach(&mut self, reach: Reach) {
        // A socket that is down for now keeps its place, so that its port is taken again.
        if address::merge(&mut self.peers.listened, reach.listening.clone()) {
            let texts = shelves::to_texts(&self.peers.listened);
            shelves::put(&mut self.batch, Shelf::Settings, setting::LISTENING, &texts);
        }
        self.peers.reach = reach;
        self.announce_soon();
    }
}
