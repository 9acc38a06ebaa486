//! Telling whether the store's files are the ones that the last daemon left.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use benben_platform::file;
use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::watermark::Watermark;
use crate::{StoreError, files};

/// What the files say of the daemon that used them last, before anything is opened.
#[derive(Debug)]
pub(crate) struct LastRun {
    /// These are not the files that it left.
    pub(crate) is_copy: bool,
    pub(crate) is_journal_lost: bool,
    /// It stopped cleanly, and nothing has touched the journal or the index since.
    pub(crate) is_untouched: bool,
    /// No crash explains it if the index is behind the journal.
    pub(crate) was_indexed: bool,
    /// It had replaced the journal, and the index may still be that of the one before.
    pub(crate) has_stale_index: bool,
    /// A length that it had synced the journal to, if it kept a watermark.
    pub(crate) durable_bytes: Option<u64>,
}

impl LastRun {
    pub(crate) fn inspect(layout: &Layout) -> Self {
        let found = FileIdentity::take(layout);
        let saved = FileIdentity::load(layout);
        // Only the identity of these very files says anything about them.
        let left = saved.as_ref().filter(|saved| saved.has_files_of(&found));
        let has_watermark = left.is_some_and(|left| left.contents.is_some());
        Self {
            is_copy: layout.has_been_used() && left.is_none(),
            is_journal_lost: layout.has_been_used() && !layout.journal.exists(),
            is_untouched: left.is_some_and(|left| left.at_rest == found.at_rest),
            was_indexed: saved
                .as_ref()
                .is_some_and(|saved| saved.at_rest.is_some() || !layout.index.exists()),
            has_stale_index: saved.as_ref().is_some_and(|saved| saved.was_swapped_for(&found)),
            durable_bytes: if has_watermark { Watermark::read(&layout.dir) } else { None },
        }
    }
}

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

    fn load(layout: &Layout) -> Option<Self> {
        serde_json::from_slice(&fs::read(&layout.stamp).ok()?).ok()
    }

    pub(crate) fn save(&self, layout: &Layout) -> Result<(), StoreError> {
        files::write_privately(&layout.stamp, &serde_json::to_vec(self).unwrap_or_default())
    }

    /// Whether `now` is of the very files that this was taken of.
    fn has_files_of(&self, now: &Self) -> bool {
        let has_journal = self.journal == now.journal || self.was_swapped_for(now);
        if self.contents.is_some() {
            return has_journal && self.contents == now.contents;
        }
        let at_rest = self.at_rest.as_ref().zip(now.at_rest.as_ref());
        has_journal
            && self.marker_changed == now.marker_changed
            && at_rest.is_none_or(|(then, now)| then.journal == now.journal)
    }

    fn was_swapped_for(&self, now: &Self) -> bool {
        self.next_journal.as_ref() == Some(&now.journal)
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

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_RELEASE: &str = r#"{"journal":"7 None","anchor":"7 100 5","at_rest":null}"#;
    const IN_A_SWAP: &str = r#"{"journal":"7 None","anchor":"7 100 5","at_rest":null,
        "contents":{"watermark":"8 None","marker_modified":"100"},"next_journal":"9 None"}"#;

    fn accepts(saved: &str, now: &str) -> bool {
        let [saved, now] =
            [saved, now].map(|text| serde_json::from_str::<FileIdentity>(text).unwrap());
        saved.has_files_of(&now)
    }

    #[test]
    fn an_identity_from_the_first_release_goes_by_the_time_of_change() {
        assert!(accepts(FIRST_RELEASE, IN_A_SWAP));
        assert!(!accepts(FIRST_RELEASE, &IN_A_SWAP.replace("7 100 5", "7 200 5")));
    }

    #[test]
    fn in_a_swap_either_journal_is_accepted_and_no_other() {
        for (journal, is_accepted) in [("7 None", true), ("9 None", true), ("10 None", false)] {
            assert_eq!(accepts(IN_A_SWAP, &IN_A_SWAP.replace("7 None", journal)), is_accepted);
        }
        assert!(!accepts(IN_A_SWAP, &IN_A_SWAP.replace("8 None", "10 None")));
    }
}
