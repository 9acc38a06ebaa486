//! From running the daemon to its first answer, with many games stored and with none.

use std::time::Duration;

use benben_tests::Player;

use crate::report::{Row, Unit, median};
use crate::usage::{Process, timed};
use crate::{Result, stock};

const ROUNDS: usize = 21;

#[derive(Default)]
struct Starts {
    times: Vec<Duration>,
    memory: Vec<u64>,
}

impl Starts {
    fn add(&mut self, player: &Player) -> Result<()> {
        let (time, status) = timed(|| player.start());
        self.times.push(time);
        self.memory.push(Process::new(status.pid).resident_bytes()?);
        player.stop();
        Ok(())
    }
}

pub(crate) fn run() -> Result<Vec<Row>> {
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    stock::fill(&[&ann])?;
    let (mut full, mut empty) = (Starts::default(), Starts::default());
    for _ in 0..ROUNDS {
        full.add(&ann)?;
        empty.add(&bob)?;
    }
    stock::confirm(&ann)?;
    ann.kill();
    let (after_kill, _) = timed(|| ann.start());

    Ok(vec![
        Row::times("Start with 10,000 games stored", median(&full.times), median(&empty.times))
            .at_most(2.0),
        Row::new("  memory", Unit::Bytes, median(&full.memory) as f64)
            .beside(median(&empty.memory) as f64)
            .at_most(1.5),
        Row::new("  after a crash, when all is checked", Unit::Seconds, after_kill.as_secs_f64()),
    ])
}
