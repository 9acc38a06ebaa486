//! Starting a daemon in the background.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::call::Response;
use crate::{Client, Code, Failure, Home};

/// How long to wait for a daemon that another command is starting or stopping.
const PATIENCE: Duration = Duration::from_secs(60);

/// Connects to the daemon of a home, and first starts `program` with `flags` if none runs.
pub fn launch(program: &Path, home: &Home, flags: &[String]) -> Result<Client, Failure> {
    let began = Instant::now();
    loop {
        if let Some(client) = Client::connect(home)? {
            return Ok(client);
        }
        match spawn(program, home, flags) {
            Err(failure) if failure.code != Code::HOME || !home.is_locked() => return Err(failure),
            _ if began.elapsed() > PATIENCE => {
                let log = home.log_file();
                return Err(Failure::new(
                    Code::DAEMON,
                    format!("the daemon does not answer; see {}", log.display()),
                ));
            }
            Ok(()) => {}
            Err(_) => std::thread::sleep(Duration::from_millis(50)),
        }
    }
}

/// Returns once the daemon has said that it is ready, or why it is not.
fn spawn(program: &Path, home: &Home, flags: &[String]) -> Result<(), Failure> {
    let failed = |cause: &dyn std::fmt::Display| {
        Failure::new(Code::DAEMON, format!("cannot start the daemon: {cause}"))
    };
    home.create()?;
    let errors = File::create(home.stderr_file()).map_or_else(|_| Stdio::null(), Stdio::from);
    let mut child = Command::new(program)
        .arg("--home")
        .arg(home.dir())
        .args(["--json", "daemon", "run", "--detached"])
        .args(flags)
        .current_dir("/")
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(errors)
        .spawn()
        .map_err(|error| failed(&error))?;
    let mut line = String::new();
    if let Some(output) = child.stdout.take() {
        BufReader::new(output).read_line(&mut line).map_err(|error| failed(&error))?;
    }
    std::thread::spawn(move || child.wait());
    match serde_json::from_str(&line) {
        Ok(Response::<()>::Error(failure)) => Err(failure),
        _ if line.is_empty() => {
            Err(failed(&format_args!("it exited; see {}", home.stderr_file().display())))
        }
        _ => Ok(()),
    }
}
