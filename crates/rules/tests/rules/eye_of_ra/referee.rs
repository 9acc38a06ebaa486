//! White as referee.

use benben_rules::eye_of_ra::Colour::Black;

use super::{OPEN_H, scene, start};
use crate::support::Probe;

const REFEREED: &str = "3 referee=white";

#[test]
fn black_may_place_whatever_go_allows_and_white_must_answer() {
    assert_eq!(start(REFEREED).legal_moves().len(), 362);
    let position = start(REFEREED).then("K10");
    assert_eq!(position.mover(), Some(2));
    assert_eq!(position.legal_moves(), ["ok", "challenge"]);
    position.answers("K3:must_answer K10:must_answer pass:must_answer");
    assert_eq!(position.then("ok").board()["K10"], "black");
    scene(REFEREED, "K4", "A2 B1", Black).answers("A1:suicide K4:occupied");
}

#[test]
fn a_right_challenge_takes_the_stone_back_as_if_never_played() {
    let before = scene(REFEREED, "K4 A18", "A19", Black);
    let again = before.then("B19 challenge");
    assert_eq!((again.board(), again.mover()), (before.board(), Some(0)));
    again.answers("B19:outside_face K9:too_far");
    assert_eq!(again.then("K5").mover(), Some(1), "the second try gets no answer");
    assert_eq!(again.then("pass B19").mover(), Some(2), "superko has forgotten the stone");
    assert_eq!(start(REFEREED).then("K9 challenge K2 B10 ok").details()["white_height"], 2);
}

#[test]
fn a_wrong_challenge_costs_a_move_in_this_turn_only() {
    let position = start(REFEREED).then("K4 challenge D10 ok");
    assert_eq!(position.board()["K4"], "black");
    assert_eq!(position.then("K3").mover(), Some(0));

    let handicap = start("3 referee=white handicap=1");
    let none_left = handicap.then("K4 challenge L4 challenge D10 challenge D11 ok");
    assert_eq!(none_left.mover(), Some(0));
    assert_eq!(none_left.then("K5 ok E10 ok").details()["white_moves_left"], 2);
    let digest = |moves| handicap.then(moves).digest();
    assert_eq!(
        digest("K4 challenge L4 challenge D10 ok"),
        digest("K4 challenge L4 challenge D10 challenge")
    );
}

#[test]
fn no_win_is_judged_before_the_answer() {
    let placed =
        scene(REFEREED, &format!("{OPEN_H} K10").replace("K12", ""), "", Black).then("K12");
    assert_eq!(placed.mover(), Some(2));
    assert_eq!(placed.then("ok").won_by(), [0, 1]);
    assert_eq!(placed.then("challenge").mover(), Some(0));
}

#[test]
fn nothing_shown_to_white_tells_a_legal_stone_from_an_illegal_one() {
    let [legal, illegal] = ["K4", "D10"].map(|stone| start(REFEREED).then(stone));
    assert_eq!(legal.details().to_string().replace("K4", "D10"), illegal.details().to_string());
    assert_eq!(
        legal.diagram().notes.concat().replace("K4", "D10"),
        illegal.diagram().notes.concat()
    );
    assert!(legal.forbids_hint() && illegal.forbids_hint() && !start(REFEREED).forbids_hint());
}

#[test]
fn a_stone_is_still_answered_after_its_player_leaves() {
    let position = start(REFEREED).then("K9 leave:0");
    assert_eq!(
        (position.then("ok").mover(), position.then("challenge").mover()),
        (Some(1), Some(1))
    );
    assert!(position.then("challenge").board().get("K9").is_none());
}
