//! Writing and moving whole files so that a crash leaves either the old or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::StoreError;
use crate::error::At;

fn parent(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces a file, durably, with one that only its owner can read.
pub fn write_privately(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    replace(path, |file| file.write_all(bytes))
}

pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), StoreError> {
    let mut file = NamedTempFile::new_in(parent(path))
        // Its own message would name the temporary file, which nobody asked for.
        .map_err(|error| io::Error::from(error.kind()))
        .at(path)?;
    fill(file.as_file_mut()).and_then(|()| file.as_file().sync_all()).at(path)?;
    file.persist(path).map_err(|failure| failure.error).at(path)?;
    File::open(parent(path)).and_then(|dir| dir.sync_all()).at(path)
}

/// A name beside `path` that nothing has yet, such as `index.damaged-2`.
pub(crate) fn spare_name(path: &Path, reason: &str) -> PathBuf {
    let names = (1_u32..).map(|number| path.with_extension(format!("{reason}-{number}")));
    names.into_iter().find(|name| !name.exists()).unwrap_or_default()
}

/// Moves a file or directory out of the way, if it exists. Nothing is ever deleted.
pub(crate) fn set_aside(path: &Path, reason: &str) -> Result<Option<PathBuf>, StoreError> {
    if !path.exists() {
        return Ok(None);
    }
    let aside = spare_name(path, reason);
    fs::rename(path, &aside).at(path)?;
    Ok(Some(aside))
}
