//! A move, from one client's request to the other client's event.

use std::thread::sleep;
use std::time::Duration;

use benben_tests::Player;

use crate::bare::Pair;
use crate::rally::Rally;
use crate::report::{Row, median, percentile};
use crate::script::{EYE_OF_RA, GNAQUSH, Script};
use crate::{Result, stock};

const MOVES: usize = 2_000;
/// Every move finds the processes asleep, as it does in a real game.
const PAUSE: Duration = Duration::from_millis(2);

const LONG_GAME: usize = 2_000;
/// One first move is too few to measure, so the first few of many games stand for it.
const FIRST_MOVES: usize = 10;
const FRESH_GAMES: usize = 40;

/// Something that plays one move, and says how long it took.
pub(crate) type Lane<'a> = &'a mut dyn FnMut() -> Result<Duration>;

pub(crate) fn beside_floor() -> Result<Vec<Row>> {
    let [ann, bob, cy, di] = ["Ann", "Bob", "Cy", "Di"].map(Player::new);
    let mut gnaqush = Rally::new([&ann, &bob], whole_games(GNAQUSH, MOVES)?)?;
    let mut eye_of_ra = Rally::new([&cy, &di], whole_games(EYE_OF_RA, MOVES)?)?;
    let (mut floor, mut split) = (Pair::floor()?, Pair::split_floor()?);
    let [gnaqush, split, eye_of_ra, floor] = in_turn(
        MOVES,
        [&mut || gnaqush.play(), &mut || split.play(), &mut || eye_of_ra.play(), &mut || {
            floor.play()
        }],
    )?;

    let mut rows = Vec::new();
    for (game, times) in [("Gnaqush", gnaqush), ("Eye of Ra", eye_of_ra)] {
        for (percent, limit) in [(50, 1.25), (99, 1.5)] {
            let [benben, floor] = [&times, &floor].map(|times| percentile(times, percent));
            let what = format!("A move of {game}, p{percent}");
            rows.push(Row::times(what, benben, floor).at_most(limit));
        }
    }
    rows.push(Row::times("The floor on two threads, p50", median(&split), median(&floor)));
    Ok(rows)
}

pub(crate) fn as_things_grow() -> Result<Vec<Row>> {
    let moves = FRESH_GAMES * FIRST_MOVES;
    let openings = vec![Script::usual(GNAQUSH, 0)?.first(FIRST_MOVES); FRESH_GAMES];
    let [ann, bob, cy, di, ed, flo] = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"].map(Player::new);
    stock::fill(&[&ed, &flo])?;

    let mut first = Rally::new([&ann, &bob], openings.clone())?;
    let mut long = Rally::new([&cy, &di], vec![Script::long(LONG_GAME + moves)?])?;
    let mut stocked = Rally::new([&ed, &flo], openings)?;
    long.skip(LONG_GAME)?;
    let [first, long, stocked] =
        in_turn(moves, [&mut || first.play(), &mut || long.play(), &mut || stocked.play()])?
            .map(|times| median(&times));
    stock::confirm(&ed)?;
    Ok(vec![
        Row::times("A move after 2,000 others, p50", long, first).at_most(1.2),
        Row::times("A move with 10,000 games stored, p50", stocked, first).at_most(1.2),
    ])
}

/// Enough usual games for so many moves.
pub(crate) fn whole_games(game: &str, moves: usize) -> Result<Vec<Script>> {
    let mut scripts: Vec<Script> = Vec::new();
    while scripts.iter().map(|script| script.moves.len()).sum::<usize>() < moves {
        scripts.push(Script::usual(game, scripts.len() as u64)?);
    }
    Ok(scripts)
}

/// Takes one sample from each lane in turn, so that whatever else runs disturbs all alike.
pub(crate) fn in_turn<const N: usize>(
    count: usize,
    mut lanes: [Lane<'_>; N],
) -> Result<[Vec<Duration>; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..count {
        for (lane, samples) in lanes.iter_mut().zip(&mut samples) {
            sleep(PAUSE);
            samples.push(lane()?);
        }
    }
    Ok(samples)
}
