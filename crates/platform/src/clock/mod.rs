//! A clock that nobody can set, and that runs on through a restart of the program.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::Duration;

/// The time since this computer started, including any that it spent asleep.
pub fn uptime() -> Duration {
    system::uptime()
}

/// Text that is the same for two readings of [`uptime`] only if they can be compared.
pub fn boot_id() -> Option<String> {
    system::boot_id().map(|id| id.trim().to_owned()).filter(|id| !id.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_runs_within_one_boot() {
        let (boot, before) = (boot_id().unwrap(), uptime());
        std::thread::sleep(Duration::from_millis(50));
        assert!(uptime() > before);
        assert_eq!(boot_id().unwrap(), boot);
    }
}
