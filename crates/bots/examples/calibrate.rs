//! Measures the analysis on games that it was not tuned on. `docs/review.md` has the results.
//!
//!     cargo run --release -p benben-bots --example calibrate -- chances gnaqush 3 100 nirvana=3
//!     cargo run --release -p benben-bots --example calibrate -- blunders eye-of-ra 2 50

use std::convert::Infallible;
use std::error::Error;

use benben_bots::analysis::{judge, mistakes};
use benben_bots::arena::{Match, Outcome};
use benben_bots::{Decision, Level, Search, decide};
use benben_rules::{Position, Seat, Setup};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const USAGE: &str = "give chances or blunders, a game, its players, a count, and any options";
/// The weights were fitted to the games of seed 0.
const SEED: u64 = 1;
/// The blunders that are tried in one game, until one loses it.
const TRIES: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [what, game, players, count, options @ ..] = &words[..] else { return Err(USAGE.into()) };
    let options = options.iter().filter_map(|option| option.split_once('='));
    let contest = Match::new(Setup::new(game, players.parse()?, options)?, 1, SEED)?;
    match what.as_str() {
        "chances" => report_chances(&contest, count.parse()?),
        "blunders" => report_blunders(&contest, count.parse()?),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// A chance that was given to one side, and whether that side won.
struct Forecast {
    fifths: usize,
    chance: f32,
    has_won: bool,
}

fn report_chances(contest: &Match, games: u32) {
    let all: Vec<_> =
        (0..games).into_par_iter().flat_map_iter(|game| forecasts(contest, game)).collect();
    let outcome = |forecast: &Forecast| f32::from(u8::from(forecast.has_won));
    for fifths in 1..5 {
        let then = all.iter().filter(|forecast| forecast.fifths == fifths);
        let brier = mean(then.map(|forecast| (forecast.chance - outcome(forecast)).powi(2)));
        println!("Brier score after {fifths}/5 of a game: {brier:.3}");
    }
    for band in 0..5 {
        let within = || all.iter().filter(|it| ((it.chance * 5.0) as usize).min(4) == band);
        let (said, won) = (mean(within().map(|it| it.chance)), mean(within().map(outcome)));
        println!("{} forecasts of {said:.3} on average: {won:.3} won", within().count());
    }
}

/// Each side's chance after each fifth of a game of `normal` against itself.
fn forecasts(contest: &Match, game: u32) -> Vec<Forecast> {
    let (mut forecasts, outcome) = (Vec::new(), play(contest, game, Level::Normal, &[], false));
    let Some(Outcome { moves, winners, .. }) = outcome else { return forecasts };
    let (positions, seats) = (positions(contest, &moves), contest.setup().seats());
    for fifths in 1..5 {
        let ply = moves.len() * fifths / 5;
        let Some(judgement) = judge(&positions[ply], &moves[ply]) else { continue };
        let mut sides: Vec<_> = seats.iter().collect();
        sides.dedup_by_key(|&mut seat| positions[0].side(seat));
        forecasts.extend(sides.into_iter().map(|seat| Forecast {
            fifths,
            chance: judgement.chances[seat.index()],
            has_won: winners.contains(seat),
        }));
    }
    forecasts
}

fn report_blunders(contest: &Match, games: u32) {
    let found: Vec<_> = (0..games).into_par_iter().filter_map(|it| is_found(contest, it)).collect();
    let hits = found.iter().filter(|&&is_found| is_found).count();
    println!("The blunder is among the three costliest moves in {hits} of {} games", found.len());
}

/// Puts a random move in place of one of the winner's, in a game of `hard` against itself. If the
/// winner then loses, it says whether that move is among the three costliest of both sides.
fn is_found(contest: &Match, game: u32) -> Option<bool> {
    let sound = play(contest, game, Level::Hard, &[], false)?;
    let movers: Vec<Seat> =
        positions(contest, &sound.moves).iter().filter_map(Position::to_move).collect();
    let mut rng = ChaCha8Rng::seed_from_u64(game.into());
    let (ply, spoilt) = (0..TRIES).find_map(|_| {
        let own = (0..movers.len()).filter(|&ply| sound.winners.contains(movers[ply]));
        let ply = own.choose(&mut rng)?;
        let spoilt = play(contest, game, Level::Hard, &sound.moves[..ply], true)?;
        (!spoilt.winners.is_empty() && !spoilt.winners.contains(movers[ply]))
            .then_some((ply, spoilt.moves))
    })?;
    let loss = |(before, mv): (&Position, &String)| judge(before, mv).map_or(0.0, |it| it.loss);
    let costliest = mistakes(positions(contest, &spoilt).iter().zip(&spoilt).map(loss));
    Some(costliest.iter().take(3).any(|&costly| costly == ply + 1))
}

/// Plays `opening`, then one random move if there is to be a `blunder`, and then on to the end.
fn play(
    contest: &Match,
    game: u32,
    level: Level,
    opening: &[String],
    blunder: bool,
) -> Option<Outcome> {
    let outcome = contest.play::<Infallible>(game, |turn| {
        let level =
            if blunder && turn.moves.len() == opening.len() { Level::Random } else { level };
        let known = opening.get(turn.moves.len()).cloned().map(Decision::Move);
        let chosen = || decide(turn.position, &Search::unhurried(level, turn.seed));
        Ok(known.or_else(chosen).unwrap_or(Decision::Resign))
    });
    outcome.ok()
}

/// The position before each move.
fn positions(contest: &Match, moves: &[String]) -> Vec<Position> {
    let step = |position: &mut Position, mv: &String| {
        let before = position.clone();
        position.play(mv).ok().map(|_| before)
    };
    moves.iter().scan(contest.setup().start(), step).collect()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
