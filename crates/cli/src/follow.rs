//! A stream of events that outlasts a restart of the daemon.

use std::time::{Duration, Instant};

use benben_api::{Client, Code, Events, Failure, Home, call};

/// How long a daemon may take to come back. One that was stopped on purpose is not started again.
const RESTART_GRACE: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(crate) struct Follower {
    home: Home,
    subject: call::Events,
    events: Events,
}

impl Follower {
    /// Follows one game, or all.
    pub(crate) fn new(home: Home, daemon: Client, id: Option<String>) -> Result<Self, Failure> {
        let subject = call::Events { id, single: false };
        Ok(Self { home, events: daemon.events(subject.clone())?, subject })
    }

    /// Reads the next event with `read`. After a restart the stream opens afresh.
    pub(crate) fn next<T>(
        &mut self,
        read: fn(&mut Events) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Ok(event) = read(&mut self.events) {
            return Ok(event);
        }
        self.events = self.reconnect()?;
        read(&mut self.events)
    }

    fn reconnect(&self) -> Result<Events, Failure> {
        let began = Instant::now();
        while began.elapsed() < RESTART_GRACE {
            let daemon = Client::connect(&self.home)?;
            if let Some(events) = daemon.and_then(|daemon| daemon.events(self.subject.clone()).ok())
            {
                return Ok(events);
            }
            std::thread::sleep(RETRY_PAUSE);
        }
        Err(Failure::new(Code::DAEMON, "the daemon stopped; run the command again to start it"))
    }
}
