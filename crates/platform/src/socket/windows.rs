use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use interprocess::local_socket::{self, GenericFilePath, ListenerOptions, ToFsName};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient};
use tokio::runtime::{Builder, Runtime};
use widestring::U16CString;
use windows_sys::Win32::Foundation::ERROR_PIPE_BUSY;
use windows_sys::Win32::System::Pipes::GetNamedPipeServerProcessId;

use crate::win32::security::{self, Descriptor};
use crate::win32::{check, is_any_of};

/// A pipe has no backlog: it is busy from one client's arrival until the daemon has accepted that.
const BUSY_TIMEOUT: Duration = Duration::from_secs(8);
const BUSY_PAUSE: Duration = Duration::from_millis(5);

#[derive(Clone, Debug)]
pub(super) struct Address(PathBuf);

impl Address {
    pub(super) fn of(dir: &Path) -> Self {
        Self(format!(r"\\.\pipe\benben-{}", super::digest(dir)).into())
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn connect(&self) -> io::Result<Option<Stream>> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let Some(pipe) = self.open(&runtime)? else { return Ok(None) };
        // All users share one set of names, so another could have taken this one first.
        if !Descriptor::of_pipe(&pipe)?.is_owned_by_this_user()? {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "another user owns it"));
        }
        Ok(Some(Stream { pipe, runtime, timeout: Duration::MAX }))
    }

    fn open(&self, runtime: &Runtime) -> io::Result<Option<NamedPipeClient>> {
        let (_context, began) = (runtime.enter(), Instant::now());
        while began.elapsed() < BUSY_TIMEOUT {
            match ClientOptions::new().open(&self.0) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                Err(error) if is_any_of(&error, &[ERROR_PIPE_BUSY]) => thread::sleep(BUSY_PAUSE),
                opened => return opened.map(Some),
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// It fails if the name is taken, and refuses clients on other computers.
    pub(super) fn listen(&self) -> io::Result<Listener> {
        let user = security::user()?;
        let access = U16CString::from_str_truncate(format!("O:{user}D:P(A;;GA;;;{user})"));
        let socket = ListenerOptions::new()
            .name(self.path().to_fs_name::<GenericFilePath>()?)
            .security_descriptor(SecurityDescriptor::deserialize(&access)?)
            .create_tokio()?;
        Ok(Listener { socket })
    }
}

/// A blocking pipe has no timeouts, so this drives one that does not block.
#[derive(Debug)]
pub(super) struct Stream {
    pipe: NamedPipeClient,
    runtime: Runtime,
    timeout: Duration,
}

impl Stream {
    pub(super) fn set_timeout(&mut self, timeout: Duration) -> io::Result<()> {
        self.timeout = timeout;
        Ok(())
    }

    #[allow(unsafe_code)]
    pub(super) fn listener_pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: the handle is an open pipe, and `pid` is a place for the answer.
        let found = unsafe { GetNamedPipeServerProcessId(self.pipe.as_raw_handle(), &raw mut pid) };
        check(found).is_ok().then_some(pid)
    }

    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.pipe.read(buffer);
        self.runtime.block_on(async { tokio::time::timeout(self.timeout, read).await? })
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = self.pipe.write(bytes);
        self.runtime.block_on(async { tokio::time::timeout(self.timeout, write).await? })
    }
}

#[derive(Debug)]
pub(super) struct Listener {
    pub(super) socket: local_socket::tokio::Listener,
}

impl Listener {
    /// A pipe has no file that could be removed.
    pub(super) fn is_in_place(&self) -> bool {
        true
    }
}
