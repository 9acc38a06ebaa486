//! Both games a second time, as plainly as they can be written, sharing no code with the crate.

mod eye_of_ra;
mod gnaqush;
mod go;

use std::collections::BTreeSet;

use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Game, Position, Setup, eye_of_ra::EyeOfRa};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::Value;

use crate::support::{Probe, Rng, describe, every_setup, rng};

trait Reference: Clone {
    fn new(setup: &Setup) -> Self;
    fn legal(&self) -> BTreeSet<String>;
    fn play(&mut self, mv: &str);
    fn leave(&mut self, seat: usize);
    fn to_move(&self) -> Option<usize>;
    fn winners(&self) -> Vec<usize>;
    fn board(&self) -> Value;
    /// How much a move helps to reach the positions that random play misses.
    fn appeal(&self, mv: &str) -> i32;
}

pub(crate) fn perft(setup: &Setup, moves: &str, depth: u8) -> u64 {
    fn after<R: Reference>(mut game: R, mv: &str) -> R {
        game.play(mv);
        game
    }
    fn count<R: Reference>(game: &R, depth: u8) -> u64 {
        match depth {
            1 => game.legal().len() as u64,
            _ => game.legal().iter().map(|mv| count(&after(game.clone(), mv), depth - 1)).sum(),
        }
    }
    let moves = moves.split_whitespace();
    match setup.about().id {
        "gnaqush" => count(&moves.fold(gnaqush::Game::new(setup), after), depth),
        _ => count(&moves.fold(eye_of_ra::Game::new(setup), after), depth),
    }
}

/// Plays both implementations side by side for up to `plies`, and gives the moves and the ending.
fn compare<R: Reference>(
    (mut position, mut reference): (Position, R),
    plies: usize,
    context: &str,
    rng: &mut Rng,
) -> (Vec<String>, Option<String>) {
    let (mut steps, keenness) = (Vec::new(), rng.random_range(1..=12));
    loop {
        let legal = position.legal_moves();
        let winners: Vec<_> = position.won_by().into_iter().map(usize::from).collect();
        assert_eq!(
            (BTreeSet::from_iter(legal.clone()), position.mover().map(usize::from), winners),
            (reference.legal(), reference.to_move(), reference.winners()),
            "{context} after {steps:?}"
        );
        if legal.is_empty() || steps.len() == plies {
            assert_eq!(position.board(), reference.board(), "{context} after {steps:?}");
            return (steps, position.ending());
        }
        if rng.random_ratio(1, 400) {
            let seat = position.active().iter().choose(rng).unwrap();
            position.leave(seat);
            reference.leave(seat.index());
            steps.push(format!("leave:{seat}"));
        } else {
            let some = (0..keenness).filter_map(|_| legal.choose(rng));
            let mv = some.max_by_key(|mv| reference.appeal(mv)).unwrap();
            position.play(mv).unwrap();
            reference.play(mv);
            steps.push(mv.clone());
        }
    }
}

/// Fails unless the games between them met each of these, so that agreement means something.
#[track_caller]
fn assert_met(games: &[(Vec<String>, Option<String>)], expected: &[&str]) {
    let met: BTreeSet<_> = games.iter().flat_map(|(steps, end)| steps.iter().chain(end)).collect();
    for wanted in expected {
        assert!(met.iter().any(|text| text.contains(wanted)), "no game had {wanted:?}");
    }
}

#[test]
fn gnaqush_agrees_in_crowded_corners_with_every_set_of_options() {
    let mut rng = rng(3);
    let play = |setup: Setup| {
        let reference = gnaqush::Game::crowded(&setup, &mut rng);
        let scene = reference.scene();
        let game = setup.start().downcast::<Gnaqush>().unwrap().with_scene(&scene).unwrap();
        let context = format!("{} from {scene}", describe(&setup));
        compare((Position::new(game), reference), 16, &context, &mut rng)
    };
    let games: Vec<_> =
        every_setup(Gnaqush::ABOUT, &mut self::rng(4)).into_iter().map(play).collect();
    assert_met(&games, &["ascend@1", "ascend@5", "@2-5", "Nirvana", "leave:"]);
}

#[test]
fn gnaqush_agrees_over_whole_games() {
    let mut rng = rng(5);
    let setups = every_setup(Gnaqush::ABOUT, &mut rng).into_iter().step_by(29);
    let play = |setup: Setup| {
        compare(
            (setup.start(), gnaqush::Game::new(&setup)),
            usize::MAX,
            &describe(&setup),
            &mut rng,
        )
    };
    let games: Vec<_> = setups.map(play).collect();
    assert_met(&games, &["Nirvana", "no ascension", "every other player left"]);
}

#[test]
fn eye_of_ra_agrees_over_whole_games_with_every_set_of_options() {
    let mut rng = rng(6);
    let setups = [(); 3].map(|()| every_setup(EyeOfRa::ABOUT, &mut rng)).concat();
    let play = |setup: &Setup| {
        compare((setup.start(), eye_of_ra::Game::new(setup)), 700, &describe(setup), &mut rng)
    };
    let games: Vec<_> = setups.iter().map(play).collect();
    assert_met(
        &games,
        &["lives in the Eye", "no stone", "White left", "disqualified", "challenge"],
    );
}
