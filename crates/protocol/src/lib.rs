//! Signed entries, and the agreement that peers reach on them.
//!
//! A [`Ledger`] holds one game's entries and gives the [`Verdict`] on them. A [`table::Table`] is
//! one daemon's part in a game. A [`record`] is a ledger as a file. Nothing here does I/O, reads a
//! clock or draws a random number.

mod access;
pub mod address;
mod blob;
mod cipher;
mod clock;
#[doc(hidden)]
pub mod codec;
pub mod entry;
mod hex;
mod identity;
mod ids;
mod ledger;
pub mod limits;
#[doc(hidden)]
pub mod mailbox;
pub mod record;
#[doc(hidden)]
pub mod score;
#[doc(hidden)]
pub mod slide;
mod sync;
pub mod table;
mod text;
mod ticket;
mod time;
mod unique_keys;
mod uptime;
mod verdict;
pub mod wire;

pub use access::{Access, Channel};
pub use blob::Blob;
pub use clock::{Clock, ClockError};
pub use codec::Malformed;
pub use hex::HexError;
pub use identity::{Identity, PlayerKey, Signature};
pub use ids::{EntryId, GameId, Topic};
pub use ledger::{Extension, Invalid, Ledger, OfferError, Player, Status};
pub use sync::OfferRequest;
/// The first name of [`OfferRequest`].
pub use sync::OfferRequest as Approach;
pub use text::{Label, Line, Name, Text, TextError, Word, printable};
pub use ticket::{Contact, Ticket, TicketError};
pub use time::{Millis, Now};
#[doc(hidden)]
pub use uptime::Uptime;
pub use verdict::{Departure, EndedBy, Grade, Outcome, Timeout, Verdict};
