//! Random play in Eye of Ra, win check included, beside random play in the `goban` crate.
//!
//! Both sides choose moves the same way, under positional superko with no suicide. Each `goban`
//! game is as long as the Eye of Ra game before it, so that both boards fill alike. With five
//! players the whole board is in play, as it is in Go.

use std::time::Duration;

use benben_rules::eye_of_ra::{EyeOfRa, Move, Point};
use benben_rules::{Game, Setup};
use goban::rules::game::Game as Goban;
use goban::rules::{CHINESE, GobanSizes, Move as GobanMove};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rustix::time::{ClockId, clock_gettime};

use crate::Result;
use crate::report::{Row, Unit};

const PLAYERS: u8 = 5;
const GAMES: u32 = 300;

/// How a move is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choosing {
    /// List every legal move, and pick one.
    FromList,
    /// Try random points of the faces in play until one is accepted.
    ByTrial,
}

pub(crate) fn run() -> Result<Vec<Row>> {
    keep_heap();
    let trying = measure("Eye of Ra, trying random points", Choosing::ByTrial)?;
    let listing = measure("Eye of Ra, listing every legal move", Choosing::FromList)?;
    Ok(vec![trying.at_least(3.0), listing.at_least(3.0)])
}

/// Moves in each second of CPU time. The sides take turns, so a busy machine slows both alike.
fn measure(what: &str, choosing: Choosing) -> Result<Row> {
    let start = EyeOfRa::start(PLAYERS, Setup::standard("eye-of-ra", PLAYERS.into())?.options())?;
    let points: Vec<_> = start.variant().in_play().iter().collect();
    let coordinates: Vec<_> = points.iter().map(|point| (point.column(), point.row())).collect();
    let mut rng = SmallRng::seed_from_u64(1);
    let (mut ours, mut theirs, mut moves) = (Duration::ZERO, Duration::ZERO, 0.0);
    for _ in 0..GAMES {
        let began = cpu_time();
        let length = play_benben(start.clone(), choosing, &points, &mut rng);
        let between = cpu_time();
        play_goban(length, choosing, &coordinates, &mut rng);
        ours += between - began;
        theirs += cpu_time() - between;
        moves += f64::from(length);
    }
    let row = Row::new(what, Unit::PerSecond, moves / ours.as_secs_f64());
    Ok(row.beside(moves / theirs.as_secs_f64()))
}

/// Makes glibc keep its heap between games, for the rest of this process, by freeing a large block.
///
/// `goban` copies its board at every move, so much of its time would otherwise go on page faults.
fn keep_heap() {
    drop(std::hint::black_box(vec![1_u8; 24 << 20]));
}

/// Plays to the end, and gives the number of moves.
fn play_benben(mut game: EyeOfRa, choosing: Choosing, points: &[Point], rng: &mut SmallRng) -> u32 {
    let (mut length, mut legal) = (0, Vec::new());
    while game.to_move().is_some() {
        let placed = match choosing {
            Choosing::FromList => {
                legal.clear();
                game.legal_moves(&mut legal);
                legal.pop_if(|mv| *mv == Move::Pass);
                legal.choose(rng).is_some_and(|&mv| game.play(mv).is_ok())
            }
            Choosing::ByTrial => {
                tries(points, rng).any(|point| game.play(Move::Stone(point)).is_ok())
            }
        };
        length += u32::from(placed || game.play(Move::Pass).is_ok());
    }
    length
}

fn play_goban(length: u32, choosing: Choosing, points: &[(u8, u8)], rng: &mut SmallRng) {
    let (mut game, mut legal) = (Goban::new(GobanSizes::Nineteen, CHINESE), Vec::new());
    for _ in 0..length {
        let point = match choosing {
            Choosing::FromList => {
                legal.clear();
                legal.extend(game.legals());
                legal.choose(rng).copied()
            }
            Choosing::ByTrial => tries(points, rng).find(|&at| game.check_point(at).is_none()),
        };
        game.resume();
        game.play(point.map_or(GobanMove::Pass, GobanMove::from));
    }
    std::hint::black_box(&game);
}

/// Random points. A player who is refused as many as there are passes.
fn tries<P: Copy>(points: &[P], rng: &mut SmallRng) -> impl Iterator<Item = P> {
    let count = points.len() as u64;
    (0..count).map(move |_| points[((u64::from(rng.next_u32()) * count) >> 32) as usize])
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
