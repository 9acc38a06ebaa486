//! Tactics, resignation and refereeing in Eye of Ra.

use benben_bots::{Decision, Level};
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Stones};
use benben_rules::{Position, Seat};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::{decision, setup};

const THINKERS: [Level; 2] = [Level::Normal, Level::Hard];

/// Two eyes at J5 and L5.
const LIVING: &str = "H4 J4 K4 L4 M4 H5 K5 M5 H6 J6 K6 L6 M6";
/// Room for three points in a row, joined to the Eye and hemmed in.
const STRAIGHT_THREE: [&str; 2] = [
    "H4 J4 K4 L4 M4 H5 M5 H6 J6 K6 L6 M6 K7 K8 K9",
    "G3 H3 J3 K3 L3 M3 N3 G4 N4 G5 N5 G6 N6 G7 H7 J7 L7 M7 N7 J8 L8",
];

fn scene(players: usize, options: &str, [black, white]: [&str; 2], to_move: Colour) -> Position {
    let mut stones = Stones::default();
    for (colour, points) in [(Colour::Black, black), (Colour::White, white)] {
        points.split(' ').for_each(|point| stones.set(point.parse().unwrap(), Some(colour)));
    }
    let start = setup("eye-of-ra", players, options).start();
    Position::new(start.downcast::<EyeOfRa>().unwrap().clone().with_scene(stones, to_move))
}

fn after(players: usize, options: &str, moves: &str) -> Position {
    let mut position = setup("eye-of-ra", players, options).start();
    moves.split(' ').for_each(|text| drop(position.play(text).unwrap()));
    position
}

#[track_caller]
fn assert_plays(levels: &[Level], position: &Position, expected: &str) {
    for &level in levels {
        for seed in 0..2 {
            let expected = Decision::Move(expected.to_owned());
            assert_eq!(decision(position, level, seed), expected, "{level}");
        }
    }
}

fn resigns(position: &Position) -> bool {
    decision(position, Level::Easy, 0) == Decision::Resign
}

#[test]
fn both_sides_take_the_vital_point() {
    for colour in [Colour::Black, Colour::White] {
        assert_plays(&THINKERS, &scene(2, "", STRAIGHT_THREE, colour), "K5");
    }
}

#[test]
fn black_connects_and_white_cuts() {
    let stones = [&format!("{LIVING} K8 K9"), "G7 H7 J7 L7 M7 N7 J8 L8"];
    for colour in [Colour::Black, Colour::White] {
        assert_plays(&THINKERS, &scene(2, "", stones, colour), "K7");
    }
}

#[test]
fn black_captures_a_stone_in_the_way() {
    let stones = [&format!("{LIVING} J7 L7"), "G7 H7 K7 M7 N7 H8 J8 L8 M8"];
    assert_plays(&THINKERS, &scene(2, "", stones, Colour::Black), "K8");
}

#[test]
fn black_wins_quickly_if_left_alone() {
    for level in [Level::Easy, Level::Normal] {
        let mut position = setup("eye-of-ra", 2, "").start();
        for seed in 0..24 {
            if position.to_move().is_some() {
                let Decision::Move(text) = decision(&position, level, seed) else { break };
                position.play(&text).unwrap();
                position.play("pass").ok();
            }
        }
        assert!(position.winners().contains(Seat(0)), "{level}: {}", position.board());
    }
}

#[test]
fn black_resigns_behind_a_wall_but_not_while_there_is_a_way() {
    let behind = |wall| scene(2, "", [LIVING, wall], Colour::Black);
    assert!(resigns(&behind("G7 H7 J7 K7 L7 M7 N7")));
    assert!(!resigns(&behind("G7 H7 J7 L7 M7 N7")));
    assert!(!resigns(&behind("G7 H7 J7 K8 L7 M7 N7")), "K7 leads nowhere yet, but K8 is loose");
}

#[test]
fn black_resigns_with_room_for_only_one_eye() {
    let above = |wall| scene(2, "", ["K7", wall], Colour::Black);
    assert!(!resigns(&above("F6 G6 H6 J6 K6 L6 M6 N6 O6")), "J8 and L8 could be eyes");
    assert!(resigns(&above("F6 G6 H6 J6 K6 L6 L7 M7 N7")));
}

#[test]
fn black_plays_on_while_a_teammate_has_a_chance() {
    assert!(!resigns(&scene(3, "", [LIVING, "G7 H7 J7 K7 L7 M7 N7"], Colour::Black)));
}

#[test]
fn white_resigns_once_it_cannot_cut() {
    let with = |climb| scene(2, "", [&format!("{LIVING} {climb}"), "A1"], Colour::White);
    assert!(resigns(&with("K7 K8")));
    assert!(resigns(&with("K8 L8")), "K7 and L7 both connect");
    assert!(!resigns(&with("K8")));
}

/// The side that resigned plays on beside the opponent's stones, and must not win.
#[test]
fn a_resigned_game_is_lost_when_played_out() {
    let mut resignations = [0; 2];
    for seed in 0..24 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut position = setup("eye-of-ra", 2, "").start();
        let mut loser = None;
        for ply in 0..140 {
            let Some(seat) = position.to_move() else { break };
            let level = if loser.is_some() { Level::Normal } else { Level::Easy };
            let text = match decision(&position, level, seed << 8 | ply) {
                Decision::Move(text) if loser != Some(seat) => text,
                _ => {
                    assert_eq!(*loser.get_or_insert(seat), seat, "both resign in game {seed}");
                    let game = position.downcast::<EyeOfRa>().unwrap();
                    let near = game.stones().of(!game.colour(seat)).neighbours();
                    let points: Vec<_> = (game.legal_points() & near).iter().collect();
                    points.choose(&mut rng).map_or("pass".to_owned(), Point::to_string)
                }
            };
            position.play(&text).unwrap();
        }
        if let Some(loser) = loser {
            assert!(!position.winners().contains(loser), "game {seed}");
            resignations[loser.index()] += 1;
        }
    }
    assert!(resignations.iter().all(|&count| count >= 3), "{resignations:?}");
}

#[test]
fn the_referee_challenges_only_illegal_stones() {
    assert_plays(&[Level::Hard], &after(3, "referee=white", "K8"), "challenge");
    let levels = [Level::Easy, Level::Normal, Level::Hard];
    assert_plays(&levels, &after(3, "referee=white", "K4"), "ok");
}

#[test]
fn black_ends_the_game_when_white_has_strayed_most() {
    assert_plays(&[Level::Easy], &after(2, "bounds=lenient", "K4 K16"), "pass");
}

#[test]
fn white_follows_a_team_that_strays() {
    let position = after(3, "bounds=lenient", "K16 L16 pass K14 L14 pass K12 L12");
    let Decision::Move(text) = decision(&position, Level::Normal, 0) else { panic!("resigned") };
    assert!(text.parse::<Point>().unwrap().row() > 9, "{text}");
}
