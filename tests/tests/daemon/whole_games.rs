//! Games from the offer to a record that a stranger can verify.

use benben_api::GameView;
use benben_protocol::Grade;
use benben_tests::{Player, play_moves, play_out, start_game};

use crate::{at_ply, is_finished, move_once, offer, players};

/// Plays a game through, with the last player killed and restarted on the way.
fn finish<const N: usize>(game: &str) {
    let players = players::<N>();
    let players = players.each_ref();
    let id = start_game(&players, &[game]);

    let middle = play_moves(&players, players[0].game(&id), 12);
    players[N - 1].kill();
    let end = play_out(&players, middle);

    assert!(is_finished(&end) && end.position.ply > 12);
    assert_eq!(end.grade, Some(Grade::Proved));
    assert!(end.signed_twice.is_empty());
    assert_verifies(players[N - 1], &end);
}

fn assert_verifies(player: &Player, end: &GameView) {
    let record = player.file("game.json");
    let record = record.to_str().unwrap();
    player.text(&["export", &end.id.to_string(), "--output", record]);

    let empty = tempfile::tempdir().unwrap();
    let home = empty.path().to_str().unwrap();
    let report = player.json(&["--home", home, "verify", record, "--require", "sealed"]);
    assert_eq!(report[0]["valid"], true);
    assert_eq!(report[0]["digest"], end.position.digest.to_string());
    assert_eq!(empty.path().read_dir().unwrap().count(), 0, "verify needs no key and no daemon");
}

#[test]
fn two_finish_gnaqush() {
    finish::<2>("gnaqush");
}

#[test]
fn four_finish_gnaqush() {
    finish::<4>("gnaqush");
}

#[test]
fn two_finish_eye_of_ra() {
    finish::<2>("eye-of-ra");
}

#[test]
fn five_finish_eye_of_ra() {
    finish::<5>("eye-of-ra");
}

#[test]
fn the_others_go_on_while_the_host_is_down_and_any_of_them_brings_it_up_to_date() {
    let [host, bo, cy] = players();
    let id = start_game(&[&host, &bo, &cy], &["gnaqush"]);
    move_once(&host, &id);
    host.kill();

    move_once(&bo, &id);
    move_once(&cy, &id);
    let last = bo.wait_for(&id, at_ply(3));
    cy.stop();

    assert_eq!(host.wait_for(&id, at_ply(3)).position, last.position);
}

#[test]
fn a_game_works_over_each_transport_alone() {
    for address in ["/ip4/127.0.0.1/tcp/0", "/ip4/127.0.0.1/udp/0/quic-v1"] {
        let [ada, bo] = players();
        for player in [&ada, &bo] {
            player.configure(&format!("listen = [{address:?}]"));
        }
        let id = start_game(&[&ada, &bo], &["gnaqush"]);
        assert_eq!(move_once(&ada, &id)["delivery"], "delivered");
    }
}

#[test]
fn a_retried_move_changes_nothing_and_a_stale_one_is_refused() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    let legal = ada.game(&id).position.legal;

    for _ in 0..2 {
        assert_eq!(ada.json(&["move", &legal[0], "--ply", "0"])["ply"], 1);
    }
    assert_eq!(ada.fails(&["move", &legal[1], "--ply", "0"])["code"], "stale_ply");
    assert_eq!(ada.fails(&["move", &legal[1]])["code"], "not_your_turn");
    bo.wait_for(&id, at_ply(1));
    assert_eq!(bo.fails(&["move", "a1-a8"])["code"], "illegal_move");
}

#[test]
fn a_bot_has_its_own_key_and_plays_on_after_a_restart() {
    let [ada] = players();
    let (id, _) = offer(&ada, &["new", "gnaqush", "--bot", "easy"]);
    move_once(&ada, &id);
    ada.kill();

    let game = ada.wait_for(&id, at_ply(2));
    assert_eq!(game.players[1].bot.unwrap().as_str(), "easy");
    assert_ne!(game.players[1].key, game.players[0].key);
    assert!(game.position.legal.contains(&crate::text(&ada.json(&["hint"])["move"])));
}

#[test]
fn an_offer_can_allow_hints_between_people() {
    let [ada, bo] = players();
    let game = ada.game(&start_game(&[&ada, &bo], &["gnaqush", "--hints"]));
    assert!(game.hints);
    assert!(game.position.legal.contains(&crate::text(&ada.json(&["hint"])["move"])));
    assert_eq!(bo.fails(&["hint"])["code"], "refused");
}

#[test]
fn a_watcher_follows_from_the_middle_and_cannot_act() {
    let [ada, bo, watcher] = players();
    let id = start_game(&[&ada, &bo], &["eye-of-ra"]);
    let game = play_moves(&[&ada, &bo], ada.game(&id), 7);
    let ticket = crate::text(&bo.json(&["ticket", "--watch"])["watch_ticket"]);
    bo.wait_for(&id, at_ply(7));

    assert_eq!(watcher.json(&["watch", &ticket])["ply"], 7);
    let later = play_moves(&[&ada, &bo], game, 3);
    let seen = watcher.wait_for(&id, at_ply(10));
    assert_eq!((seen.position, seen.my_seat), (later.position, None));
    assert_eq!(watcher.fails(&["resign", &id, "--yes"])["code"], "not_seated");
    assert_eq!(ada.fails(&["hint"])["code"], "refused");
}

#[test]
fn exchanging_records_is_enough_to_play_a_game() {
    let [ada, bo] = players();
    let (id, _) = offer(&ada, &["new", "gnaqush"]);
    let post = |from: &Player, to: &Player| {
        let letter = from.file("letter.json");
        std::fs::write(&letter, from.text(&["export", &id])).unwrap();
        to.json(&["import", letter.to_str().unwrap()])
    };
    post(&ada, &bo);
    bo.json(&["join", &id]);
    post(&bo, &ada);
    ada.json(&["admit", "Bo"]);
    bo.stop();
    post(&ada, &bo);
    post(&bo, &ada);

    move_once(&ada, &id);
    post(&ada, &bo);
    assert_eq!(post(&ada, &bo)[0]["added"], 0);
    move_once(&bo, &id);
    bo.json(&["resign", "--yes"]);
    post(&bo, &ada);
    post(&ada, &bo);

    let end = bo.game(&id);
    assert_eq!((end.position.ply, end.sealed_by.len()), (2, 2));
    assert_eq!(bo.start().peers, 0);
}

#[test]
fn a_past_game_is_listed_shown_and_served_after_a_restart() {
    let [ada, bo, late] = players();
    let (id, ticket) = offer(&ada, &["new", "gnaqush"]);
    bo.json(&["join", &ticket]);
    bo.wait_for(&id, crate::is_playing);
    bo.json(&["resign", "--yes"]);
    ada.wait_for(&id, |game| game.sealed_by.len() == 2);
    bo.stop();
    ada.stop();

    assert_eq!(ada.start().live_games, 0);
    assert_eq!(ada.json(&["games"])[0]["winners"], serde_json::json!([0]));
    assert_eq!(late.json(&["watch", &ticket])["status"], "finished");
    assert_eq!(ada.json(&["show", &id[..4]])["ended_by"], "resignation");
}
