//! Telling whether the store's files are the ones that the last daemon left.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{StoreError, files};

const FILE_NAME: &str = "stamp.json";

/// A copy cannot keep a file's inode and birth time, and an overwrite cannot keep its change time.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    journal: String,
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
        Self { journal: identity.unwrap_or_default(), at_rest: Some(at_rest) }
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
        self.journal == now.journal && at_rest.is_none_or(|(then, now)| then.journal == now.journal)
    }
}
