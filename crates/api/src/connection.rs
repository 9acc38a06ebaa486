//! Lines to and from a daemon, with no wait on one that has frozen.
//!
//! A call may rightly take minutes, so no call has a deadline. But a daemon greets each new
//! connection at once, so after a silence a second connection tells whether it is still alive.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Write};
use std::time::Duration;

use benben_platform::process;
use benben_platform::socket::{Address, Stream};

use crate::{Code, Failure, Home};

/// A wait is counted in these, and not by the clock, so that a computer's sleep is no silence.
const STEP: Duration = Duration::from_secs(1);
const STEPS_TO_GREET: u32 = 8;
const BUFFER_BYTES: usize = 64 * 1024;

#[derive(Debug)]
pub(crate) struct Connection {
    home: Home,
    stream: BufReader<Stream>,
    pid: Option<u32>,
}

impl Connection {
    /// Connects and reads the daemon's first line, or gives `None` if nothing listens.
    pub(crate) fn open(home: &Home) -> Result<Option<(Self, Vec<u8>)>, Failure> {
        let socket = home.socket()?;
        let stream = match Address::of(home.dir()).connect() {
            Ok(Some(stream)) => stream,
            Ok(None) => return Ok(None),
            Err(error) if is_timeout(&error) => return Err(unanswering(home, home.daemon_pid())),
            Err(error) => {
                let message = format!("cannot connect to {}: {error}", socket.display());
                return Err(Failure::new(Code::DAEMON, message));
            }
        };
        let pid = stream.listener_pid().or_else(|| home.daemon_pid());
        let stream = BufReader::with_capacity(BUFFER_BYTES, stream);
        let mut connection = Self { home: home.clone(), stream, pid };
        connection.check_after(STEP)?;
        Ok(connection.read_greeting()?.map(|greeting| (connection, greeting)))
    }

    /// A daemon that is stopping closes the connection instead.
    fn read_greeting(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let mut line = Vec::new();
        for _ in 0..STEPS_TO_GREET {
            match self.stream.read_until(b'\n', &mut line) {
                Ok(_) => return Ok(line.ends_with(b"\n").then_some(line)),
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => return Ok(None),
                Err(error) if !is_timeout(&error) => return Err(gone(error)),
                Err(_) if self.pid.is_some_and(process::is_suspended) => break,
                Err(_) => {}
            }
        }
        Err(unanswering(&self.home, self.pid))
    }

    /// Sets how long a silence lasts before the daemon is checked on.
    pub(crate) fn check_after(&mut self, silence: Duration) -> Result<(), Failure> {
        self.stream.get_mut().set_timeout(silence).map_err(gone)
    }

    pub(crate) fn read_line(&mut self) -> Result<String, Failure> {
        let mut line = Vec::new();
        while let Err(error) = self.stream.read_until(b'\n', &mut line) {
            self.wait_on(error)?;
        }
        if line.pop() != Some(b'\n') {
            return Err(gone("it closed the connection"));
        }
        String::from_utf8(line).map_err(gone)
    }

    pub(crate) fn write_all(&mut self, mut bytes: &[u8]) -> Result<(), Failure> {
        while !bytes.is_empty() {
            match self.stream.get_mut().write(bytes) {
                Ok(0) => return Err(gone("it closed the connection")),
                Ok(count) => bytes = &bytes[count..],
                Err(error) => self.wait_on(error)?,
            }
        }
        Ok(())
    }

    /// Succeeds if a read or write that failed with `error` is worth trying again.
    fn wait_on(&self, error: io::Error) -> Result<(), Failure> {
        match error.kind() {
            io::ErrorKind::Interrupted => Ok(()),
            // If nothing listens any more, the daemon is about to close this connection too.
            io::ErrorKind::TimedOut => Self::open(&self.home).map(drop),
            _ => Err(gone(error)),
        }
    }
}

fn is_timeout(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::TimedOut
}

pub(crate) fn gone(cause: impl Display) -> Failure {
    let message = format!("the daemon stopped answering ({cause}); run the command again");
    Failure::new(Code::DAEMON, message)
}

/// A daemon that runs, but is silent.
pub(crate) fn unanswering(home: &Home, pid: Option<u32>) -> Failure {
    let log = home.log_file();
    let message = match pid {
        Some(pid) if process::is_suspended(pid) => format!(
            "the daemon (process {pid}) is suspended and does not answer; \
             `kill -CONT {pid}` lets it go on"
        ),
        Some(pid) => format!(
            "the daemon (process {pid}) does not answer; see {}. If it stays so, `{}` ends it, \
             and no game is lost",
            log.display(),
            process::kill_command(pid)
        ),
        None => format!("the daemon does not answer; see {}", log.display()),
    };
    Failure::new(Code::DAEMON, message)
}
