use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;

use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group, setrlimit};

/// The most that macOS allows. The usual soft limit, 256 or 1,024, is below a hub's connections.
const OPEN_FILES: u64 = 10_240;
const FIRST_AFTER_STDERR: i32 = 3;

#[allow(unsafe_code)]
pub(super) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: both calls are async-signal-safe, as all must be between fork and exec.
    unsafe {
        command.pre_exec(|| {
            rustix::process::setsid()?;
            // Not closed outright: one of them tells the parent if the exec fails.
            close_fds::set_fds_cloexec(FIRST_AFTER_STDERR, &[]);
            Ok(())
        });
    }
    command.current_dir("/").spawn()
}

/// A child that leads a process group.
pub(super) struct Helper {
    pub(super) child: tokio::process::Child,
}

impl Helper {
    pub(super) fn spawn(command: &mut tokio::process::Command) -> io::Result<Self> {
        Ok(Self { child: command.process_group(0).spawn()? })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // There is an id only until the child is reaped, so it cannot be another process's yet.
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

pub(super) fn prepare_to_serve() -> io::Result<()> {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(OPEN_FILES, |hard| hard.min(OPEN_FILES));
    limit.current = limit.current.map(|soft| soft.max(wanted));
    // With a lower limit, fewer connections are accepted.
    let _ = setrlimit(Resource::Nofile, limit);
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map(drop)
}
