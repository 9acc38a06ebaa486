//! Reading a store on another thread.

use benben_protocol::GameId;
use benben_protocol::entry::Verified;

use crate::catalog::Catalog;
use crate::journal::Frames;
use crate::{Item, Keyspace, StoreError, lookup};

/// A store as it was at one moment, for any thread to read while commits go on.
///
/// The first call reads the whole journal. On Windows, no compaction succeeds while this lives.
#[derive(Debug)]
pub struct Reader {
    frames: Frames,
    catalog: Option<Catalog>,
}

impl Reader {
    pub(crate) fn new(frames: Frames) -> Self {
        Self { frames, catalog: None }
    }

    /// Every game that has an entry.
    pub fn games(&mut self) -> Result<Vec<GameId>, StoreError> {
        let (catalog, _) = self.load()?;
        Ok(catalog.games().filter_map(|id| id.try_into().ok()).map(GameId).collect())
    }

    /// As [`Store::entries`](crate::Store::entries).
    pub fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, StoreError> {
        let (catalog, frames) = self.load()?;
        Ok(lookup::entries(&catalog.contents(frames), game)?)
    }

    /// As [`Store::scan`](crate::Store::scan).
    pub fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, StoreError> {
        let (catalog, frames) = self.load()?;
        Ok(lookup::scan(&catalog.contents(frames), keyspace, prefix)?)
    }

    fn load(&mut self) -> Result<(&Catalog, &Frames), StoreError> {
        let catalog = match self.catalog.take() {
            Some(catalog) => catalog,
            None => match Catalog::of(&self.frames)? {
                (catalog, None) => catalog,
                (_, Some(_)) => {
                    return Err(StoreError::DamagedJournal(self.frames.path().to_owned()));
                }
            },
        };
        Ok((self.catalog.insert(catalog), &self.frames))
    }
}
