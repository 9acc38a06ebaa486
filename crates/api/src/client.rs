//! A blocking client for the control socket.

use std::thread;
use std::time::{Duration, Instant};

use benben_platform::process;
use semver::Version;
use serde::de::DeserializeOwned;

use crate::call::{self, Ask, Greeting, Request, Response};
use crate::connection::{Connection, gone, unanswering};
use crate::{Event, Failure, Home, VERSION};

/// How long a daemon may take to start or to stop. It may have an index to rebuild.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);
pub(crate) const RETRY_PAUSE: Duration = Duration::from_millis(10);
/// A stream of events is never silent for more than 10 seconds.
const EVENT_SILENCE: Duration = Duration::from_secs(12);

/// A connection to a running daemon.
///
/// Nothing here waits for ever: a daemon that has frozen is reported within about ten seconds.
#[derive(Debug)]
pub struct Client {
    connection: Connection,
    greeting: Greeting,
}

impl Client {
    /// Connects to the daemon of a home, or gives `None` if none runs. It waits for one that is
    /// starting or stopping.
    pub fn connect(home: &Home) -> Result<Option<Self>, Failure> {
        let began = Instant::now();
        loop {
            if let Some((connection, first_line)) = Connection::open(home)? {
                return Ok(Some(Self { connection, greeting: parse_greeting(&first_line)? }));
            }
            let Some(pid) = home.daemon_pid() else { return Ok(None) };
            if process::is_suspended(pid) || began.elapsed() > PATIENCE {
                return Err(unanswering(home, Some(pid)));
            }
            thread::sleep(RETRY_PAUSE);
        }
    }

    /// What the daemon said of itself.
    pub fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Whether the daemon is from an earlier release than this client.
    pub fn is_outdated(&self) -> bool {
        self.greeting.api < VERSION || is_older(&self.greeting.version, env!("CARGO_PKG_VERSION"))
    }

    /// Makes a call, and waits for its reply.
    pub fn call<C: Ask>(&mut self, call: C) -> Result<C::Reply, Failure> {
        let request = Request { version: VERSION.min(self.greeting.api), call: call.into() };
        let mut line = serde_json::to_vec(&request).map_err(gone)?;
        line.push(b'\n');
        self.connection.write_all(&line)?;
        match read(&mut self.connection)? {
            Response::Ok(reply) => Ok(reply),
            Response::Error(failure) => Err(failure),
        }
    }

    /// Turns the connection into a stream of events.
    pub fn events(mut self, call: call::Events) -> Result<Events, Failure> {
        self.call(call)?;
        self.connection.check_after(EVENT_SILENCE)?;
        Ok(Events(self.connection))
    }

    /// Stops the daemon, and returns once it has let go of the home.
    pub fn stop(mut self, home: &Home) -> Result<(), Failure> {
        self.call(call::Stop {})?;
        let (began, pid) = (Instant::now(), self.greeting.pid);
        // Another command may start the next daemon before we see the home free.
        while home.is_locked() && home.daemon_pid().is_none_or(|holder| holder == pid) {
            if began.elapsed() > PATIENCE {
                return Err(unanswering(home, Some(pid)));
            }
            thread::sleep(RETRY_PAUSE);
        }
        Ok(())
    }
}

/// A stream of events. It ends when the daemon stops, or if it is read too slowly.
#[derive(Debug)]
pub struct Events(Connection);

impl Events {
    /// Waits for the next event, and gives it as the daemon wrote it.
    pub fn next_line(&mut self) -> Result<String, Failure> {
        self.0.read_line()
    }

    /// Waits for the next event.
    pub fn next_event(&mut self) -> Result<Event, Failure> {
        read(&mut self.0)
    }
}

fn read<T: DeserializeOwned>(connection: &mut Connection) -> Result<T, Failure> {
    serde_json::from_str(&connection.read_line()?).map_err(gone)
}

/// A daemon with too many clients refuses in place of greeting.
fn parse_greeting(line: &[u8]) -> Result<Greeting, Failure> {
    serde_json::from_slice(line).map_err(|error| match serde_json::from_slice(line) {
        Ok(Response::<()>::Error(refusal)) => refusal,
        _ => gone(error),
    })
}

/// What is no version at all counts as older.
fn is_older(theirs: &str, ours: &str) -> bool {
    match (Version::parse(theirs), Version::parse(ours)) {
        (Ok(theirs), Ok(ours)) => theirs.cmp_precedence(&ours).is_lt(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_ordered_as_semantic_versions() {
        let ordered = ["0.2.0-rc.1", "0.2.0-rc.2", "0.2.0", "0.9.0", "0.10.0"];
        for pair in ordered.windows(2) {
            assert!(is_older(pair[0], pair[1]) && !is_older(pair[1], pair[0]), "{pair:?}");
        }
        assert!(!is_older("0.2.0", "0.2.0+debian"));
    }
}
