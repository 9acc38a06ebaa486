//! Facts about a home that any command can record, whether or not its daemon runs.
//!
//! Each is an empty file, which needs no lock and almost always fits on a full disk.

use std::io;
use std::path::{Path, PathBuf};

use benben_platform::{file, private};

use crate::error::At;
use crate::{StoreError, files};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    /// The store may lack entries that its key has signed.
    Restored,
    /// Another home may hold the key.
    KeyShared,
}

impl Mark {
    pub(crate) fn set(self, dir: &Path) -> Result<(), StoreError> {
        private::create_dir_all(dir).at(dir)?;
        match private::create_file(&self.path(dir)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            created => created.and_then(|_| file::sync_dir(dir)).at(dir),
        }
    }

    pub(crate) fn is_set(self, dir: &Path) -> bool {
        self.path(dir).exists()
    }

    pub(crate) fn clear(self, dir: &Path) -> Result<(), StoreError> {
        files::remove(&self.path(dir))
    }

    fn path(self, dir: &Path) -> PathBuf {
        dir.join(match self {
            Self::Restored => "restored",
            Self::KeyShared => "key-shared",
        })
    }
}
