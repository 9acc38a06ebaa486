//! Files and directories for their owner alone.
//!
//! On Unix that is mode 600 or 700. On Windows it is an access list that names the user and the
//! system, and inherits nothing.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io;
use std::path::Path;

/// Makes a directory, and its missing parents, for their owner. One that exists is left as it is.
pub fn create_dir_all(dir: &Path) -> io::Result<()> {
    system::create_dir_all(dir)
}

/// Makes a file for its owner, and opens it to read and write. It fails if the name is taken.
pub fn create_file(path: &Path) -> io::Result<File> {
    system::create_file(path)
}

/// Closes a file or directory to everybody but its owner. One that is closed already is not
/// touched, so its [`change_mark`](crate::file::change_mark) stays.
pub fn restrict(path: &Path) -> io::Result<()> {
    if is_private(path)? { Ok(()) } else { system::restrict(path) }
}

/// Whether a file or directory is closed to other users.
pub fn is_private(path: &Path) -> io::Result<bool> {
    system::is_private(path)
}

/// Whether this is a directory, and no link to one, that no other user can have put there.
pub fn is_own_dir(path: &Path) -> io::Result<bool> {
    system::is_own_dir(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_made_is_private_and_no_file_is_overwritten() {
        let dir = tempfile::tempdir().unwrap();
        let inner = dir.path().join("outer").join("inner");
        create_dir_all(&inner).unwrap();
        create_dir_all(&inner).unwrap();
        let key = inner.join("key");
        create_file(&key).unwrap();

        assert!(key.ancestors().take(3).all(|path| is_private(path).unwrap()));
        assert!(is_own_dir(&inner).unwrap() && !is_own_dir(&key).unwrap());
        assert_eq!(create_file(&key).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(create_dir_all(&key).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    }

    #[test]
    fn an_open_file_can_be_closed_to_others() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("key");
        std::fs::write(&path, "secret").unwrap();
        system::open_to_all(&path);
        assert!(!is_private(&path).unwrap());

        restrict(&path).unwrap();
        assert!(is_private(&path).unwrap());
        assert_eq!(std::fs::read(&path).unwrap(), b"secret");
    }
}
