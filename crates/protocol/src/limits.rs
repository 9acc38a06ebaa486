//! Every bound on what a game can hold. `docs/protocol.md` says what is dropped past each.
//!
//! [`ORPHANS`], [`PAGE_BYTES`], [`WATCHERS`] and [`ENTRIES_OFF_WALK`] are tuning, and their values may
//! change.

/// Bytes in an encoded offer, which may carry a whole game as its opening.
pub const OFFER_BYTES: usize = 128 * 1024;
/// Bytes in any other encoded entry.
pub const ENTRY_BYTES: usize = 4 * 1024;
/// Bytes in a record's text.
pub const RECORD_BYTES: usize = 32 * 1024 * 1024;
/// Bytes in the text that holds a ticket.
pub const TICKET_BYTES: usize = 8 * 1024;
/// Witnesses of one game.
pub(crate) const WITNESSES: usize = 4;
/// Takebacks in one game.
pub const TAKEBACKS: u16 = 100;
/// Joins held for one offer that carry the pass from a ticket.
pub(crate) const JOINS_WITH_PASS: usize = 64;
/// Joins held for one offer that carry no pass.
pub const JOINS_WITHOUT_PASS: usize = 16;
/// Joins held for one offer from one key.
pub const JOINS_PER_KEY: usize = 4;
/// Starts held for one offer. An honest host signs one.
pub(crate) const STARTS: usize = 4;
/// Chat messages held from one player, and from all the watchers together.
pub const CHATS: usize = 1000;
/// Chat messages held from one watcher.
pub const CHATS_PER_WATCHER: usize = 200;
/// Entries of one kind that one author may have at one head.
pub const ENTRIES_PER_HEAD: usize = 4;
/// Entries that one author may have on branches that the walk does not take.
pub const ENTRIES_OFF_WALK: usize = 32;
/// Bytes of entries in one answer to a peer.
pub const PAGE_BYTES: usize = 160 * 1024;
/// Entries of one game that wait in memory for what they name.
pub const ORPHANS: usize = 128;
/// Peers that one game compares entries with, besides its players, witnesses and hubs.
pub const WATCHERS: usize = 64;
/// Hubs of one game.
pub const HUBS: usize = 4;
/// Bots and guests that one daemon has ever brought to one game.
pub(crate) const LOCAL_KEYS: u8 = 16;
