//! The names in a store's directory.

use std::fs;
use std::path::{Path, PathBuf};

use benben_formats::journal;

use crate::StoreError;
use crate::error::At;

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) dir: PathBuf,
    pub(crate) journal: PathBuf,
    /// A journal that is being written to replace the present one.
    pub(crate) next_journal: PathBuf,
    pub(crate) index: PathBuf,
    /// The identity of the other files, as the last daemon left them.
    pub(crate) stamp: PathBuf,
    /// A file that is written once, so that its times show a copy made over it.
    pub(crate) marker: PathBuf,
}

impl Layout {
    pub(crate) fn new(dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            journal: dir.join(journal::NAME),
            next_journal: dir.join("next"),
            index: dir.join("index"),
            stamp: dir.join("stamp.json"),
            marker: dir.join("anchor"),
        }
    }

    /// Whether there is a journal, or a sign that there once was one.
    pub(crate) fn has_been_used(&self) -> bool {
        [&self.journal, &self.index, &self.stamp].iter().any(|path| path.exists())
    }

    pub(crate) fn refuse_newer(&self) -> Result<(), StoreError> {
        for item in fs::read_dir(&self.dir).at(&self.dir)?.flatten() {
            let name = item.file_name();
            let version = name.to_str().and_then(|name| name.strip_prefix("journal-"));
            if version.and_then(|version| version.parse::<u32>().ok()) > Some(1) {
                return Err(StoreError::Newer(item.path()));
            }
        }
        Ok(())
    }
}
