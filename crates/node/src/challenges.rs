//! Invitations to a game that go straight to a key, with no ticket to pass on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use benben_model::Failure;
use benben_protocol::wire::{Listing, Response};
use benben_protocol::{GameId, Millis, Now, PlayerKey};

use crate::barrier::Scope;
use crate::contacts::Contacts;
use crate::outbox::{Outbox, refusal};
use crate::rate::{Allowance, Rate};
use crate::schema::{self, SavedChallenge};
use crate::{Archive, Keyspace};

/// The only refusal that means that a person has said no.
pub(crate) const DECLINED: &str = "declined";

const MAX_FROM_KEY: usize = 16;
/// Friends do not count against this, so strangers cannot crowd them out.
const MAX_FROM_STRANGERS: usize = 64;
/// A sender can withdraw a challenge and send another, and each costs a write.
const KEY_RATE: Rate = Rate { burst: 32, interval: Millis::seconds(30) };
const STRANGERS_RATE: Rate = Rate { burst: 128, interval: Millis::seconds(10) };
/// Those that are declined, or from a blocked key, wait for no answer. The oldest are forgotten.
const MAX_HIDDEN: usize = 256;
const LIFE: Millis = Millis::seconds(14 * 86_400);
const RESEND_DELAY: Millis = Millis::seconds(60);

#[derive(Debug, Default)]
pub(crate) struct Challenges {
    received: BTreeMap<GameId, SavedChallenge>,
    by_key: BTreeMap<PlayerKey, Allowance>,
    by_strangers: Allowance,
    /// Those that this node sent, and that their keys could not take yet.
    put_off: BTreeSet<(GameId, PlayerKey)>,
    resend_at: Option<Millis>,
    has_changed: bool,
}

impl Challenges {
    pub(crate) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        let stored = schema::values::<SavedChallenge>(archive, Keyspace::Challenges)?;
        self.received = stored.into_iter().map(|it| (it.listing.id, it)).collect();
        Ok(())
    }

    /// Those that wait for an answer.
    pub(crate) fn open<'a>(&'a self, contacts: &'a Contacts) -> impl Iterator<Item = &'a Listing> {
        self.received.values().filter(|it| !is_hidden(it, contacts)).map(|it| &it.listing)
    }

    /// Says whether [`Self::open`] has changed since the last time.
    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// The answer to one that has been received before.
    pub(crate) fn answer_again(&self, id: GameId) -> Option<Response> {
        Some(if self.received.get(&id)?.declined { refusal(DECLINED) } else { Response::Done })
    }

    /// Keeps a new challenge, if there is room. Otherwise its host sends it again later.
    pub(crate) fn receive(
        &mut self,
        listing: Listing,
        contacts: &Contacts,
        out: &mut Outbox,
        now: Now,
    ) -> bool {
        self.expire(contacts, out, now);
        let from = listing.host;
        let hosts = || self.open(contacts).map(|listing| listing.host);
        let used = self.by_key.get(&from).copied().unwrap_or_default();
        if hosts().filter(|&host| host == from).count() >= MAX_FROM_KEY
            || !used.has_room(KEY_RATE, now.steady)
        {
            return false;
        }
        let strangers = hosts().filter(|&host| !contacts.is_friend(host)).count();
        if !contacts.is_friend(from)
            && (strangers >= MAX_FROM_STRANGERS
                || !self.by_strangers.take(STRANGERS_RATE, now.steady))
        {
            return false;
        }
        self.by_key.entry(from).or_default().take(KEY_RATE, now.steady);
        self.keep(SavedChallenge { listing, received_ms: now.wall, declined: false }, out);
        true
    }

    pub(crate) fn decline(&mut self, listing: Listing, out: &mut Outbox, now: Now) {
        self.keep(SavedChallenge { listing, received_ms: now.wall, declined: true }, out);
    }

    /// Its host calls a challenge off. Says whether that key had sent it.
    pub(crate) fn withdraw(&mut self, id: GameId, from: PlayerKey, out: &mut Outbox) -> bool {
        let is_theirs = self.received.get(&id).is_some_and(|it| it.listing.host == from);
        if is_theirs {
            self.forget(id, out);
        }
        is_theirs
    }

    pub(crate) fn forget(&mut self, id: GameId, out: &mut Outbox) {
        if self.received.remove(&id).is_some() {
            out.delete(Scope::Settings, Keyspace::Challenges, &id.0);
            self.has_changed = true;
        }
    }

    pub(crate) fn expire(&mut self, contacts: &Contacts, out: &mut Outbox, now: Now) {
        self.by_key.retain(|_, used| !used.is_unused(now.steady));
        let mut by_age = Vec::from_iter(self.received.values());
        by_age.sort_by_key(|challenge| Reverse(challenge.received_ms));
        let (mut hidden, mut old) = (0, Vec::new());
        for challenge in by_age {
            let is_hidden = is_hidden(challenge, contacts);
            hidden += usize::from(is_hidden);
            if now.wall - challenge.received_ms > LIFE || (is_hidden && hidden > MAX_HIDDEN) {
                old.push(challenge.listing.id);
            }
        }
        for id in old {
            self.forget(id, out);
        }
    }

    /// A challenge that this node sent could not be taken.
    pub(crate) fn put_off(&mut self, id: GameId, to: PlayerKey, now: Millis) {
        self.put_off.insert((id, to));
        self.resend_at.get_or_insert(now + RESEND_DELAY);
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.resend_at
    }

    /// The challenges to send again now.
    pub(crate) fn take_due(&mut self, now: Millis) -> BTreeSet<(GameId, PlayerKey)> {
        match self.resend_at.take_if(|time| *time <= now) {
            Some(_) => std::mem::take(&mut self.put_off),
            None => BTreeSet::new(),
        }
    }

    fn keep(&mut self, challenge: SavedChallenge, out: &mut Outbox) {
        let id = challenge.listing.id;
        out.put(Scope::Settings, Keyspace::Challenges, &id.0, &challenge);
        self.received.insert(id, challenge);
        self.has_changed = true;
    }
}

