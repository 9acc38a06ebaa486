//! What holds for the levels in both games.

use std::sync::atomic::{AtomicUsize, Ordering};

use benben_bots::{Decision, Level, Search, decide};
use benben_rules::{Position, Seat};

use crate::{contest, decision, setup};

const GAMES: [(&str, &str); 2] = [("gnaqush", "squatters=ignored"), ("eye-of-ra", "")];

fn middle_game(game: &str) -> Position {
    let mut position = setup(game, 3, "").start();
    for seed in 0..14 {
        let Decision::Move(text) = decision(&position, Level::Easy, seed) else { break };
        position.play(&text).unwrap();
    }
    position
}

#[test]
fn a_seed_gives_one_decision_however_many_threads_there_are() {
    let pools = [1, 3].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build());
    let pools = pools.map(Result::unwrap);
    for (game, _) in GAMES {
        let position = middle_game(game);
        for &level in Level::ALL {
            let decisions = || [0, 1, 2].map(|seed| decision(&position, level, seed));
            assert_eq!(pools[0].install(decisions), pools[1].install(decisions), "{game} {level}");
        }
    }
}

#[test]
fn different_seeds_give_different_games() {
    for (game, options) in GAMES {
        let lengths = contest(setup(game, 2, options), &[Level::Normal], 4).moves;
        assert!(lengths.min < lengths.max, "{game}");
    }
}

#[test]
fn a_stopped_search_gives_up_its_work_and_still_moves() {
    for (game, _) in GAMES {
        let polls_when_stopped_after = |allowed| {
            let (mut position, polls) = (middle_game(game), AtomicUsize::new(0));
            let stop = || polls.fetch_add(1, Ordering::Relaxed) >= allowed;
            match decide(&position, &Search { level: Level::Hard, seed: 1, stop: &stop }) {
                Some(Decision::Move(text)) => position.play(&text).unwrap(),
                other => panic!("{game}: {other:?}"),
            };
            polls.into_inner()
        };
        assert_eq!(polls_when_stopped_after(0), 1, "{game}");
        assert!(polls_when_stopped_after(5) < polls_when_stopped_after(usize::MAX) / 2, "{game}");
    }
}

#[test]
fn there_is_no_decision_once_the_game_is_over() {
    for (game, _) in GAMES {
        let mut position = setup(game, 2, "").start();
        position.leave(Seat(0));
        for &level in Level::ALL {
            assert_eq!(decide(&position, &Search::unhurried(level, 0)), None);
        }
    }
}

#[test]
fn normal_beats_random_play_from_either_seat() {
    for (game, _) in GAMES {
        let report = contest(setup(game, 2, ""), &[Level::Normal, Level::Random], 20);
        assert_eq!(report.entrants[0].wins, 20, "{game}");
    }
}

#[test]
fn each_level_beats_the_one_below() {
    for (game, options) in GAMES {
        for (pair, games) in Level::ALL.windows(2).zip([20, 20, 4]) {
            let report = contest(setup(game, 2, options), &[pair[1], pair[0]], games);
            assert!(report.entrants[0].score.value >= 0.65, "{game}: {pair:?}");
        }
    }
}

#[test]
fn levels_are_read_as_people_type_them() {
    assert_eq!(" Hard ".parse(), Ok(Level::Hard));
    assert!("brutal".parse::<Level>().unwrap_err().to_string().contains("easy, normal, hard"));
}
