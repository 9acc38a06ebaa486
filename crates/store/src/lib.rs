//! Everything that a daemon keeps on disk.
//!
//! An append-only journal, synced on every commit, is the durable record. sled holds the same data
//! for look-up. sled neither syncs when asked nor always notices damage, so it is compared with the
//! journal and rebuilt from it whenever they differ.

pub mod backup;
mod batch;
mod error;
mod files;
mod index;
mod journal;
pub mod key;
mod stamp;
mod store;

pub use batch::{Batch, Shelf};
pub use error::StoreError;
pub use files::write_privately;
pub use store::{Audit, Item, Store};
