//! The demo's daemon processes and their homes, which last as long as one value.

use std::process::Child;

use benben_api::{Client, Failure, Home, start_daemon};
use tempfile::TempDir;

use super::failed;
use crate::context::this_program;
use crate::files;

const NAMES: [&str; 8] = ["Isis", "Osiris", "Horus", "Bastet", "Thoth", "Nut", "Geb", "Maat"];
/// TCP works on every loopback, and QUIC does not, as under Wine.
const CONFIG: &str = r#"
listen = ["/ip4/127.0.0.1/tcp/0"]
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
}

impl Cast {
    pub(super) fn start(players: usize) -> Result<Self, Failure> {
        let homes = TempDir::with_prefix("benben-demo-").map_err(failed)?;
        let mut cast = Self { daemons: Vec::new(), homes };
        for name in NAMES.iter().take(players) {
            let home = Home::at(cast.homes.path().join(name));
            home.create()?;
            files::write(&home.config_file(), CONFIG)?;
            cast.daemons.push(start_daemon(&this_program()?, &home)?);
        }
        Ok(cast)
    }

    pub(super) fn actors(&self) -> Vec<Actor> {
        let names = NAMES.into_iter().take(self.daemons.len());
        names.map(|name| Actor { name, home: Home::at(self.homes.path().join(name)) }).collect()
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
    pub(super) fn connect(&self) -> Result<Client, Failure> {
        Client::connect(&self.home)?.ok_or_else(|| failed("a daemon has stopped"))
    }
}
