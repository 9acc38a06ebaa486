//! The time and memory that things take.

use std::fs;
use std::ops::Range;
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

    /// Its CPU time so far, in the kernel and out of it, with that of threads that have ended.
    pub(crate) fn cpu_time(&self) -> Result<Duration> {
        /// The user time and the system time, counted from the field after the name.
        const TIMES: Range<usize> = 11..13;
        let figures = fs::read_to_string(self.0.join("stat"))?;
        let (_, fields) = figures.rsplit_once(')').ok_or("the kernel gives no CPU time")?;
        let times = fields.split_whitespace().take(TIMES.end).skip(TIMES.start);
        let ticks = times.map(first_number).sum::<Result<u64>>()?;
        Ok(Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32)
    }

    /// Its resident set, which includes the pages of the program that it has touched.
    pub(crate) fn resident_bytes(&self) -> Result<u64> {
        self.memory("Rss:")
    }

    /// The part of its resident set that no file backs: the heap and the stacks.
    pub(crate) fn anonymous_bytes(&self) -> Result<u64> {
        self.memory("Anonymous:")
    }

    fn memory(&self, field: &str) -> Result<u64> {
        let summary = fs::read_to_string(self.0.join("smaps_rollup"))?;
        let (_, rest) = summary.split_once(field).ok_or("the kernel gives no memory figures")?;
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
