//! What each peer may send, and how much of it may wait for the daemon.
//!
//! A peer's account outlasts its connections, so that it gains nothing by connecting again.

use std::collections::HashMap;
use std::sync::Arc;

use libp2p::{Multiaddr, PeerId};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use web_time::Instant;

use crate::throttle::{Pace, Rate, Throttle};

/// A message costs one unit, and one more for each of these.
const BYTES_PER_UNIT: usize = 1024;
const MESSAGES: Rate = Rate { burst: 20_000.0, per_second: 2_000.0 };
/// Each piece of news about a peer's addresses can cost a round of dials and a write to the disk.
const ADDRESS_NEWS: Rate = Rate { burst: 8.0, per_second: 0.2 };
/// The units that the daemon may hold at once. Comparing entries makes up for what is dropped.
const BACKLOG_PER_PEER: usize = 4 * 1024;
const BACKLOG: usize = 64 * 1024;

/// A message's room in the backlog, which is freed whether the daemon answers or drops it.
#[derive(Debug)]
pub(crate) struct Place {
    _permits: [OwnedSemaphorePermit; 2],
}

#[derive(Debug)]
struct Account {
    messages: Throttle,
    backlog: Arc<Semaphore>,
    news: Throttle,
    /// The latest addresses, if they came too soon to be passed on.
    held_news: Option<Vec<Multiaddr>>,
}

impl Account {
    fn is_as_new(&self, now: Instant) -> bool {
        self.messages.is_full(now)
            && self.news.is_full(now)
            && self.held_news.is_none()
            && self.backlog.available_permits() == BACKLOG_PER_PEER
    }

    fn release_news(&mut self, now: Instant) -> Option<Vec<Multiaddr>> {
        self.held_news.take_if(|_| self.news.take_one(now))
    }
}

#[derive(Debug)]
pub(crate) struct Allowances {
    accounts: HashMap<PeerId, Account>,
    backlog: Arc<Semaphore>,
}

impl Allowances {
    pub(crate) fn new() -> Self {
        Self { accounts: HashMap::new(), backlog: Arc::new(Semaphore::new(BACKLOG)) }
    }

    /// Charges for `bytes` sent or asked for.
    pub(crate) fn charge(&mut self, peer: PeerId, bytes: usize, now: Instant) -> Pace {
        self.account(peer, now).messages.charge(now, units(bytes))
    }

    /// Room for a message, unless its sender or all peers together have used theirs up.
    pub(crate) fn take_place(&mut self, peer: PeerId, bytes: usize, now: Instant) -> Option<Place> {
        let own = Arc::clone(&self.account(peer, now).backlog);
        let take = |room: Arc<Semaphore>| room.try_acquire_many_owned(units(bytes)).ok();
        Some(Place { _permits: [take(own)?, take(Arc::clone(&self.backlog))?] })
    }

    /// Gives a peer's addresses back, unless they must wait for [`Self::handle_tick`].
    pub(crate) fn admit_news(
        &mut self,
        peer: PeerId,
        addresses: Vec<Multiaddr>,
        now: Instant,
    ) -> Option<Vec<Multiaddr>> {
        let account = self.account(peer, now);
        account.held_news = Some(addresses);
        account.release_news(now)
    }

    /// Gives the addresses that have waited long enough.
    pub(crate) fn handle_tick(&mut self, now: Instant) -> Vec<(PeerId, Vec<Multiaddr>)> {
        self.accounts.retain(|_, account| !account.is_as_new(now));
        let accounts = self.accounts.iter_mut();
        accounts.filter_map(|(&peer, account)| Some((peer, account.release_news(now)?))).collect()
    }

    fn account(&mut self, peer: PeerId, now: Instant) -> &mut Account {
        self.accounts.entry(peer).or_insert_with(|| Account {
            messages: Throttle::new(MESSAGES, now),
            backlog: Arc::new(Semaphore::new(BACKLOG_PER_PEER)),
            news: Throttle::new(ADDRESS_NEWS, now),
            held_news: None,
        })
    }
}

fn units(bytes: usize) -> u32 {
    (1 + bytes / BYTES_PER_UNIT).try_into().unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use std::iter;
    use std::time::Duration;

    use super::*;

    const LARGE: usize = 128 * 1024 - 1;

    #[test]
    fn one_peer_cannot_fill_the_backlog_and_many_cannot_overfill_it() {
        let (mut allowances, now) = (Allowances::new(), Instant::now());
        let mut fill =
            |peer| Vec::from_iter(iter::from_fn(|| allowances.take_place(peer, LARGE, now)));
        let mut held = Vec::from_iter((0..17).map(|_| fill(PeerId::random())));
        assert_eq!(Vec::from_iter(held.iter().map(Vec::len)), [&[32; 16][..], &[0]].concat());
        held.remove(0);
        assert_eq!(fill(PeerId::random()).len(), 32);
    }

    #[test]
    fn an_account_is_kept_until_its_debt_is_paid() {
        let (mut allowances, peer, start) = (Allowances::new(), PeerId::random(), Instant::now());
        assert_eq!(allowances.charge(peer, 30_000 * BYTES_PER_UNIT, start), Pace::Hasty);
        allowances.handle_tick(start + Duration::from_secs(1));
        assert_eq!(allowances.charge(peer, 0, start + Duration::from_secs(1)), Pace::Hasty);
        allowances.handle_tick(start + Duration::from_secs(60));
        assert!(allowances.accounts.is_empty());
    }

    #[test]
    fn of_a_flood_of_addresses_the_first_few_and_the_last_get_through() {
        let (mut allowances, peer, start) = (Allowances::new(), PeerId::random(), Instant::now());
        let at = |port| vec![format!("/ip4/127.0.0.1/tcp/{port}").parse().unwrap()];
        let admitted = (1..=1000).filter_map(|port| allowances.admit_news(peer, at(port), start));
        assert_eq!(admitted.count(), 8);
        assert_eq!(allowances.handle_tick(start + Duration::from_secs(1)), []);
        assert_eq!(allowances.handle_tick(start + Duration::from_secs(6)), [(peer, at(1000))]);
    }
}
