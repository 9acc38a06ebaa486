//! The board, the order of play, and where a stone may go.

use benben_rules::eye_of_ra::Colour::{Black, White};
use benben_rules::eye_of_ra::{Face, Point, Points};

use super::{game, points, scene, start};
use crate::support::Probe;

#[test]
fn a_face_has_both_its_ridges() {
    assert_eq!(Face::ALL.map(|face| face.points().len()), [100; 4]);
    let faces = |name: &str| Face::of(name.parse().unwrap()).collect::<Vec<_>>();
    assert_eq!(faces("K4"), [Face::South]);
    assert_eq!(faces("D4"), [Face::South, Face::West]);
    assert_eq!(faces("T19"), [Face::North, Face::East]);
    assert_eq!(faces("K10"), Face::ALL);
    assert_eq!(Points::EYE, points("J9 K9 L9 J10 K10 L10 J11 K11 L11"));
}

#[test]
fn every_point_reads_back_and_column_i_is_explained() {
    assert_eq!(Points::ALL.len(), 361);
    for point in Points::ALL.iter() {
        assert_eq!(point.to_string().to_lowercase().parse::<Point>(), Ok(point));
    }
    assert!(start("2").reason("I4").contains("skip the letter I"));
    start("2")
        .answers("U1:off_board A20:off_board A0:off_board 4K:unreadable ok:nothing_to_answer");
}

#[test]
fn black_starts_on_line_four_or_below_in_its_own_face() {
    start("2").answers("K4:ok A1:ok D4:ok K5:first_stone_too_high C4:outside_face");
    start("2 faces=east").answers("Q10:ok K4:outside_face");
}

#[test]
fn contact_does_not_lift_the_limits_of_a_first_stone_or_a_face() {
    let position = start("3").then("D4 pass D5 pass E5");
    position.answers("E6:first_stone_too_high D6:ok");
    scene("2", "D4", "D5", Black).answers("D6:outside_face");
    scene("2", "D4", "", White).answers("D5:face_not_in_play");
}

#[test]
fn black_climbs_by_four_shapes() {
    let position = scene("2", "K4", "", Black);
    let high = game(&position).legal_points() - Points::up_to_line(4);
    assert_eq!(high, points("H5 J5 K5 L5 M5 J6 K6 L6"));
    assert!(position.reason("L7").starts_with("L7 is a large knight's move from K4"));
    assert!(position.reason("M6").starts_with("M6 is an elephant's jump from K4"));
    position.answers("K7:too_wide K9:too_far R2:ok K4:occupied");
}

#[test]
fn a_teammates_stone_counts_and_stones_between_do_not_matter() {
    scene("3", "D6", "", Black).answers("F6:ok");
    scene("2", "K4", "K5 J5 L5", Black).answers("K6:ok");
    scene("2", "K4", "L5", Black).answers("J6:ok");
}

#[test]
fn black_may_touch_white_at_any_height() {
    scene("2", "A1", "K8", Black).answers("K9:ok K7:ok J8:ok J9:too_far");
}

#[test]
fn white_plays_up_to_blacks_highest_line_or_in_contact() {
    let position = start("2").then("K3");
    position.answers("R3:ok A1:ok K4:ok J4:too_high K5:too_high K16:face_not_in_play");
    start("3").then("K1 D10").answers("K4:ok K5:too_high");
}

#[test]
fn a_capture_does_not_lower_whites_height() {
    let position = scene("2", "K6", "J6 L6 K5", White).then("K7 A1");
    assert!(position.board().get("K6").is_none());
    position.answers("N6:ok M7:too_high");
}

#[test]
fn white_never_plays_in_the_eye() {
    let position = scene("2", "K9 L8", "", White);
    assert_eq!(position.reason("L9"), "L9 is in the Eye, where White may not play");
    position.answers("K10:in_eye K11:in_eye K8:ok");
}

#[test]
fn white_has_a_stone_for_each_black_player_in_distinct_faces() {
    let position = start("4").then("K4 D10 K16");
    position.answers("Q10:face_not_in_play");
    position.then("K3").answers("L3:face_used C10:ok K17:ok");
    assert_eq!(position.then("K3 C10").mover(), Some(3));
    assert_eq!(position.then("K3 C10 K17").mover(), Some(0));
    assert_eq!(position.then("K3 pass").mover(), Some(0));
}

#[test]
fn a_ridge_stone_counts_for_whichever_face_is_needed() {
    let position = start("4").then("K4 D10 K16 C3");
    position.answers("K3:ok C10:ok B2:ok");
    position.then("K3").answers("C10:face_used B2:face_used C17:ok");
    position.then("C17").answers("K3:ok C10:ok K17:ok");
    position.then("B2").answers("K3:face_used C10:face_used K17:ok");
}

#[test]
fn a_handicap_is_extra_moves_in_the_first_turn() {
    let position = start("3 handicap=2,0").then("K4 L4");
    position.answers("K5:first_turn_too_high M4:ok");
    assert_eq!((position.then("M4").mover(), position.then("pass").mover()), (Some(1), Some(1)));
    assert_eq!(position.then("M4 D10 pass K5").mover(), Some(1));
    assert_eq!(start("3 handicap=1").then("K4 L4 D10").mover(), Some(1));
}

#[test]
fn points_outside_the_faces_in_play_are_liberties() {
    let position = scene("2", "D4", "D3 K1", White).then("E4");
    assert_eq!(position.board()["D4"], "black");
    assert_eq!(scene("2", "J9 L9", "", Black).then("K8").mover(), Some(1));
}

#[test]
fn suicide_is_refused_unless_it_captures() {
    let position = scene("2", "K1 A1", "J1 K2 L2 M1", Black);
    assert!(position.reason("L1").contains("suicide"));
    let after = scene("2", "H1 J2", "J1 K2 L1", Black).then("K1");
    assert!(after.board().get("J1").is_none());
}

#[test]
fn a_ko_is_retaken_only_after_a_stone_elsewhere() {
    let taken = scene("2", "H1 J2", "J1 K2 L1", Black).then("K1");
    assert!(taken.reason("J1").contains("ko rule"));
    taken.then("C1 R1").answers("J1:ok");
}

#[test]
fn superko_forbids_a_longer_cycle_too() {
    // White gives up two stones, and taking one back would leave the board as it began.
    let position = scene("2", "H1 J2 K2", "K1 L2 M1", White).then("J1 L1");
    assert!(position.board().get("K1").is_none());
    position.answers("K1:ko");
}
