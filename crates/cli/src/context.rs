//! What every command is given: the home, its daemon and the output.

use std::cell::Cell;
use std::path::PathBuf;

use benben_api::call::Ask;
use benben_api::{Client, Code, Failure, Home, launch};

use crate::output::Output;
use crate::service::HomeService;

#[derive(Debug)]
pub(crate) struct Context {
    home_flag: Option<PathBuf>,
    /// A command can make several calls, and speaks of an older daemon once.
    has_offered_restart: Cell<bool>,
    pub(crate) out: Output,
}

impl Context {
    pub(crate) fn new(home_flag: Option<PathBuf>, out: Output) -> Self {
        Self { home_flag, has_offered_restart: Cell::new(false), out }
    }

    /// Only the commands that need a home look for one.
    pub(crate) fn home(&self) -> Result<Home, Failure> {
        Ok(Home::locate(self.home_flag.as_deref())?)
    }

    /// Connects to the daemon, and starts it if need be.
    pub(crate) fn daemon(&self) -> Result<Client, Failure> {
        self.daemon_with(&[])
    }

    /// The same, with flags for a daemon that has to be started.
    pub(crate) fn daemon_with(&self, flags: &[String]) -> Result<Client, Failure> {
        let home = self.home()?;
        let client = launch(&this_program()?, &home, flags)?;
        if !client.is_outdated() || self.has_offered_restart.replace(true) {
            return Ok(client);
        }
        let news = age_of(&client);
        if self.out.confirms(format_args!("{news}. No game is lost by a restart. Restart it?")) {
            benben_daemon::Config::load(&home)?;
            return restart(&home, Some(client), flags);
        }
        self.out.warn(format_args!("{news}; `benben daemon restart` brings it up to date"));
        Ok(client)
    }

    /// Makes one call.
    pub(crate) fn call<C: Ask>(&self, call: C) -> Result<C::Reply, Failure> {
        let mut daemon = self.daemon()?;
        daemon.call(call).map_err(|failure| {
            if failure.code != Code::BAD_REQUEST || !daemon.is_outdated() {
                return failure;
            }
            let advice = "it cannot do this until you run `benben daemon restart`";
            Failure::new(Code::OLD_DAEMON, format!("{}; {advice}", age_of(&daemon)))
        })
    }

    /// Stops the daemon, and says whether one was running.
    pub(crate) fn stop_daemon(&self) -> Result<bool, Failure> {
        let home = self.home()?;
        let stopped = Client::connect(&home)?.map(|client| client.stop(&home)).transpose()?;
        Ok(stopped.is_some())
    }
}

/// Stops any running daemon, and starts this version. A service goes on running it, as it was
/// installed, unless there are flags.
pub(crate) fn restart(
    home: &Home,
    running: Option<Client>,
    flags: &[String],
) -> Result<Client, Failure> {
    let service = if flags.is_empty() { HomeService::in_charge_of(home) } else { None };
    if let Some(running) = running {
        running.stop(home)?;
    }
    match service {
        Some(service) => service.start(home),
        None => launch(&this_program()?, home, flags),
    }
}

pub(crate) fn this_program() -> Result<PathBuf, Failure> {
    benben_platform::process::this_program().map_err(|error| {
        Failure::new(Code::DAEMON, format!("cannot find the benben program itself: {error}"))
    })
}

fn age_of(daemon: &Client) -> String {
    let running = benben_protocol::printable(&daemon.greeting().version);
    format!("The running daemon is Benben {running}, older than this {}", env!("CARGO_PKG_VERSION"))
}
