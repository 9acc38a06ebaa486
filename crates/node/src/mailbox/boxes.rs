//! The boxes that friends who have played through relays share, and when they are looked into.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use benben_model::Failure;
use benben_protocol::mailbox::{Envelope, HELLO_RELAYS, Item, MailAddress, PartId, RelayUrl, Slot};
use benben_protocol::{Identity, Millis, Now, PlayerKey};
use serde::{Deserialize, Serialize};

use super::RELAY_TIME;
use super::folder::{Folder, Keeper};
use super::relays::{FolderId, Placement, Relays};
use crate::barrier::Scope;
use crate::envelopes::Envelopes;
use crate::outbox::Outbox;
use crate::{Archive, Keyspace, schema};

const PREFIX: &[u8] = b"mailbox/box/";
const BOXES: usize = 64;
/// A box is given up this long after the last game.
const LIFE: Millis = Millis::seconds(180 * 86_400);
const DAY: Millis = Millis::seconds(86_400);
/// Looks come often just after a game, when a rematch is likely, and then ever more rarely.
const FIRST_PAUSE: Millis = Millis::seconds(30);
const LONGEST_PAUSE: Millis = Millis::seconds(1800);
/// A person who asks gets a fresh look, if the last is this old.
const STALE: Millis = Millis::seconds(10);
/// A look ends after this long, whatever it has managed.
const LONGEST_LOOK: Millis = Millis::seconds(30);

/// A value of [`Keyspace::Settings`].
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedBox {
    friend: PlayerKey,
    relays: Vec<RelayUrl>,
    played_ms: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Due(Millis),
    UnderWay,
}

/// No connection is held for a box alone. It is open during a look, or a game with that friend.
#[derive(Debug)]
pub(super) struct Boxes {
    known: BTreeMap<PlayerKey, SavedBox>,
    /// The boxes that are open, and what has been put in each.
    open: BTreeMap<PlayerKey, BTreeMap<Slot, (Envelope, Vec<PartId>)>>,
    look: Look,
    looked_at: Option<Millis>,
    pause: Millis,
}

fn key_of(friend: PlayerKey) -> Vec<u8> {
    [PREFIX, &friend.0].concat()
}

impl Boxes {
    pub(super) fn new() -> Self {
        let look = Look::Due(Millis::ZERO);
        Self {
            known: BTreeMap::new(),
            open: BTreeMap::new(),
            look,
            looked_at: None,
            pause: LONGEST_PAUSE,
        }
    }

