use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_BACKUP_SEMANTICS, READ_CONTROL};

use crate::win32::is_any_of;
use crate::win32::security::{self, Descriptor};

/// How a volume says that it has none, as FAT does on a memory stick.
const NO_ACCESS_LISTS: [u32; 2] = [ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED];

pub(super) fn create_dir_all(dir: &Path) -> io::Result<()> {
    if dir.as_os_str().is_empty() || dir.is_dir() {
        return Ok(());
    }
    if let Some(parent) = dir.parent() {
        create_dir_all(parent)?;
    }
    match fs::create_dir(dir) {
        // Another process was quicker.
        Err(_) if dir.is_dir() => Ok(()),
        created => created.and_then(|()| restrict(dir)),
    }
}

pub(super) fn create_file(path: &Path) -> io::Result<File> {
    // It is not shared at first, so nobody can open it for reading before it has its access list.
    let empty = File::options().write(true).create_new(true).share_mode(0).open(path)?;
    restrict(path)?;
    drop(empty);
    File::options().read(true).write(true).open(path)
}

pub(super) fn restrict(path: &Path) -> io::Result<()> {
    let inheritance = if path.is_dir() { "OICI" } else { "" };
    let user = security::user()?;
    let list = format!("D:P(A;{inheritance};FA;;;{user})(A;{inheritance};FA;;;SY)");
    match Descriptor::parse(&list)?.apply_to(path) {
        Err(error) if is_any_of(&error, &NO_ACCESS_LISTS) => Ok(()),
        applied => applied,
    }
}

pub(super) fn is_private(path: &Path) -> io::Result<bool> {
    let mut options = File::options();
    let file =
        options.access_mode(READ_CONTROL).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
    match Descriptor::of_file(&file) {
        Err(error) if is_any_of(&error, &NO_ACCESS_LISTS) => Ok(false),
        descriptor => descriptor?.admits_only_this_user(),
    }
}

/// Whoever may not change a directory's access list fails in [`restrict`], so the owner is not
/// asked for: it is a group if an administrator made the directory, and nobody on FAT.
pub(super) fn is_own_dir(path: &Path) -> io::Result<bool> {
    Ok(fs::symlink_metadata(path)?.is_dir())
}

#[cfg(test)]
pub(super) fn open_to_all(path: &Path) {
    let list = format!("D:P(A;;FA;;;{})(A;;FR;;;WD)", security::user().unwrap());
    Descriptor::parse(&list).unwrap().apply_to(path).unwrap();
}
