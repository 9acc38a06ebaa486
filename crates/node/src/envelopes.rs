//! Challenges and their answers for someone who is away: those sent, and those already opened.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_protocol::mailbox::{Envelope, Notice, Slot};
use benben_protocol::{GameId, Identity, Millis, Now, PlayerKey};
use serde::{Deserialize, Serialize};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::{Archive, Keyspace, schema};

const SENT: &[u8] = b"envelope/sent/";
const OPENED: &[u8] = b"envelope/opened/";
pub(crate) const LIFE: Millis = Millis::seconds(14 * 86_400);
const MAX_SENT: usize = 128;
const MAX_OPENED: usize = 1024;

/// A value of [`Keyspace::Settings`].
#[derive(Debug, Serialize, Deserialize)]
struct Sent {
    game: GameId,
    is_challenge: bool,
    expires_ms: Millis,
    envelope: Envelope,
}

/// A value of [`Keyspace::Settings`]. Hubs and relays repeat themselves, and in any order, so a
/// challenge that has been dealt with must not come back.
#[derive(Debug, Serialize, Deserialize)]
struct Opened {
    slot: Slot,
    is_declined: bool,
    opened_ms: Millis,
}

#[derive(Debug, Default)]
pub(crate) struct Envelopes {
    sent: BTreeMap<Slot, Sent>,
    opened: BTreeMap<Slot, Opened>,
}

fn key(prefix: &[u8], slot: Slot) -> Vec<u8> {
    [prefix, &slot.0].concat()
}

impl Envelopes {
    pub(crate) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        let sent = schema::settings::<Sent>(archive, SENT)?;
        self.sent = sent.into_iter().map(|it| (it.envelope.slot, it)).collect();
        let opened = schema::settings::<Opened>(archive, OPENED)?;
        self.opened = opened.into_iter().map(|it| (it.slot, it)).collect();
        Ok(())
    }

    /// What hubs and relays should hold.
    pub(crate) fn outgoing(&self) -> impl Iterator<Item = &Envelope> {
        self.sent.values().map(|sent| &sent.envelope)
    }

    /// Those who have been sent a challenge to a game that still stands.
    pub(crate) fn challenged(&self, game: GameId) -> impl Iterator<Item = PlayerKey> {
        let challenges = self.sent.values().filter(move |it| it.game == game && it.is_challenge);
        challenges.map(|sent| sent.envelope.to)
    }

    /// Seals a notice in place of any earlier one to that key about its game.
    pub(crate) fn send(
        &mut self,
        me: &Identity,
        to: PlayerKey,
        notice: Notice,
        out: &mut Outbox,
        now: Now,
    ) -> Option<Envelope> {
        let (game, is_challenge) = (notice.game(), matches!(notice, Notice::Challenge(_)));
        let expires_ms = now.wall + LIFE;
        let envelope = Envelope::seal(me, to, notice, expires_ms)?;
        // A challenge is never pushed out, since it would only be sealed again.
        if self.sent.len() >= MAX_SENT && !self.sent.contains_key(&envelope.slot) {
            let declines = self.sent.values().filter(|it| !it.is_challenge);
            let oldest = declines.min_by_key(|it| it.expires_ms)?.envelope.slot;
            self.drop_sent(|sent| sent.envelope.slot == oldest, out);
        }
        let sent = Sent { game, is_challenge, expires_ms, envelope: envelope.clone() };
        out.put(Scope::Settings, Keyspace::Settings, &key(SENT, envelope.slot), &sent);
        self.sent.insert(envelope.slot, sent);
        Some(envelope)
    }

    /// A challenge has been answered, and is sent no more.
    pub(crate) fn forget(&mut self, game: GameId, to: PlayerKey, out: &mut Outbox) {
        self.drop_sent(|sent| sent.game == game && sent.envelope.to == to, out);
    }

    /// What an envelope says, if it is for this key, still stands, and is news.
    pub(crate) fn open(&self, me: &Identity, envelope: &Envelope, now: Now) -> Option<Notice> {
        let (notice, expires) = envelope.open(me)?;
        let is_news = match self.opened.get(&envelope.slot) {
            Some(opened) => !opened.is_declined && matches!(notice, Notice::Decline(_)),
            None => true,
        };
        (is_news && now.wall < expires).then_some(notice)
    }

    /// Notes that an envelope has been acted on.
    pub(crate) fn mark(&mut self, slot: Slot, is_declined: bool, out: &mut Outbox, now: Now) {
        let opened = Opened { slot, is_declined, opened_ms: now.wall };
        out.put(Scope::Settings, Keyspace::Settings, &key(OPENED, slot), &opened);
        self.opened.insert(slot, opened);
        if self.opened.len() > MAX_OPENED {
            let oldest = self.opened.values().min_by_key(|it| it.opened_ms).map(|it| it.slot);
            self.drop_opened(|opened| Some(opened.slot) == oldest, out);
        }
    }

    pub(crate) fn expire(&mut self, out: &mut Outbox, now: Now) {
        self.drop_sent(|sent| sent.expires_ms <= now.wall, out);
        // Twice the life, since a sender's clock may run ahead.
        self.drop_opened(|opened| now.wall - opened.opened_ms > LIFE + LIFE, out);
    }

    fn drop_sent(&mut self, is_over: impl Fn(&Sent) -> bool, out: &mut Outbox) {
        for (slot, _) in self.sent.extract_if(.., |_, sent| is_over(sent)) {
            out.delete(Scope::Nothing, Keyspace::Settings, &key(SENT, slot));
        }
    }

    fn drop_opened(&mut self, is_over: impl Fn(&Opened) -> bool, out: &mut Outbox) {
        for (slot, _) in self.opened.extract_if(.., |_, opened| is_over(opened)) {
            out.delete(Scope::Nothing, Keyspace::Settings, &key(OPENED, slot));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{at, commit, identity, key, listing};

    /// A challenge from key 1 to key 2, and its withdrawal.
    fn both() -> [Envelope; 2] {
        let (mut sender, mut out) = (Envelopes::default(), Outbox::default());
        let notices = [Notice::Challenge(listing(1, 1).into()), Notice::Decline(listing(1, 1).id)];
        let sent =
            notices.map(|it| sender.send(&identity(1), key(2), it, &mut out, at(0)).unwrap());
        assert_eq!(Vec::from_iter(sender.outgoing()), [&sent[1]]);
        sent
    }

    #[test]
    fn a_challenge_that_comes_after_its_withdrawal_is_ignored_even_after_a_restart() {
        let ([challenge, withdrawal], mut out) = (both(), Outbox::default());
        let (mut envelopes, mut archive) = (Envelopes::default(), MemoryArchive::default());
        envelopes.mark(withdrawal.slot, true, &mut out, at(0));
        commit(&mut out, &mut archive);
        let mut envelopes = Envelopes::default();
        assert!(envelopes.open(&identity(2), &challenge, at(0)).is_some());
        envelopes.load(&mut archive).unwrap();
        assert_eq!(envelopes.open(&identity(2), &challenge, at(0)), None);
    }

    #[test]
    fn a_challenge_is_news_once_and_for_two_weeks() {
        let ([challenge, withdrawal], mut envelopes) = (both(), Envelopes::default());
        assert_eq!(envelopes.open(&identity(2), &challenge, at(14 * 86_400)), None);
        envelopes.mark(challenge.slot, false, &mut Outbox::default(), at(0));
        assert_eq!(envelopes.open(&identity(2), &challenge, at(1)), None);
        assert!(envelopes.open(&identity(2), &withdrawal, at(1)).is_some());
    }
}
