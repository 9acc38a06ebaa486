//! Everything that a daemon keeps on disk.
//!
//! An append-only journal, synced on every commit, is the durable record. sled holds the same data
//! for look-up. sled neither syncs when asked nor always notices damage, so it is compared with the
//! journal and rebuilt from it whenever they differ.
//!
//! One thread owns the [`Store`]. Work that grows with the journal can go to another, as a
//! [`Reader`] or as the steps of an [audit](Store::begin_audit), while commits go on.

mod audit;
pub mod backup;
mod catalog;
mod error;
mod files;
mod identity;
mod incoming;
mod index;
mod journal;
pub mod key;
mod layout;
mod lookup;
mod marks;
mod packs;
mod reader;
mod store;
mod watermark;

pub use audit::{Audit, AuditOutput, AuditProgress, AuditStep};
/// The first name of [`Keyspace`].
pub use batch::Keyspace as Shelf;
pub use batch::{Batch, Keyspace};
use benben_formats::batch;
pub use benben_formats::magic;
pub use error::StoreError;
pub use files::write_privately;
pub use reader::Reader;
pub use store::{Item, Store};