    pub(super) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        let saved = schema::settings::<SavedBox>(archive, PREFIX)?;
        self.known = saved.into_iter().map(|saved| (saved.friend, saved)).collect();
        Ok(())
    }

    /// Notes that a game with a friend goes through these relays.
    pub(super) fn note(
        &mut self,
        friend: PlayerKey,
        relays: &[RelayUrl],
        out: &mut Outbox,
        now: Now,
    ) {
        self.pause = FIRST_PAUSE;
        let known = self.known.get(&friend);
        // Two games at once may use different relays, so a box gathers them.
        let is_fresh = |it: &&SavedBox| now.wall - it.played_ms < DAY;
        let mut all = known.filter(is_fresh).map(|it| it.relays.clone()).unwrap_or_default();
        let before = all.len();
        for url in relays {
            if !all.contains(url) && all.len() < HELLO_RELAYS {
                all.push(url.clone());
            }
        }
        if all.len() == before {
            return;
        }
        let saved = SavedBox { friend, relays: all, played_ms: now.wall };
        out.put(Scope::Nothing, Keyspace::Settings, &key_of(friend), &saved);
        self.known.insert(friend, saved);
        let oldest = self.known.values().min_by_key(|it| it.played_ms).map(|it| it.friend);
        if let Some(oldest) = oldest
            && self.known.len() > BOXES
        {
            self.known.remove(&oldest);
            out.delete(Scope::Nothing, Keyspace::Settings, &key_of(oldest));
        }
    }

    pub(super) fn has(&self, friend: PlayerKey) -> bool {
        self.known.contains_key(&friend)
    }

    pub(super) fn look_now(&mut self, now: Millis) {
        if !self.known.is_empty() {
            (self.look, self.looked_at) = (Look::UnderWay, Some(now));
        }
    }

    pub(super) fn is_stale(&self, now: Millis) -> bool {
        self.looked_at.is_none_or(|time| time + STALE <= now)
    }

    /// Whether a look is under way that is still worth waiting for.
    pub(super) fn is_looking(&self, now: Millis) -> bool {
        self.look == Look::UnderWay && self.looked_at.is_some_and(|time| now < time + RELAY_TIME)
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        match self.look {
            Look::Due(due) => (!self.known.is_empty()).then_some(due),
            Look::UnderWay => Some(self.looked_at? + LONGEST_LOOK),
        }
    }

    pub(super) fn close_all(&mut self, relays: &mut Relays) {
        std::mem::take(&mut self.open)
            .into_keys()
            .for_each(|it| relays.remove(FolderId::Friend(it)));
    }

    /// Opens and closes boxes and posts to them. It gives the envelopes that have come.
    pub(super) fn review(
        &mut self,
        me: &Identity,
        playing: &BTreeSet<PlayerKey>,
        envelopes: &Envelopes,
        relays: &mut Relays,
        now: Now,
    ) -> Vec<Envelope> {
        let mut arrived = Vec::new();
        for &friend in self.open.keys() {
            let items = relays.folder(FolderId::Friend(friend)).map(Folder::take_arrived);
            arrived.extend(items.into_iter().flatten().filter_map(|item| match item {
                Item::Envelope(envelope) if envelope.from == friend => Some(envelope),
                _ => None,
            }));
        }
        if matches!(self.look, Look::Due(due) if due <= now.steady) {
            self.look_now(now.steady);
        }
        self.open_and_close(me, playing, relays, now);
        self.post(envelopes, relays, now.steady);
        if self.look == Look::UnderWay {
            let is_overdue = self.next_wake().is_none_or(|deadline| deadline <= now.steady);
            let is_done = |id| relays.is_read(id) && relays.is_posted(id, now.steady);
            if is_overdue || self.open.keys().all(|&it| is_done(FolderId::Friend(it))) {
                // While a game keeps its friend's box open, the others can wait.
                let pause = if playing.is_empty() { self.pause } else { LONGEST_PAUSE };
                self.look = Look::Due(now.steady + pause);
                self.pause = (self.pause + self.pause).min(LONGEST_PAUSE);
                self.open_and_close(me, playing, relays, now);
            }
        }
        arrived
    }

    fn open_and_close(
        &mut self,
        me: &Identity,
        playing: &BTreeSet<PlayerKey>,
        relays: &mut Relays,
        now: Now,
    ) {
        let is_looking = self.look == Look::UnderWay;
        let is_wanted = |saved: &SavedBox| {
            playing.contains(&saved.friend) || (is_looking && now.wall - saved.played_ms < LIFE)
        };
        let is_unwanted = |friend: &_, _: &mut _| !self.known.get(friend).is_some_and(is_wanted);
        for (friend, _) in self.open.extract_if(.., is_unwanted) {
            relays.remove(FolderId::Friend(friend));
            if let Look::Due(due) = &mut self.look {
                *due = (now.steady + self.pause).min(*due);
            }
        }
        for saved in self.known.values().filter(|saved| is_wanted(saved)) {
            let id = FolderId::Friend(saved.friend);
            // Stand-ins are called only if none of its relays works.
            let placement = Placement { named: saved.relays.clone(), wanted: 1 };
            let Entry::Vacant(closed) = self.open.entry(saved.friend) else {
                relays.place(id, placement);
                continue;
            };
            if let Some(address) = MailAddress::of_friends(me, saved.friend) {
                relays.add(id, Folder::new(address, None), placement);
                closed.insert(BTreeMap::new());
            }
        }
    }

    fn post(&mut self, envelopes: &Envelopes, relays: &mut Relays, now: Millis) {
        for (&friend, put) in &mut self.open {
            let Some(folder) = relays.folder(FolderId::Friend(friend)) else { continue };
            let is_old = |_: &_, (old, _): &mut (_, _)| envelopes.outgoing().all(|it| it != old);
            put.extract_if(.., is_old).for_each(|(_, (_, parts))| folder.remove(&parts));
            for envelope in envelopes.outgoing().filter(|it| it.to == friend) {
                put.entry(envelope.slot).or_insert_with(|| {
                    let item = Item::Envelope(envelope.clone());
                    (envelope.clone(), folder.put(&item, Keeper::Anyone, now))
                });
            }
        }
    }
}
