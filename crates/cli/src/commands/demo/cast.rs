//! The demo's daemon processes and their homes, which last as long as one value.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use benben_api::call::Response;
use benben_api::{Client, Failure, Home};
use tempfile::TempDir;

use super::failed;
use crate::context::this_program;
use crate::files;

const NAMES: [&str; 8] = ["Isis", "Osiris", "Horus", "Bastet", "Thoth", "Nut", "Geb", "Maat"];
const CONFIG: &str = r#"
listen = ["/ip4/127.0.0.1/udp/0/quic-v1", "/ip4/127.0.0.1/tcp/0"]
discovery = false
notify.desktop = false
"#;

#[derive(Debug)]
pub(super) struct Cast {
    daemons: Vec<Child>,
    homes: TempDir,
}

/// A player whose daemon has been started.
#[derive(Debug)]
pub(super) struct Actor {
    pub(super) name: &'static str,
    pub(super) home: Home,
    announcement: Option<ChildStdout>,
}

impl Cast {
    pub(super) fn start(players: usize) -> Result<Self, Failure> {
        let homes = TempDir::with_prefix("benben-demo-").map_err(failed)?;
        let mut cast = Self { daemons: Vec::new(), homes };
        for name in NAMES.iter().take(players) {
            let home = Home::at(cast.homes.path().join(name));
            home.create()?;
            files::write(&home.config_file(), CONFIG)?;
            let daemon = Command::new(this_program()?)
                .arg("--home")
                .arg(home.dir())
                .args(["--json", "daemon", "run", "--detached"])
                // Ctrl-C must reach only the demo, which then ends them in order.
                .process_group(0)
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .spawn();
            cast.daemons.push(daemon.map_err(failed)?);
        }
        Ok(cast)
    }

    pub(super) fn actors(&mut self) -> Vec<Actor> {
        let actor = |(daemon, name): (&mut Child, &'static str)| Actor {
            name,
            home: Home::at(self.homes.path().join(name)),
            announcement: daemon.stdout.take(),
        };
        self.daemons.iter_mut().zip(NAMES).map(actor).collect()
    }
}

/// The daemons go first, so that none writes into a home that is being removed.
impl Drop for Cast {
    fn drop(&mut self) {
        for daemon in &mut self.daemons {
            // It may have exited already.
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}

impl Actor {
    /// Connects, once the daemon has said that it is ready.
    pub(super) fn connect(&mut self) -> Result<Client, Failure> {
        let line =
            self.announcement.take().and_then(|output| BufReader::new(output).lines().next());
        if let Some(Ok(Response::<()>::Error(failure))) =
            line.and_then(Result::ok).map(|line| serde_json::from_str(&line))
        {
            return Err(failure);
        }
        Client::connect(&self.home)?.ok_or_else(|| failed("a daemon did not start"))
    }
}
