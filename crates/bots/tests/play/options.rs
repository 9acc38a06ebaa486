//! Every level moves legally from every seat, under any options.

use benben_bots::{Decision, Level};
use benben_rules::{About, Setup, Values};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{contest, decision};

/// Draws a value for each option, again and again until they fit together.
fn any_setup(about: &About, players: u8, rng: &mut ChaCha8Rng) -> Setup {
    loop {
        let mut value = |values: &Values| match values {
            Values::Choice(choices) => choices.choose(rng).unwrap().value.to_owned(),
            Values::Number { range, .. } => rng.random_range(range.clone()).to_string(),
            Values::List { items, .. } => {
                let count = rng.random_range(1..=usize::from(players));
                items.sample(rng, count).copied().collect::<Vec<_>>().join(",")
            }
        };
        let options = about.options.iter().map(|spec| (spec.key, value(&spec.values)));
        if let Ok(setup) = Setup::new(about.id, players.into(), options) {
            return setup;
        }
    }
}

fn setups(for_each_count: usize) -> Vec<Setup> {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let tables =
        benben_rules::games().flat_map(|game| game.players.clone().map(move |n| (game, n)));
    let tables = tables.flat_map(|table| std::iter::repeat_n(table, for_each_count));
    tables.map(|(about, players)| any_setup(about, players, &mut rng)).collect()
}

#[test]
fn easy_plays_whole_games_against_itself_and_beats_random_play() {
    let (mut games, mut wins) = (0, 0);
    for setup in setups(8) {
        contest(setup.clone(), &[Level::Easy], 1);
        let report = contest(setup, &[Level::Easy, Level::Random], 2);
        (games, wins) = (games + report.games, wins + report.entrants[0].wins);
    }
    assert!(4 * wins >= 3 * games, "{wins} wins in {games} games");
}

#[test]
fn every_level_moves_legally_in_odd_positions_and_after_a_player_leaves() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for setup in setups(3) {
        let mut position = setup.start();
        for ply in 0..120 {
            let Some(seat) = position.to_move() else { break };
            let level = match rng.random_range(0..50) {
                0 => Level::Hard,
                1..10 => Level::Normal,
                10..25 => Level::Easy,
                _ => Level::Random,
            };
            match decision(&position, level, rng.random()) {
                Decision::Move(text) => assert_eq!(position.play(&text).ok(), Some(text)),
                Decision::Resign => position.leave(seat),
            }
            if ply == 60 {
                position.leave(benben_rules::Seat(0));
            }
        }
    }
}

#[test]
fn games_with_default_options_end_in_good_time() {
    for about in benben_rules::games() {
        for players in about.players.clone() {
            for (level, games) in [(Level::Easy, 6), (Level::Normal, 1)] {
                let setup = Setup::standard(about.id, players.into()).unwrap();
                let longest = contest(setup, &[level], games).moves.max;
                assert!(longest < 600, "{longest} moves: {level}, {} for {players}", about.id);
            }
        }
    }
}
