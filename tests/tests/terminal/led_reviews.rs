//! A review that one terminal leads and another follows.

use benben_api::call;
use benben_tests::{Player, play_moves, start_game};

use crate::pty::Tui;

const LEFT: &str = "\x1b[D";

#[test]
fn a_pupil_follows_steps_away_and_comes_back() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let id = start_game(&[&ann, &bo], &["eye-of-ra"]);
    play_moves(&[&ann, &bo], ann.game(&id), 4);
    ann.wait_for(&id, |game| game.position.ply == 4);
    ann.call(call::Resign { id: Some(id.clone()), seat: None });

    let (mut teacher, mut pupil) = (Tui::run(&ann, &["review", &id]), Tui::run(&bo, &[]));
    teacher.sees("Move 4 of 4").press("L").sees("You lead this review.");
    teacher.press(&LEFT.repeat(4)).sees("Move 1 of 4");
    pupil.sees("Ann leads a review").sees("Play Gnaqush against");
    pupil.press("f").sees("You follow Ann.").sees("Move 1 of 4");
    teacher.press(LEFT);
    pupil.sees("Move 0 of 4");

    pupil.press("ll").sees("Ann leads a review.").sees("Move 2 of 4");
    teacher.press(":K4\r");
    bo.wait_for(&id, |game| {
        game.led_review.as_ref().is_some_and(|led| led.showing.tried.len() == 1)
    });
    pupil.press("l").sees("Move 3 of 4");
    pupil.press("f").sees("You follow Ann.").sees("K4");

    assert!(teacher.press("q").ends_cleanly());
    pupil.sees("no longer led");
}
