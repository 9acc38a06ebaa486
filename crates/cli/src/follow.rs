//! A stream of events that outlasts a restart of the daemon.

use std::time::Duration;

use benben_api::{Client, Code, Events, Failure, Home, call, waiting};

/// How long a daemon may take to come back. One that was stopped on purpose is not started again.
const RESTART_GRACE: Duration = Duration::from_secs(5);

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
        let events = waiting::resubscribe(&self.home, &self.subject, RESTART_GRACE)?;
        events.ok_or_else(|| {
            Failure::new(Code::DAEMON, "the daemon stopped; run the command again to start it")
        })
    }
}
