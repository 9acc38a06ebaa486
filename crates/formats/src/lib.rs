//! The bytes of a key file, a journal and a backup, which a daemon and a browser both read and
//! write. It opens no file.
//!
//! This crate is internal. Programs use it through `benben-store`, and only what that crate
//! re-exports stays supported.

pub mod backup;
pub mod batch;
pub mod journal;
pub mod key;
pub mod magic;
