//! Ending a daemon's process from outside.

#[cfg(unix)]
pub(crate) use rustix::process::Pid;

#[cfg(windows)]
pub(crate) type Pid = u32;

#[cfg(unix)]
pub(crate) fn pid(number: u32) -> Option<Pid> {
    Pid::from_raw(number.try_into().ok()?)
}

#[cfg(windows)]
pub(crate) fn pid(number: u32) -> Option<Pid> {
    Some(number)
}

/// Ends a process with no warning, and says whether it was there.
#[cfg(unix)]
pub fn kill(pid: Pid) -> bool {
    rustix::process::kill_process(pid, rustix::process::Signal::KILL).is_ok()
}

/// Ends a process with no warning, and says whether it was there.
#[cfg(windows)]
pub fn kill(pid: Pid) -> bool {
    let mut taskkill = std::process::Command::new("taskkill");
    taskkill.args(["/f", "/pid", &pid.to_string()]).output().unwrap().status.success()
}
