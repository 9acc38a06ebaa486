//! An old game points to the one that follows it.

use benben_api::Event;
use benben_tests::{Player, start_game};

use crate::support::{ok, text};

#[test]
fn a_finished_game_shows_the_rematch_that_waits() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let id = start_game(&[&ann, &bo], &["gnaqush"]);
    ok(&ann, "resign --yes");
    let mut offered = None;
    // The stream is open before the offer is made, so that the challenge cannot be missed.
    bo.follow(None, |event| match event {
        Event::Ready => {
            offered = Some(ok(&ann, "rematch"));
            None
        }
        event => matches!(event, Event::Challenge(_)).then_some(()),
    });
    bo.wait_for(&id, |game| game.position.status.is_over());
    let shown = bo.text(&["show", &id]);
    let advice = format!("benben accept {}", &text(&offered.unwrap()["id"])[..8]);
    assert!(shown.contains(&advice), "{shown}");
}
