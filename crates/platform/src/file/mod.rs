//! Writing files so that they survive a crash, telling a file from a copy, and waiting for a lock.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Waits until a file's content is on the disk itself, or as near as its volume allows.
///
/// Network and FUSE volumes may not offer this. Their refusal is no error, but a failed write is.
pub fn sync(file: &File) -> io::Result<()> {
    system::sync(file, File::sync_all)
}

/// Like [`sync`], but quicker where the file's times can be left out.
pub fn sync_data(file: &File) -> io::Result<()> {
    system::sync(file, File::sync_data)
}

/// Waits until the names in a directory are on the disk, if its volume offers that.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    system::sync_dir(dir)
}

/// Moves a file or directory within a volume, durably, over any file that is at `to`.
///
/// Close both first, and all that is in a directory: Windows may refuse to move what is open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    system::rename(from, to)?;
    sync_dir(parent(to))
}

/// Replaces a file, durably, with one that `fill` writes and only its owner can read.
///
/// A crash leaves either the old file or the new. On Linux the draft has no name until it is whole,
/// so a process that is killed leaves no part of it either. As for [`rename`], close the old file.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let dir = parent(path);
    let draft = system::write_draft(dir, |file| fill(file).and_then(|()| sync(file)))?;
    let mut draft = draft.into_temp_path();
    system::rename(&draft, path)?;
    draft.disable_cleanup(true);
    sync_dir(dir)
}

/// Fills `buffer` from `offset` on. The file's cursor may move.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    system::read_exact_at(file, buffer, offset)
}

/// Writes all of `bytes` from `offset` on. The file's cursor may move.
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    system::write_all_at(file, bytes, offset)
}

/// Text that stays the same while a file is written or moved, and that no copy of it has.
///
/// Stores keep this text and the marks below, so their form must not change.
pub fn identity(path: &Path) -> io::Result<String> {
    system::identity(path)
}

/// Text that changes whenever a file is written. Unlike a time of modification, a program that
/// copies over the file cannot keep it, except on Windows.
pub fn change_mark(path: &Path) -> io::Result<String> {
    system::change_mark(path)
}

/// A [`change_mark`] for a file that nobody has open for writing. On NTFS no copy can keep it.
pub fn closed_change_mark(path: &Path) -> io::Result<String> {
    system::closed_change_mark(path)
}

/// Whether `path` still leads to this open file.
pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    system::is_at(file, path)
}

/// Waits for whoever has locked a file, and gives false if they hold it for longer than `patience`.
/// A file that cannot be opened or locked is held by nobody.
pub fn wait_until_unlocked(path: &Path, patience: Duration) -> bool {
    const PAUSE: Duration = Duration::from_millis(5);
    let Ok(file) = File::open(path) else { return true };
    let began = Instant::now();
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        if began.elapsed() > patience {
            return false;
        }
        thread::sleep(PAUSE);
    }
    // Windows may keep the lock for a while after the file is closed.
    let _ = file.unlock();
    true
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `create` make a file in `dir` under a hidden name, which is removed when it is dropped.
fn hidden_in(
    dir: &Path,
    create: impl FnMut(&Path) -> io::Result<File>,
) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".benben-draft-").make_in(dir, create)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_is_replaced_whole_or_not_at_all() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("key");
        replace(&path, |file| file.write_all(b"first")).unwrap();
        replace(&path, |file| file.write_all(b"second")).unwrap();
        let cut_short = replace(&path, |file| {
            file.write_all(b"thi")?;
            Err(io::ErrorKind::StorageFull.into())
        });

        assert_eq!(cut_short.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
        assert!(crate::private::is_private(&path).unwrap());
    }

    #[test]
    fn an_error_does_not_name_the_draft() {
        let dir = tempfile::tempdir().unwrap();
        let error = replace(&dir.path().join("missing").join("key"), |_| Ok(())).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
        assert!(!error.to_string().contains("draft"), "{error}");
    }

    #[test]
    fn a_moved_file_keeps_its_identity_and_a_copy_has_another() {
        let dir = tempfile::tempdir().unwrap();
        let [first, moved, copy] = ["first", "moved", "copy"].map(|name| dir.path().join(name));
        fs::write(&first, "one").unwrap();
        let original = identity(&first).unwrap();
        rename(&first, &moved).unwrap();
        fs::copy(&moved, &copy).unwrap();

        assert_eq!(identity(&moved).unwrap(), original);
        assert_ne!(identity(&copy).unwrap(), original);
        let file = File::open(&moved).unwrap();
        assert!(is_at(&file, &moved).unwrap() && !is_at(&file, &copy).unwrap());
    }

    #[test]
    fn reading_leaves_the_marks_and_writing_changes_them() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("journal");
        let marks = || [change_mark(&path).unwrap(), closed_change_mark(&path).unwrap()];
        fs::write(&path, "abcdef").unwrap();
        let before = marks();

        let mut middle = [0; 2];
        read_exact_at(&File::open(&path).unwrap(), &mut middle, 2).unwrap();
        assert_eq!((&middle, marks()), (b"cd", before.clone()));

        write_all_at(&File::options().write(true).open(&path).unwrap(), b"XYZ", 5).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"abcdeXYZ");
        assert!(marks().iter().zip(&before).all(|(now, then)| now != then));
    }
}
