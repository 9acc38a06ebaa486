//! Notes and progress, from one run of the terminal client to the next.

use std::fs;

use benben_tests::Player;

use crate::pty::Tui;

#[test]
fn notes_are_kept_and_exported_and_a_mistake_becomes_a_puzzle() {
    let (ann, pupil) = (Player::new("Ann"), Player::new("Pupil"));
    let offered = ann.json(&["new", "eye-of-ra", "--guest", "Bo"]);
    let id = offered["id"].as_str().unwrap();
    ann.wait_for(id, |game| game.position.to_move.is_some());
    for mv in ["K4", "K3", "pass"] {
        ann.json(&["move", id, mv, "--yes"]);
    }
    let mut tui = Tui::run(&ann, &["review", id]);
    tui.sees("Chances of Ann").sees("pass cost Ann").press("h").sees("Move 2 of 3");
    tui.press("cPlay on] here\r").sees("“Play on] here”").press(":L4\rsg").sees("Saved from here");
    assert!(tui.press("q").ends_cleanly());

    let file = pupil.file("game.sgf");
    ann.json(&["export", id, "--output", file.to_str().unwrap()]);
    let sgf = fs::read_to_string(&file).unwrap();
    assert!(sgf.contains("Play on\\] here") && sgf.contains("B[kp]"), "{sgf}");
    let mut tui = Tui::run(&pupil, &["review", file.to_str().unwrap()]);
    tui.sees("Unsigned").press("n").sees("“Play on] here”").sees("Saved from here: L4");
    assert!(pupil.pid().is_none());

    Tui::run(&ann, &["puzzles"]).sees("Mistakes 0/").click("Mistakes 0/").sees("pass was played");
}
