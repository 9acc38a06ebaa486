//! Telling whether the store's files are the ones that the last daemon left.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use benben_platform::file;
use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::watermark::Watermark;
use crate::{StoreError, files};

/// What no copy of the store's files can keep. The first release reads the first three fields.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FileIdentity {
    journal: String,
    #[serde(rename = "anchor")]
    marker_changed: String,
    /// Set by a clean stop.
    at_rest: Option<AtRest>,
    /// The first release leaves this out.
    contents: Option<ContentMarks>,
    /// Set from just before the journal is replaced until the new one has an index.
    next_journal: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct AtRest {
    journal: String,
    index: String,
}

/// What a copy made over the files changes, and a change of their owner or mode does not.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ContentMarks {
    watermark: String,
    marker_modified: String,
}

impl FileIdentity {
    /// The files as they are now, taken to be at rest.
    pub(crate) fn take(layout: &Layout) -> Self {
        let changed = |path: &Path| file::change_mark(path).unwrap_or_default();
        Self {
            journal: identity(&layout.journal),
            marker_changed: file::closed_change_mark(&layout.marker).unwrap_or_default(),
            at_rest: Some(AtRest {
                journal: changed(&layout.journal),
                index: changed(&layout.index.join("db")),
            }),
            contents: ContentMarks::take(layout),
            next_journal: None,
        }
    }

    #[must_use]
    pub(crate) fn in_use(self) -> Self {
        Self { at_rest: None, ..self }
    }

    /// Accepts the next journal too, so that a crash around the swap is not taken for a restore.
    #[must_use]
    pub(crate) fn before_swap(self, layout: &Layout) -> Self {
        Self { next_journal: Some(identity(&layout.next_journal)), ..self.in_use() }
    }

    pub(crate) fn load(layout: &Layout) -> Option<Self> {
        serde_json::from_slice(&fs::read(&layout.stamp).ok()?).ok()
    }

    pub(crate) fn save(&self, layout: &Layout) -> Result<(), StoreError> {
        files::write_privately(&layout.stamp, &serde_json::to_vec(self).unwrap_or_default())
    }

    /// Whether `now` is of the very files that this was taken of.
    pub(crate) fn has_files_of(&self, now: &Self) -> bool {
        let has_journal = self.journal == now.journal || self.was_swapped_for(now);
        if self.contents.is_some() {
            return has_journal && self.contents == now.contents;
        }
        let at_rest = self.at_rest.as_ref().zip(now.at_rest.as_ref());
        has_journal
            && self.marker_changed == now.marker_changed
            && at_rest.is_none_or(|(then, now)| then.journal == now.journal)
    }

    /// Whether the journal was replaced, so that the index may be that of the one before.
    pub(crate) fn was_swapped_for(&self, now: &Self) -> bool {
        self.next_journal.as_ref() == Some(&now.journal)
    }

    /// Whether the daemon stopped cleanly, with its index up to date.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.at_rest.is_some()
    }

    /// Whether the daemon stopped cleanly, and nothing has touched the journal or the index since.
    pub(crate) fn is_untouched(&self, now: &Self) -> bool {
        self.at_rest == now.at_rest
    }

    /// Whether the daemon that left this kept the watermark up to date.
    pub(crate) fn has_watermark(&self) -> bool {
        self.contents.is_some()
    }
}

impl ContentMarks {
    fn take(layout: &Layout) -> Option<Self> {
        let marker = fs::metadata(&layout.marker).ok()?;
        let marker_modified = if marker.created().is_ok() {
            marker.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().to_string()
        } else {
            // With no time of birth, a copy may be given a deleted file's identity. Only the time
            // of change shows it then, though that moves with the mode too.
            file::closed_change_mark(&layout.marker).ok()?
        };
        Some(Self { watermark: identity(&Watermark::find(&layout.dir)?), marker_modified })
    }
}

/// Makes the file that later identities are held against.
pub(crate) fn create_marker(layout: &Layout) -> Result<(), StoreError> {
    if layout.marker.exists() {
        Ok(())
    } else {
        files::write_privately(&layout.marker, b"benben\n")
    }
}

fn identity(path: &Path) -> String {
    file::identity(path).unwrap_or_default()
}
