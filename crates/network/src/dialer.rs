//! Who should be connected, and when to try each again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use libp2p::core::transport::ListenerId;
use libp2p::swarm::ConnectionId;
use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use crate::lane::Lane;
use crate::{Trouble, trouble};

/// How long the best lane is tried alone.
const HEAD_START: Duration = Duration::from_millis(250);
/// The pause between rounds is this fraction of the time spent trying, within bounds.
const PATIENCE: u32 = 8;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A guest can do little without its server, and somebody is looking at the page.
const LONGEST_SERVER_PAUSE: Duration = Duration::from_secs(3);
/// A QUIC dial sends some 6 kB to each address, so a few absent peers would fill a slow link.
const LONGEST_QUIC_PAUSE: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub(crate) struct Wanted {
    pub(crate) addresses: Vec<Multiaddr>,
    /// Whether the daemon asked for it.
    pub(crate) is_asked: bool,
    /// Whether mDNS sees it, or it has to do with the same page.
    pub(crate) is_nearby: bool,
    /// Whether it has served this guest's page.
    pub(crate) is_server: bool,
    /// The reservation through it, if it is a hub or a server.
    pub(crate) reservation: Option<ListenerId>,
    /// When the DHT was last asked for it.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser has no DHT"))]
    pub(crate) looked_up: Option<Instant>,
    /// The addresses of each dial under way.
    pub(crate) dials: HashMap<ConnectionId, (Lane, Vec<Multiaddr>)>,
    pub(crate) failures: BTreeMap<Lane, Trouble>,
    /// When the present effort to reach it began.
    since: Instant,
    due: Option<Instant>,
    /// When QUIC may next be tried beside TCP.
    quic_due: Instant,
}

impl Wanted {
    pub(crate) fn is_dialling(&self, address: &Multiaddr) -> bool {
        self.dials.values().any(|(_, addresses)| addresses.contains(address))
    }

    pub(crate) fn dial_failed(&mut self, id: ConnectionId, trouble: Trouble, now: Instant) {
        let Some((lane, _)) = self.dials.remove(&id) else { return };
        if !self.is_foreign() {
            self.failures.insert(lane, trouble);
        }
        if lane == Lane::Quic && trouble == Trouble::Silent {
            self.quic_due = now + ((now - self.since) / 2).min(LONGEST_QUIC_PAUSE);
        }
    }

    /// Whether a lane sits this round out, since a cheaper one watches for the peer's return.
    pub(crate) fn is_resting(&self, lane: Lane, now: Instant) -> bool {
        lane == Lane::Quic && now < self.quic_due && self.failures.contains_key(&Lane::Tcp)
    }

    /// Whether it has turned out to be some other program.
    pub(crate) fn is_foreign(&self) -> bool {
        self.failures.values().any(|&trouble| trouble == Trouble::Foreign)
    }

    /// Whether a lane is on its first try.
    fn is_hopeful(&self, lane: Lane) -> bool {
        !self.failures.contains_key(&lane) && self.dials.values().any(|dial| dial.0 == lane)
    }

    /// Whether worse lanes should wait for this one.
    pub(crate) fn has_head_start(&self, lane: Lane, now: Instant) -> bool {
        now < self.since + HEAD_START && self.is_hopeful(lane)
    }

