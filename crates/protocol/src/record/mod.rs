//! A game as a JSON file that anyone can check.

mod check;
mod mend;
mod summary;

use serde::{Deserialize, Serialize};

pub use check::{Cause, RecordError, Signatures, read};
use summary::Summary;

use crate::entry::{Body, Signed};
use crate::{GameId, Ledger, PlayerKey, Signature};

const FORMAT: &str = "benben-record";
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: String,
    version: u32,
    id: GameId,
    summary: Summary,
    entries: Vec<Line>,
}

/// An entry with what a person wants to see first.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    body: Body,
    author: PlayerKey,
    game: Option<GameId>,
    signature: Signature,
}

impl From<Line> for Signed {
    fn from(Line { body, author, game, signature }: Line) -> Self {
        Self { author, game, body, signature }
    }
}

impl From<Signed> for Line {
    fn from(Signed { author, game, body, signature }: Signed) -> Self {
        Self { body, author, game, signature }
    }
}

/// Whether a record holds what was said. Team chat is never written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chat {
    /// Write it.
    Keep,
    /// Leave it out.
    Omit,
}

/// Writes the record of a game, with one entry on each line.
pub fn write(ledger: &Ledger, chat: Chat) -> String {
    let lines: Vec<String> = ledger
        .entries()
        .filter(|entry| ledger.is_on_record(entry))
        .filter(|entry| chat == Chat::Keep || !matches!(entry.body, Body::Chat(_)))
        .map(|entry| json(&Line::from(Signed::clone(entry))))
        .collect();
    format!(
        "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"id\": \"{}\",\n  \
         \"summary\": {{\n    {}\n  }},\n  \"entries\": [\n    {}\n  ]\n}}\n",
        ledger.id(),
        Summary::of(ledger, lines.len()).lines().join(",\n    "),
        lines.join(",\n    "),
    )
}

/// No type here has a map with a key that JSON cannot hold, so this cannot fail.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
