//! Where each value and entry that still counts lies in the journal.
//!
//! One pass over the journal makes it, in memory. It is what the index is compared with, what a
//! compaction copies, and what is read from while there is no index.

use std::collections::BTreeMap;
use std::ops::Bound;

use crate::batch::{self, Change};
use crate::index::{Index, IndexError};
use crate::journal::{FIRST_FRAME, FRAME_HEAD_BYTES, Frames, JournalDamage, Sink};
use crate::lookup::Contents;
use crate::{Batch, Item, StoreError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    values: BTreeMap<Vec<u8>, Place>,
    games: BTreeMap<Vec<u8>, Vec<Place>>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    offset: u64,
    length: u32,
    checksum: u32,
}

/// Something on which the index and the journal can disagree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Value(Vec<u8>),
    Game(Vec<u8>),
}

impl Catalog {
    pub(crate) fn of(frames: &Frames) -> Result<(Self, Option<JournalDamage>), StoreError> {
        let mut catalog = Self::default();
        let damage = catalog.replay(frames, FIRST_FRAME)?;
        Ok((catalog, damage))
    }

    pub(crate) fn replay(
        &mut self,
        frames: &Frames,
        from: u64,
    ) -> Result<Option<JournalDamage>, StoreError> {
        frames.read(from, |start, _, payload| {
            self.apply(start, payload);
            Ok(())
        })
    }

    /// Takes in the frame that begins at `start`.
    pub(crate) fn apply(&mut self, start: u64, payload: &[u8]) {
        let place = |field: &[u8]| Place {
            offset: start
                + FRAME_HEAD_BYTES
                + (field.as_ptr().addr() - payload.as_ptr().addr()) as u64,
            length: field.len() as u32,
            checksum: crc32fast::hash(field),
        };
        for change in batch::changes(payload) {
            match change {
                Change::Entry { game, bytes } => {
                    self.games.entry(game.to_vec()).or_default().push(place(bytes));
                }
                Change::Put { key, value } => drop(self.values.insert(key.to_vec(), place(value))),
                Change::Delete { key } => drop(self.values.remove(key)),
                Change::Forget { game } => drop(self.games.remove(game)),
                Change::Pack { .. } => {}
            }
        }
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &[u8]> {
        self.games.keys().map(Vec::as_slice)
    }

    /// Roughly how many bytes a compacted journal would take.
    pub(crate) fn bytes(&self) -> u64 {
        let places = self.values.values().chain(self.games.values().flatten());
        places.map(|place| u64::from(place.length)).sum()
    }

    /// The contents themselves, read from the journal that this was made of.
    pub(crate) fn contents<'a>(&'a self, frames: &'a Frames) -> impl Contents {
        InJournal { catalog: self, frames }
    }

    /// Gives all the contents to `write`, as payloads that would make them again.
    pub(crate) fn dump(&self, frames: &Frames, write: Sink<'_>) -> Result<(), StoreError> {
        for (key, place) in &self.values {
            let mut batch = Batch::default();
            batch.push(Change::Put { key, value: &place.read(frames)? });
            write(batch.as_bytes())?;
        }
        for (game, places) in &self.games {
            let mut batch = Batch::default();
            for place in places {
                batch.push(Change::Entry { game, bytes: &place.read(frames)? });
            }
            write(batch.as_bytes())?;
        }
        Ok(())
    }

    /// All that the index holds otherwise. That includes what is committed while this runs.
    pub(crate) fn differences(&self, index: &Index) -> Result<Vec<Subject>, IndexError> {
        let mut indexed = BTreeMap::<Subject, u64>::new();
        index.dump(|payload| {
            for change in batch::changes(payload) {
                let (subject, bytes) = match change {
                    Change::Entry { game, bytes } => (Subject::Game(game.to_vec()), bytes),
                    Change::Put { key, value } => (Subject::Value(key.to_vec()), value),
                    _ => continue,
                };
                let total = indexed.entry(subject).or_default();
                *total = total.wrapping_add(digest(bytes));
            }
            Ok(())
        })?;
        let values = self.values.keys().cloned().map(Subject::Value);
        let games = self.games.keys().cloned().map(Subject::Game);
        let mut differences = Vec::new();
        for subject in values.chain(games) {
            if indexed.remove(&subject) != self.digest(&subject) {
                differences.push(subject);
            }
        }
        differences.extend(indexed.into_keys());
        Ok(differences)
    }

    pub(crate) fn agrees_on(
        &self,
        subject: &Subject,
        other: &dyn Contents,
    ) -> Result<bool, IndexError> {
        let theirs = match subject {
            Subject::Value(key) => other.get(key)?.map(|value| digest(&value)),
            Subject::Game(game) => {
                batch::fields(&other.entries(game)?).map(digest).reduce(u64::wrapping_add)
            }
        };
        Ok(theirs == self.digest(subject))
    }

    fn digest(&self, subject: &Subject) -> Option<u64> {
        match subject {
            Subject::Value(key) => self.values.get(key).map(Place::digest),
            Subject::Game(game) => {
                self.games.get(game)?.iter().map(Place::digest).reduce(u64::wrapping_add)
            }
        }
    }
}

fn digest(bytes: &[u8]) -> u64 {
    Place { offset: 0, length: bytes.len() as u32, checksum: crc32fast::hash(bytes) }.digest()
}

impl Place {
    fn digest(&self) -> u64 {
        u64::from(self.length) << 32 | u64::from(self.checksum)
    }

    fn read(&self, frames: &Frames) -> Result<Vec<u8>, StoreError> {
        let bytes = frames.bytes_at(self.offset, self.length as usize)?;
        if crc32fast::hash(&bytes) != self.checksum {
            return Err(StoreError::DamagedJournal(frames.path().to_owned()));
        }
        Ok(bytes)
    }
}

struct InJournal<'a> {
    catalog: &'a Catalog,
    frames: &'a Frames,
}

impl Contents for InJournal<'_> {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, IndexError> {
        Ok(self.catalog.values.get(key).map(|place| place.read(self.frames)).transpose()?)
    }

    fn scan(&self, prefix: &[u8]) -> Result<Vec<Item>, IndexError> {
        self.catalog
            .values
            .range::<[u8], _>((Bound::Included(prefix), Bound::Unbounded))
            .take_while(|(key, _)| key.starts_with(prefix))
            .map(|(key, place)| Ok((key.clone(), place.read(self.frames)?)))
            .collect()
    }

    fn entries(&self, game: &[u8]) -> Result<Vec<u8>, IndexError> {
        let mut fields = Vec::new();
        for place in self.catalog.games.get(game).into_iter().flatten() {
            batch::put_field(&mut fields, &place.read(self.frames)?);
        }
        Ok(fields)
    }
}
