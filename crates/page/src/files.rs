//! Records and backups, to and from the person's own files.

use benben_client::Action;
use benben_model::{Failure, GameView};
use benben_protocol::limits::RECORD_BYTES;
use benben_protocol::record::{self, Signatures};
use gloo_file::callbacks::{FileReader, read_as_bytes, read_as_text};
use gloo_file::{Blob, ObjectUrl};
use gloo_utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;
use yew::Callback;

use crate::message::Message;
use crate::node::Errand;

/// Where a tab keeps the record that it shows, so that it can be reloaded.
const RECORD_KEY: &str = "benben.record";
/// A guest holds its whole home in memory.
const BACKUP_BYTES: usize = 64 * 1024 * 1024;

/// What a file is meant to be.
#[derive(Clone, Copy)]
pub(crate) enum FileKind {
    Record,
    Backup,
}

#[derive(Default)]
pub(crate) struct Files {
    reading: Option<FileReader>,
    /// The browser may still be saving from it.
    saving: Option<ObjectUrl>,
    record: Option<String>,
}

impl Files {
    /// Reads a file, and tells what comes of it.
    pub(crate) fn open(&mut self, kind: FileKind, file: web_sys::File, tell: Callback<Message>) {
        let (name, blob) = (file.name(), Blob::from(file));
        let (what, most) = match kind {
            FileKind::Record => ("record", RECORD_BYTES),
            FileKind::Backup => ("backup", BACKUP_BYTES),
        };
        if blob.size() > most as u64 {
            let limit = most / (1024 * 1024);
            let words = format!("“{name}” is too large: a {what} here has at most {limit} MiB");
            return tell.emit(Action::refuse(words).into());
        }
        let unreadable =
            move |error| Action::refuse(format!("“{name}” cannot be read: {error}")).into();
        self.reading = Some(match kind {
            FileKind::Record => read_as_text(&blob, move |text| {
                tell.emit(text.map_or_else(unreadable, Message::Record));
            }),
            FileKind::Backup => read_as_bytes(&blob, move |bytes| {
                let restore = |bytes: Vec<u8>| {
                    let base64 = data_encoding::BASE64.encode(&bytes);
                    Message::Errand(Errand::Restore { base64: base64.into(), replace: false })
                };
                tell.emit(bytes.map_or_else(unreadable, restore));
            }),
        });
    }

    /// Has the browser save a file.
    pub(crate) fn save(&mut self, name: &str, bytes: &[u8]) {
        let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
        if let Ok(link) = document().create_element("a") {
            let link: HtmlAnchorElement = link.unchecked_into();
            link.set_href(&url);
            link.set_download(name);
            link.click();
        }
        self.saving = Some(url);
    }

    /// Checks every signature and move of a record, and keeps it if it holds.
    pub(crate) fn verify(&mut self, text: String) -> Result<GameView, Failure> {
        let view = GameView::of(&record::read(&text, Signatures::All)?);
        self.keep(text);
        Ok(view)
    }

    /// Keeps a record or an SGF file that is in review.
    pub(crate) fn keep(&mut self, text: String) {
        if let Ok(Some(storage)) = window().session_storage() {
            // If it is too large to keep, a reload must not show the one before it.
            let _ = storage.remove_item(RECORD_KEY).and(storage.set_item(RECORD_KEY, &text));
        }
        self.record = Some(text);
    }

    /// The record or SGF file that was last opened in this tab.
    pub(crate) fn record(&self) -> Option<String> {
        let stored = || window().session_storage().ok()??.get_item(RECORD_KEY).ok()?;
        self.record.clone().or_else(stored)
    }
}
