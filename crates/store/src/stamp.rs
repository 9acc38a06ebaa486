//! Telling whether the store's files are the ones that the last daemon left.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{StoreError, files};

const FILE_NAME: &str = "stamp.json";
/// A file that is written once, so that its change time shows a copy made over it.
const ANCHOR: &str = "anchor";

/// A copy cannot keep a file's inode and birth time, and an overwrite cannot keep its change time.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    journal: String,
    anchor: String,
    /// Set by a clean stop.
    at_rest: Option<AtRest>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct AtRest {
    journal: String,
    index: String,
}

fn changed(path: &Path) -> String {
    fs::metadata(path).map_or_else(
        |_| String::new(),
        |file| format!("{} {} {}", file.len(), file.ctime(), file.ctime_nsec()),
    )
}

impl Stamp {
    pub(crate) fn take(journal: &Path, index: &Path) -> Self {
        let identity =
            fs::metadata(journal).map(|file| format!("{} {:?}", file.ino(), file.created().ok()));
        let at_rest = AtRest { journal: changed(journal), index: changed(&index.join("db")) };
        Self {
            journal: identity.unwrap_or_default(),
            anchor: changed(&journal.with_file_name(ANCHOR)),
            at_rest: Some(at_rest),
        }
    }

    /// Makes the file that later stamps are held against.
    pub(crate) fn drop_anchor(dir: &Path) -> Result<(), StoreError> {
        let path = dir.join(ANCHOR);
        if path.exists() { Ok(()) } else { files::write_privately(&path, b"benben\n") }
    }

    /// Whether the daemon stopped cleanly, with its index up to date.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.at_rest.is_some()
    }

    #[must_use]
    pub(crate) fn in_use(self) -> Self {
        Self { at_rest: None, ..self }
    }

    pub(crate) fn load(dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(dir.join(FILE_NAME)).ok()?).ok()
    }

    pub(crate) fn save(&self, dir: &Path) -> Result<(), StoreError> {
        files::write_privately(&dir.join(FILE_NAME), &serde_json::to_vec(self).unwrap_or_default())
    }

    /// Whether the journal of `now` is the very file that this stamp was taken of.
    pub(crate) fn has_journal_of(&self, now: &Self) -> bool {
        let at_rest = self.at_rest.as_ref().zip(now.at_rest.as_ref());
        self.journal == now.journal
            && self.anchor == now.anchor
            && at_rest.is_none_or(|(then, now)| then.journal == now.journal)
    }
}
