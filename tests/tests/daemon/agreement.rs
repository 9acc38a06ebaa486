//! What players settle between themselves, and the ways out of a game that is stuck.

use benben_protocol::EndedBy;
use benben_rules::{Seat, SeatSet};
use benben_tests::{play_moves, start_game};

use crate::{at_ply, is_finished, is_playing, move_once, names, offer, players, text};

#[test]
fn a_draw_needs_everyone() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    ada.json(&["draw"]);
    bo.json(&["wait", "--timeout", "90"]);
    bo.json(&["decline"]);
    move_once(&ada, &id);

    bo.wait_for(&id, at_ply(1));
    bo.json(&["draw"]);
    ada.wait_for(&id, |game| game.waiting_on_me);
    ada.json(&["accept"]);
    let end = ada.wait_for(&id, is_finished);
    assert_eq!((end.ended_by, end.position.winners), (Some(EndedBy::Agreement), SeatSet::EMPTY));
}

#[test]
fn one_takeback_goes_back_past_all_of_whites_answers() {
    let players = players::<5>();
    let players = players.each_ref();
    let id = start_game(&players, &["eye-of-ra"]);
    let mut game = players[0].game(&id);
    let white = game.players.iter().position(|seated| seated.seat_name == "white").unwrap();
    let slipper = (white + 4) % 5;
    while game.position.to_move != Some(Seat(slipper as u8)) {
        game = play_moves(&players, game, 1);
    }
    let before = game.position.clone();
    let after = play_moves(&players, game, 5);
    assert_ne!(after.position.to_move, Some(Seat(white as u8)));

    players[slipper].wait_for(&id, at_ply(after.position.ply));
    players[slipper].json(&["takeback"]);
    for player in players.iter().filter(|player| player.home() != players[slipper].home()) {
        player.wait_for(&id, |game| game.waiting_on_me && !game.proposals.is_empty());
        player.json(&["accept"]);
    }
    for player in players {
        assert_eq!(player.wait_for(&id, at_ply(before.ply)).position, before);
    }
}

#[test]
fn a_bot_agrees_to_a_takeback() {
    let [ada] = players();
    let (id, _) = offer(&ada, &["new", "gnaqush", "--bot", "easy"]);
    move_once(&ada, &id);
    ada.wait_for(&id, at_ply(2));
    assert_eq!(ada.json(&["takeback"])["ply"], 0);
}

#[test]
fn team_chat_is_for_the_team_and_is_never_exported() {
    let players = players::<3>();
    let id = start_game(&players.each_ref(), &["eye-of-ra"]);
    let seats = players[0].game(&id).players;
    let (white, black): (Vec<_>, Vec<_>) =
        players.iter().zip(seats).partition(|(_, seated)| seated.seat_name == "white");
    let (white, first, second) = (white[0].0, black[0].0, black[1].0);

    first.json(&["chat", "--team", "cut at the ridge"]);
    first.json(&["chat", "good \x1b[31mluck\u{202e}"]);
    // A move's receipt shows that each has all that came before it.
    first.json(&["draw"]);
    for player in [white, second] {
        player.wait_for(&id, |game| !game.proposals.is_empty());
    }
    assert!(second.text(&["chat"]).contains("cut at the ridge"));
    let heard = white.text(&["chat"]);
    assert!(
        heard.contains("luck") && !heard.contains("ridge") && !heard.contains(['\x1b', '\u{202e}'])
    );
    let record = second.text(&["export"]);
    assert!(record.contains("luck") && !record.contains("\"team\""));
    assert!(!second.text(&["export", "--no-chat"]).contains("luck"));
    assert_eq!(first.fails(&["chat", &"long ".repeat(200)])["code"], "limit");
}

#[test]
fn a_rematch_swaps_seats_and_asking_for_it_too_accepts_it() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush", "--clock", "3d/move"]);
    ada.json(&["resign", "--yes"]);
    bo.wait_for(&id, is_finished);

    let (next, _) = offer(&ada, &["rematch"]);
    crate::friends::wait_for_challenge(&bo);
    assert_eq!(text(&bo.json(&["rematch", &id])["id"]), next);
    let game = ada.wait_for(&next, is_playing);
    assert_eq!(names(&game), ["Bo", "Ada"]);
    assert_eq!(game.clocks.unwrap().spec, "3d/move");
}

#[test]
fn three_resume_when_two_of_four_blacks_go_home() {
    let players = players::<5>();
    let all = players.each_ref();
    let id = start_game(&all, &["eye-of-ra"]);
    let stuck = play_moves(&all, all[0].game(&id), 16);
    all[0].wait_for(&id, at_ply(16));
    all[1].stop();
    all[2].stop();

    let (next, _) = offer(all[0], &["resume", "--without", "Bo", "--bot", "2=easy"]);
    for player in &all[3..] {
        crate::friends::wait_for_challenge(player);
        player.json(&["accept"]);
    }
    let game = all[4].wait_for(&next, is_playing);
    assert_eq!(names(&game), ["Ada", "", "easy bot", "Di", "Ed"]);
    assert_eq!((game.continues, &game.moves[..16]), (Some(stuck.id), &stuck.moves[..]));

    all[0].json(&["archive", &id]);
    for player in [all[0], all[3], all[4]] {
        move_once(player, &next);
    }
    assert_eq!(all[0].json(&["games"])[1]["archived"], true);
}

#[test]
fn an_archived_game_is_left_alone_until_it_is_brought_back() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    let legal = ada.game(&id).position.legal;
    assert_eq!(ada.json(&["archive"])["waiting_on_me"], false);
    assert!(text(&ada.fails(&["move", &id, &legal[0]])["message"]).contains("--undo"));
    ada.stop();
    assert_eq!(ada.start().live_games, 0);

    ada.json(&["archive", &id, "--undo"]);
    move_once(&ada, &id);
    bo.wait_for(&id, at_ply(1));
}
