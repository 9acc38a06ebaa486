//! What the engine does because time has passed.

use std::collections::BTreeMap;

use benben_network::Command;
use benben_protocol::Millis;

use super::Engine;

const HOUSEKEEPING: Millis = Millis::seconds(5);
const EXPIRY: Millis = Millis::seconds(6 * 3600);
/// Housekeeping that is this late shows that the computer has slept.
const OVERSLEPT: Millis = Millis::seconds(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chore {
    Announce,
    Expire,
    Housekeeping,
    Index,
    Reload,
    Search,
}

#[derive(Debug, Default)]
pub(super) struct Schedule(BTreeMap<Chore, Millis>);

impl Schedule {
    /// Has a chore done no later than `time`.
    pub(super) fn by(&mut self, chore: Chore, time: Millis) {
        self.0.entry(chore).and_modify(|due| *due = time.min(*due)).or_insert(time);
    }
}

impl Engine {
    pub(super) fn next_wake(&self) -> Millis {
        let deadlines = self.waiters.iter().map(|waiter| waiter.deadline);
        let wakes =
            self.schedule.0.values().copied().chain(self.games.next_wake()).chain(deadlines);
        wakes.min().unwrap_or(self.now.steady + HOUSEKEEPING)
    }

    pub(super) fn handle_time(&mut self) {
        let now = self.now;
        let mut leaving = Vec::new();
        for id in self.games.due(now.steady) {
            let Some(game) = self.games.touch(id) else { continue };
            game.table.handle_time(now);
            leaving.extend(game.leaves_at.filter(|&time| time <= now.steady).map(|_| id));
        }
        if !leaving.is_empty() {
            self.put_away(&leaving);
        }
        let due: Vec<_> = self.schedule.0.extract_if(.., |_, due| *due <= now.steady).collect();
        for (chore, due) in due {
            match chore {
                Chore::Announce => self.announce(),
                Chore::Expire => self.expire(),
                Chore::Housekeeping => self.keep_house(now.steady - due),
                Chore::Index => {
                    self.store.catch_up().unwrap_or_else(|error| tracing::error!("{error}"))
                }
                Chore::Reload => self.reload_stalled_games(),
                Chore::Search => self.review_searches(),
            }
        }
    }

    fn keep_house(&mut self, lateness: Millis) {
        self.schedule.by(Chore::Housekeeping, self.now.steady + HOUSEKEEPING);
        if lateness > OVERSLEPT {
            self.outbox.command(Command::Redial);
        }
        self.forget_old_knocks();
        self.poll_hubs();
        self.listeners.forget_closed();
    }

    fn expire(&mut self) {
        self.schedule.by(Chore::Expire, self.now.steady + EXPIRY);
        self.forget_old_challenges();
        self.peers.allow_more_address_writes();
        self.drop_stale_games().unwrap_or_else(|failure| tracing::error!("{failure}"));
        self.store.tidy().unwrap_or_else(|error| tracing::error!("{error}"));
        for id in self.games.ids(|game| game.is_over()) {
            self.games.touch(id);
        }
    }
}
