//! Our rulings on ascension and on the ways a game ends.

use serde_json::json;

use super::{scene, stacks, start};
use crate::support::Probe;

#[test]
fn a_piece_comes_back_larger_and_a_three_goes_to_nirvana() {
    assert_eq!(stacks(&scene("2", "g7=A1").then("g7-h8")), "a1=A2");
    assert_eq!(stacks(&scene("2", "g7=A2").then("g7-h8")), "a1=A3");
    let position = scene("2", "g7=A3").then("g7-h8");
    assert_eq!((stacks(&position).as_str(), &position.details()["nirvana"]), ("", &json!([1, 0])));
}

#[test]
fn the_last_piece_in_nirvana_wins_at_once() {
    let position = scene("2 squatters=ignored", "g7=A3 a1=B3 nirvana=4,4").then("g7-h8");
    assert_eq!((position.won_by(), stacks(&position).as_str()), (vec![0], "a1=B3"));
    assert_eq!(scene("2 nirvana=1", "g7=A3").then("g7-h8").won_by(), [0]);
}

#[test]
fn three_players_share_the_unused_corner_as_their_goal() {
    assert_eq!(start("3").details()["goals"], json!(["h1", "h1", "h1"]));
    assert_eq!(start("3 corners=h8,h1,a1").details()["goals"], json!(["a8", "a8", "a8"]));
}

#[test]
fn everyone_ascends_after_any_move_from_any_level_but_only_once() {
    let position = scene("3", "h1=B1,C3,C3,A2 c3=A1").then("c3-c4");
    assert_eq!(stacks(&position), "a1=A3 h1=C3 c4=A1 a8=B2");
    assert_eq!(position.details()["nirvana"], json!([0, 0, 1]));
}

#[test]
fn the_round_starts_with_the_mover() {
    let pieces = "h1=A3,B3,C3 c3=A1 c6=B1 nirvana=3,3,3";
    assert_eq!(scene("3 nirvana=4", pieces).then("c3-c4").won_by(), [0]);
    assert_eq!(scene("3 nirvana=4", &format!("{pieces} turn=B")).then("c6-c5").won_by(), [1]);
}

#[test]
fn a_pass_is_followed_by_a_round_too() {
    assert_eq!(stacks(&scene("3", "h1=A1,B3 a8=B1").then("pass")), "a1=A2 h1=B3 a8=B1");
}

#[test]
fn anything_on_home_holds_up_ascension_unless_squatters_are_ignored() {
    assert_eq!(stacks(&scene("2", "g7=A1 a1=B1").then("g7-h8")), "a1=B1 h8=A1");
    let ignored = scene("3 squatters=ignored", "g2=A1 a1=B1").then("g2-h1");
    assert_eq!(stacks(&ignored), "a1=B1,A2");
    assert_eq!(stacks(&scene("3 squatters=ignored", "g2=A1 a1=A1").then("g2-h1")), "a1=A1 h1=A1");
}

#[test]
fn the_owner_chooses_between_different_results_even_out_of_turn() {
    let choosing = scene("3", "h1=C1,C1,C2 c3=A1 c6=B1").then("c3-c4");
    assert_eq!(choosing.mover(), Some(2));
    assert_eq!(choosing.legal_moves(), ["ascend@1", "ascend@3"]);
    choosing.answers("h1-g1:must_ascend pass:must_ascend ascend@4:no_such_level");
    assert_eq!(choosing.clone().play("ascend@2").unwrap(), "ascend@1");
    let chosen = choosing.then("ascend@3");
    assert_eq!((chosen.mover(), stacks(&chosen).as_str()), (Some(1), "h1=C1,C1 c4=A1 c6=B1 h8=C3"));
    chosen.answers("ascend@1:nothing_to_ascend");
}

#[test]
fn a_stall_is_a_draw_unless_its_last_turn_brings_an_ascension() {
    let shuffle = "c3-c4 b2-b3 c4-c3 b3-b2 ".repeat(4) + "c3-c4 b2-b3 c4-c3";
    let position = scene("2 stall=10", "c3=A1 b2=B1").then(&shuffle);
    let drawn = position.then("b3-b2");
    assert_eq!((position.mover(), drawn.mover(), drawn.won_by()), (Some(1), None, vec![]));
    let shuffle = "c3-c4 b3-b2 c4-c3 b2-b3 ".repeat(4) + "c3-c4 b3-b2 c4-c3 b2-a1";
    let saved = scene("2 stall=10", "c3=A1 b3=B1").then(&shuffle);
    assert_eq!((saved.mover(), &saved.details()["turns_until_draw"]), (Some(0), &json!(20)));
}

#[test]
fn a_player_leaves_with_their_pieces_and_the_last_one_wins() {
    let position = scene("3", "c3=B1,A3,C2").then("leave:0");
    assert_eq!((position.mover(), stacks(&position).as_str()), (Some(1), "c3=B1,C2"));
    assert_eq!(position.details()["goals"], start("3").details()["goals"]);
    assert_eq!(position.details()["blockers"], start("3").details()["blockers"]);
    assert_eq!(position.then("leave:2").won_by(), [1]);
}

#[test]
fn a_departure_can_settle_a_choice() {
    let choosing = scene("3", "h1=B1,C1,B1 h8=C1 c3=A1").then("c3-c4");
    assert_eq!(choosing.legal_moves(), ["ascend@1", "ascend@3"]);
    assert_eq!(stacks(&choosing.then("leave:2")), "h1=B1 c4=A1 a8=B2");
    assert_eq!(choosing.then("leave:1").mover(), Some(2));
}
