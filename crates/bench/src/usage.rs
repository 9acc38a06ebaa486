//! The time and memory that things take.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use benben_tests::Player;

use crate::Result;

/// A running process, as Linux accounts for it.
#[derive(Debug)]
pub(crate) struct Process(PathBuf);

impl Process {
    pub(crate) fn new(pid: u32) -> Self {
        Self(format!("/proc/{pid}").into())
    }

    /// A player's daemon, which is started if it is not running.
    pub(crate) fn of(player: &Player) -> Self {
        Self::new(player.start().pid)
    }

    /// The CPU time of its threads so far, in the kernel and out of it.
    pub(crate) fn cpu_time(&self) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(self.0.join("task"))? {
            let figures = fs::read_to_string(thread?.path().join("schedstat"))?;
            total += Duration::from_nanos(first_number(&figures)?);
        }
        Ok(total)
    }

    /// Its resident set, which includes the pages of the program that it has touched.
    pub(crate) fn resident_bytes(&self) -> Result<u64> {
        let summary = fs::read_to_string(self.0.join("smaps_rollup"))?;
        let (_, rest) = summary.split_once("Rss:").ok_or("the kernel gives no resident set")?;
        Ok(1024 * first_number(rest)?)
    }
}

fn first_number(text: &str) -> Result<u64> {
    Ok(text.split_whitespace().next().unwrap_or_default().parse()?)
}

/// Does something, and gives the time that went by.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed(), result)
}
