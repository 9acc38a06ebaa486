//! The files that commands are told to read and write.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use benben_api::{Code, Failure};
use benben_protocol::printable;
use benben_store::StoreError;

/// Whether a path is the `-` that stands for standard input or output.
pub(crate) fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// A path as it is safe to print. Other people choose the names of the records that they send.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Writes a result. It replaces any file but one that may be the only copy of a key or of games.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    if is_irreplaceable(path) {
        return Err(unwritable(path)("it is a key, a backup or a journal; name another file"));
    }
    std::fs::write(path, bytes).map_err(unwritable(path))
}

fn is_irreplaceable(path: &Path) -> bool {
    /// A backup is a tar file that begins with the key, behind one header.
    const START_BYTES: u64 = 1024;
    let mut start = Vec::new();
    if let Some(Ok(file)) = path.is_file().then(|| File::open(path)) {
        let _ = file.take(START_BYTES).read_to_end(&mut start);
    }
    let start = String::from_utf8_lossy(&start);
    start.contains("benben-secret-key-v") || start.starts_with("benben-journal ")
}

pub(crate) fn unwritable<E: Display>(path: &Path) -> impl FnOnce(E) -> Failure {
    move |error| Failure::new(Code::BAD_FILE, format!("cannot write {}: {error}", path.display()))
}

/// Refuses to overwrite what may be the only copy of a secret.
pub(crate) fn ensure_new(path: &Path, overwrite: bool) -> Result<(), Failure> {
    if is_stdio(path) || (path.exists() && !path.is_file()) {
        return Err(unwritable(path)("it is not an ordinary file"));
    }
    if overwrite || !path.exists() {
        return Ok(());
    }
    let message = format!("{} exists; choose another name, or add --yes", path.display());
    Err(Failure::new(Code::NEEDS_CONFIRMATION, message))
}

pub(crate) fn store_failure(error: StoreError) -> Failure {
    Failure::new(Code::BAD_FILE, error)
}