fn is_hidden(challenge: &SavedChallenge, contacts: &Contacts) -> bool {
    challenge.declined || contacts.is_blocked(challenge.listing.host)
}

#[cfg(test)]
mod tests {
    use benben_protocol::Name;

    use super::*;
    use crate::fixtures::{at, key, listing};
    use crate::schema::SavedFriend;

    #[test]
    fn sending_and_withdrawing_meets_a_rate_that_spares_friends() {
        let (mut challenges, mut contacts) = (Challenges::default(), Contacts::default());
        let mut out = Outbox::default();
        contacts
            .set(SavedFriend { key: key(1), name: Name::lossy("Bo"), blocked: false }, &mut out);
        let mut taken_from = |host| {
            let is_taken = |&serial: &u8| {
                let listing = listing(host, serial);
                let is_taken = challenges.receive(listing.clone(), &contacts, &mut out, at(0));
                challenges.withdraw(listing.id, key(host), &mut out);
                is_taken
            };
            (0..200).filter(is_taken).count()
        };
        assert_eq!([2, 3, 4, 5, 6, 1].map(&mut taken_from), [32, 32, 32, 32, 0, 32]);
    }

    #[test]
    fn a_challenge_is_declined_again_until_it_is_two_weeks_old() {
        let (mut challenges, mut out) = (Challenges::default(), Outbox::default());
        let (id, contacts) = (listing(2, 1).id, Contacts::default());
        challenges.decline(listing(2, 1), &mut out, at(0));
        challenges.expire(&contacts, &mut out, at(14 * 86_400));
        assert_eq!(challenges.answer_again(id), Some(refusal(DECLINED)));
        challenges.expire(&contacts, &mut out, at(14 * 86_400 + 1));
        assert_eq!(challenges.answer_again(id), None);
    }
}
