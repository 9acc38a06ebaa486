//! The small texts that are kept for the player from one visit to the next.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_model::documents::{self, Document, DocumentCall};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::screens::Command;
use crate::{Action, Effect, Update};

/// The documents that have been read or written since the face started.
#[derive(Default)]
pub struct Documents {
    texts: BTreeMap<String, String>,
    /// The starts of the names that have been read.
    read: Vec<String>,
}

impl Documents {
    /// Reads those whose names start with `prefix`. It belongs among a screen's needs.
    pub(crate) fn fetch(prefix: &str) -> Action {
        Effect::Documents(DocumentCall::Read(prefix.to_owned())).into()
    }

    /// Saves a value in place of the one before.
    pub(crate) fn keep(name: &str, value: &impl Serialize) -> Action {
        let Ok(text) = serde_json::to_string(value) else { return Action::Nothing };
        let held = Update::Documents(None, vec![(name.to_owned(), text.clone())]);
        Action::from(held).then(Effect::Documents(DocumentCall::Write(name.to_owned(), text)))
    }

    /// What comes of the face's answer to [`Effect::Documents`].
    pub fn answered(call: DocumentCall, answer: Result<Vec<Document>, Failure>) -> Action {
        match (call, answer) {
            (DocumentCall::Read(prefix), Ok(found)) => {
                Action::from(Update::Documents(Some(prefix), found)).then(Command::DocumentsRead)
            }
            // A read that was under way may have brought back the text before it.
            (DocumentCall::Write(..), Ok(written)) => Update::Documents(None, written).into(),
            (DocumentCall::Read(_), Err(failure)) => failure.into(),
            (DocumentCall::Write(..), Err(failure)) => failure.about("that is not saved").into(),
        }
    }

    /// A document's value, if there is one.
    pub(crate) fn parse<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Failure> {
        self.texts.get(name).map(|text| documents::parse(name, text)).transpose()
    }

    /// The rest of each name that starts with `prefix`, and its text.
    pub(crate) fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.texts
            .iter()
            .filter_map(move |(name, text)| Some((name.strip_prefix(prefix)?, &**text)))
    }

    /// Whether what was saved under a name is known, so that keeping it loses nothing unseen.
    pub(crate) fn is_read(&self, name: &str) -> bool {
        self.read.iter().any(|prefix| name.starts_with(prefix))
    }

    pub(crate) fn take_in(&mut self, read: Option<String>, documents: Vec<Document>) {
        if let Some(prefix) = read.filter(|prefix| !self.is_read(prefix)) {
            self.read.push(prefix);
        }
        for (name, text) in documents {
            if text.is_empty() {
                self.texts.remove(&name);
            } else {
                self.texts.insert(name, text);
            }
        }
    }
}

/// The `version` of a document in the first form of its kind. No other number is read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) struct FirstVersion;

impl From<FirstVersion> for u32 {
    fn from(_: FirstVersion) -> Self {
        1
    }
}

impl TryFrom<u32> for FirstVersion {
    type Error = &'static str;

    fn try_from(version: u32) -> Result<Self, Self::Error> {
        if version == 1 { Ok(Self) } else { Err("a later version of Benben wrote it") }
    }
}
