//! How long the journal is known to have been, kept apart from it.
//!
//! A journal that ends early looks like one whose last write was torn. The watermark tells them
//! apart. It is written after each sync of the journal and is not synced itself, so it costs a
//! commit next to nothing, is exact after a kill, and is never too high after a power cut.
//!
//! Its name changes as the journal grows. An old copy of the store that is laid over the new one
//! then leaves two watermarks, however well it keeps each file's times.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use benben_platform::{file, private};

use crate::error::At;
use crate::{StoreError, files};

/// The 1 is the version of the content: the length, as eight bytes with the lowest first.
const PREFIX: &str = "watermark-1-";

#[derive(Debug)]
pub(crate) struct Watermark {
    file: File,
    path: PathBuf,
    length: u64,
    named_length: u64,
}

impl Watermark {
    /// The store's watermark, if it has exactly one.
    pub(crate) fn find(dir: &Path) -> Option<PathBuf> {
        let [path] = all_in(dir).try_into().ok()?;
        Some(path)
    }

    /// The length that the journal in `dir` has had.
    pub(crate) fn read(dir: &Path) -> Option<u64> {
        let bytes = fs::read(Self::find(dir)?).ok()?;
        Some(u64::from_le_bytes(bytes.try_into().ok()?))
    }

    /// Sets the watermark to `length`, durably, since that may lower it.
    pub(crate) fn reset(dir: &Path, length: u64) -> Result<Self, StoreError> {
        let path = match Self::find(dir) {
            Some(path) => path,
            None => create(dir, length)?,
        };
        let file = File::options().read(true).write(true).open(&path).at(&path)?;
        let watermark = Self { file, path, length, named_length: 0 };
        if Self::read(dir) != Some(length) {
            watermark.write().and_then(|()| file::sync_data(&watermark.file)).at(dir)?;
        }
        Ok(watermark)
    }

    /// A failure leaves it too low, which hides a loss at worst and never invents one.
    pub(crate) fn raise(&mut self, length: u64) {
        debug_assert!(length >= self.length);
        self.length = length;
        let _ = self.write();
    }

    /// This would slow the journal's sync, so it waits for an idle moment.
    pub(crate) fn update_name(&mut self) {
        if self.named_length != self.length {
            let path = self.path.with_file_name(format!("{PREFIX}{}", self.length));
            if fs::rename(&self.path, &path).is_ok() {
                self.path = path;
                self.named_length = self.length;
            }
        }
    }

    fn write(&self) -> io::Result<()> {
        file::write_all_at(&self.file, &self.length.to_le_bytes(), 0)
    }
}

fn create(dir: &Path, length: u64) -> Result<PathBuf, StoreError> {
    for path in all_in(dir) {
        files::remove(&path)?;
    }
    let path = dir.join(format!("{PREFIX}{length}"));
    private::create_file(&path).at(&path)?;
    Ok(path)
}

fn all_in(dir: &Path) -> Vec<PathBuf> {
    let items = fs::read_dir(dir).into_iter().flatten().flatten();
    let watermarks = items.filter(|item| item.file_name().to_string_lossy().starts_with(PREFIX));
    watermarks.map(|item| item.path()).collect()
}
