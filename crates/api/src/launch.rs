//! Starting a daemon in the background.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use benben_platform::process;

use crate::call::Response;
use crate::client::{PATIENCE, RETRY_PAUSE};
use crate::connection::unanswering;
use crate::{Client, Code, Failure, Home};

/// How long to wait for a home that is held by no daemon that we know of.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
const QUOTED_ERROR_CHARS: usize = 300;

/// Connects to the daemon of a home, and first starts `program` with `flags` if none runs.
pub fn launch(program: &Path, home: &Home, flags: &[String]) -> Result<Client, Failure> {
    let began = Instant::now();
    loop {
        if let Some(client) = Client::connect(home)? {
            return Ok(client);
        }
        if home.is_locked() {
            if began.elapsed() > LOCK_PATIENCE {
                return Err(held(home));
            }
            thread::sleep(RETRY_PAUSE);
            continue;
        }
        let mut daemon = spawn(program, home, flags)?;
        let readiness = wait_until_ready(&mut daemon, home);
        thread::spawn(move || daemon.wait());
        match readiness {
            Ok(()) => {
                let stopped = || cannot_start("it stopped as soon as it had started");
                return Client::connect(home)?.ok_or_else(stopped);
            }
            // Another command's daemon was quicker.
            Err(failure) if failure.code == Code::HOME && home.is_locked() => {}
            Err(failure) => return Err(failure),
        }
    }
}

/// Starts `program` as the daemon of a home, for a caller that will end it. Clients can connect
/// once this returns.
pub fn start_daemon(program: &Path, home: &Home) -> Result<Child, Failure> {
    let mut daemon = spawn(program, home, &[])?;
    if let Err(failure) = wait_until_ready(&mut daemon, home) {
        // It may have exited already.
        let _ = daemon.kill().and_then(|()| daemon.wait());
        return Err(failure);
    }
    Ok(daemon)
}

fn spawn(program: &Path, home: &Home, flags: &[String]) -> Result<Child, Failure> {
    home.create()?;
    // On a full disk the daemon goes without.
    let errors = File::create(home.stderr_file()).map_or_else(|_| Stdio::null(), Stdio::from);
    let mut command = Command::new(program);
    command.arg("--home").arg(home.dir()).args(["--json", "daemon", "run", "--detached"]);
    command.args(flags).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors);
    process::spawn_detached(&mut command)
        .map_err(|error| cannot_start(format_args!("{}: {error}", program.display())))
}

/// A daemon's first line of output says that it is ready, or why it is not.
fn wait_until_ready(daemon: &mut Child, home: &Home) -> Result<(), Failure> {
    let (sender, first_line) = mpsc::channel();
    if let Some(output) = daemon.stdout.take() {
        thread::spawn(move || sender.send(BufReader::new(output).lines().next()));
    }
    match first_line.recv_timeout(PATIENCE) {
        Ok(Some(Ok(line))) => match serde_json::from_str(&line) {
            Ok(Response::<()>::Error(failure)) => Err(failure),
            _ => Ok(()),
        },
        Ok(Some(Err(error))) => Err(cannot_start(error)),
        Ok(None) => Err(died(daemon, home)),
        // It is left to go on, in case it is only slow.
        Err(_) => Err(unanswering(home, Some(daemon.id()))),
    }
}

fn died(daemon: &mut Child, home: &Home) -> Failure {
    let status = match daemon.wait() {
        Ok(status) => status,
        Err(error) => return cannot_start(error),
    };
    let errors = fs::read_to_string(home.stderr_file()).unwrap_or_default();
    let said = Vec::from_iter(errors.split_whitespace()).join(" ");
    if said.is_empty() {
        return cannot_start(format_args!("it ended with {status}, and gave no reason"));
    }
    cannot_start(format_args!(
        "it ended with {status}, saying \"{said:.QUOTED_ERROR_CHARS$}\"; see {}",
        home.stderr_file().display()
    ))
}

fn held(home: &Home) -> Failure {
    let message = format!(
        "another program has locked {}, and no daemon answers; let a `restore` finish, or end the \
         benben process that holds it",
        home.lock_file().display()
    );
    Failure::new(Code::DAEMON, message)
}

fn cannot_start(cause: impl Display) -> Failure {
    Failure::new(Code::DAEMON, format!("cannot start the daemon: {cause}"))
}