    /// Why the peer cannot be reached, once every lane has had its try. QUIC gets no answer where
    /// TCP is refused, so it is not waited for.
    pub(crate) fn verdict(&self, now: Instant) -> Option<Trouble> {
        let is_refused = self.failures.get(&Lane::Tcp) == Some(&Trouble::Refused);
        let mut awaited = Lane::ALL.into_iter().filter(|&lane| lane != Lane::Quic || !is_refused);
        // An address or a hub often comes just after the wish to connect.
        let nowhere = (now >= self.since + HEAD_START).then_some(Trouble::Nowhere);
        let failure = trouble::most_telling(self.failures.values().copied()).or(nowhere)?;
        awaited.all(|lane| !self.is_hopeful(lane)).then_some(failure)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Dialer {
    wanted: HashMap<PeerId, Wanted>,
    agenda: BTreeSet<(Instant, PeerId)>,
}

impl Dialer {
    pub(crate) fn get(&self, peer: PeerId) -> Option<&Wanted> {
        self.wanted.get(&peer)
    }

    pub(crate) fn get_mut(&mut self, peer: PeerId) -> Option<&mut Wanted> {
        self.wanted.get_mut(&peer)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (PeerId, &Wanted)> {
        self.wanted.iter().map(|(&peer, wanted)| (peer, wanted))
    }

    /// A peer's entry. A new one is due at once.
    pub(crate) fn want(&mut self, peer: PeerId, now: Instant) -> &mut Wanted {
        self.wanted.entry(peer).or_insert_with(|| {
            self.agenda.insert((now, peer));
            Wanted {
                addresses: Vec::new(),
                is_asked: false,
                is_nearby: false,
                is_server: false,
                reservation: None,
                looked_up: None,
                dials: HashMap::new(),
                failures: BTreeMap::new(),
                since: now,
                due: Some(now),
                quic_due: now,
            }
        })
    }

    /// Forgets a peer, unless some reason to want it is left.
    pub(crate) fn release(&mut self, peer: PeerId) {
        let is_needless = |it: &Wanted| !(it.is_asked || it.is_nearby || it.is_server);
        if self.get(peer).is_some_and(is_needless) {
            self.set_due(peer, None);
            self.wanted.remove(&peer);
        }
    }

    /// Starts afresh at a time, because something has changed and earlier failures say nothing.
    pub(crate) fn restart(&mut self, peer: PeerId, at: Instant) {
        if let Some(wanted) = self.wanted.get_mut(&peer) {
            (wanted.since, wanted.quic_due) = (at, at);
            wanted.failures.clear();
            self.set_due(peer, Some(at));
        }
    }

    pub(crate) fn restart_all(&mut self, now: Instant) {
        for peer in Vec::from_iter(self.wanted.keys().copied()) {
            self.restart(peer, now);
        }
    }

    /// Schedules another round, the later the longer the peer has been away.
    pub(crate) fn retry(&mut self, peer: PeerId, now: Instant) {
        if let Some(wanted) = self.wanted.get(&peer).filter(|wanted| wanted.due.is_none()) {
            let pause = now.duration_since(wanted.since) / PATIENCE;
            let longest = if wanted.is_server { LONGEST_SERVER_PAUSE } else { LONGEST_PAUSE };
            self.set_due(peer, Some(now + jitter(pause.clamp(SHORTEST_PAUSE, longest))));
        }
    }

    pub(crate) fn next_due(&self) -> Option<Instant> {
        self.agenda.first().map(|&(due, _)| due)
    }

    pub(crate) fn pop_due(&mut self, now: Instant) -> Option<PeerId> {
        let &(_, peer) = self.agenda.first().filter(|(due, _)| *due <= now)?;
        self.set_due(peer, None);
        Some(peer)
    }

    fn set_due(&mut self, peer: PeerId, due: Option<Instant>) {
        let Some(wanted) = self.wanted.get_mut(&peer) else { return };
        if let Some(before) = std::mem::replace(&mut wanted.due, due) {
            self.agenda.remove(&(before, peer));
        }
        self.agenda.extend(due.map(|due| (due, peer)));
    }
}

/// From a half to the whole of a pause, so that two peers do not dial each other in step.
pub(crate) fn jitter(pause: Duration) -> Duration {
    let random = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
    pause.mul_f64(0.5 + random / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_after_an_absence_is_a_small_part_of_it() {
        let (mut dialer, peer, start) = (Dialer::default(), PeerId::random(), Instant::now());
        dialer.want(peer, start);
        let (mut now, mut rounds) = (start, 0);
        while now - start < Duration::from_secs(3600) {
            assert_eq!((dialer.pop_due(now), dialer.pop_due(now)), (Some(peer), None));
            dialer.retry(peer, now);
            let pause = dialer.next_due().unwrap() - now;
            assert!(pause <= SHORTEST_PAUSE.max((now - start) / PATIENCE).min(LONGEST_PAUSE));
            (now, rounds) = (now + pause, rounds + 1);
        }
        assert!(rounds < 350, "{rounds} rounds");
        dialer.release(peer);
        assert_eq!(dialer.next_due(), None);
    }
}
