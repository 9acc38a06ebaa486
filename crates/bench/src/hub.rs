//! A hub that keeps the games of many real daemons, beside one with a tenth of the load.

use std::ops::Range;
use std::thread;
use std::time::Duration;

use benben_tests::Player;

use crate::Result;
use crate::club::{Club, Load, Opponents, joined};
use crate::report::{Row, Unit};
use crate::visitor::Visitor;

const PEERS: usize = 200;
/// Each game has one move in this time, while the cost is measured.
const THINKING: Duration = Duration::from_secs(5);
const PACED: Range<usize> = 0..6;
const FLAT_OUT: Range<usize> = 6..16;

const LARGE_PEERS: usize = 1_000;
const LARGE_THINKING: Duration = Duration::from_secs(40);
const LARGE_PACED: Range<usize> = 0..3;

pub(crate) fn run() -> Result<Vec<Row>> {
    let large = Club::open(PEERS, Opponents::Many)?;
    let small = Club::open(PEERS / 10, Opponents::Many)?;
    let (paced, small_paced) = play_both(&large, &small, PACED, THINKING)?;
    let flat_out = large.play(FLAT_OUT, Duration::ZERO)?;
    small.play(FLAT_OUT, Duration::ZERO)?;
    let lost = large.count_lost(FLAT_OUT.end) + small.count_lost(FLAT_OUT.end);
    let mut rows = vec![
        Row::times("Hub, 200 peers in 1,000 games, CPU for a move", paced.cpu, small_paced.cpu)
            .at_most(1.3),
        Row::new("  moves at that pace", Unit::PerSecond, paced.rate),
        Row::new("  moves flat out, with the peers on its cores", Unit::PerSecond, flat_out.rate),
        Row::new("  CPU for a move, flat out", Unit::Seconds, flat_out.cpu.as_secs_f64()),
        Row::new("  moves lost", Unit::Count, lost as f64).at_most(0.0),
    ];
    rows.extend(memory(&large, &small, PEERS)?);
    Ok(rows)
}

pub(crate) fn large() -> Result<Vec<Row>> {
    let large = Club::open(LARGE_PEERS, Opponents::One)?;
    let small = Club::open(LARGE_PEERS / 10, Opponents::One)?;
    let empty = Player::hub("");
    let (here, there) = (Visitor::of(large.hub())?, Visitor::of(&empty)?);
    let (paced, small_paced) = play_both(&large, &small, LARGE_PACED, LARGE_THINKING)?;
    let (idle_here, idle_there) = (here.bytes_an_hour()?, there.bytes_an_hour()?);
    let lost = large.count_lost(LARGE_PACED.end) + small.count_lost(LARGE_PACED.end);
    let mut rows = vec![
        Row::times("Hub, 1,000 peers in 5,000 games, CPU for a move", paced.cpu, small_paced.cpu)
            .at_most(1.2),
        Row::new("  moves at that pace", Unit::PerSecond, paced.rate),
        Row::new("  moves lost", Unit::Count, lost as f64).at_most(0.0),
        Row::new("  bytes to connect to it", Unit::Bytes, here.bytes_to_connect())
            .beside(there.bytes_to_connect())
            .at_most(1.2),
        Row::new("  bytes to sit idle there, an hour", Unit::Bytes, idle_here)
            .beside(idle_there)
            .at_most(1.2),
    ];
    rows.extend(memory(&large, &small, LARGE_PEERS)?);
    Ok(rows)
}

/// At the same time, so that whatever else runs disturbs both alike.
fn play_both(
    large: &Club,
    small: &Club,
    plies: Range<usize>,
    thinking: Duration,
) -> Result<(Load, Load)> {
    thread::scope(|scope| {
        let small = scope.spawn(|| small.play(plies.clone(), thinking));
        Ok((large.play(plies.clone(), thinking)?, joined(small)?))
    })
}

fn memory(large: &Club, small: &Club, peers: usize) -> Result<[Row; 4]> {
    let for_each_peer = |what, large: f64, small: f64| {
        Row::new(what, Unit::Bytes, (large - small) / (peers - peers / 10) as f64)
    };
    let ([connected, begun], [small_connected, small_begun]) =
        (large.opening_bytes(), small.opening_bytes());
    let (large, small) = (large.hub_bytes()?, small.hub_bytes()?);
    Ok([
        Row::new("  memory", Unit::Bytes, large).beside(small),
        for_each_peer("  memory for each peer with five games", large, small).at_most(0.2e6),
        for_each_peer("    before the first move", begun, small_begun),
        for_each_peer("    before the games", connected, small_connected),
    ])
}
