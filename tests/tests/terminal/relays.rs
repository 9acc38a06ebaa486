//! Agreeing to relays, and playing through one.

use benben_api::call;
use benben_tests::{Player, Relay, only_by_relay};

use crate::pty::Tui;

#[test]
fn both_friends_are_asked_and_then_meet_through_a_relay() {
    let relay = Relay::start();
    let [ann, bo] = ["Ann", "Bo"].map(Player::new);
    for player in [&ann, &bo] {
        player.configure(&relay.setting());
    }
    let mut host = Tui::run(&ann, &[]);
    host.sees("Home").press("n").sees("What to play").press("\r");
    // Closing the question decides nothing, and the room has a key for it.
    host.sees("IP address").press("q").sees("m use relays");
    assert_eq!(relay.connections().ever, 0);
    host.press("m").sees("Use relays?").press("y");
    ann.follow(None, |event| match event {
        benben_api::Event::Game(game) => (!game.needs_consent()).then_some(()),
        _ => None,
    });
    let ticket = only_by_relay(&ann.call(call::Tickets { id: None }).ticket);
    drop(host);
    ann.stop();

    let mut guest = Tui::run(&bo, &[]);
    guest.sees("Home").paste(&ticket).press("\r").sees("Use relays?").press("y");
    guest.sees("Ann must come online next");
    ann.start();
    guest.sees("Ann to move");
}
