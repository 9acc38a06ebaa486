//! How a game ends, with departures and lenient bounds.

use benben_rules::Game;
use benben_rules::eye_of_ra::Colour::{Black, White};
use benben_rules::eye_of_ra::{EyeOfRa, Face, Move, Points};
use rand::seq::IteratorRandom;
use serde_json::json;

use super::{OPEN_H, game, names, points, scene, start};
use crate::support::{Probe, every_setup, rng};

/// Two eyes, at `J6` and `L6`, on lines 5 to 7.
const LOW_GROUP: &str = "H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7";

#[test]
fn black_wins_with_a_living_chain_in_the_eye() {
    let position = scene("2", LOW_GROUP, "", Black);
    assert_eq!(position.then("K9").mover(), Some(1), "a jump can be cut");
    assert_eq!(position.then("K8 pass K9").won_by(), [0]);
    assert_eq!(position.then("J9 pass J8").won_by(), [0], "diagonal to tengen is in the Eye");
    let won = position.then("K8 pass K9");
    assert_eq!(game(&won).winning_group().unwrap().eyes, points("J6 L6"));
}

#[test]
fn the_eyes_protection_does_not_stand_in_for_eyes() {
    assert_eq!(scene("5", "J9 K9 L9 J10 L10 J11 K11 L11", "", Black).then("K8").mover(), Some(1));
}

#[test]
fn whites_own_stone_can_make_black_live() {
    // The middle of the big eye is its one point that touches no Black stone.
    let big_eye = "H3 J3 K3 L3 M3 H4 M4 H5 M5 H6 M6 H7 J7 K7 L7 M7";
    let black = format!("{big_eye} J8 L8 J9 K9 L9");
    let position = scene("2", &black, "", White);
    assert_eq!((position.then("K4").mover(), position.then("K5").won_by()), (Some(0), vec![0]));
}

#[test]
fn four_faces_can_fill_an_h_in_the_eye_unless_eyes_must_be_outside() {
    assert_eq!(scene("5", OPEN_H, "", Black).then("K10").won_by(), [0, 1, 2, 3]);
    assert_eq!(scene("5 eyes=outside", OPEN_H, "", Black).then("K10").mover(), Some(1));
    assert_eq!(scene("2 eyes=outside", LOW_GROUP, "", Black).then("K8 pass K9").won_by(), [0]);
}

#[test]
fn no_win_is_missed_or_early_in_random_play() {
    let (mut rng, mut wins) = (rng(7), 0);
    for setup in every_setup(EyeOfRa::ABOUT, &mut rng).iter().cycle().take(400) {
        // Random play takes longer to win than any limit allows.
        let options = setup.options().iter().filter(|&(key, _)| key != "turns");
        let setup = benben_rules::Setup::new("eye-of-ra", setup.players().into(), options).unwrap();
        let mut game = game(&setup.start()).clone();
        while game.to_move().is_some() {
            let stone = game.lawful_points().iter().choose(&mut rng).map(Move::Stone);
            let answer = game.stone_to_answer().map(|_| Move::Ok);
            game.play(answer.or(stone).unwrap_or(Move::Pass)).unwrap();
            let has_won = game.ending().is_some_and(|why| why.contains("lives in the Eye"));
            let lives = game.stone_to_answer().is_none() && game.winning_group().is_some();
            assert_eq!(has_won, lives, "{:?}", game.stones());
            wins += usize::from(has_won);
        }
    }
    assert!(wins > 100, "only {wins} games were won");
}

#[test]
fn white_wins_when_black_cannot_place_a_stone() {
    let filled = names(Face::South.points() - Points::EYE - points("K1 K3"));
    let position = scene("2", "J9 K9 L9 K10", &filled, White).then("pass");
    assert_eq!(position.won_by(), [1]);
    assert_eq!(position.ending().unwrap(), "Black has nowhere left to play");
}

#[test]
fn white_wins_when_a_whole_black_turn_places_no_stone() {
    let position = start("3");
    assert!(!position.needs_confirmation("pass"));
    assert!(position.then("pass").needs_confirmation("pass"));
    assert!(!position.then("K4").needs_confirmation("pass"));
    assert_eq!(position.then("pass pass").won_by(), [2]);
    assert_eq!(position.then("K4 pass pass").mover(), Some(0));
}

