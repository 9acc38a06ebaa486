//! WebSockets to Nostr relays. They carry text, and the node gives it meaning.
//!
//! This crate is internal to Benben, and its items may change in any release.

mod dial;
mod socket;
mod sockets;

pub use socket::Arrival;
pub use sockets::Sockets;
