//! What a daemon makes of its peers' announcements, and when it makes its own.

use benben_api::call;
use benben_network::{Command, Event, Responder};
use benben_protocol::wire::{Listing, Request, Response};
use benben_tests::Player;

use crate::mock::Mock;
use crate::{offer, players};

/// The daemon's next announcement, which is left unanswered.
fn announcement(mock: &Mock) -> (Responder, Vec<Listing>) {
    loop {
        if let Event::Request(responder, _, bytes) = mock.next()
            && let Ok(Request::Announce(listings)) = Request::from_bytes(&bytes)
        {
            return (responder, listings);
        }
    }
}

#[test]
fn a_late_answer_does_not_replace_a_newer_announcement() {
    let [ada] = players();
    offer(&ada, &["new", "gnaqush"]);
    let mock = Mock::connect(&ada);
    let (first, _) = announcement(&mock);
    assert!(mock.ask(Request::Announce(vec![mock.listing(1)]).to_bytes()).is_some());
    let (id, _) = offer(&ada, &["new", "gnaqush", "--public"]);

    mock.network.send(Command::Respond(first, Response::Lobby(Vec::new()).to_bytes()));
    // This follows the answer, so the daemon has read that.
    let (_, listings) = announcement(&mock);
    assert_eq!(Vec::from_iter(listings.iter().map(|listing| listing.id.to_string())), [id]);
    let lobby = ada.call(call::Lobby {});
    assert_eq!(Vec::from_iter(lobby.iter().map(|game| game.id)), [mock.listing(1).id]);
}

#[test]
fn a_host_with_many_offers_does_not_hide_the_others_on_a_hub() {
    let (hub, [bo]) = (Player::hub(""), players());
    hub.json(&["new", "gnaqush", "--host-only"]);
    // One key sorts before the other, and each fills a whole message.
    let mocks = [7, 8].map(|seed| Mock::connect_as(seed, &hub));
    for (mock, first) in mocks.iter().zip([0, 100]) {
        let listings = (first..first + 100).map(|serial| mock.listing(serial)).collect();
        assert!(mock.ask(Request::Announce(listings).to_bytes()).is_some());
    }
    bo.json(&["hub", "add", &hub.address()]);
    let lobby = bo.call(call::Lobby {});
    let count = |mock: &Mock| lobby.iter().filter(|game| game.host == mock.identity.key()).count();
    assert_eq!(mocks.each_ref().map(count), [100, 100]);
}
