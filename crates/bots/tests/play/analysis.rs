//! Chances, and what a move costs.

use benben_bots::analysis::{judge, mistakes};
use benben_bots::puzzle::{self, Aim, Goal, Role, Verdict, scene};
use benben_bots::{Decision, Level};
use benben_rules::Seat;

use crate::{decision, setup};

#[test]
fn the_chances_of_the_sides_add_up_to_one_and_a_position_always_gets_the_same() {
    for (game, players) in [("gnaqush", 2), ("gnaqush", 4), ("eye-of-ra", 2), ("eye-of-ra", 4)] {
        let mut position = setup(game, players, "").start();
        for ply in 0..8 {
            let Decision::Move(mv) = decision(&position, Level::Easy, ply) else { panic!() };
            let judgement = judge(&position, &mv).unwrap();
            assert_eq!(judge(&position, &mv).as_ref(), Some(&judgement));
            let mut sides: Vec<_> = (0..).map(Seat).zip(&judgement.chances).collect();
            sides.dedup_by_key(|&mut (seat, _)| position.side(seat));
            let total: f32 = sides.iter().map(|&(_, chance)| chance).sum();
            assert!((total - 1.0).abs() < 1e-4, "{judgement:?}");
            assert!((0.0..=1.0).contains(&judgement.loss), "{judgement:?}");
            assert!(judgement.better.is_none_or(|it| position.clone().play(&it).is_ok()));
            position.play(&mv).unwrap();
        }
        assert_eq!(judge(&position, "nonsense"), None);
    }
}

#[test]
fn a_winning_move_costs_nothing_and_leaves_no_doubt() {
    let living = "black/H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7 K9/H8 J8 L8 M8";
    let endings = [("gnaqush", "f6=A3 g7=B1 nirvana=4,0", "f6-h8"), ("eye-of-ra", living, "K8")];
    for (game, words, mv) in endings {
        let judgement =
            judge(&scene::read(&setup(game, 2, "").start(), words).unwrap(), mv).unwrap();
        assert_eq!((judgement.chances, judgement.loss), (vec![1.0, 0.0], 0.0));
        assert_eq!(judgement.better, None);
    }
}

#[test]
fn a_pass_that_gives_up_an_even_game_costs_about_half() {
    let judgement = judge(&setup("eye-of-ra", 2, "").start(), "pass").unwrap();
    assert_eq!(judgement.chances, [0.0, 1.0]);
    assert!((0.2..0.7).contains(&judgement.loss), "{judgement:?}");
}

#[test]
fn a_move_that_lets_the_opponent_win_is_told_of_one_that_does_not() {
    let goal = Goal { role: Role::Stop, aim: Aim::Win, moves: 1 };
    let about = setup("gnaqush", 2, "").about();
    let puzzle = puzzle::of(about).iter().find(|puzzle| puzzle.goal == goal).unwrap();
    let fails =
        |mv: &String| puzzle.answer(std::slice::from_ref(mv)).unwrap().verdict == Verdict::Wrong;
    let careless = puzzle.position.legal_moves().into_iter().find(fails).unwrap();
    let judgement = judge(&puzzle.position, &careless).unwrap();
    assert!(judgement.better.is_some_and(|better| !fails(&better)));
}

#[test]
fn the_costliest_moves_are_few_and_in_order() {
    assert_eq!(mistakes([0.0, 0.2, 0.001, 0.6, 0.1, 0.3, 0.4, 0.5]), [4, 8, 7, 6, 2]);
    assert!(mistakes([0.001; 9]).is_empty());
}
