use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use interprocess::ConnectWaitMode;
use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{self, ConnectOptions, GenericFilePath, ListenerOptions};

use crate::{file, private, user};

/// macOS allows 103 bytes in a socket's path, and Linux 107.
const MAX_PATH_BYTES: usize = 103;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(super) struct Address {
    usual: PathBuf,
    /// For a home whose volume is full, or holds no sockets.
    spare: Option<PathBuf>,
}

impl Address {
    pub(super) fn of(dir: &Path) -> Self {
        let inside = dir.join("run").join("control.sock");
        // Not TMPDIR or XDG_RUNTIME_DIR: a service and a shell may disagree about those.
        let outside = format!("/tmp/benben-{}/{}.sock", user::id(), super::digest(dir)).into();
        if inside.as_os_str().len() > MAX_PATH_BYTES {
            Self { usual: outside, spare: None }
        } else {
            Self { usual: inside, spare: Some(outside) }
        }
    }

    pub(super) fn path(&self) -> &Path {
        match self.own_spare() {
            Some(spare) if spare.exists() && !self.usual.exists() => spare,
            _ => &self.usual,
        }
    }

    pub(super) fn connect(&self) -> io::Result<Option<Stream>> {
        match connect(&self.usual)? {
            Some(stream) => Ok(Some(stream)),
            None => self.own_spare().map_or(Ok(None), connect),
        }
    }

    pub(super) fn listen(&self) -> io::Result<Listener> {
        Listener::bind(&self.usual).or_else(|error| {
            self.spare.as_ref().and_then(|spare| Listener::bind(spare).ok()).ok_or(error)
        })
    }

    /// Anybody can make a directory in `/tmp`, and listen in it.
    fn own_spare(&self) -> Option<&Path> {
        let spare = self.spare.as_deref()?;
        private::is_own_dir(spare.parent()?).ok()?.then_some(spare)
    }
}

fn connect(path: &Path) -> io::Result<Option<Stream>> {
    use io::ErrorKind::{ConnectionRefused, NotFound};
    let options = ConnectOptions::new().name(path.to_fs_name::<GenericFilePath>()?);
    match options.wait_mode(ConnectWaitMode::Timeout(CONNECT_TIMEOUT)).connect_sync() {
        Ok(stream) => Ok(Some(Stream(stream))),
        // macOS has a code of its own for a file that is no socket.
        Err(error) if error.raw_os_error() == Some(libc::ENOTSOCK) => Ok(None),
        Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => Ok(None),
        Err(error) => Err(name_timeout(error)),
    }
}

/// Unix reports a socket's timeout as if the socket did not block.
fn name_timeout(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::WouldBlock { io::ErrorKind::TimedOut.into() } else { error }
}

#[derive(Debug)]
pub(super) struct Stream(local_socket::Stream);

impl Stream {
    pub(super) fn set_timeout(&mut self, timeout: Duration) -> io::Result<()> {
        let timeout = Some(timeout);
        match self.0.set_recv_timeout(timeout).and_then(|()| self.0.set_send_timeout(timeout)) {
            // macOS refuses once the other end has closed, and then nothing can block.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            set => set,
        }
    }

    pub(super) fn listener_pid(&self) -> Option<u32> {
        // A process in another namespace is given as 0.
        u32::try_from(self.0.peer_creds().ok()?.pid()?).ok().filter(|&pid| pid != 0)
    }

    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(name_timeout)
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(name_timeout)
    }
}

#[derive(Debug)]
pub(super) struct Listener {
    pub(super) socket: local_socket::tokio::Listener,
    path: PathBuf,
    identity: String,
}

impl Listener {
    fn bind(path: &Path) -> io::Result<Self> {
        let dir = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        private::create_dir_all(dir)?;
        if !private::is_own_dir(dir)? {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        private::restrict(dir)?;
        let _ = fs::remove_file(path);
        let options = ListenerOptions::new().name(path.to_fs_name::<GenericFilePath>()?);
        let socket = options.reclaim_name(false).create_tokio()?;
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok(Self { socket, path: path.to_owned(), identity: file::identity(path)? })
    }

    pub(super) fn is_in_place(&self) -> bool {
        file::identity(&self.path).is_ok_and(|found| found == self.identity)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Otherwise the path may be a later daemon's.
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_home_that_cannot_hold_the_socket_has_one_elsewhere() {
        let home = tempfile::tempdir().unwrap();
        let address = Address::of(home.path());
        fs::create_dir_all(&address.usual).unwrap();

        let listener = address.listen().unwrap();
        assert!(address.connect().unwrap().is_some());
        drop(listener);
        assert!(!address.spare.unwrap().exists());
    }
}
