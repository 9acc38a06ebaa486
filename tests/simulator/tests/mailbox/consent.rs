//! Who is called, and what they learn.

use benben_model::{MailboxView, RelayState, Remedy, call};
use benben_protocol::Ticket;
use benben_protocol::mailbox::RelayUrl;
use data_encoding::BASE64;

use crate::world::{ANN, BOB, World, key, url};
use crate::{join, new_game, relays_in};

fn answer(enabled: bool) -> call::Mailbox {
    call::Mailbox { enabled: Some(enabled), ticket: None }
}

#[test]
fn no_relay_is_called_before_consent_or_after_it_is_taken_back() {
    let mut world = World::good(2);
    for who in [ANN, BOB] {
        world.homes[who].config.mailbox.enabled = None;
        world.start(who);
    }
    let offered = world.call(ANN, new_game());
    assert!(offered.warnings.iter().any(|warning| warning.contains(MailboxView::SETTING)));
    assert!(world.show(ANN, offered.id).mailbox.unwrap().needs_consent);
    world.call(ANN, call::Doctor {});
    world.wait(60);
    assert_eq!(world.homes[ANN].called, []);

    world.call(ANN, answer(true));
    let ticket = world.call(ANN, call::Tickets::default()).ticket;
    let asked = call::Mailbox { enabled: None, ticket: Some(ticket.clone()) };
    assert!(world.call(BOB, asked).needs_consent);
    assert_eq!(world.try_call(BOB, join(&ticket)).unwrap_err().remedy, Some(Remedy::Mailbox));
    assert_eq!(world.homes[BOB].called, []);

    world.call(BOB, answer(true));
    world.call(BOB, join(&ticket));
    for who in [ANN, BOB] {
        world.call(who, answer(false));
    }
    world.wait(3600);
    assert_eq!(world.connections(), 0);
}

#[test]
fn a_game_against_a_bot_needs_no_relay() {
    let mut world = World::good(1);
    world.start(ANN);
    let offered = world.call(ANN, call::New { bots: vec!["easy".into()], ..new_game() });
    assert_eq!(world.show(ANN, offered.id).mailbox, None);
    assert_eq!(world.homes[ANN].called, []);
}

#[test]
fn a_ticket_does_not_choose_whom_a_daemon_calls() {
    let mut world = World::good(1);
    world.homes[BOB].config.mailbox.relays.clear();
    world.homes[BOB].config.mailbox.avoided = vec![url(0)];
    world.start(ANN);
    world.start(BOB);
    let mut ticket: Ticket = world.call(ANN, new_game()).ticket.parse().unwrap();
    let others = ["ws://r9.example.org", "wss://192.168.1.1", "wss://r9.example.org"];
    RelayUrl::add_to(&mut ticket, others.map(|url| url.parse().unwrap()));
    let failure = world.try_call(BOB, join(&ticket.to_string())).unwrap_err();
    assert!(failure.message.contains("wss://192.168.1.1 cannot be used"), "{failure}");
    world.homes[BOB].called.dedup();
    assert_eq!(world.homes[BOB].called, [(url(9), false)]);
}

#[test]
fn a_relay_holds_no_key_name_game_or_move() {
    let mut world = World::good(1);
    let id = world.begin().id;
    world.rally(id, 4);
    let moves = world.show(ANN, id).moves;
    let mut secrets = Vec::from(["Annabel", "Roberto", "gnaqush"].map(Vec::from));
    secrets.extend(moves.iter().map(|text| text.as_str().into()));
    secrets.extend([key(ANN).0, key(BOB).0, id.0].map(Vec::from));
    secrets.extend([key(ANN).to_string(), key(BOB).to_string(), id.to_string()].map(Vec::from));
    assert!(world.relays[0].events.len() > moves.len());
    for event in &world.relays[0].events {
        let content = BASE64.decode(event.content.as_bytes()).unwrap();
        let seen = [serde_json::to_vec(event).unwrap(), content].concat();
        for secret in &secrets {
            assert!(!seen.windows(secret.len()).any(|window| window == secret));
        }
    }
}

#[test]
fn no_connection_is_held_once_a_game_is_settled() {
    let mut world = World::good(2);
    let offered = world.begin();
    assert_eq!((relays_in(&offered).len(), world.connections()), (2, 4));
    world.finish(offered.id);
    world.wait(45);
    let posts = world.posts();
    for _ in 0..100 {
        assert_eq!(world.connections(), 0);
        world.wait(977);
    }
    assert_eq!(world.posts(), posts);
    let relays = world.call(ANN, call::Mailbox::default()).relays;
    assert_eq!(Vec::from_iter(relays.iter().map(|it| it.state)), [RelayState::Idle; 2]);
}
