//! The messages of NIP-01 and NIP-42 that the mailbox uses.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::letter::KIND;
use super::{Author, Event, EventId, FRAME_BYTES};

/// Which events a subscription asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "NIP-01 explains them")]
pub struct Filter {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<EventId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<Author>,
    pub kinds: Vec<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<u64>,
    pub limit: usize,
}

impl Filter {
    /// The newest letters by these authors.
    pub fn by(authors: Vec<Author>, limit: usize) -> Self {
        Self { authors, kinds: vec![KIND], limit, ..Self::default() }
    }

    /// One letter.
    pub fn only(id: EventId) -> Self {
        Self { ids: vec![id], kinds: vec![KIND], limit: 1, ..Self::default() }
    }
}

/// What a daemon sends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToRelay {
    /// Store this.
    Event(Event),
    /// Begin a subscription.
    Request(String, Filter),
    /// End one.
    Close(String),
    /// The answer to a challenge.
    Auth(Event),
}

impl ToRelay {
    /// The frame.
    pub fn to_text(&self) -> String {
        match self {
            Self::Event(event) => json!(["EVENT", event]),
            Self::Request(name, filter) => json!(["REQ", name, filter]),
            Self::Close(name) => json!(["CLOSE", name]),
            Self::Auth(event) => json!(["AUTH", event]),
        }
        .to_string()
    }
}

/// What a relay sends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FromRelay {
    /// An event for a subscription. Nothing in it has been checked.
    Event(String, Event),
    /// A subscription has had all the stored events that it will get.
    EndOfStored(String),
    /// The verdict on an event.
    Ok {
        /// The event. Some relays leave it blank when they refuse.
        id: Option<EventId>,
        /// Whether it was taken.
        is_accepted: bool,
        /// Why not.
        reason: String,
    },
    /// The relay has ended a subscription, and says why.
    Closed(String, String),
    /// Words for a person.
    Notice(String),
    /// A challenge.
    Auth(String),
}

impl FromRelay {
    /// Reads a frame, unless it is junk or of a kind that the mailbox has no use for.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > FRAME_BYTES {
            return None;
        }
        let fields: Vec<Value> = serde_json::from_str(text).ok()?;
        let text = |index: usize| fields.get(index)?.as_str().map(str::to_owned);
        Some(match fields.first()?.as_str()? {
            "EVENT" => Self::Event(text(1)?, Event::deserialize(fields.get(2)?).ok()?),
            "EOSE" => Self::EndOfStored(text(1)?),
            "OK" => Self::Ok {
                id: text(1)?.parse().ok(),
                is_accepted: fields.get(2)?.as_bool()?,
                reason: text(3).unwrap_or_default(),
            },
            "CLOSED" => Self::Closed(text(1)?, text(2).unwrap_or_default()),
            "NOTICE" => Self::Notice(text(1)?),
            "AUTH" => Self::Auth(text(1)?),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junk_is_no_frame() {
        let deep = "[".repeat(10_000);
        for text in ["", "{}", "[]", "[1]", r#"["EVENT","a",{}]"#, r#"["OK","a"]"#, &deep] {
            assert_eq!(FromRelay::parse(text), None);
        }
    }

    #[test]
    fn a_refusal_may_name_no_event() {
        let refusal = FromRelay::Ok { id: None, is_accepted: false, reason: "no".to_owned() };
        assert_eq!(FromRelay::parse(r#"["OK","",false,"no"]"#), Some(refusal));
    }
}
