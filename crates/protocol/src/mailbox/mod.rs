//! Letters that travel through Nostr relays, and envelopes for someone who is away.
//!
//! This module is internal. `docs/letters.md` specifies the bytes.

mod envelope;
mod event;
mod frame;
mod hello;
mod letter;
mod relay_url;
mod socket;

pub use envelope::{ENVELOPE_BYTES, Envelope, Notice, Slot};
pub use event::{Author, Event, EventId, EventSignature, PostingKey};
pub use frame::{Filter, FromRelay, ToRelay};
pub use hello::{Greeting, HELLO_RELAYS, Hello};
pub use letter::{Assembler, Item, LETTER_CHARS, LETTER_ROOM, MailAddress, Part, PartId};
pub use relay_url::{RelayUrl, RelayUrlError, TICKET_RELAYS};
pub use socket::{CloseCause, FRAME_BYTES, SOCKETS, SocketCommand, SocketEvent, SocketId};
