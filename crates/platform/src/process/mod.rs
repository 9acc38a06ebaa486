//! Starting other processes, and this one's own place and limits.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::{env, io};

use tokio::io::AsyncWriteExt;

/// The path by which this program was started.
///
/// Unlike [`env::current_exe`] it keeps links. Package managers put each version in a directory of
/// its own behind a link, so only the link outlives an upgrade.
pub fn this_program() -> io::Result<PathBuf> {
    // It is kept, since it cannot be worked out once an upgrade has replaced the file.
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(found) = FOUND.get() {
        return Ok(found.clone());
    }
    let running = env::current_exe()?;
    let real = running.canonicalize().unwrap_or_else(|_| running.clone());
    let typed = PathBuf::from(env::args_os().next().unwrap_or_default());
    let found = places_of(&typed)
        .into_iter()
        .find(|place| place.canonicalize().is_ok_and(|target| target == real))
        .and_then(|place| std::path::absolute(place).ok())
        // A path through `..` would last only as long as the directory that it was typed in.
        .filter(|place| !place.components().any(|part| part == std::path::Component::ParentDir));
    Ok(FOUND.get_or_init(|| found.unwrap_or(running)).clone())
}

/// Where a shell would look for a program.
pub(crate) fn places_of(program: &Path) -> Vec<PathBuf> {
    if program.components().count() > 1 {
        return vec![program.to_owned()];
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).map(|dir| dir.join(program)).collect()
}

/// Starts a process that outlives this one, and keeps nothing of its caller's busy: no terminal,
/// no working directory, and no open file but those that `command` gives it.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    system::spawn_detached(command)
}

/// Has this thread give way to all other work, as far as the system lets it.
pub fn give_way() {
    let _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min);
}

/// Runs a program with no window and no output, and gives it `input` to read.
///
/// If the future is dropped first, as by a timeout, the program ends with all that it started.
pub async fn run_helper(command: Command, input: &[u8]) -> io::Result<ExitStatus> {
    let mut command = tokio::process::Command::from(command);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    let mut helper = system::Helper::spawn(&mut command)?;
    if let Some(mut stdin) = helper.child.stdin.take() {
        // The program is free to ignore its input.
        let _ = stdin.write_all(input).await;
    }
    helper.child.wait().await
}

/// Whether a process is known to be stopped, as by Ctrl-Z. Only Linux tells.
pub fn is_suspended(pid: u32) -> bool {
    if !cfg!(target_os = "linux") {
        return false;
    }
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    status.lines().any(|line| line.starts_with("State:\tT"))
}

/// What a person types to end a process that does not answer.
pub fn kill_command(pid: u32) -> String {
    if cfg!(windows) { format!("taskkill /f /pid {pid}") } else { format!("kill -9 {pid}") }
}

/// Lets this process hold many connections, and has a limit on the size of files fail the write,
/// as a full disk does, and not end the process.
pub fn prepare_to_serve() -> io::Result<()> {
    system::prepare_to_serve()
}
