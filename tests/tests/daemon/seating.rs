//! From the offer to the start.

use benben_protocol::Status;
use benben_tests::start_game;

use crate::{is_playing, move_once, names, offer, players, text};

#[test]
fn seats_go_by_wish_and_then_in_order_of_joining() {
    let [ada, bo, cy, di, late] = players();
    let (id, ticket) = offer(&ada, &["new", "eye-of-ra", "--players", "4", "--seat", "white"]);
    assert_eq!(cy.fails(&["join", &ticket, "--seat", "white"])["code"], "seat_unavailable");
    for player in [&cy, &bo, &di] {
        player.json(&["join", &ticket]);
    }
    let game = ada.wait_for(&id, is_playing);
    let mut blacks = names(&game);
    assert_eq!(blacks.remove(game.my_seat.unwrap().index()), "Ada");
    assert_eq!(game.players[game.my_seat.unwrap().index()].seat_name, "white");
    assert_eq!(blacks, ["Cy", "Bo", "Di"]);

    assert_eq!(late.fails(&["join", &ticket])["code"], "game_full");
    assert_eq!(late.json(&["watch", &ticket])["status"], "playing");
}

#[test]
fn a_draw_seats_everyone_alike_on_every_daemon() {
    let [ada, bo, cy] = players();
    let id = start_game(&[&ada, &bo, &cy], &["gnaqush", "--seats", "random"]);
    assert_eq!(names(&ada.game(&id)), names(&cy.game(&id)));
}

#[test]
fn a_kept_seat_is_for_its_key_alone_and_the_host_need_not_play() {
    let [host, bo, cy, di] = players();
    let kept = format!("0={}", bo.start().key);
    let (id, ticket) = offer(&host, &["new", "gnaqush", "--host-only", "--reserve", &kept]);
    cy.json(&["join", &ticket]);
    assert_eq!(di.fails(&["join", &ticket])["code"], "game_full");
    bo.json(&["join", &ticket]);

    let game = host.wait_for(&id, is_playing);
    assert_eq!((names(&game), game.my_seat), (vec!["Bo".into(), "Cy".into()], None));
    cy.wait_for(&id, is_playing);
    host.stop();
    move_once(&bo, &id);
    move_once(&cy, &id);
}

#[test]
fn a_waiting_room_starts_with_those_admitted() {
    let [host, bo, cy] = players();
    let (id, ticket) = offer(&host, &["new", "gnaqush", "--players", "4", "--waiting-room"]);
    bo.json(&["join", &ticket]);
    cy.json(&["join", &ticket]);
    host.wait_for(&id, |game| game.waiting.len() == 2);
    assert_eq!(bo.fails(&["start"])["code"], "not_host");

    host.json(&["admit", "cy", "--refuse"]);
    host.json(&["admit", "bo", "--seat", "0"]);
    host.json(&["add", "--bot", "easy"]);
    host.json(&["start"]);
    assert_eq!(names(&bo.wait_for(&id, is_playing)), ["Bo", "Ada", "easy bot"]);
}

#[test]
fn a_player_can_leave_before_the_start_and_the_host_can_cancel() {
    let [host, bo, cy] = players();
    let (id, ticket) = offer(&host, &["new", "gnaqush", "--players", "3"]);
    bo.json(&["join", &ticket]);
    bo.json(&["leave"]);
    host.wait_for(&id, |game| names(game) == ["Ada", "", ""]);

    cy.json(&["join", &ticket]);
    host.json(&["leave"]);
    cy.wait_for(&id, |game| game.position.status == Status::Cancelled);
    assert_eq!(bo.fails(&["join", &ticket])["code"], "game_over");
}

#[test]
fn a_watchers_ticket_takes_no_seat() {
    let [host, bo] = players();
    let offered = host.json(&["new", "gnaqush"]);
    assert!(text(&offered["warnings"][0]).contains("only on your local network"));
    assert_eq!(bo.fails(&["join", &text(&offered["watch_ticket"])])["code"], "bad_ticket");
    assert_eq!(bo.json(&["join", &text(&offered["ticket"])])["my_seat"], 1);
}

#[test]
fn two_people_at_one_keyboard_play_in_a_network_game() {
    let [ada, bo] = players();
    let (id, ticket) = offer(&ada, &["new", "gnaqush", "--players", "3"]);
    bo.json(&["join", &ticket, "--guest", "Kim"]);
    assert_eq!(names(&ada.wait_for(&id, is_playing)), ["Ada", "Bo", "Kim"]);
    for player in [&ada, &bo, &bo, &ada] {
        move_once(player, &id);
    }
    assert_eq!(ada.game(&id).position.ply, 4);
}

#[test]
fn players_with_one_name_are_told_apart_by_fingerprint() {
    let [one, other] = ["Ada", "ada"].map(benben_tests::Player::new);
    start_game(&[&one, &other], &["gnaqush"]);
    assert!(one.text(&["show"]).contains(&format!("ada #{}", other.start().key.fingerprint())));
}

#[test]
fn an_offer_that_cannot_work_leaves_nothing_behind() {
    let [ada] = players();
    ada.fails(&["new", "gnaqush", "--players", "2", "--bot", "easy", "--bot", "easy"]);
    ada.fails(&["new", "gnaqush", "--seats", "random", "--seat", "1"]);
    assert_eq!(ada.fails(&["new", "gnaqush", "--opening", "a1-a8"])["ply"], 1);
    assert_eq!(ada.json(&["games"]), serde_json::json!([]));
}

#[test]
fn white_stays_white_when_the_empty_seats_close_up() {
    for is_kept in [false, true] {
        let [ada, bo, cy] = players();
        let kept = format!("white={}", ada.start().key);
        let claim = if is_kept { ["--reserve", &kept] } else { ["--seat", "white"] };
        let terms = ["new", "eye-of-ra", "--players", "5", "--waiting-room"];
        let (id, ticket) = offer(&ada, &[&terms[..], &claim].concat());
        for guest in [&bo, &cy] {
            guest.json(&["join", &ticket]);
            ada.wait_for(&id, |game| !game.waiting.is_empty());
            ada.json(&["admit"]);
        }
        ada.json(&["start"]);
        assert_eq!(names(&ada.wait_for(&id, is_playing)), ["Bo", "Cy", "Ada"]);
        assert!(text(&ada.fails(&["leave"])["message"]).contains("benben resign"));
        assert!(text(&ada.fails(&["rematch"])["message"]).contains("still being played"));
    }
}

#[test]
fn a_joiner_is_told_who_has_come_and_how_many_have_not() {
    let [ada, bo] = players();
    let (_, ticket) = offer(&ada, &["new", "gnaqush", "--players", "3"]);
    let shown = bo.text(&["join", &ticket]);
    assert!(shown.contains("a1  Ada") && shown.contains("a8  Bo"), "{shown}");
    assert!(shown.contains("Waiting for 1 more player."), "{shown}");
    assert_eq!(shown.matches("free").count(), 1, "{shown}");
}
