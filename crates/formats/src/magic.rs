//! How the store's files begin, so that others can know them. A version follows each.

/// A secret key, whether alone or as the first file of a backup.
pub const KEY: &str = "benben-secret-key-v";
/// A journal.
pub const JOURNAL: &str = "benben-journal ";
