//! Running a bot's search on a thread of its own, within a time budget.

use std::time::{Duration, Instant};

use benben_bots::{Decision, Level, Search, decide};
use benben_rules::Position;

/// Leaves room to store and send the move within two seconds.
pub(crate) const LONGEST_THOUGHT: Duration = Duration::from_millis(1500);

pub(crate) fn think(
    position: Position,
    level: Level,
    budget: Duration,
    done: impl FnOnce(Option<Decision>) + Send + 'static,
) {
    let deadline = Instant::now() + budget;
    let seed = getrandom::u64().unwrap_or_default();
    let work = move || {
        done(decide(&position, &Search { level, seed, stop: &|| Instant::now() >= deadline }));
    };
    if let Err(error) = std::thread::Builder::new().name("bot".to_owned()).spawn(work) {
        tracing::error!("cannot start a bot's thread: {error}");
    }
}
