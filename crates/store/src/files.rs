//! Writing and moving whole files so that a crash leaves either the old or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use benben_platform::file;

use crate::StoreError;
use crate::error::At;

/// Replaces a file, durably, with one that only its owner can read.
pub fn write_privately(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    replace(path, |file| file.write_all(bytes).at(path))
}

pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    file::replace(path, |file| fill(file).map_err(io::Error::other)).at(path)
}

/// Removes a file or a directory, if it exists.
pub(crate) fn remove(path: &Path) -> Result<(), StoreError> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.at(path),
    }
}

/// Moves a file or directory out of the way, if it exists, and says where it went.
pub(crate) fn set_aside(path: &Path, reason: &str) -> Result<Option<PathBuf>, StoreError> {
    if !path.exists() {
        return Ok(None);
    }
    let aside = spare_name(path, reason);
    file::rename(path, &aside).at(path)?;
    Ok(Some(aside))
}

/// Keeps a copy of a file that is about to be replaced, if it exists, and says where.
pub(crate) fn copy_aside(path: &Path, reason: &str) -> Result<Option<PathBuf>, StoreError> {
    if !path.exists() {
        return Ok(None);
    }
    let mut original = File::open(path).at(path)?;
    let aside = spare_name(path, reason);
    replace(&aside, |copy| io::copy(&mut original, copy).map(drop).at(&aside))?;
    Ok(Some(aside))
}

/// A name beside `path` that nothing has yet, such as `index.damaged-2`.
fn spare_name(path: &Path, reason: &str) -> PathBuf {
    let mut names = (1_u32..).map(|number| path.with_extension(format!("{reason}-{number}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
