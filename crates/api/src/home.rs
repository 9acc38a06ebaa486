//! Where one player's files live.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

const CONFIG_NAME: &str = "benben.toml";
const SOCKET_NAME: &str = "control.sock";
const OWNER_ONLY: u32 = 0o700;

/// macOS allows 103 bytes in a socket's path, and Linux 107.
const MAX_SOCKET_PATH_BYTES: usize = 103;

/// The directory that holds a player's key, games and logs. It has at most one daemon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    dir: PathBuf,
    config: PathBuf,
}

/// Why a home cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HomeError {
    /// The system names no directory for this user.
    #[error("this user has no home directory; choose a place with --home or BENBEN_HOME")]
    Nowhere,
    /// A directory that must be private belongs to somebody else.
    #[error("{0} is not a directory of your own; remove it or choose another --home")]
    NotOurs(PathBuf),
    /// A daemon, or a command that needs the home to itself, holds the lock.
    #[error("a daemon is already running in {0}; `benben daemon stop` stops it")]
    InUse(PathBuf),
    /// The system refused.
    #[error("cannot use {path}: {source}")]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

/// The sole right to change a home. It ends when this is dropped or the process dies.
#[derive(Debug)]
pub struct HomeLock {
    file: File,
    path: PathBuf,
}

impl Home {
    /// The home that `--home` names, or else `BENBEN_HOME`, or else the platform's usual place.
    pub fn locate(flag: Option<&Path>) -> Result<Self, HomeError> {
        let variable = std::env::var_os("BENBEN_HOME").map(PathBuf::from);
        let mut named = flag.into_iter().chain(variable.as_deref());
        match named.find(|dir| !dir.as_os_str().is_empty()) {
            Some(dir) => Ok(Self::at(dir)),
            None => Self::usual().ok_or(HomeError::Nowhere),
        }
    }

    /// The home in `dir`, which need not exist yet.
    pub fn at(dir: impl AsRef<Path>) -> Self {
        let dir = std::path::absolute(&dir).unwrap_or_else(|_| dir.as_ref().to_owned());
        let usual = Self::usual().filter(|usual| usual.dir == dir);
        usual.unwrap_or_else(|| Self { config: dir.join(CONFIG_NAME), dir })
    }

    fn usual() -> Option<Self> {
        let dirs = ProjectDirs::from("", "", "benben")?;
        let config = dirs.config_dir().join(CONFIG_NAME);
        Some(Self { dir: dirs.data_local_dir().to_owned(), config })
    }

    /// The directory itself.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The config file, which is optional. The usual home keeps it with other programs' settings.
    pub fn config_file(&self) -> PathBuf {
        self.config.clone()
    }

    /// The secret key.
    pub fn key_file(&self) -> PathBuf {
        self.dir.join("key")
    }

    /// The journal and the sled database.
    pub fn store_dir(&self) -> PathBuf {
        self.dir.join("store")
    }

    /// The daemon's log.
    pub fn log_file(&self) -> PathBuf {
        self.dir.join("logs").join("daemon.log")
    }

    /// What a background daemon wrote to its standard error: why it did not start, or a panic.
    pub fn stderr_file(&self) -> PathBuf {
        self.dir.join("logs").join("stderr.log")
    }

    /// The file that the daemon locks.
    pub fn lock_file(&self) -> PathBuf {
        self.run_dir().join("lock")
    }

    /// The control socket. Its directory may not exist, but if it does, it is this user's alone.
    pub fn socket(&self) -> Result<PathBuf, HomeError> {
        // Every spelling of the home must lead to the same socket.
        let dir = self.dir.canonicalize().unwrap_or_else(|_| self.dir.clone());
        let mut socket = dir.join("run").join(SOCKET_NAME);
        if socket.as_os_str().len() > MAX_SOCKET_PATH_BYTES {
            // Not TMPDIR or XDG_RUNTIME_DIR: a service and a shell may disagree about those.
            let name = blake3::hash(dir.as_os_str().as_encoded_bytes()).to_hex();
            socket = format!("/tmp/benben-{}/{}.sock", user_id(), &name[..32]).into();
        }
        match socket.parent().map(keep_private) {
            Some(Err(HomeError::Io { source, .. })) if source.kind() == io::ErrorKind::NotFound => {
            }
            checked => checked.unwrap_or(Ok(()))?,
        }
        Ok(socket)
    }

