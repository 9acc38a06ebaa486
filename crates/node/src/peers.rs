//! Other daemons: where they are, whether they are connected, and which are worth dialling.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::Failure;
use benben_protocol::address::{self, DialFailure, Multiaddr, Route};
use benben_protocol::{GameId, Millis, PlayerKey};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::rate::{Allowance, Rate};
use crate::schema::{self, setting};
use crate::{Archive, Config, Keyspace, NetworkCommand};

/// Failures come several a second at first, and two a minute in the end.
const FAILURES_PER_INQUIRY: u32 = 16;
/// How often one peer's addresses are stored, lest they fill the disk.
const ADDRESS_WRITES: Rate = Rate { burst: 32, interval: Millis::seconds(600) };
/// A connection that breaks more often than this is being replaced by another with the same key.
const USUAL_BREAKS: Rate = Rate { burst: 5, interval: Millis::seconds(20) };

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Player,
    Hub,
}

/// Why a peer is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    Game(GameId),
    Fetch(GameId),
    Friends,
    OwnHubs,
    /// It is being tried as a hub, and is not yet one of the owner's.
    Trial(PlayerKey),
}

#[derive(Debug, Default)]
pub(crate) struct Peer {
    route: Option<Route>,
    is_nearby: bool,
    is_hub: Option<bool>,
    addresses: Vec<Multiaddr>,
    dial_failure: Option<DialFailure>,
    failures: u32,
    address_writes: Allowance,
    breaks: Allowance,
    is_flapping: bool,
    interests: BTreeMap<Interest, Role>,
    /// As what it is being dialled.
    wanted: Option<Role>,
}

impl Peer {
    pub(crate) fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    pub(crate) fn is_nearby(&self) -> bool {
        self.is_nearby
    }

    /// Whether it has said that it is a hub, if it is wanted as one and connected.
    pub(crate) fn is_hub(&self) -> Option<bool> {
        self.is_hub
    }

    pub(crate) fn addresses(&self) -> &[Multiaddr] {
        &self.addresses
    }

    /// Why the last attempt to reach it failed.
    pub(crate) fn dial_failure(&self) -> Option<DialFailure> {
        self.dial_failure
    }

    pub(crate) fn wanted(&self) -> Option<Role> {
        self.wanted
    }

