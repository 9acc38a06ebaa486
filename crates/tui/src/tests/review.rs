//! Stepping through a game.

use benben_client::screens::Route;
use insta::assert_snapshot;
use serde_json::json;

use super::rig::{Rig, WIN, game, sent};

fn review() -> Rig {
    Rig::new(Route::Review(Box::new(game("eye-of-ra 2", 0, WIN))))
}

#[test]
fn the_verdict_stays_in_view_at_every_move() {
    let mut rig = review();
    assert_snapshot!(rig.press("←←←←").screen());
    rig.press(&"←".repeat(40)).sees("Move 0 of 31").sees("Ann won");
    rig.click("J5").sees("Move 5 of 31").press(&"→".repeat(40)).sees("Move 31 of 31");
    assert!(rig.calls().is_empty());
}

#[test]
fn other_moves_can_be_tried_and_leave_the_game_as_it_was() {
    let mut rig = review();
    let before = rig.press("←←").screen();
    rig.press(":K9\n")
        .sees("in the Eye, where White")
        .press(":J8\n:L9\n")
        .sees("Trying from move 29");
    rig.sees("L9").press("u").lacks("L9").press(":K9\n").sees("That ends the game");
    assert_eq!(rig.press("␛").screen(), before);
}

#[test]
fn a_new_game_can_start_from_any_point() {
    let mut rig = review();
    let call = rig.press(&"←".repeat(29)).press(":L5\nb2").call("new");
    assert_eq!(call["opening"], json!(["K4", "pass", "L5"]));
    assert_eq!((&call["seat"], &call["bots"]), (&json!("1"), &json!(["normal"])));
}

#[test]
fn a_departure_is_a_step_of_its_own() {
    let mut view = game("gnaqush 3", 0, "b2-c3");
    view.departures = sent(
        json!([{ "seat": 2, "ply": 1, "by": "resignation", "called_by": [], "accepted": false }]),
    );
    let mut rig = Rig::new(Route::Review(Box::new(view)));
    rig.sees("■  resigned").lacks("■  home").press("←").sees("■  home").sees("Move 1 of 1");
}
