//! Who posts in a game, and where. It is stored with the game.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::mailbox::{HELLO_RELAYS, Hello, RelayUrl, TICKET_RELAYS};
use benben_protocol::{Ledger, PlayerKey};
use serde::{Deserialize, Serialize};

use super::relays::Placement;

/// Daemons with no part in the game whose letters are read.
const WATCHERS: usize = 16;
/// Relays of one game, stand-ins aside.
const RELAYS: usize = 12;

/// Whether a daemon hosts a game, witnesses it or has a seat.
pub(super) fn is_member(ledger: &Ledger, daemon: PlayerKey) -> bool {
    daemon == ledger.host()
        || ledger.offer().witnesses.contains(&daemon)
        || ledger.seated().any(|(_, player)| player.daemon == daemon)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Roster {
    /// This daemon's relays: those that it began with, and then any that it has added.
    relays: Vec<RelayUrl>,
    /// How many it began with. Those are kept for good, since they are where the others look.
    first_relays: usize,
    hellos: BTreeMap<PlayerKey, Hello>,
}

impl Roster {
    pub(crate) fn has_relays(&self) -> bool {
        !self.relays.is_empty()
    }

    pub(crate) fn own_relays(&self) -> &[RelayUrl] {
        &self.relays
    }

    /// Takes the relays of a ticket or of the config.
    pub(crate) fn learn(&mut self, urls: &[RelayUrl]) {
        for url in urls.iter().take(TICKET_RELAYS) {
            if !self.relays.contains(url) && self.relays.len() < HELLO_RELAYS {
                self.relays.push(url.clone());
            }
        }
        if self.first_relays == 0 {
            self.first_relays = self.relays.len();
        }
    }

    /// Adds a relay that stands in for a dead one, if there is room or an earlier stand-in has died.
    pub(super) fn adopt(&mut self, url: &RelayUrl, is_working: impl Fn(&RelayUrl) -> bool) {
        if self.relays.len() < HELLO_RELAYS {
            self.relays.push(url.clone());
        } else if let Some(dead) =
            self.relays.iter_mut().skip(self.first_relays).find(|added| !is_working(added))
        {
            dead.clone_from(url);
        }
    }

    /// This daemon's relays and the members'. A watcher or an applicant cannot add to them.
    pub(super) fn placement(&self, ledger: &Ledger) -> Placement {
        let members = self.hellos.values().filter(|hello| is_member(ledger, hello.daemon));
        let mut named = self.relays.clone();
        for url in members.flat_map(|hello| &hello.greeting.relays) {
            if !named.contains(url) && named.len() < RELAYS {
                named.push(url.clone());
            }
        }
        // With none of its own it listens where a friend with the same config would post.
        let wanted = if self.has_relays() { self.first_relays } else { TICKET_RELAYS };
        Placement { named, wanted }
    }

    pub(super) fn hello(&self, daemon: PlayerKey) -> Option<&Hello> {
        self.hellos.get(&daemon)
    }

    pub(super) fn hellos(&self) -> impl Iterator<Item = &Hello> {
        self.hellos.values()
    }

    /// Whether a hello is news, and there is room for it. `involved` always have room.
    pub(super) fn wants(&self, hello: &Hello, involved: &BTreeSet<PlayerKey>) -> bool {
        match self.hellos.get(&hello.daemon) {
            Some(known) => known.serial < hello.serial,
            None => involved.contains(&hello.daemon) || self.watchers(involved).count() < WATCHERS,
        }
    }

    /// Keeps a hello. Applicants who were turned away count as watchers, and may be forgotten.
    pub(super) fn add(&mut self, hello: Hello, involved: &BTreeSet<PlayerKey>) {
        self.hellos.insert(hello.daemon, hello);
        for daemon in Vec::from_iter(self.watchers(involved).skip(WATCHERS)) {
            self.hellos.remove(&daemon);
        }
    }

    fn watchers(&self, involved: &BTreeSet<PlayerKey>) -> impl Iterator<Item = PlayerKey> {
        self.hellos.keys().copied().filter(|daemon| !involved.contains(daemon))
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::mailbox::{Author, Greeting};

    use super::*;
    use crate::fixtures::{identity, key, offered_game};

    fn url(number: u8) -> RelayUrl {
        format!("wss://r{number}.example.org").parse().unwrap()
    }

    fn hello(ledger: &Ledger, number: u8) -> Hello {
        let (author, relays) = (Author([number; 32]), vec![url(number)]);
        let greeting = Greeting { author, addresses: Vec::new(), relays, is_at_hub: false };
        Hello::sign(&identity(number), ledger.id(), 1, greeting)
    }

    #[test]
    fn watchers_neither_crowd_out_a_player_nor_choose_relays() {
        let (game, mut roster, involved) = (offered_game(), Roster::default(), [key(1)].into());
        for hello in (1..50).rev().map(|number| hello(game.ledger(), number)) {
            if roster.wants(&hello, &involved) {
                roster.add(hello, &involved);
            }
        }
        assert_eq!(roster.hellos().count(), WATCHERS + 1);
        assert_eq!(roster.placement(game.ledger()).named, [url(1)]);
        assert!(!roster.wants(&hello(game.ledger(), 1), &involved));
    }

    #[test]
    fn the_first_relays_are_never_given_up() {
        let mut roster = Roster::default();
        roster.learn(&[url(1), url(2)]);
        (3..20).for_each(|number| roster.adopt(&url(number), |_| false));
        assert_eq!(roster.own_relays()[..3], [url(1), url(2), url(19)]);
        assert_eq!(roster.own_relays().len(), HELLO_RELAYS);
    }
}
