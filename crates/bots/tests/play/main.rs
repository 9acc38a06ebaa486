//! The bots, through their public interface. Every game here is seeded.
#![cfg(test)]

mod analysis;
mod arena;
mod eye_of_ra;
mod gnaqush;
mod levels;
mod options;
mod puzzles;
mod reasons;

use benben_bots::arena::{Match, Outcome, Report};
use benben_bots::{Decision, Level, Search, decide};
use benben_rules::{Position, Setup};

/// A setup with options written as `key=value key=value`.
fn setup(game: &str, players: usize, options: &str) -> Setup {
    Setup::new(game, players, options.split(' ').filter_map(|pair| pair.split_once('='))).unwrap()
}

fn decision(position: &Position, level: Level, seed: u64) -> Decision {
    decide(position, &Search::unhurried(level, seed)).unwrap()
}

/// Plays whole games, and fails on any illegal move.
fn contest(setup: Setup, levels: &[Level], games: u32) -> Report {
    let contest = Match::new(setup, levels.len(), 1).unwrap();
    let play = |game| -> Outcome {
        let outcome = contest.play(game, |turn| {
            Ok::<_, ()>(decision(turn.position, levels[turn.entrant.0], turn.seed))
        });
        outcome.unwrap_or_else(|fault| panic!("{fault:?} in {:?}", contest.setup().options()))
    };
    contest.report(&(0..games).map(play).collect::<Vec<_>>())
}