    pub(crate) fn is_flapping(&self, now: Millis) -> bool {
        self.is_flapping && !self.breaks.is_unused(now)
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = GameId> {
        self.interests.keys().filter_map(|interest| match interest {
            Interest::Game(id) => Some(*id),
            _ => None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Peers {
    me: PlayerKey,
    i_am_hub: bool,
    known: BTreeMap<PlayerKey, Peer>,
    connected: BTreeSet<PlayerKey>,
    by_interest: BTreeMap<Interest, BTreeMap<PlayerKey, Role>>,
    configured_hubs: Vec<(PlayerKey, Multiaddr)>,
    /// The hubs from `hub add`, as they are stored.
    added_hubs: BTreeMap<PlayerKey, Vec<String>>,
    hubs_on_trial: BTreeMap<PlayerKey, Multiaddr>,
}

impl Peers {
    pub(crate) fn new(me: PlayerKey, config: &Config) -> Self {
        Self {
            me,
            i_am_hub: config.quotas.is_some(),
            known: BTreeMap::new(),
            connected: BTreeSet::new(),
            by_interest: BTreeMap::new(),
            configured_hubs: config.hubs.clone(),
            added_hubs: BTreeMap::new(),
            hubs_on_trial: BTreeMap::new(),
        }
    }

    pub(crate) fn get(&self, key: PlayerKey) -> Option<&Peer> {
        self.known.get(&key)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (PlayerKey, &Peer)> {
        self.known.iter().map(|(&key, peer)| (key, peer))
    }

    pub(crate) fn connected(&self) -> impl ExactSizeIterator<Item = PlayerKey> {
        self.connected.iter().copied()
    }

    pub(crate) fn is_connected(&self, key: PlayerKey) -> bool {
        self.connected.contains(&key)
    }

    pub(crate) fn is_nearby(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(Peer::is_nearby)
    }

    /// Whether it is on its first try.
    pub(crate) fn is_being_dialled(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(|peer| {
            peer.route.is_none() && peer.wanted.is_some() && peer.dial_failure.is_none()
        })
    }

    pub(crate) fn is_in_reach(&self, key: PlayerKey) -> bool {
        self.is_connected(key) || self.is_being_dialled(key)
    }

    pub(crate) fn is_used_as_hub(&self, key: PlayerKey) -> bool {
        self.get(key).is_some_and(|peer| peer.wanted == Some(Role::Hub))
    }

    /// Where a peer may be, with what the owner typed first.
    pub(crate) fn addresses(&self, key: PlayerKey) -> Vec<Multiaddr> {
        let mut addresses = self.get(key).map(|peer| peer.addresses.clone()).unwrap_or_default();
        address::merge(&mut addresses, self.typed_addresses(key));
        addresses
    }

    /// Who is wanted for a reason, and as what.
    pub(crate) fn wanted_for(&self, interest: Interest) -> impl Iterator<Item = (PlayerKey, Role)> {
        self.by_interest.get(&interest).into_iter().flatten().map(|(&key, &role)| (key, role))
    }

    /// Says who is wanted for a reason from now on, and gives who was before, if that differs.
    pub(crate) fn want(
        &mut self,
        interest: Interest,
        wanted: BTreeMap<PlayerKey, Role>,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) -> Option<BTreeMap<PlayerKey, Role>> {
        if self.wanted_for(interest).eq(wanted.iter().map(|(&key, &role)| (key, role))) {
            return None;
        }
        let before = self.by_interest.remove(&interest).unwrap_or_default();
        for &key in before.keys().chain(wanted.keys()) {
            let interests = &mut self.known.entry(key).or_default().interests;
            match wanted.get(&key) {
                Some(&role) => interests.insert(interest, role),
                None => interests.remove(&interest),
            };
            self.update_dialling(key, archive, out);
        }
        if !wanted.is_empty() {
            self.by_interest.insert(interest, wanted);
        }
        Some(before)
    }

    /// The hubs that this daemon's owner has chosen.
    pub(crate) fn own_hubs(&self) -> BTreeSet<PlayerKey> {
        let configured = self.configured_hubs.iter().map(|&(key, _)| key);
        configured.chain(self.added_hubs.keys().copied()).collect()
    }

    pub(crate) fn load_hubs(
        &mut self,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) -> Result<(), Failure> {
        let stored = schema::get(archive, Keyspace::Settings, setting::HUBS)?;
        self.added_hubs = stored.unwrap_or_default();
        self.want_own_hubs(archive, out);
        Ok(())
    }

    /// Dials an address that is said to be a hub's, without yet using it as one.
    pub(crate) fn try_hub(
        &mut self,
        (key, address): (PlayerKey, Multiaddr),
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) {
        self.hubs_on_trial.insert(key, address);
        self.want(Interest::Trial(key), [(key, Role::Hub)].into(), archive, out);
        self.dial(key, out);
        self.redial(out);
    }

    pub(crate) fn end_trial(
        &mut self,
        key: PlayerKey,
        is_kept: bool,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) {
        if let Some(address) = self.hubs_on_trial.remove(&key)
            && is_kept
        {
            let addresses = self.added_hubs.entry(key).or_default();
            addresses.retain(|known| *known != address.to_string());
            addresses.insert(0, address.to_string());
            self.save_hubs(archive, out);
        }
        self.want(Interest::Trial(key), BTreeMap::new(), archive, out);
    }

    /// Says whether the hub had been added.
    pub(crate) fn remove_hub(
        &mut self,
        key: PlayerKey,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) -> bool {
        let was_added = self.added_hubs.remove(&key).is_some();
        if was_added {
            self.save_hubs(archive, out);
        }
        was_added
    }

    /// Only the addresses of wanted peers are stored.
    pub(crate) fn learn_addresses(
        &mut self,
        key: PlayerKey,
        fresh: Vec<Multiaddr>,
        out: &mut Outbox,
        now: Millis,
    ) {
        let Some(peer) = self.known.get_mut(&key) else { return };
        if address::merge(&mut peer.addresses, fresh) && peer.wanted.is_some() {
            if peer.address_writes.take(ADDRESS_WRITES, now) {
                let texts = schema::to_texts(&peer.addresses);
                out.put(Scope::Nothing, Keyspace::Addresses, &key.0, &texts);
            }
            self.dial(key, out);
        }
    }

    /// Tries every absent peer now, because a person is waiting and old failures may be stale.
    pub(crate) fn redial(&mut self, out: &mut Outbox) {
        self.known.values_mut().for_each(|peer| peer.dial_failure = None);
        out.send(Scope::Nothing, NetworkCommand::Redial);
    }

    /// Says whether it was not connected before.
    pub(crate) fn handle_connected(&mut self, key: PlayerKey, route: Route) -> bool {
        let peer = self.known.entry(key).or_default();
        peer.dial_failure = None;
        peer.failures = 0;
        peer.route = Some(route);
        self.connected.insert(key)
    }

    /// Says whether its connection has just begun to break unusually often.
    pub(crate) fn handle_disconnected(&mut self, key: PlayerKey, now: Millis) -> bool {
        self.connected.remove(&key);
        let Some(peer) = self.known.get_mut(&key) else { return false };
        peer.route = None;
        peer.is_hub = None;
        let was_flapping = peer.is_flapping(now);
        peer.is_flapping = !peer.breaks.take(USUAL_BREAKS, now) || was_flapping;
        let has_begun = peer.is_flapping && !was_flapping;
        self.forget_if_needless(key);
        has_begun
    }

    /// Says whether it is time to ask the others where it has gone. A hub's players tell it unasked.
    pub(crate) fn handle_unreachable(&mut self, key: PlayerKey, why: DialFailure) -> bool {
        let Some(peer) = self.known.get_mut(&key) else { return false };
        peer.dial_failure = Some(why);
        peer.failures = peer.failures.wrapping_add(1);
        peer.failures.is_multiple_of(FAILURES_PER_INQUIRY) && !self.i_am_hub
    }

    /// Says whether that is news.
    pub(crate) fn handle_nearby(&mut self, key: PlayerKey, is_nearby: bool) -> bool {
        let peer = self.known.entry(key).or_default();
        let is_news = std::mem::replace(&mut peer.is_nearby, is_nearby) != is_nearby;
        self.forget_if_needless(key);
        is_news
    }

    pub(crate) fn handle_is_hub(&mut self, key: PlayerKey, is_hub: bool) {
        if let Some(peer) = self.known.get_mut(&key) {
            peer.is_hub = Some(is_hub);
        }
    }

    fn save_hubs(&mut self, archive: &mut impl Archive, out: &mut Outbox) {
        out.put(Scope::Settings, Keyspace::Settings, setting::HUBS, &self.added_hubs);
        self.want_own_hubs(archive, out);
    }

    fn want_own_hubs(&mut self, archive: &mut impl Archive, out: &mut Outbox) {
        let hubs = self.own_hubs().into_iter().map(|key| (key, Role::Hub)).collect();
        self.want(Interest::OwnHubs, hubs, archive, out);
    }

    fn typed_addresses(&self, key: PlayerKey) -> Vec<Multiaddr> {
        let configured = self.configured_hubs.iter().filter(|(hub, _)| *hub == key);
        let added = self.added_hubs.get(&key).map(|texts| schema::from_texts(texts));
        let on_trial = self.hubs_on_trial.get(&key).cloned().into_iter();
        let typed = on_trial.chain(configured.map(|(_, address)| address.clone()));
        typed.chain(added.unwrap_or_default()).collect()
    }

    fn update_dialling(&mut self, key: PlayerKey, archive: &mut impl Archive, out: &mut Outbox) {
        let Some(peer) = self.known.get_mut(&key) else { return };
        let mut role = peer.interests.values().copied().max();
        // Players come to a hub. It never goes to them.
        if key == self.me || (self.i_am_hub && role == Some(Role::Player)) {
            role = None;
        }
        let before = std::mem::replace(&mut peer.wanted, role);
        if role < before {
            out.send(Scope::Nothing, NetworkCommand::Unwant(key));
        }
        if role.is_some() && role != before {
            let stored: Option<Vec<_>> =
                schema::get(archive, Keyspace::Addresses, &key.0).unwrap_or_default();
            let mut addresses = schema::from_texts(&stored.unwrap_or_default());
            if address::merge(&mut addresses, std::mem::take(&mut peer.addresses)) {
                out.put(Scope::Nothing, Keyspace::Addresses, &key.0, &schema::to_texts(&addresses));
            }
            peer.addresses = addresses;
            self.dial(key, out);
        }
        self.forget_if_needless(key);
    }

    fn dial(&self, key: PlayerKey, out: &mut Outbox) {
        let mut addresses = self.addresses(key);
        if self.i_am_hub {
            // To a hosting company, dialling the private addresses that others name is a scan.
            let typed = self.typed_addresses(key);
            addresses.retain(|known| address::is_public(known) || typed.contains(known));
        }
        match self.get(key).and_then(Peer::wanted) {
            Some(Role::Hub) => out.send(Scope::Nothing, NetworkCommand::WantHub(key, addresses)),
            Some(Role::Player) => out.send(Scope::Nothing, NetworkCommand::Want(key, addresses)),
            None => {}
        }
    }

    fn forget_if_needless(&mut self, key: PlayerKey) {
        let is_needless =
            |it: &Peer| it.route.is_none() && !it.is_nearby && it.interests.is_empty();
        if self.get(key).is_some_and(is_needless) {
            self.known.remove(&key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{config, hub_config, key, route, sent};

    const GAME: Interest = Interest::Game(GameId([1; 32]));

    #[test]
    fn a_peer_is_dialled_for_as_long_as_anything_needs_it() {
        let (mut archive, mut out) = (MemoryArchive::default(), Outbox::default());
        let mut peers = Peers::new(key(1), &config());
        for interest in [GAME, Interest::Friends] {
            peers.want(interest, [(key(2), Role::Player)].into(), &mut archive, &mut out);
        }
        peers.want(GAME, BTreeMap::new(), &mut archive, &mut out);
        assert_eq!(sent(&mut out), [NetworkCommand::Want(key(2), Vec::new())]);
        peers.want(Interest::Friends, BTreeMap::new(), &mut archive, &mut out);
        assert_eq!(sent(&mut out), [NetworkCommand::Unwant(key(2))]);
        assert!(peers.get(key(2)).is_none());
    }

    #[test]
    fn a_hub_dials_no_player_and_no_private_address_that_others_name() {
        let (mut archive, mut out) = (MemoryArchive::default(), Outbox::default());
        let mut peers = Peers::new(key(1), &hub_config());
        let wanted = [(key(2), Role::Player), (key(3), Role::Hub)];
        peers.want(GAME, wanted.into(), &mut archive, &mut out);
        peers.learn_addresses(key(3), vec![route().address], &mut out, Millis::ZERO);
        assert_eq!(sent(&mut out), vec![NetworkCommand::WantHub(key(3), Vec::new()); 2]);
    }

    #[test]
    fn a_connection_that_keeps_breaking_is_reported_once_and_only_while_it_does() {
        let (mut archive, mut out) = (MemoryArchive::default(), Outbox::default());
        let mut peers = Peers::new(key(1), &config());
        peers.want(GAME, [(key(2), Role::Hub)].into(), &mut archive, &mut out);
        let reports = (0..30).filter(|&second| {
            peers.handle_connected(key(2), route());
            peers.handle_disconnected(key(2), Millis::seconds(second))
        });
        assert_eq!(Vec::from_iter(reports), [5]);
        assert!(!peers.get(key(2)).unwrap().is_flapping(Millis::seconds(200)));
    }
}
