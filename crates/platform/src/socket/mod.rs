//! A home's control socket, which only its owner can reach. On Windows it is a named pipe.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

/// The daemon's end of a connection.
pub use interprocess::local_socket::tokio::Stream as Accepted;
use interprocess::local_socket::traits::tokio::Listener as _;

/// Where the daemon of one home listens.
#[derive(Clone, Debug)]
pub struct Address(system::Address);

impl Address {
    /// The address for the home in `dir`, however that is spelled.
    pub fn of(dir: &Path) -> Self {
        Self(system::Address::of(&dir.canonicalize().unwrap_or_else(|_| dir.to_owned())))
    }

    /// The socket's path, or the pipe's name.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The directory that guards the socket, and must be this user's alone. A pipe has none.
    pub fn dir(&self) -> Option<&Path> {
        if cfg!(unix) { self.path().parent() } else { None }
    }

    /// Connects, or gives `None` if nobody listens. It never waits long for a frozen listener.
    pub fn connect(&self) -> io::Result<Option<Stream>> {
        Ok(self.0.connect()?.map(Stream))
    }

    /// Listens, within a tokio runtime. The caller holds the home's lock, so any old socket is stale.
    pub fn listen(&self) -> io::Result<Listener> {
        self.0.listen().map(Listener)
    }
}

/// A client's end of a connection.
#[derive(Debug)]
pub struct Stream(system::Stream);

impl Stream {
    /// Has each read or write fail with [`io::ErrorKind::TimedOut`] after waiting this long. Nothing
    /// is lost by that, and it can be tried again.
    pub fn set_timeout(&mut self, timeout: Duration) -> io::Result<()> {
        self.0.set_timeout(timeout)
    }

    /// The process that listens, where the system tells.
    pub fn listener_pid(&self) -> Option<u32> {
        self.0.listener_pid()
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A socket that accepts clients, until it is dropped.
#[derive(Debug)]
pub struct Listener(system::Listener);

impl Listener {
    /// Waits for a client. No client is lost if the wait is cancelled.
    pub async fn accept(&self) -> io::Result<Accepted> {
        self.0.socket.accept().await
    }

    /// False once the socket's file was removed or replaced, so that no client can find it.
    pub fn is_in_place(&self) -> bool {
        self.0.is_in_place()
    }
}

/// A short name that stands for a home.
fn digest(dir: &Path) -> String {
    format!("{:.32}", blake3::hash(dir.as_os_str().as_encoded_bytes()).to_hex())
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::runtime::Runtime;

    use super::*;

    #[test]
    fn a_read_that_timed_out_can_be_tried_again() {
        let (home, runtime) = (tempfile::tempdir().unwrap(), Runtime::new().unwrap());
        let address = Address::of(home.path());
        assert!(address.connect().unwrap().is_none());

        let listener = runtime.block_on(async { address.listen() }).unwrap();
        let mut client = address.connect().unwrap().unwrap();
        let mut server = runtime.block_on(listener.accept()).unwrap();
        assert!(client.listener_pid().is_none_or(|pid| pid == std::process::id()));
        client.set_timeout(Duration::from_millis(10)).unwrap();
        assert_eq!(client.read(&mut [0]).unwrap_err().kind(), io::ErrorKind::TimedOut);

        client.set_timeout(Duration::from_secs(60)).unwrap();
        client.write_all(b"?").unwrap();
        runtime.block_on(async move {
            assert_eq!(server.read_u8().await.unwrap(), b'?');
            server.write_all(b"yes").await.unwrap();
        });
        assert_eq!(io::read_to_string(client).unwrap(), "yes");
    }
}
