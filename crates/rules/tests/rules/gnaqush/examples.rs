//! The set-up, the variants and the worked examples in the authors' rules.

use serde_json::json;

use super::{moves, scene, stacks, start};
use crate::support::Probe;

#[test]
fn five_small_pieces_stand_beside_an_empty_home() {
    let expected = "b1=A1 c1=A1 a2=A1 b2=A1 a3=A1 h6=B1 g7=B1 h7=B1 f8=B1 g8=B1";
    assert_eq!(stacks(&start("2")), expected);
    assert_eq!(start("4").details()["homes"], json!(["a1", "a8", "h8", "h1"]));
    assert_eq!(start("4").details()["goals"], json!(["h8", "h1", "a1", "a8"]));
    assert_eq!(start("2 corners=h1,a1").details()["goals"], json!(["a8", "h8"]));
}

#[test]
fn two_or_three_players_have_blockers() {
    let blockers: Vec<_> = "d1 e1 d2 e2 a4 b4 g4 h4 a5 b5 g5 h5 d7 e7 d8 e8".split(' ').collect();
    assert_eq!(start("2").details()["blockers"], json!(blockers));
    assert_eq!(start("3").details()["blockers"], json!(blockers));
    assert_eq!(start("4").details()["blockers"], json!([]));
}

#[test]
fn a_three_moves_under_three_opposed_pips_and_no_more() {
    let free = scene("4", "c3=A3,B2,C1");
    assert_eq!(stacks(&free.then("c3-c4")), "c3=B2,C1 c4=A3");
    let locked = scene("4", "c3=A3,B2,C1,D1");
    assert_eq!(locked.reason("c3-c4"), "your 3 on c3 is locked: 4 opposed pips are on it");
    scene("4", "c3=A3,B2,C1,D1 turn=D").then("c3-d3").answers("c3-c4:ok");
}

#[test]
fn it_takes_six_pips_to_lock_a_two_on_a_three() {
    assert_eq!(moves(&scene("2", "c3=A3,A2,B3,B2"), "c3-c4"), ["c3-c4@1-2"]);
    let reason = scene("2", "c3=A3,A2,B3,B3").reason("c3-c4");
    assert!(reason.contains("5 pips together, and 6 opposed pips"), "{reason}");
}

#[test]
fn you_cap_your_own_piece_only_over_an_opposed_one() {
    let pieces = "c3=A1 c4=A2 d3=B1,A2 d4=B1,A1,A1 c2=B3";
    scene("2", pieces).answers("c3-c4:own_cap c3-d3:ok c3-d4:ok c3-c2:ok");
    assert_eq!(stacks(&scene("2", "c3=A1 c4=B3").then("c3-c4")), "c4=B3,A1");
    scene("2 liberty=true", pieces).answers("c3-c4:ok");
}

#[test]
fn red_sucks_up_blue_or_blue_and_green() {
    // From the bottom: yellow, green and blue 2s, then red's 3 and red's 2.
    let position = scene("4 suction=on", "c3=D2,C2,B2,A3,A2");
    let levels = ["2-5", "3-4", "3-5", "4", "4-5", "5"].map(|levels| format!("c3-c4@{levels}"));
    assert_eq!(moves(&position, "c3-c4"), levels);
    assert_eq!(stacks(&position.then("c3-c4@2-5")), "c3=D2 c4=C2,B2,A3,A2");
    assert_eq!(stacks(&position.then("c3-c4@3-4")), "c3=D2,C2,A2 c4=B2,A3");
    position.answers("c3-c4@1-5:suction_too_heavy c3-c4@2-4:suction_too_heavy c3-c4@1-2:not_yours");
}

#[test]
fn only_super_suction_works_on_a_jump() {
    let with = |option| scene(option, "c3=B1,A2 c4=B1");
    with("2").answers("c3-d3@1-2:no_suction c3-c5@1-2:no_suction c3-c5@2:ok");
    with("2 suction=on").answers("c3-d3@1-2:ok c3-c5@1-2:no_suction");
    assert_eq!(stacks(&with("2 suction=super").then("c3-c5@1-2")), "c4=B1 c5=B1,A2");
}

#[test]
fn a_leap_needs_four_times_its_load_and_a_superleap_three() {
    let pieces = "c3=A3,A1,B1 c4=B1 e3=A3,B1 e4=B1 f3=A2,B1";
    scene("2", pieces).answers("c3-c5:capped e3-e5:capped");
    scene("2 leap=on", pieces).answers("c3-c5:ok e3-e5:leap_too_heavy c3-c5@1-2:leap_carries_all");
    scene("2 leap=super", pieces).answers("e3-e5:ok f3-d5:leap_too_heavy");
    assert_eq!(stacks(&scene("2 leap=on", "c3=A3,A1,B1 c4=B1").then("c3-c5")), "c4=B1 c5=A3,A1,B1");
}

#[test]
fn the_meek_ascend_first() {
    let position = scene("2 meek=true", "h8=A3,B1,A1 c3=A1").then("c3-c4");
    assert_eq!(stacks(&position), "a1=A2 c4=A1 h8=A3,B1");
    let choosing = scene("2 meek=true", "h8=A1,B1,A1,A3 c3=A1").then("c3-c4");
    choosing.answers("ascend@1:ok ascend@3:ok ascend@4:not_meekest");
}
