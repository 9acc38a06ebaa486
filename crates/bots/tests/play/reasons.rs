//! Each reason, on a position that shows it.

use benben_bots::puzzle::scene;
use benben_bots::{Decision, Level, reason};
use benben_rules::Position;

use crate::{decision, setup};

fn at(game: &str, players: usize, words: &str) -> Position {
    scene::read(&setup(game, players, "").start(), words).unwrap()
}

#[track_caller]
fn says(position: &Position, mv: &str, expected: &str) {
    assert!(position.clone().play(mv).is_ok(), "{mv} is illegal");
    assert_eq!(reason(position, mv).unwrap_or_default(), expected);
}

const LIVING: &str = "H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7 K9/H8 J8 L8 M8";

#[test]
fn wins_that_are_missed_or_allowed() {
    let black = at("eye-of-ra", 2, &format!("black/{LIVING}"));
    says(&black, "D2", "It misses a win in one move.");
    says(&black, "K8", "");
    says(&black, "pass", "It loses the game: Black placed no stone in a whole turn.");
    let white = at("eye-of-ra", 2, &format!("white/{LIVING}"));
    says(&white, "D2", "It lets Black win with K8.");

    says(&at("gnaqush", 2, "e5=A3 b2=A1 c6=B2 nirvana=3,0"), "e5-d4", "");
    says(&at("gnaqush", 2, "f6=A3 g7=B1 nirvana=4,0"), "f6-e5", "It misses a win in one move.");
    let race = at("gnaqush", 2, "e5=B3 d4=A1 b3=A1 nirvana=0,4");
    says(&race, "b3-b2", "It lets the player from h8 win with e5-a1.");
}

#[test]
fn eyes_that_are_false_filled_or_missed() {
    let walled = "G1 G2 G3 H3 J3 K3 L3 M3 N3 N2";
    let loose = at("eye-of-ra", 2, &format!("black/H1 H2 J2 K2 K1 L2 M1/{walled} O1"));
    says(&loose, "D2", "White can make the eye at L1 false, with M2.");
    says(&loose, "J1", "It fills Black's own eye at J1.");
    says(&loose, "M2", "");
    let open = at("eye-of-ra", 2, "black/J3 K2 K4 J2/J4 L2 H4 M2 J5 L1");
    says(&open, "L3", "The eye at K3 is false: White has L2 and J4.");

    let space = format!("H1 H2 J2 K2 L2 M2 M1/{walled} N1");
    let missed = "It misses two eyes for the group at H1, in one move.";
    says(&at("eye-of-ra", 2, &format!("black/{space}")), "D2", missed);
    let allowed = "Black's group at H1 makes two eyes with K1.";
    says(&at("eye-of-ra", 2, &format!("white/{space}")), "D2", allowed);
}

#[test]
fn links_that_can_be_cut_at_any_size_of_table() {
    for players in [2, 5] {
        let diagonal = at("eye-of-ra", players, "black/K4 K3 L5 L6/K5 J5");
        says(&diagonal, "F2", "The link from L5 to K4 can be cut, at L4.");
        says(&diagonal, "L4", "");
        let lone = at("eye-of-ra", players, "black/K4/");
        says(&lone, "K6", "The link from K4 to K6 can be cut, at K5.");
        says(&lone, "L5", "");
    }
}

#[test]
fn captures_that_are_missed_or_allowed() {
    let atari = at("eye-of-ra", 2, "black/K3 K2/J3 L3 J2 L2 K1");
    says(&atari, "D2", "The chain of 2 at K2 can be captured with K4.");
    let prey = at("eye-of-ra", 2, "black/J3 L3 K2 J2 L2 P4/K3");
    says(&prey, "D2", "It misses the capture of the stone at K3, in one move.");
    let mouth = at("eye-of-ra", 2, "black/D2 K6/J3 L3 K2 J2 L2");
    says(&mouth, "K3", "The stone at K3 can be captured with K4.");
}

#[test]
fn locks_and_ascensions() {
    let near = at("gnaqush", 2, "c3=A1 e5=B2");
    says(&near, "c3-d4", "The 1 on d4 gets locked by e5-d4.");
    says(&near, "c3-c4", "");
    says(&at("gnaqush", 2, "d4=B1,A2 b2=A1"), "d4-e5", "It frees the 1 that was locked on d4.");
    says(&at("gnaqush", 2, "d4=A2 e5=B1"), "d4-c3", "It misses a lock in one move.");
    says(&at("gnaqush", 2, "f6=A1 g7=B1"), "f6-e5", "It misses an ascension in one move.");
    let ladder = at("gnaqush", 2, "c3=B1 b3=A1");
    says(&ladder, "b3-b2", "It lets the player from h8 ascend with c3-a1.");
}

#[test]
fn a_referee_s_wrong_answers() {
    let mut position = setup("eye-of-ra", 3, "referee=white").start();
    position.play("K4").unwrap();
    says(&position, "challenge", "K4 was legal, so it costs White a stone.");
    position.play("ok").unwrap();
    position.play("G10").unwrap();
    says(&position, "ok", "G10 broke the rules, and now it stands.");
    says(&position, "challenge", "");
    assert_eq!(reason(&position, "Z99"), None);
}

#[test]
fn any_move_of_any_table_can_be_asked_about() {
    let tables = [
        ("gnaqush", 4, "suction=super leap=super liberty=true"),
        ("eye-of-ra", 2, ""),
        ("eye-of-ra", 4, "bounds=lenient referee=white"),
    ];
    for (game, players, options) in tables {
        let (mut position, mut reasons) = (setup(game, players, options).start(), 0);
        for seed in 0..80 {
            let (Decision::Move(mv), Decision::Move(blunder)) =
                (decision(&position, Level::Easy, seed), decision(&position, Level::Random, seed))
            else {
                break;
            };
            reasons += reason(&position, &blunder).iter().count();
            position.play(&mv).unwrap();
            if position.to_move().is_none() {
                break;
            }
        }
        assert!(reasons > 0, "{game}");
    }
}
