use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

pub(super) fn uptime() -> Duration {
    #[cfg(target_os = "linux")]
    let clock = ClockId::Boottime;
    // On macOS this one counts sleep.
    #[cfg(not(target_os = "linux"))]
    let clock = ClockId::Monotonic;
    Duration::try_from(clock_gettime(clock)).unwrap_or_default()
}

pub(super) fn boot_id() -> Option<String> {
    if cfg!(target_os = "linux") {
        return std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
    }
    let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
    String::from_utf8(sysctl.args(["-n", "kern.bootsessionuuid"]).output().ok()?.stdout).ok()
}
