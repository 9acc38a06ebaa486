//! What answers the store's reads: the index, or the journal itself while there is none.

use std::collections::BTreeSet;

use benben_protocol::GameId;
use benben_protocol::entry::Verified;

use crate::catalog::Catalog;
use crate::index::{Index, IndexError};
use crate::journal::{FRAME_HEAD_BYTES, Frames};
use crate::{Batch, Item, Keyspace, batch};

/// All that is stored. A key starts with its keyspace's number.
pub(crate) trait Contents {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, IndexError>;
    fn scan(&self, prefix: &[u8]) -> Result<Vec<Item>, IndexError>;
    /// A game's entries, as [`batch::fields`].
    fn entries(&self, game: &[u8]) -> Result<Vec<u8>, IndexError>;
}

pub(crate) fn entries(contents: &dyn Contents, game: GameId) -> Result<Vec<Verified>, IndexError> {
    let mut entries = Vec::new();
    // A repaired journal holds what was saved from both the old one and the index.
    let mut seen = BTreeSet::new();
    for bytes in batch::fields(&contents.entries(&game.0)?) {
        let entry = Verified::from_own_store(bytes)
            .map_err(|error| IndexError::Damaged(error.to_string()))?;
        if seen.insert(entry.id()) {
            entries.push(entry);
        }
    }
    Ok(entries)
}

pub(crate) fn scan(
    contents: &dyn Contents,
    keyspace: Keyspace,
    prefix: &[u8],
) -> Result<Vec<Item>, IndexError> {
    let mut items = contents.scan(&keyspace.key(prefix))?;
    for (key, _) in &mut items {
        key.remove(0);
    }
    Ok(items)
}

#[derive(Debug)]
pub(crate) struct Lookup {
    source: Source,
    /// Frames that are durable and have yet to reach the source, with where each starts.
    pending: Vec<(u64, Batch)>,
}

#[derive(Debug)]
enum Source {
    Index(Index),
    Catalog(Catalog),
}

impl Lookup {
    /// `index` must hold every frame so far.
    pub(crate) fn in_index(index: Index) -> Self {
        Self { source: Source::Index(index), pending: Vec::new() }
    }

    /// `catalog` must hold every frame so far.
    pub(crate) fn in_catalog(catalog: Catalog) -> Self {
        Self { source: Source::Catalog(catalog), pending: Vec::new() }
    }

    pub(crate) fn index(&self) -> Option<&Index> {
        match &self.source {
            Source::Index(index) => Some(index),
            Source::Catalog(_) => None,
        }
    }

    /// Leaves the work of applying a frame until the next read, off the path of a move.
    pub(crate) fn defer(&mut self, start: u64, batch: Batch) {
        self.pending.push((start, batch));
    }

    /// An index that fails is closed, since it may have missed a frame.
    pub(crate) fn read<T>(
        &mut self,
        frames: &Frames,
        read: impl FnOnce(&dyn Contents) -> Result<T, IndexError>,
    ) -> Result<T, IndexError> {
        let pending = std::mem::take(&mut self.pending);
        match &mut self.source {
            Source::Index(index) => apply(index, &pending)
                .and_then(|()| read(index))
                .inspect_err(|_| *index = Index::CLOSED),
            Source::Catalog(catalog) => {
                for (start, batch) in pending {
                    catalog.apply(start, batch.as_bytes());
                }
                read(&catalog.contents(frames))
            }
        }
    }
}

fn apply(index: &Index, frames: &[(u64, Batch)]) -> Result<(), IndexError> {
    let Some((start, last)) = frames.last() else { return Ok(()) };
    let end = start + FRAME_HEAD_BYTES + last.as_bytes().len() as u64;
    let payloads: Vec<_> = frames.iter().map(|(_, batch)| batch.as_bytes()).collect();
    index.apply(end, &payloads.concat())
}
