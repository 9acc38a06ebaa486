//! The envelopes that a hub holds until their recipients connect.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_protocol::mailbox::{ENVELOPE_BYTES, Envelope, Slot};
use benben_protocol::{Millis, PlayerKey};
use serde::{Deserialize, Serialize};

use crate::barrier::Scope;
use crate::envelopes::LIFE;
use crate::outbox::Outbox;
use crate::{Archive, Keyspace, schema};

const PREFIX: &[u8] = b"envelope/held/";
const MAX_FROM_KEY: usize = 32;
const MAX_FOR_KEY: usize = 64;
const MAX_IN_ALL: usize = 4096;

/// A value of [`Keyspace::Settings`].
#[derive(Debug, Serialize, Deserialize)]
struct Held {
    envelope: Envelope,
    /// How long the hub had run when it came.
    received_ms: Millis,
}

/// The recipient, the sender and the slot.
type Name = (PlayerKey, PlayerKey, Slot);

fn name(envelope: &Envelope) -> Name {
    (envelope.to, envelope.from, envelope.slot)
}

fn key((to, from, slot): Name) -> Vec<u8> {
    [PREFIX, &to.0, &from.0, &slot.0].concat()
}

#[derive(Debug, Default)]
pub(crate) struct HeldEnvelopes(BTreeMap<Name, Held>);

impl HeldEnvelopes {
    pub(crate) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        let held = schema::settings::<Held>(archive, PREFIX)?;
        self.0 = held.into_iter().map(|it| (name(&it.envelope), it)).collect();
        Ok(())
    }

    /// Keeps an envelope in place of its sender's last in that slot, and says whether there was room.
    pub(crate) fn hold(&mut self, envelope: Envelope, out: &mut Outbox, running: Millis) -> bool {
        let name = name(&envelope);
        let has_room = match self.0.get(&name) {
            Some(held) if held.envelope == envelope => return true,
            Some(_) => true,
            None => {
                self.0.len() < MAX_IN_ALL
                    && self.waiting_for(envelope.to).count() < MAX_FOR_KEY
                    && self.0.keys().filter(|(_, from, _)| *from == envelope.from).count()
                        < MAX_FROM_KEY
            }
        };
        if !has_room || envelope.sealed.0.len() > ENVELOPE_BYTES {
            return false;
        }
        let held = Held { envelope, received_ms: running };
        out.put(Scope::Settings, Keyspace::Settings, &key(name), &held);
        self.0.insert(name, held);
        true
    }

    pub(crate) fn waiting_for(&self, to: PlayerKey) -> impl Iterator<Item = &Envelope> {
        let later = self.0.range((to, PlayerKey([0; 32]), Slot([0; 32]))..);
        later.map(|(_, held)| &held.envelope).take_while(move |envelope| envelope.to == to)
    }

    /// Drops an envelope that its recipient has taken. One that has replaced it meanwhile stays.
    pub(crate) fn release(&mut self, to: PlayerKey, digest: Digest, out: &mut Outbox) {
        let taken = self.waiting_for(to).find(|it| Digest::of(it) == digest).map(name);
        if let Some(name) = taken {
            self.0.remove(&name);
            out.delete(Scope::Nothing, Keyspace::Settings, &key(name));
        }
    }

    pub(crate) fn expire(&mut self, out: &mut Outbox, running: Millis) {
        for (name, _) in self.0.extract_if(.., |_, held| running - held.received_ms > LIFE) {
            out.delete(Scope::Nothing, Keyspace::Settings, &key(name));
        }
    }
}

/// Tells one envelope from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of(envelope: &Envelope) -> Self {
        Self(blake3::keyed_hash(&envelope.from.0, &envelope.sealed.0).into())
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::Blob;

    use super::*;

    fn envelope(from: u8, slot: u8, text: &str) -> Envelope {
        let (from, to, slot) = (PlayerKey([from; 32]), PlayerKey([9; 32]), Slot([slot; 32]));
        Envelope { from, to, slot, sealed: Blob(text.into()) }
    }

    #[test]
    fn each_sender_and_each_recipient_has_a_quota() {
        let (mut held, mut out) = (HeldEnvelopes::default(), Outbox::default());
        let mut taken_from = |from| {
            (0..99).filter(|&slot| held.hold(envelope(from, slot, ""), &mut out, LIFE)).count()
        };
        assert_eq!([1, 2, 3].map(&mut taken_from), [MAX_FROM_KEY, MAX_FOR_KEY - MAX_FROM_KEY, 0]);
        held.expire(&mut out, LIFE + LIFE + Millis(1));
        assert_eq!(held.waiting_for(PlayerKey([9; 32])).count(), 0);
    }

    #[test]
    fn a_withdrawal_outlives_the_receipt_for_the_challenge_that_it_replaced() {
        let (mut held, mut out) = (HeldEnvelopes::default(), Outbox::default());
        let (challenge, withdrawal) = (envelope(1, 1, "come"), envelope(1, 1, "do not"));
        held.hold(challenge.clone(), &mut out, LIFE);
        held.hold(withdrawal.clone(), &mut out, LIFE);
        held.release(challenge.to, Digest::of(&challenge), &mut out);
        assert_eq!(Vec::from_iter(held.waiting_for(challenge.to)), [&withdrawal]);
        held.release(challenge.to, Digest::of(&withdrawal), &mut out);
        assert_eq!(held.waiting_for(challenge.to).count(), 0);
    }
}
