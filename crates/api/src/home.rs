//! Where one player's files live.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use benben_platform::path::expand_tilde;
use benben_platform::socket::Address;
use benben_platform::{file, private};
use directories::ProjectDirs;

const CONFIG_NAME: &str = "benben.toml";

/// Whoever asks if a home is locked holds its lock, shared, for an instant.
const LOCK_ATTEMPTS: u32 = 200;
const LOCK_PAUSE: Duration = Duration::from_millis(5);
const KEY_PATIENCE: Duration = Duration::from_secs(10);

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
    /// A daemon's other locks. They come first so that they are closed first.
    marks: Vec<File>,
    file: File,
    home: Home,
}

impl Home {
    /// The home that `--home` names, or else `BENBEN_HOME`, or else the platform's usual place.
    /// A leading `~` is the user's home directory.
    pub fn locate(flag: Option<&Path>) -> Result<Self, HomeError> {
        let variable = std::env::var_os("BENBEN_HOME").map(PathBuf::from);
        let mut named = flag.into_iter().chain(variable.as_deref());
        match named.find(|dir| !dir.as_os_str().is_empty()) {
            Some(dir) => Ok(Self::as_typed(dir)),
            None => Self::usual().ok_or(HomeError::Nowhere),
        }
    }

    /// The home in `dir`, which need not exist yet.
    pub fn at(dir: impl AsRef<Path>) -> Self {
        let dir = std::path::absolute(&dir).unwrap_or_else(|_| dir.as_ref().to_owned());
        let usual = Self::usual().filter(|usual| usual.dir == dir);
        usual.unwrap_or_else(|| Self { config: dir.join(CONFIG_NAME), dir })
    }

    /// Release 1 took `~` for a folder's name, and a key that it left there must not be lost.
    fn as_typed(dir: &Path) -> Self {
        let (literal, meant) = (Self::at(dir), Self::at(expand_tilde(dir)));
        if literal.key_file().exists() && !meant.key_file().exists() { literal } else { meant }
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

    /// The control socket, or on Windows the named pipe. A socket's directory may not exist, but if
    /// it does, it is this user's alone.
    pub fn socket(&self) -> Result<PathBuf, HomeError> {
        let address = Address::of(&self.dir);
        match address.dir().map(keep_private) {
            Some(Err(HomeError::Io { source, .. })) if source.kind() == io::ErrorKind::NotFound => {
            }
            checked => checked.unwrap_or(Ok(()))?,
        }
        Ok(address.path().to_owned())
    }

    /// Makes the directories that are missing, for their owner alone.
    pub fn create(&self) -> Result<(), HomeError> {
        make_dir(&self.dir)?;
        // A directory that holds other things, such as `--home .`, keeps its permissions.
        if fs::read_dir(&self.dir).map_err(failed_at(&self.dir))?.next().is_none() {
            let _ = private::restrict(&self.dir);
        }
        make_private_dir(&self.run_dir())?;
        Address::of(&self.dir).dir().map_or(Ok(()), make_private_dir)?;
        match self.log_file().parent().map(make_private_dir) {
            // A daemon can go without a log, and on a full disk it must.
            Some(Err(HomeError::Io { .. })) => Ok(()),
            made => made.unwrap_or(Ok(())),
        }
    }

    /// Creates the home and takes its lock, unless somebody holds it.
    pub fn lock(&self) -> Result<HomeLock, HomeError> {
        self.create()?;
        let path = self.lock_file();
        let file = open_to_lock(&path).map_err(failed_at(&path))?;
        for _ in 0..LOCK_ATTEMPTS {
            match file.try_lock() {
                Ok(()) if self.is_key_released() => {
                    return Ok(HomeLock { marks: Vec::new(), file, home: self.clone() });
                }
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if self.is_locked() => break,
                Err(TryLockError::WouldBlock) => thread::sleep(LOCK_PAUSE),
                Err(TryLockError::Error(source)) => return Err(HomeError::Io { path, source }),
            }
        }
        Err(HomeError::InUse(self.dir.clone()))
    }

    /// A daemon whose lock file was removed takes a moment to notice and stop. Until then it has
    /// the store open, and only its lock on the key shows that.
    fn is_key_released(&self) -> bool {
        file::wait_until_unlocked(&self.key_file(), KEY_PATIENCE)
    }

    /// Whether a daemon holds the home.
    pub fn is_locked(&self) -> bool {
        File::open(self.lock_file()).is_ok_and(|file| is_refused(file.try_lock_shared()))
    }

    /// The process of the daemon that holds the home, if it has said who it is.
    #[doc(hidden)]
    pub fn daemon_pid(&self) -> Option<u32> {
        if !self.is_locked() {
            return None;
        }
        let file = File::open(self.pid_file()).ok()?;
        if !is_refused(file.try_lock()) {
            return None;
        }
        io::read_to_string(file).ok()?.trim().parse().ok()
    }

    /// It is a dead daemon's unless it is locked.
    fn pid_file(&self) -> PathBuf {
        self.run_dir().join("pid")
    }

    fn run_dir(&self) -> PathBuf {
        self.dir.join("run")
    }
}

impl HomeLock {
    /// False once the home has been deleted, moved or replaced, so that the lock guards nothing.
    pub fn is_in_place(&self) -> bool {
        file::is_at(&self.file, &self.home.lock_file())
            .unwrap_or_else(|error| error.kind() != io::ErrorKind::NotFound)
    }

    /// Says that the holder is a daemon, so that clients wait for its socket and can name it.
    pub fn mark_as_daemon(&mut self) -> io::Result<()> {
        self.hold(File::open(self.home.key_file())?)?;
        let mut pid_file = open_to_lock(&self.home.pid_file())?;
        // Writing over the last one, at the same width, needs no room on a full disk.
        pid_file.write_all(format!("{:10}\n", std::process::id()).as_bytes())?;
        self.hold(pid_file)
    }

    /// The lock is shared, since Windows lets nobody read under an exclusive one.
    fn hold(&mut self, file: File) -> io::Result<()> {
        file.lock_shared()?;
        self.marks.push(file);
        Ok(())
    }
}

/// Windows cannot lock a file that is open only for appending.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn is_refused(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

fn failed_at(path: &Path) -> impl FnOnce(io::Error) -> HomeError {
    move |source| HomeError::Io { path: path.to_owned(), source }
}

fn make_dir(dir: &Path) -> Result<(), HomeError> {
    private::create_dir_all(dir).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => HomeError::NotOurs(dir.to_owned()),
        _ => failed_at(dir)(error),
    })
}

fn make_private_dir(dir: &Path) -> Result<(), HomeError> {
    make_dir(dir)?;
    keep_private(dir)
}

/// Refuses a link or another user's directory, and closes one of our own to everybody else.
fn keep_private(dir: &Path) -> Result<(), HomeError> {
    if !private::is_own_dir(dir).map_err(failed_at(dir))? {
        return Err(HomeError::NotOurs(dir.to_owned()));
    }
    private::restrict(dir).map_err(failed_at(dir))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_daemon_that_holds_the_home_is_named() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path());
        let mut daemon = home.lock().unwrap();
        assert!(home.is_locked() && matches!(home.lock(), Err(HomeError::InUse(_))));
        fs::write(home.key_file(), "").unwrap();
        daemon.mark_as_daemon().unwrap();
        assert_eq!(home.daemon_pid(), Some(std::process::id()));

        drop(daemon);
        assert!(!home.is_locked());
        let _command = home.lock().unwrap();
        assert_eq!(home.daemon_pid(), None);
    }
}

#[cfg(test)]
#[cfg(unix)]
mod unix_tests {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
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
