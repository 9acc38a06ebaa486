//! One home, and the commands and daemons that run in it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use benben_api::call::{self, Ask};
use benben_api::view::DaemonStatus;
use benben_api::{Client, Event, GameView, Home};
use serde_json::Value;
use tempfile::TempDir;

use crate::binary;
use crate::process::{self, Pid};

/// How long a test waits for an event before it fails. No passing test comes near it.
pub const PATIENCE: Duration = Duration::from_secs(90);

const LOOPBACK: &str = r#"listen = ["/ip4/127.0.0.1/udp/0/quic-v1", "/ip4/127.0.0.1/tcp/0"]"#;

/// A person with a home of their own.
#[derive(Debug)]
pub struct Player {
    name: String,
    scratch: TempDir,
    home: Home,
}

impl Player {
    /// A player whose daemon starts with their first command.
    pub fn new(name: &str) -> Self {
        let scratch = tempfile::Builder::new().prefix("benben-").tempdir().unwrap();
        let home = Home::at(scratch.path().join("home"));
        let player = Self { name: name.to_owned(), scratch, home };
        player.configure("");
        player
    }

    /// A hub that is running, with `settings` as for [`Self::configure`].
    pub fn hub(settings: &str) -> Self {
        let hub = Self::new("hub");
        hub.configure(settings);
        hub.start_hub();
        hub
    }

    /// Writes the config file: the name, loopback and no discovery, and then `settings`.
    pub fn configure(&self, settings: &str) {
        let has_listen = settings.lines().any(|line| line.starts_with("listen ="));
        let listen = if has_listen { "" } else { LOOPBACK };
        let quiet = if settings.contains("[notify]") { "" } else { "notify.desktop = false" };
        let name = Value::from(self.name.as_str());
        let text = format!("name = {name}\ndiscovery = false\n{listen}\n{quiet}\n{settings}\n");
        self.home.create().unwrap();
        fs::write(self.home.config_file(), text).unwrap();
    }

    /// The home.
    pub fn home(&self) -> &Home {
        &self.home
    }

    /// A path outside the home that is removed with it.
    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// `benben` in this home.
    pub fn command(&self) -> Command {
        let mut command = Command::new(binary());
        command.env("BENBEN_HOME", self.home.dir()).current_dir(self.scratch.path());
        command.stdin(Stdio::null());
        command
    }

    /// Runs a command to its end.
    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command().args(arguments).output().unwrap()
    }

    /// What a command that must succeed prints for a person.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}: {arguments:?}: {output:?}", self.name);
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a command that must succeed prints under `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], arguments].concat())).unwrap()
    }

    /// The `error` of a command that must fail.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[&["--json"], arguments].concat());
        assert!(!output.status.success(), "{}: {arguments:?}: {output:?}", self.name);
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["error"].take()
    }

    /// A connection to the daemon, which is started if it is not running.
    #[track_caller]
    pub fn client(&self) -> Client {
        benben_api::launch(&binary(), &self.home, &[]).unwrap()
    }

    /// Makes a call that must succeed.
    #[track_caller]
    pub fn call<C: Ask>(&self, call: C) -> C::Reply {
        match self.client().call(call) {
            Ok(reply) => reply,
            Err(failure) => panic!("{}: {failure:?}", self.name),
        }
    }

    /// Starts the daemon if it is not running.
    pub fn start(&self) -> DaemonStatus {
        self.call(call::Status {})
    }

    /// Starts the daemon as a hub.
    pub fn start_hub(&self) {
        let mut hub = self
            .command()
            .args(["--json", "hub"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut ready = String::new();
        std::io::BufRead::read_line(
            &mut std::io::BufReader::new(hub.stdout.take().unwrap()),
            &mut ready,
        )
        .unwrap();
        std::thread::spawn(move || hub.wait());
        assert!(self.pid().is_some(), "the hub did not start: {ready}");
    }

    /// An address to give to `hub add`.
    pub fn address(&self) -> String {
        self.start().addresses.swap_remove(0)
    }

    /// The daemon's process, if it is running.
    pub fn pid(&self) -> Option<Pid> {
        process::pid(match Client::connect(&self.home) {
            Ok(client) => client?.greeting().pid,
            // A daemon that is frozen, or starved among hundreds, greets nobody.
            Err(_) => self.home.daemon_pid()?,
        })
    }

    /// Stops the daemon cleanly, with SIGTERM.
    #[cfg(unix)]
    pub fn stop(&self) {
        use rustix::process::{Signal, kill_process};
        if self.pid().is_some_and(|pid| kill_process(pid, Signal::TERM).is_ok()) {
            self.wait_for_exit();
        }
    }

    /// Stops the daemon cleanly.
    #[cfg(windows)]
    pub fn stop(&self) {
        if let Some(client) = Client::connect(&self.home).unwrap() {
            client.stop(&self.home).unwrap();
        }
    }

    /// Ends the daemon with no warning.
    pub fn kill(&self) {
        if self.pid().is_some_and(process::kill) {
            self.wait_for_exit();
        }
    }

    /// Returns once no daemon holds the home.
    pub fn wait_for_exit(&self) {
        fs::File::open(self.home.lock_file()).and_then(|lock| lock.lock_shared()).unwrap();
    }

    /// A game as it stands here.
    #[track_caller]
    pub fn game(&self, id: &str) -> GameView {
        self.call(call::Show { id: Some(id.to_owned()) })
    }

    /// Follows a game's events until it is as wanted.
    #[track_caller]
    pub fn wait_for(&self, id: &str, is_wanted: impl Fn(&GameView) -> bool) -> GameView {
        self.follow(Some(id), |event| match event {
            Event::Game(view) if is_wanted(view) => Some(GameView::clone(view)),
            _ => None,
        })
    }

    /// Follows the events of one game, or of all, until `pick` gives something.
    #[track_caller]
    pub fn follow<T>(&self, id: Option<&str>, mut pick: impl FnMut(&Event) -> Option<T>) -> T {
        let call = call::Events { id: id.map(str::to_owned), single: false };
        let (mut events, began) = (self.client().events(call).unwrap(), Instant::now());
        let mut last = None;
        while began.elapsed() < PATIENCE {
            let event = events.next_event().unwrap();
            if let Some(found) = pick(&event) {
                return found;
            }
            if let Event::Game(view) = event {
                last = Some((view.position.ply, view.headline(), view.players, view.warnings));
            }
        }
        panic!("{} waited in vain. The last game was {last:?}\n{}", self.name, self.log());
    }

    /// The daemon's log, and anything that it wrote to standard error.
    pub fn log(&self) -> String {
        let files = [self.home.log_file(), self.home.stderr_file()];
        files.into_iter().flat_map(fs::read_to_string).collect()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.kill();
    }
}
