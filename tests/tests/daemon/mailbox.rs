//! Games through a relay of the tests' own. The NAT lab has the real ones.

use benben_tests::{Player, Relay, only_by_relay, play_moves, play_out, start_game};
use serde_json::{Value, json};

use crate::{at_ply, is_finished, is_playing, move_once, offer, text};

fn friends(relay: &Relay) -> [Player; 2] {
    ["Ada", "Bo"].map(|name| relay.player(name))
}

/// Begins a game between players who cannot reach each other, and gives its id.
fn start_apart(host: &Player, guest: &Player) -> String {
    let (id, ticket) = offer(host, &["new", "gnaqush"]);
    guest.json(&["join", &only_by_relay(&ticket)]);
    for player in [host, guest] {
        player.wait_for(&id, is_playing);
    }
    id
}

#[test]
fn a_relay_alone_carries_a_whole_game_and_is_then_left() {
    let relay = Relay::start();
    let [ada, bo] = friends(&relay);
    let id = start_apart(&ada, &bo);
    let end = play_out(&[&ada, &bo], ada.game(&id));
    assert!(is_finished(&end));
    assert_eq!(ada.json(&["peers"]), json!([]));
    relay.wait_until_alone();
}

#[test]
fn players_who_are_never_online_together_are_told_where_things_stand() {
    let relay = Relay::start();
    let [ada, bo] = friends(&relay);
    let (id, ticket) = offer(&ada, &["new", "gnaqush"]);
    ada.stop();
    let joined = bo.text(&["join", &only_by_relay(&ticket)]);
    assert!(joined.contains("Ada") && joined.contains("online"), "{joined}");
    bo.stop();
    for player in [&ada, &bo] {
        player.game(&id);
        player.stop();
    }

    for (ply, player) in (0..4).zip([&ada, &bo].into_iter().cycle()) {
        let game = player.game(&id);
        assert!(game.waiting_on_me && game.position.ply == ply, "{}", game.headline());
        let moved = player.text(&["move", &id, &game.position.legal[0]]);
        assert!(moved.contains("relay"), "{moved}");
        assert_eq!(player.json(&["show", &id])["delivery"], "at_hub");
        player.kill();
    }

    // The last to hear of the end only looks in, and that is enough for their seal to leave.
    ada.json(&["resign", &id, "--yes"]);
    ada.stop();
    assert!(is_finished(&bo.game(&id)));
    bo.stop();
    ada.wait_for(&id, |game| game.sealed_by.len() == 2);
}

#[test]
fn a_direct_game_posts_no_move() {
    let relay = Relay::start();
    let [ada, bo] = friends(&relay);
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    play_moves(&[&ada, &bo], ada.game(&id), 30);
    assert!(relay.events().len() < 15, "{} events", relay.events().len());

    // The relay takes over when the direct connection goes.
    bo.stop();
    move_once(&ada, &id);
    ada.stop();
    bo.wait_for(&id, at_ply(31));
}

#[test]
fn a_rematch_and_a_challenge_reach_a_friend_who_is_away() {
    let relay = Relay::start();
    let [ada, bo] = friends(&relay);
    let id = start_apart(&ada, &bo);
    move_once(&ada, &id);
    bo.json(&["resign", &id, "--yes"]);
    for player in [&ada, &bo] {
        player.wait_for(&id, |game| game.sealed_by.len() == 2);
    }
    ada.json(&["friends", "add", "Bo"]);
    bo.json(&["friends", "add", "Ada"]);

    for invitation in [&["rematch", &id][..], &["challenge", "Bo", "eye-of-ra"]] {
        bo.stop();
        let next = text(&ada.json(invitation)["id"]);
        ada.stop();
        bo.follow(None, |_| {
            let challenges = bo.json(&["challenges"]);
            challenges.as_array()?.iter().any(|it| it["id"] == next).then_some(())
        });
        bo.json(&["accept", &next]);
        ada.wait_for(&next, is_playing);
    }
}

#[test]
fn nothing_is_contacted_until_the_answer_is_yes() {
    let (relay, ada) = (Relay::start(), Player::new("Ada"));
    ada.configure(&relay.setting());
    let status = ada.json(&["mailbox", "status"]);
    assert_eq!(status["enabled"], Value::Null);
    assert!(text(&status["relays"][0]["url"]).starts_with(relay.url()), "{status}");
    let warnings = ada.json(&["new", "gnaqush"])["warnings"].to_string();
    assert!(warnings.contains("benben mailbox on"), "{warnings}");
    ada.run(&["doctor"]);

    assert_eq!(ada.json(&["mailbox", "off"])["enabled"], false);
    ada.stop();
    ada.json(&["new", "gnaqush"]);
    assert_eq!(ada.json(&["mailbox", "status"])["enabled"], false);
    assert_eq!(relay.connections().ever, 0);

    assert_eq!(ada.json(&["mailbox", "on"])["enabled"], true);
    ada.json(&["new", "gnaqush"]);
    assert!(!relay.events().is_empty());
    ada.json(&["mailbox", "off"]);
    relay.wait_until_alone();
}

#[test]
fn a_daemon_without_discovery_has_no_built_in_relay() {
    assert_eq!(Player::new("Ada").json(&["mailbox", "status"])["relays"], json!([]));
}

#[test]
fn a_ticket_cannot_name_a_relay_on_this_computer() {
    let relay = Relay::start();
    let (ada, bo) = (relay.player("Ada"), Player::new("Bo"));
    bo.configure("mailbox.enabled = true");
    let (_, ticket) = offer(&ada, &["new", "gnaqush"]);
    ada.stop();
    let before = relay.connections().ever;
    bo.fails(&["join", &only_by_relay(&ticket)]);
    assert_eq!(relay.connections().ever, before);
}

#[test]
fn a_fast_clock_draws_a_warning() {
    let relay = Relay::start();
    let warnings = relay.player("Ada").json(&["new", "gnaqush", "--clock", "10s/move"]);
    assert!(warnings["warnings"].to_string().contains("relay"), "{warnings}");
}
