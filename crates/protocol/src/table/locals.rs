//! The keys that this daemon signs with: its owner's, and those of its bots and guests.

use benben_rules::Seat;

use super::{Refused, Table};
use crate::{Identity, Player, PlayerKey, limits};

impl Table {
    /// The seats that this daemon signs for.
    pub fn local_seats(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.ledger.seated().filter(|(_, player)| self.is_local(player.key))
    }

    /// Whether this daemon holds a key's secret.
    pub fn is_local(&self, key: PlayerKey) -> bool {
        self.identity(key).is_some()
    }

    /// Whether this daemon has begun the game or asked for a seat in it, or witnesses it.
    pub fn takes_part(&self) -> bool {
        let me = self.me.key();
        self.ledger.host() == me
            || self.ledger.offer().witnesses.contains(&me)
            || self.ledger.applicants().any(|player| self.is_local(player.key))
    }

    pub(super) fn local_people(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.local_seats().filter(|(_, player)| player.bot.is_none())
    }

    pub(super) fn identities(&self) -> impl Iterator<Item = &Identity> {
        std::iter::once(&self.me).chain(&self.local_keys)
    }

    pub(super) fn identity(&self, key: PlayerKey) -> Option<&Identity> {
        self.identities().find(|identity| identity.key() == key)
    }

    /// The keys of bots and guests are derived, so a restored home finds them again in the joins.
    fn local_key(&self, index: u8) -> Identity {
        Identity::from_secret(
            &self.me.derive("benben/companion/1", &[&self.ledger.id().0, &[index]]),
        )
    }

    pub(super) fn find_local_keys(&mut self) {
        let me = self.me.key();
        let is_unknown = |player: &&Player| player.daemon == me && !self.is_local(player.key);
        let unknown: Vec<_> =
            self.ledger.joins().filter(is_unknown).map(|player| player.key).collect();
        if unknown.is_empty() {
            return;
        }
        for index in 0..limits::LOCAL_KEYS {
            let identity = self.local_key(index);
            if unknown.contains(&identity.key()) {
                self.ledger.add_own(identity.key());
                self.local_keys.push(identity);
            }
        }
    }

    pub(super) fn new_local_key(&self) -> Result<Identity, Refused> {
        let mut local_keys = (0..limits::LOCAL_KEYS).map(|index| self.local_key(index));
        local_keys.find(|identity| !self.is_local(identity.key())).ok_or(Refused::TooManyJoins)
    }
}
