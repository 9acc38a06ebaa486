//! Clocks in real time. The simulator covers sleep, skew and long limits.

use benben_api::Event;
use benben_protocol::{EndedBy, Grade};
use benben_rules::{Seat, SeatSet};
use benben_tests::{Player, start_game};

use crate::{is_finished, players};

#[test]
fn a_late_player_is_warned_then_loses_and_accepts_it() {
    let [ada, bo] = players();
    let (id, ticket) = crate::offer(&ada, &["new", "gnaqush", "--clock", "3s/move"]);
    let mut events = ada.client().events(Default::default()).unwrap();
    bo.json(&["join", &ticket]);
    loop {
        match events.next_event().unwrap() {
            Event::Notice { message, .. } => {
                break assert!(message.contains("left to move"), "{message}");
            }
            Event::Game(game) => assert!(!is_finished(&game), "no warning came"),
            _ => {}
        }
    }
    let end = bo.wait_for(&id, |game| game.sealed_by.len() == 2);
    assert_eq!((end.ended_by, end.grade), (Some(EndedBy::Timeout), Some(Grade::Attested)));
    assert_eq!(end.position.winners, SeatSet::only(Seat(1)));
}

#[test]
fn with_nobody_to_ask_a_timeout_is_only_a_claim() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush", "--clock", "5s/move"]);
    ada.kill();
    // No event marks the moment, so a wait that runs out passes the time.
    assert_eq!(bo.fails(&["wait", "--timeout", "8"])["code"], "timeout");
    assert!(!is_finished(&bo.game(&id)));
    assert_eq!(bo.json(&["claim"])["grade"], "claimed");
}

#[test]
fn a_hub_as_witness_times_out_a_player_who_has_gone() {
    let (hub, [ada, bo]) = (Player::hub(""), players());
    ada.json(&["hub", "add", &hub.address()]);
    let id =
        start_game(&[&ada, &bo], &["gnaqush", "--clock", "5s/move", "--witness", &hub.address()]);
    ada.kill();
    let end = bo.wait_for(&id, |game| !game.witnessed_by.is_empty());
    assert_eq!((end.grade, end.witnessed_by), (Some(Grade::Attested), vec![hub.start().key]));
}

#[test]
fn an_agreed_pause_stops_the_clock_until_the_next_move() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush", "--clock", "10m+5s"]);
    bo.json(&["pause"]);
    ada.wait_for(&id, |game| !game.proposals.is_empty());
    assert_eq!(ada.json(&["accept"])["clocks"]["running"], serde_json::Value::Null);
    assert_eq!(crate::move_once(&ada, &id)["clocks"]["running"], 1);
}