    /// Makes the directories that are missing, for their owner alone.
    pub fn create(&self) -> Result<(), HomeError> {
        make_dir(&self.dir)?;
        // A directory that holds other things, such as `--home .`, keeps its permissions.
        if fs::read_dir(&self.dir).map_err(failed_at(&self.dir))?.next().is_none() {
            let _ = fs::set_permissions(&self.dir, Permissions::from_mode(OWNER_ONLY));
        }
        for file in [self.lock_file(), self.log_file(), self.socket()?] {
            if let Some(dir) = file.parent() {
                make_dir(dir)?;
                keep_private(dir)?;
            }
        }
        Ok(())
    }

    /// Creates the home and takes its lock, unless somebody holds it.
    pub fn lock(&self) -> Result<HomeLock, HomeError> {
        self.create()?;
        let path = self.lock_file();
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(failed_at(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(HomeLock { file, path }),
            Err(TryLockError::WouldBlock) => Err(HomeError::InUse(self.dir.clone())),
            Err(TryLockError::Error(source)) => Err(HomeError::Io { path, source }),
        }
    }

    /// Whether a daemon holds the home.
    pub fn is_locked(&self) -> bool {
        File::open(self.lock_file()).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Waits for the daemon that holds the home to exit.
    pub(crate) fn wait_until_free(&self) -> Result<(), HomeError> {
        let path = self.lock_file();
        File::open(&path).and_then(|file| file.lock_shared()).map_err(failed_at(&path))
    }

    fn run_dir(&self) -> PathBuf {
        self.dir.join("run")
    }
}

impl HomeLock {
    /// False once the home has been deleted, moved or replaced, so that the lock guards nothing.
    pub fn is_in_place(&self) -> bool {
        match (self.file.metadata(), fs::metadata(&self.path)) {
            (Ok(held), Ok(found)) => (held.dev(), held.ino()) == (found.dev(), found.ino()),
            (_, Err(error)) => error.kind() != io::ErrorKind::NotFound,
            (Err(_), _) => true,
        }
    }
}

fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

fn failed_at(path: &Path) -> impl FnOnce(io::Error) -> HomeError {
    move |source| HomeError::Io { path: path.to_owned(), source }
}

fn make_dir(dir: &Path) -> Result<(), HomeError> {
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(dir).map_err(|error| {
        match error.kind() {
            io::ErrorKind::AlreadyExists => HomeError::NotOurs(dir.to_owned()),
            _ => failed_at(dir)(error),
        }
    })
}

/// Refuses a link or another user's directory, and closes one of our own to everybody else.
fn keep_private(dir: &Path) -> Result<(), HomeError> {
    let found = fs::symlink_metadata(dir).map_err(failed_at(dir))?;
    if !found.is_dir() || found.uid() != user_id() {
        return Err(HomeError::NotOurs(dir.to_owned()));
    }
    if found.mode() & 0o777 != OWNER_ONLY {
        fs::set_permissions(dir, Permissions::from_mode(OWNER_ONLY)).map_err(failed_at(dir))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;
    use std::os::unix::net::UnixListener;

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o777
    }

    #[test]
    fn a_new_home_is_private_and_a_shared_directory_is_left_as_it_is() {
        let dir = tempfile::tempdir().unwrap();
        fs::set_permissions(dir.path(), Permissions::from_mode(0o755)).unwrap();
        let new = Home::at(dir.path().join("new"));
        new.create().unwrap();
        assert_eq!(mode(new.dir()), 0o700);

        let shared = Home::at(dir.path());
        shared.create().unwrap();
        assert_eq!(mode(shared.dir()), 0o755);
        assert_eq!(mode(shared.socket().unwrap().parent().unwrap()), 0o700);
    }

    #[test]
    fn a_long_home_has_one_private_socket_however_it_is_spelled() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().join("long".repeat(40)));
        home.create().unwrap();
        symlink(home.dir(), dir.path().join("short")).unwrap();

        let socket = home.socket().unwrap();
        assert_eq!(Home::at(dir.path().join("short")).socket().unwrap(), socket);
        assert_ne!(Home::at(dir.path().join("LONG".repeat(41))).socket().unwrap(), socket);
        assert_eq!(mode(socket.parent().unwrap()), 0o700);
        UnixListener::bind(&socket).unwrap();
        fs::remove_file(socket).unwrap();
    }

    #[test]
    fn a_link_in_place_of_the_sockets_directory_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        symlink(dir.path(), dir.path().join("run")).unwrap();
        assert!(matches!(Home::at(dir.path()).socket(), Err(HomeError::NotOurs(_))));
    }

    #[test]
    fn the_lock_has_one_holder_and_notices_a_deleted_home() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().join("home"));
        let lock = home.lock().unwrap();
        assert!(matches!(home.lock(), Err(HomeError::InUse(_))));
        assert!(lock.is_in_place());

        fs::remove_dir_all(home.dir()).unwrap();
        let _successor = home.lock().unwrap();
        assert!(!lock.is_in_place());
    }
}
