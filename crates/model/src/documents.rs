//! The small texts that a face keeps for its player, such as a review's comments.
//!
//! A home has them as files, so that keeping one starts no daemon. A guest has them in its browser.
//! Each is JSON with a version of its own, and nothing here looks inside it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Code, Failure};

/// The most that one document holds.
pub const MAX_BYTES: usize = 512 * 1024;
const MAX_NAME_BYTES: usize = 100;

/// A name, and its text. An empty text is no document.
pub type Document = (String, String);

/// What a face asks. The answer is the documents in question, as they then stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DocumentCall {
    /// Reads those whose names start so.
    Read(String),
    /// Gives a name its text.
    Write(String, String),
}

impl DocumentCall {
    /// The name, or the start of the names, that it is about.
    pub fn name(&self) -> &str {
        let (Self::Read(name) | Self::Write(name, _)) = self;
        name
    }

    /// Refuses a text that is too long, and a name that is not safe for a file on every system.
    pub fn check(&self) -> Result<(), Failure> {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let name = self.name();
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || !name.bytes().all(is_plain) {
            let message = "a document's name has only small letters, digits and dashes";
            return Err(Failure::new(Code::BAD_REQUEST, message));
        }
        if matches!(self, Self::Write(_, text) if text.len() > MAX_BYTES) {
            let message = format!("it would take more than {} KiB", MAX_BYTES / 1024);
            return Err(Failure::new(Code::LIMIT, message));
        }
        Ok(())
    }
}

/// Reads the JSON of a document. One that cannot be read must be left as it is.
pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(|error| {
        let message = format!("the document {name} cannot be read, and is left as it is: {error}");
        Failure::new(Code::BAD_FILE, message)
    })
}
