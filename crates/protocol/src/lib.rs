//! Signed entries, and the agreement that peers reach on them.

mod blob;
mod clock;
mod codec;
pub mod entry;
mod hex;
mod identity;
mod ids;
pub mod limits;
mod text;
mod time;
mod verdict;

pub use blob::Blob;
pub use clock::{Clock, ClockError};
pub use codec::Malformed;
pub use hex::HexError;
pub use identity::{Identity, PlayerKey, Signature};
pub use ids::{EntryId, GameId, Topic};
pub use text::{Label, Line, Name, Text, TextError, Word, printable};
pub use time::{Millis, Now};
pub use verdict::{Departure, EndedBy, Grade, Outcome, Timeout, Verdict};
