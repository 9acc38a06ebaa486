//! What a beginner is told about shapes, and about why Black has not won yet.

use benben_rules::Game;
use benben_rules::eye_of_ra::Colour::{Black, White};
use benben_rules::eye_of_ra::{Face, Move, Points, Shape};
use rand::seq::IteratorRandom;

use super::{OPEN_H, game, points, scene, start};
use crate::support::{Probe, rng};

#[test]
fn a_shape_is_named_after_the_nearest_stone() {
    let position = scene("2", "K4", "L6", Black);
    let shapes = |name: &str| -> Vec<_> {
        let found = game(&position).stones().shapes(Black, name.parse().unwrap());
        found.into_iter().map(|(shape, _)| shape).collect()
    };
    assert_eq!(shapes("K5"), [Shape::Stretch]);
    assert_eq!(shapes("J5"), [Shape::Diagonal]);
    assert_eq!(shapes("K6"), [Shape::OneSpaceJump, Shape::Contact]);
    assert_eq!(shapes("J6"), [Shape::SmallKnight]);
    assert_eq!(shapes("K8"), []);
}

#[test]
fn a_chain_with_one_liberty_is_in_atari() {
    let position = scene("2", "K1 L1 C1", "J1 K2 L2 B1", Black);
    assert_eq!(game(&position).stones().in_atari(Black), points("K1 L1"));
    assert_eq!(game(&position).stones().in_atari(White), Points::EMPTY);
}

#[test]
fn the_advice_names_what_is_missing() {
    let living = "H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7";
    let without = |stone: &str| living.replace(stone, "");
    let big_eye = "H3 J3 K3 L3 M3 H4 M4 H5 M5 H6 M6 H7 J7 K7 L7 M7";
    for (black, white, text, marked) in [
        ("B1", "", "Climb to the Eye", ""),
        ("K9", "", "needs two eyes", ""),
        (&format!("{living} K9"), "", "White can cut at K8", "K8"),
        (living, "H8 J8 L8 M8", "join it solidly", "K8 K9"),
        (living, "H4 J4 K4 L4 M4 G5 N5 G6 N6 G7 N7 H8 J8 K8 L8 M8", "cut off", living),
        (&without("M6"), "", "L6 is still open: close it at M6", "M6"),
        (&without("K6"), "", "has only one", ""),
        (&without("M5").replace("M7", ""), "", "L6 can be made false", "M5 M7"),
        (&without("M5").replace("M7", ""), "M5 M7", "L6 is false", "L6"),
        (big_eye, "", "too big", "K5"),
    ] {
        let advice = game(&scene("2", black, white, Black)).advice().unwrap();
        assert!(advice.text.contains(text), "{black}: {advice:?}");
        assert_eq!(advice.points, points(marked), "{advice:?}");
    }
    let barred = scene("5 eyes=outside", OPEN_H, "", Black).then("K10");
    assert!(game(&barred).advice().unwrap().text.contains("where eyes do not count"));
    assert_eq!(game(&scene("5", OPEN_H, "", Black).then("K10")).advice(), None);
}

#[test]
fn filling_the_marked_gap_joins_the_living_group_to_the_eye() {
    let (mut rng, mut gaps) = (rng(9), 0);
    for _ in 0..60 {
        let mut game = game(&start("5")).clone();
        while let (Some(advice), Some(_)) = (game.advice(), game.to_move()) {
            if advice.text.contains("join") {
                let alive = game.stones().life(Black, Points::EMPTY).stones;
                let joined = alive.flood(game.stones().of(Black) | advice.points);
                assert!(joined.meets(Points::EYE), "{advice:?} on {:?}", game.stones());
                assert_eq!(advice.points - game.stones().empty(), Points::EMPTY);
                gaps += 1;
            }
            let stone = game.legal_points().iter().choose(&mut rng);
            game.play(stone.map_or(Move::Pass, Move::Stone)).unwrap();
        }
    }
    assert!(gaps > 50, "only {gaps} positions had a gap");
}

#[test]
fn a_player_is_advised_about_their_own_face() {
    let living_in_the_south = "H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7";
    let position =
        scene("3 faces=south,north", &format!("{living_in_the_south} J16 K17 L16"), "", Black);
    let advice = |face| game(&position).advice_for(face).unwrap();
    assert!(advice(Face::South).text.contains("Your group lives"), "{:?}", advice(Face::South));
    assert_eq!(advice(Face::North).text, "The eye at K16 is still open: close it at K15.");

    let position = scene("3 faces=south,north", "J3 K2 L3 K16", "", Black);
    assert_eq!(game(&position).advice_for(Face::South).unwrap().points, points("K4"));
    assert_eq!(game(&position).advice_for(Face::North).unwrap().points, Points::EMPTY);
}
