//! The files that commands are told to read and write.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use benben_api::{Code, Failure, Home};
use benben_platform::{file, signal};
use benben_protocol::printable;
use benben_store::{StoreError, magic};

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
    write_whole(path, bytes.as_ref()).map_err(unwritable(path))
}

/// Leaves an ordinary file as it was unless all of `bytes` can be written.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::symlink_metadata(path).ok();
    if let Some(old) = &old {
        if !old.is_file() {
            // A link, a pipe or a device is written through, and never replaced.
            return fs::write(path, bytes);
        }
        // A rename would get round the file's own protection.
        File::options().write(true).open(path)?;
    }
    let draft = tempfile::Builder::new()
        .prefix(".benben-draft-")
        .make_in(directory_of(path), |name| File::create_new(name));
    let (mut draft, name) = match draft {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return fs::write(path, bytes);
        }
        draft => draft?.into_parts(),
    };
    if let Some(old) = &old {
        // Some volumes have no permissions to keep.
        let _ = draft.set_permissions(old.permissions());
    }
    draft.write_all(bytes)?;
    if old.is_some() {
        file::sync(&draft)?;
    }
    drop(draft);
    name.persist(path).map_err(|failure| failure.error)
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_irreplaceable(path: &Path) -> bool {
    /// A backup is a tar file that begins with the key, behind one header.
    const START_BYTES: u64 = 1024;
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let _ = file.take(START_BYTES).read_to_end(&mut start);
    }
    let start = String::from_utf8_lossy(&start);
    start.contains(magic::KEY) || start.starts_with(magic::JOURNAL)
}

pub(crate) fn unwritable<E: Display>(path: &Path) -> impl FnOnce(E) -> Failure {
    move |error| Failure::new(Code::BAD_FILE, format!("cannot write {}: {error}", path.display()))
}

/// Checks where a secret is to go, and refuses to overwrite what may be the only copy of another.
pub(crate) fn check_secret_output(
    home: &Home,
    path: &Path,
    overwrite: bool,
) -> Result<(), Failure> {
    if is_stdio(path) || (path.exists() && !path.is_file()) {
        return Err(unwritable(path)("it is not an ordinary file"));
    }
    let dir = directory_of(path).canonicalize().map_err(unwritable(path))?;
    let target = dir.join(path.file_name().unwrap_or_default());
    let own = [home.key_file(), home.store_dir(), home.config_file()];
    if own.iter().any(|own| own.canonicalize().is_ok_and(|own| target.starts_with(own))) {
        return Err(unwritable(path)("it is part of the home itself; name another file"));
    }
    if overwrite || !path.exists() {
        return Ok(());
    }
    let message = format!("{} exists; choose another name, or add --yes", path.display());
    Err(Failure::new(Code::NEEDS_CONFIRMATION, message))
}

/// Holds off a request to stop, such as Ctrl-C, until `write` has finished or removed its draft.
pub(crate) fn holding_off_stop<T>(write: impl FnOnce(&AtomicBool) -> T) -> T {
    static REQUEST: OnceLock<signal::Stop> = OnceLock::new();
    static SHOULD_STOP: AtomicBool = AtomicBool::new(false);
    // With no handler the write still works, and an interruption is only less tidy.
    let _ = signal::on_stop(|request| {
        // A second request ends a write that hangs.
        if REQUEST.set(request).is_err() {
            request.exit();
        }
        SHOULD_STOP.store(true, Ordering::Relaxed);
    });
    let written = write(&SHOULD_STOP);
    if let Some(request) = REQUEST.get() {
        request.exit();
    }
    written
}

pub(crate) fn store_failure(error: StoreError) -> Failure {
    Failure::new(Code::BAD_FILE, error)
}
