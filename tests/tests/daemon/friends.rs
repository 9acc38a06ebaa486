//! Naming keys, challenges and blocking.

use benben_api::view::OpenGame;
use benben_api::{Event, call};
use benben_tests::{Player, start_game};

use crate::{is_playing, names, offer, players};

pub(crate) fn wait_for_challenge(player: &Player) -> OpenGame {
    player.follow(None, |_: &Event| player.call(call::Challenges {}).pop())
}

/// Two who have played, and of whom the first has named the second.
pub(crate) fn acquaintances() -> [Player; 2] {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    ada.json(&["resign", "--yes"]);
    for player in [&ada, &bo] {
        player.wait_for(&id, |game| game.sealed_by.len() == 2);
    }
    ada.json(&["friends", "add", "bo", "--name", "Bobo"]);
    [ada, bo]
}

#[test]
fn a_challenge_needs_no_ticket_and_waits_for_a_friend_who_is_away() {
    let [ada, bo] = acquaintances();
    bo.stop();
    ada.stop();
    let (id, _) = offer(&ada, &["challenge", "bobo", "eye-of-ra"]);

    assert_eq!(wait_for_challenge(&bo).host, ada.start().key);
    bo.json(&["accept"]);
    assert_eq!(names(&ada.wait_for(&id, is_playing)), ["Ada", "Bo"]);
    assert!(bo.call(call::Challenges {}).is_empty());
}

#[test]
fn a_host_who_was_away_still_hears_that_a_challenge_was_declined() {
    let [ada, bo] = acquaintances();
    let (id, _) = offer(&ada, &["challenge", "Bobo", "gnaqush"]);
    wait_for_challenge(&bo);
    ada.stop();
    bo.json(&["decline"]);

    ada.wait_for(&id, |game| game.warnings.iter().any(|warning| warning.contains("declined")));
    assert!(bo.call(call::Challenges {}).is_empty());
}

#[test]
fn a_blocked_key_is_cut_off_until_it_is_forgotten() {
    let [ada, bo] = acquaintances();
    let (id, _) = offer(&ada, &["challenge", "Bobo", "gnaqush"]);
    wait_for_challenge(&bo);
    bo.json(&["accept"]);
    ada.wait_for(&id, is_playing);

    bo.json(&["block", "Ada"]);
    bo.wait_for(&id, |game| !game.players[0].connected);
    bo.stop();
    assert_eq!(bo.json(&["friends"])[0]["blocked"], true);
    assert_eq!(bo.json(&["unblock", "Ada"]), serde_json::json!([]));
    assert_eq!(bo.fails(&["unblock", "Ada"])["code"], "not_found");
    bo.wait_for(&id, |game| game.players[0].connected);
}

#[test]
fn a_stranger_cannot_be_named() {
    let [ada] = players();
    assert_eq!(ada.fails(&["challenge", "Zed", "gnaqush"])["code"], "not_found");
}

#[test]
fn a_challenge_that_is_cancelled_goes_away() {
    let [ada, bo] = acquaintances();
    offer(&ada, &["challenge", "Bobo", "gnaqush"]);
    wait_for_challenge(&bo);
    ada.json(&["leave"]);
    bo.follow(None, |_: &Event| bo.call(call::Challenges {}).is_empty().then_some(()));

    ada.json(&["block", "Bobo"]);
    assert_eq!(ada.fails(&["challenge", "Bobo", "gnaqush"])["code"], "refused");
}

#[test]
fn a_rematch_of_a_resumed_game_is_for_those_who_stayed() {
    let [ada] = players();
    offer(&ada, &["new", "gnaqush", "--guest", "Bo", "--guest", "Cy"]);
    let (resumed, _) = offer(&ada, &["resume", "--without", "Bo"]);
    ada.json(&["resign", &resumed, "--yes"]);
    let (id, _) = offer(&ada, &["rematch", &resumed]);
    assert_eq!(names(&ada.wait_for(&id, is_playing)), ["Cy", "Ada"]);
}
