//! Reviews that one daemon leads and others follow.

use benben_api::{Code, Events, GameView, call};
use benben_protocol::Identity;
use benben_protocol::slide::{Showing, Slide};
use benben_protocol::wire::{Request, Response};
use benben_tests::{Player, start_game};

use crate::mock::Mock;
use crate::{is_finished, move_once, players, text};

/// Two moves, and then the second player resigns.
fn finished_game(first: &Player, second: &Player) -> String {
    let id = start_game(&[first, second], &["gnaqush"]);
    move_once(first, &id);
    move_once(second, &id);
    second.call(call::Resign { id: Some(id.clone()), seat: None });
    first.wait_for(&id, is_finished);
    id
}

fn place(id: &str, steps: u32) -> call::Lead {
    call::Lead { id: Some(id.to_owned()), steps, ..Default::default() }
}

/// A review lasts while its leader's daemon has a client that listens.
fn lead(leader: &Player, call: call::Lead) -> Events {
    let events = leader.client().events(call::Events::default()).unwrap();
    leader.call(call);
    events
}

fn shows(name: &str, steps: u32) -> impl Fn(&GameView) -> bool {
    move |game| {
        let led = game.led_review.as_ref();
        led.is_some_and(|led| (led.name.as_str(), led.showing.steps) == (name, steps))
    }
}

fn refusal(player: &Player, call: call::Lead) -> String {
    player.client().call(call).unwrap_err().message
}

fn watch(watcher: &Player, sharer: &Player, id: &str) {
    watcher.json(&["watch", &text(&sharer.json(&["ticket", id])["watch_ticket"])]);
}

#[test]
fn players_and_latecomers_follow_and_the_record_stays_as_it_was() {
    let [ada, bo, cy] = players();
    let id = finished_game(&ada, &bo);
    ada.wait_for(&id, |game| game.sealed_by.len() == 2);
    let export = || ada.call(call::Export { id: Some(id.clone()), no_chat: false });
    let record = export();

    let (tried, comment) = (vec!["B2 C3".to_owned()], Some("Why not this?".to_owned()));
    let _client = lead(&ada, call::Lead { tried, comment, ..place(&id, 0) });
    let led = bo.wait_for(&id, shows("Ada", 0)).led_review.unwrap();
    assert_eq!((led.mine, led.showing.tried[0].as_str()), (false, "b2-c3"));
    assert_eq!(led.showing.comment.unwrap().as_str(), "Why not this?");

    ada.call(place(&id, 2));
    watch(&cy, &bo, &id);
    assert!(!cy.wait_for(&id, shows("Ada", 2)).may_lead);
    bo.stop();
    bo.wait_for(&id, shows("Ada", 2));

    ada.call(call::Lead { stop: true, ..place(&id, 0) });
    for follower in [&bo, &cy] {
        follower.wait_for(&id, |game| game.led_review.is_none());
    }
    assert_eq!(export(), record);
}

#[test]
fn a_game_that_is_long_over_can_be_reviewed_together() {
    let [ada, bo] = players();
    let id = finished_game(&ada, &bo);
    bo.wait_for(&id, |game| game.sealed_by.len() == 2);
    ada.wait_for(&id, |game| game.sealed_by.len() == 2);
    // A daemon that stops puts its settled games in the past.
    ada.stop();
    bo.stop();
    bo.start();
    let _client = lead(&ada, place(&id, 1));
    bo.wait_for(&id, shows("Ada", 1));
}

#[test]
fn only_the_host_takes_a_review_over_and_a_watcher_leads_none() {
    let [ada, bo, cy] = players();
    let id = finished_game(&ada, &bo);
    watch(&cy, &ada, &id);
    cy.wait_for(&id, is_finished);
    assert!(refusal(&cy, place(&id, 1)).contains("only a game's host"));

    let _bos = lead(&bo, place(&id, 1));
    ada.wait_for(&id, shows("Bo", 1));
    let _adas = lead(&ada, place(&id, 2));
    cy.wait_for(&id, shows("Ada", 2));
    bo.wait_for(&id, shows("Ada", 2));
    assert!(refusal(&bo, place(&id, 1)).contains("Ada leads this review"));
}

#[test]
fn a_place_that_the_game_cannot_come_to_is_refused() {
    let [ada, bo] = players();
    let id = finished_game(&ada, &bo);
    let code = |call| ada.client().call(call).unwrap_err().code;
    let trying = |tried| call::Lead { tried, ..place(&id, 0) };
    assert_eq!(code(place(&id, 99)), Code::USAGE);
    assert_eq!(code(trying(vec!["a1-h8".to_owned()])), Code::ILLEGAL_MOVE);
    assert_eq!(code(trying(vec!["b2-c3".to_owned(); 501])), Code::LIMIT);
    assert_eq!(ada.game(&id).led_review, None);
}

fn pass_on(mock: &Mock, slide: &Slide) -> Option<Response> {
    let channel = mock.ticket.access.channel(mock.ticket.game);
    mock.ask(Request::Slide(channel.topic(), slide.wrap(&channel, mock.identity.key())).to_bytes())
}

fn slide_by(leader: &Identity, mock: &Mock) -> Slide {
    Slide::sign(leader, mock.ticket.game, 1, Some(Showing::default()))
}

#[test]
fn no_slide_is_made_or_taken_while_the_game_goes_on() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush", "--hints"]);
    assert!(refusal(&ada, place(&id, 0)).contains("once the game is over"));
    let key = std::fs::read_to_string(bo.home().key_file()).unwrap();
    let mock = Mock::connect(&ada);
    let slide = slide_by(&benben_store::key::from_text(&key).unwrap(), &mock);
    assert_eq!(pass_on(&mock, &slide), Some(Response::Wait));
    let game = ada.game(&id);
    assert_eq!((game.may_lead, game.led_review), (false, None));

    ada.call(call::Resign { id: Some(id.clone()), seat: None });
    assert_eq!(pass_on(&mock, &slide), Some(Response::Done));
    ada.wait_for(&id, shows("Bo", 0));
}

#[test]
fn a_tickets_holder_cannot_lead_and_is_dropped_for_a_forgery() {
    let [ada, bo] = players();
    let id = finished_game(&ada, &bo);
    let mock = Mock::connect(&ada);
    let mut slide = slide_by(&mock.identity, &mock);
    assert!(matches!(pass_on(&mock, &slide), Some(Response::Refused(_))));
    slide.leader = bo.start().key;
    pass_on(&mock, &slide);
    assert_eq!(mock.ask(Request::Lobby.to_bytes()), None);
    assert_eq!(ada.game(&id).led_review, None);
}
