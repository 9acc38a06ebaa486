//! A misbehaving peer, made here on loopback, is dropped while the honest game goes on.

use benben_api::call;
use benben_network::Command;
use benben_protocol::entry::{Body, Secret, Start, Verified};
use benben_protocol::wire::{Directory, Listing, Request, Response};
use benben_protocol::{Access, Blob, Contact, Identity, Line, OfferRequest, Ticket};
use benben_tests::{Player, start_game};

use crate::mock::Mock;
use crate::{at_ply, move_once, offer, players};

/// Runs `misbehave` against a player in a game, which must then go on.
fn survives(misbehave: impl FnOnce(&Mock)) -> Player {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    misbehave(&Mock::connect(&ada));
    move_once(&ada, &id);
    move_once(&bo, &id);
    assert!(ada.wait_for(&id, at_ply(2)).warnings.is_empty());
    ada
}

/// Gossip is lost until the daemon's topics are known, so it is repeated until it tells.
fn gossip_until_dropped(mock: &Mock, message: impl Fn(u32) -> Vec<u8>) {
    let topic = mock.ticket.access.channel(mock.ticket.game).topic();
    mock.network.send(Command::Subscribe(topic));
    let is_dropped = (0..2000).any(|round| {
        mock.network.send(Command::Publish(topic, message(round)));
        mock.ask(Request::Lobby.to_bytes()).is_none()
    });
    assert!(is_dropped);
}

#[test]
fn a_peer_that_gossips_noise_is_dropped() {
    let ada = survives(|mock| gossip_until_dropped(mock, |round| round.to_le_bytes().to_vec()));
    assert!(ada.log().contains("a message that cannot be read"), "{}", ada.log());
}

#[test]
fn a_peer_that_sends_an_invalid_entry_is_dropped() {
    let ada = survives(|mock| {
        let channel = mock.ticket.access.channel(mock.ticket.game);
        gossip_until_dropped(mock, |round| {
            let start = Body::Start(Start { joins: vec![None; round as usize] });
            channel.wrap_entry(&Verified::sign(&mock.identity, Some(mock.ticket.game), start))
        });
    });
    assert!(ada.log().contains("only the host may sign it"), "{}", ada.log());
}

#[test]
fn a_peer_that_floods_a_game_past_its_quota_is_dropped() {
    let ada = survives(|mock| {
        let channel = mock.ticket.access.channel(mock.ticket.game);
        gossip_until_dropped(mock, |round| channel.wrap_entry(&mock.join(&round.to_string())));
    });
    assert!(ada.log().contains("more entries than the quotas allow"), "{}", ada.log());
}

#[test]
fn knowing_a_games_topic_and_id_is_not_enough_to_fetch_it() {
    survives(|mock| {
        let topic = mock.ticket.access.channel(mock.ticket.game).topic();
        let ask_with = |access| {
            let question = OfferRequest::new(&Ticket { access, ..mock.ticket.clone() })
                .question(mock.identity.key());
            mock.ask(Request::Sync(topic, Blob(question)).to_bytes()).unwrap()
        };
        assert!(matches!(ask_with(Access::Watcher(Secret([1; 32]))), Response::Refused(_)));
        assert!(matches!(ask_with(mock.ticket.access), Response::Private(_)));
    });
}

#[test]
fn someone_who_only_asks_for_a_seat_cannot_give_a_game_its_hubs() {
    let [ada] = players();
    let (id, _) = offer(&ada, &["new", "gnaqush", "--waiting-room"]);
    let mock = Mock::connect(&ada);
    let (me, channel) = (mock.identity.key(), mock.ticket.access.channel(mock.ticket.game));
    mock.network.send(Command::Subscribe(channel.topic()));
    let is_heard = (0..2000).any(|_| {
        let join = channel.wrap_entry(&mock.join("Mallory"));
        mock.network.send(Command::Publish(channel.topic(), join));
        !ada.game(&id).waiting.is_empty()
    });
    assert!(is_heard);

    let hubs = vec![Contact { key: Identity::from_secret(&[8; 32]).key(), addresses: Vec::new() }];
    let directory = Directory { members: Vec::new(), hubs }.wrap(&channel, me);
    let answer = mock.ask(Request::Directory(channel.topic(), directory).to_bytes());
    assert!(matches!(answer, Some(Response::Private(_))));
    assert_eq!(ada.game(&id).hubs, []);
}

#[test]
fn an_oversized_listing_is_not_held() {
    let ada = survives(|mock| {
        let small = mock.listing(1);
        let options = vec![("key".parse().unwrap(), Line::lossy(&"x".repeat(200))); 30];
        let large = Listing { options, ..mock.listing(2) };
        let challenge = Request::Challenge(Box::new(large.clone()));
        assert!(matches!(mock.ask(challenge.to_bytes()), Some(Response::Refused(_))));
        let challenge = Request::Challenge(Box::new(small));
        assert!(matches!(mock.ask(challenge.to_bytes()), Some(Response::Done)));
    });
    assert_eq!(ada.call(call::Challenges {}).len(), 1);
}
