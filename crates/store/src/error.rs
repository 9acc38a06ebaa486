//! What can go wrong on disk.

use std::io;
use std::path::{Path, PathBuf};

/// Why something could not be stored or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum StoreError {
    #[error("cannot use {path}: {source}")]
    Io { path: PathBuf, source: io::Error },
    #[error("{0} was written by a newer version of Benben; upgrade to open it")]
    Newer(PathBuf),
    #[error("the index cannot be used or rebuilt ({0}); check the disk for space and errors")]
    Index(String),
    #[error(
        "this is not a whole Benben key, which is one line as `benben key export` gives it; copy \
         it again, or restore it from a backup"
    )]
    BadKey,
    #[error(
        "the key in {0} is damaged; bring it back with `benben key import` or `benben restore`"
    )]
    DamagedKey(PathBuf),
    #[error(
        "{0} is not a whole Benben backup, which is a plain tar file as `benben backup` writes \
         it; copy it again, or unpack it first if it was compressed"
    )]
    BadBackup(PathBuf),
    #[error("the journal {0} is missing or damaged; `benben check` repairs it as far as it can")]
    DamagedJournal(PathBuf),
    #[error("the store is being checked already; try again when that is done")]
    Busy,
    #[error("interrupted, so nothing was written")]
    Interrupted,
}

/// Names the file in an I/O error, unless it only carries an error of the store.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|error| {
            error
                .downcast()
                .unwrap_or_else(|source| StoreError::Io { path: path.to_owned(), source })
        })
    }
}
