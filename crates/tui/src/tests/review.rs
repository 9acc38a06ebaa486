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

/// Black gives the game up by passing.
fn given_up() -> Route {
    Route::Review(Box::new(game("eye-of-ra 2", 0, "K4 K3 L4 L3 pass")))
}

#[test]
fn the_costliest_move_can_be_tried_again_until_a_better_one_is_found() {
    let mut rig = Rig::new(given_up());
    rig.settle().sees("Chances of Ann").sees("Ann 0% · Bo 100%").sees("pass cost Ann");
    rig.press("e").sees("pass was played here").press(":pass\n").settle().sees("Not quite");
    let better = rig.press("\n").hinted();
    rig.press(&format!(":{better}\n")).sees("Let me see").settle().sees("Well done");
    rig.press("g").sees("Move 5 of 5");
    rig.reopen(Route::Courses).click("Mistakes 0/").settle().sees("pass was played here");
}

#[test]
fn a_game_without_hints_has_no_analysis_until_it_is_over() {
    let mut view = game("eye-of-ra 2", 0, "K4 K3");
    view.hints = false;
    Rig::new(Route::Review(Box::new(view))).settle().sees("offered without").lacks("Chances");
}

#[test]
fn comments_and_variations_are_there_at_the_next_review() {
    let mut rig = Rig::new(given_up());
    rig.settle().press("←cGo up\n:K6\n:M4\ns").settle().reopen(given_up());
    rig.press("n").sees("“Go up”").sees("Saved from here: K6 M4").press("ww").sees("M4");
    rig.press("gC").settle().reopen(given_up()).press("n").sees("Saved from").lacks("Go up");
}

#[test]
fn notes_that_cannot_be_read_are_never_written_over() {
    let mut rig = Rig::new(given_up());
    let (name, later) = (format!("review-{}", "ab".repeat(32)), r#"{"version":2}"#);
    rig.disk.insert(name.clone(), later.to_owned());
    rig.settle().press("cGo up\n").settle().sees("Go up").lacks("“Go up”");
    assert_eq!(rig.disk[&name], later);
}