#[test]
fn white_wins_after_two_thousand_moves() {
    // Three Black players are rightly challenged and pass, and the fourth fills the low lines.
    let turn = |stone| format!("{}{stone} ok pass ", "K10 challenge pass ".repeat(3));
    let moves: String = Points::up_to_line(4).iter().map(turn).collect();
    let first = |count, moves: &str| {
        let moves: Vec<_> = moves.split(' ').take(count).collect();
        start("5 bounds=lenient referee=white").then(&moves.join(" "))
    };
    assert_eq!((first(1999, &moves).ending(), first(2000, &moves).won_by()), (None, vec![4]));

    let unanswered = first(2000, &moves.replacen("ok pass", "ok T19 pass", 1));
    assert_eq!(unanswered.legal_moves(), ["ok", "challenge"]);
    assert_eq!(unanswered.then("ok").won_by(), [4]);
}

#[test]
fn white_wins_once_black_has_had_its_last_turn() {
    let last = start("3 turns=2 handicap=1").then("K4 K3 D10 C10 K2 B10 K5");
    assert_eq!((last.mover(), &last.details()["turns_left"]), (Some(1), &json!(1)));
    assert_eq!(last.then("E10").ending().unwrap(), "Black has run out of turns");
    assert_eq!((last.then("E10").won_by(), last.then("pass").won_by()), (vec![2], vec![2]));
    assert_eq!(scene("5 turns=1", OPEN_H, "", Black).then("K10").won_by(), [0, 1, 2, 3]);
    assert_ne!(start("2 turns=9").digest(), start("2 turns=10").digest());
}

#[test]
fn a_game_with_no_limit_on_turns_states_only_the_options_of_the_first_release() {
    let keys = |words| {
        let setup = crate::support::setup(words);
        setup.stated_options().map(|(key, _)| key).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keys("eye-of-ra 2 turns=0"), "bounds eyes faces handicap referee");
    assert_eq!(keys("eye-of-ra 2 turns=9"), "bounds eyes faces handicap referee turns");
}

#[test]
fn a_black_player_leaves_their_stones_and_their_face() {
    let position = start("3").then("K4 D10 leave:1");
    assert_eq!(position.board()["D10"], "black");
    assert_eq!(position.then("C10").mover(), Some(0), "White has one move, in either face");
    assert_eq!(position.then("leave:2").won_by(), [0]);
    assert_eq!(position.then("leave:0").won_by(), [2]);
    assert_eq!(start("3").then("K4 D10 K3 leave:0").mover(), Some(1));
}

#[test]
fn lenient_bounds_open_every_face_and_count_strays() {
    let position = start("3 bounds=lenient").then("D10 K4 K16");
    position.answers("L16:face_used Q10:ok K3:ok");
    assert_eq!(position.details()["strays"], json!([1, 1, 1]));
    let captured = start("2 bounds=lenient").then("A19 A18 K4 B19");
    assert_eq!(
        (captured.board().get("A19"), &captured.details()["strays"]),
        (None, &json!([1, 2]))
    );
}

#[test]
fn the_one_player_with_the_most_strays_is_disqualified() {
    assert_eq!(start("2 bounds=lenient").then("K4 K16 pass").won_by(), [0]);
    assert_eq!(start("2 bounds=lenient").then("D10 K16 pass").won_by(), [1], "a tie");
    let alone = scene("2 bounds=lenient", OPEN_H, "", Black).then("K16 pass K10");
    assert_eq!(alone.won_by(), [1]);
    assert!(alone.ending().unwrap().ends_with("south is disqualified for the most strays"));
    assert_eq!(scene("3 bounds=lenient", OPEN_H, "", Black).then("K16 K10").won_by(), [1]);
}

#[test]
fn a_side_that_left_is_never_handed_the_win() {
    assert_eq!(start("2 bounds=lenient").then("K16 leave:1").won_by(), [0]);
    assert_eq!(start("2 bounds=lenient").then("K4 K16 leave:0").won_by(), [1]);
}

#[test]
fn the_order_of_moves_is_not_in_the_digest() {
    let digest = |moves| start("3").then(moves).digest();
    assert_eq!(digest("K4 D10 K3 C10 L4 D11"), digest("L4 D11 C10 K3 K4 D10"));
    assert_ne!(digest("K4 D10"), digest("K4 D10 pass"));
}
