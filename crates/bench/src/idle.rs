//! A daemon whose games are all waiting, beside a swarm with the same behaviours and no games.

use std::thread::sleep;
use std::time::Duration;

use benben_tests::Player;

use crate::Result;
use crate::bare::Pair;
use crate::rally::Rally;
use crate::report::{Row, Unit};
use crate::script::Script;
use crate::usage::Process;

pub(crate) const GAMES: usize = 20;
/// The last moves are confirmed and indexed within this time.
const SETTLING: Duration = Duration::from_secs(1);
/// Daemons compare each game once in this time, so it holds one round of that.
const WINDOW: Duration = Duration::from_secs(60);

pub(crate) fn run() -> Result<Vec<Row>> {
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    for script in Script::assorted(GAMES)? {
        let half = script.moves.len() / 2;
        Rally::new([&ann, &bob], vec![script])?.skip(half)?;
    }
    let swarms = Pair::idle()?;
    let (daemon, bare) = (Process::of(&ann), swarms.first());

    sleep(SETTLING);
    let before = daemon.cpu_time()?;
    sleep(WINDOW);
    let share = (daemon.cpu_time()? - before).div_duration_f64(WINDOW);
    let memory = daemon.resident_bytes()? as f64;
    Ok(vec![
        Row::new("Idle with 20 open games, memory", Unit::Bytes, memory)
            .beside(bare.resident_bytes()? as f64),
        Row::new("  memory", Unit::Bytes, memory).at_most(40e6),
        Row::new("  of it, heap and stacks", Unit::Bytes, daemon.anonymous_bytes()? as f64)
            .beside(bare.anonymous_bytes()? as f64)
            .at_most(3.0),
        Row::new("  CPU", Unit::Share, share).at_most(0.005),
    ])
}
