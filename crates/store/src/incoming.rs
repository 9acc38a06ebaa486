//! Replacing a home's key and store together, though each is a rename of its own.
//!
//! The new store is made beside the old one, with the new key inside it. One rename then moves
//! that key to its place, and decides the matter. Whoever finds an incoming store that still holds
//! its key throws it away, and whoever finds one with no key puts it in place.

use std::path::{Path, PathBuf};

use benben_platform::{file, private};
use benben_protocol::Identity;

use crate::error::At;
use crate::{StoreError, files, key};

const KEY_NAME: &str = "key";

/// A whole store that waits beside the one that it is to replace.
#[derive(Debug)]
pub(crate) struct Incoming<'a> {
    store: &'a Path,
}

impl<'a> Incoming<'a> {
    /// `fill` writes the store's files in the directory that it is given.
    pub(crate) fn stage(
        store: &'a Path,
        identity: &Identity,
        fill: impl FnOnce(&Path) -> Result<(), StoreError>,
    ) -> Result<Self, StoreError> {
        settle(store)?;
        let incoming = Self { store };
        let draft = draft_dir(store);
        private::create_dir_all(&draft).at(&draft)?;
        fill(&draft)?;
        files::write_privately(&draft.join(KEY_NAME), key::to_text(identity).as_bytes())?;
        file::rename(&draft, &incoming_dir(store)).at(&draft)?;
        Ok(incoming)
    }

    /// Replaces the key and the store, and says where the old store went.
    pub(crate) fn commit(self, key: &Path) -> Result<Option<PathBuf>, StoreError> {
        let dir = incoming_dir(self.store);
        file::rename(&dir.join(KEY_NAME), key).and_then(|()| file::sync_dir(&dir)).at(key)?;
        settle(self.store)
    }
}

impl Drop for Incoming<'_> {
    fn drop(&mut self) {
        let _ = settle(self.store);
    }
}

/// Finishes or undoes a replacement that was cut short. The caller holds the home's lock.
pub(crate) fn settle(store: &Path) -> Result<Option<PathBuf>, StoreError> {
    let (draft, incoming) = (draft_dir(store), incoming_dir(store));
    files::remove(&draft)?;
    if !incoming.exists() {
        return Ok(None);
    }
    if holds_key(&incoming)? {
        // Deleted where it is, it could lose its key first and look decided.
        file::rename(&incoming, &draft).at(&incoming)?;
        files::remove(&draft)?;
        return Ok(None);
    }
    let aside = files::set_aside(store, "replaced")?;
    file::rename(&incoming, store).at(store)?;
    Ok(aside)
}

/// The store that goes with the home's key, for a reader that holds no lock.
pub(crate) fn current(store: &Path) -> Result<PathBuf, StoreError> {
    let incoming = incoming_dir(store);
    Ok(if incoming.exists() && !holds_key(&incoming)? { incoming } else { store.to_owned() })
}

fn holds_key(incoming: &Path) -> Result<bool, StoreError> {
    incoming.join(KEY_NAME).try_exists().at(incoming)
}

fn draft_dir(store: &Path) -> PathBuf {
    store.with_extension("draft")
}

fn incoming_dir(store: &Path) -> PathBuf {
    store.with_extension("incoming")
}
