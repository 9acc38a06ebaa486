//! A home that an earlier build wrote opens in today's daemon.

use benben_api::{Event, call};
use benben_protocol::Status;
use benben_protocol::wire::Listing;
use benben_store::{Shelf, Store};
use benben_tests::Player;
use serde_json::Value;

use crate::examples::player;
use crate::{sample, sample_path};

const RECORD: &str = include_str!("../../samples/gnaqush.json");

/// No contact in it has an address that can be dialled, so opening it reaches out to nothing.
fn write_home() -> Vec<u8> {
    let ann = Player::new("Ann");
    ann.text(&["key", "import", sample_path("key.txt").to_str().unwrap()]);
    ann.call(call::Import { record: RECORD.to_owned() });
    for (label, clock) in [("live", Some("365d+1h".to_owned())), ("archived", None)] {
        let (game, label) = ("eye-of-ra".to_owned(), Some(label.to_owned()));
        let guests = vec!["Cy".to_owned()];
        let offer = call::New {
            game,
            players: Some(2),
            label,
            guests,
            clock: clock.clone(),
            ..Default::default()
        };
        let id = ann.call(offer).id.to_string();
        ann.call(call::Move { id: Some(id.clone()), text: "K4".to_owned(), ..Default::default() });
        if clock.is_none() {
            ann.text(&["archive", &id]);
        }
    }
    ann.text(&["friends", "add", &player(1).key().to_string(), "--name", "Bobby"]);
    let address = format!("/memory/1/p2p/{}", Player::new("Hub").start().peer_id);
    ann.run(&["hub", "add", &address]);
    let (di, me) = (Player::new("Di"), ann.start());
    di.text(&["hub", "add", &ann.address()]);
    di.text(&["challenge", &me.key.to_string(), "gnaqush", "--clock", "1d/move"]);
    ann.follow(None, |_: &Event| ann.call(call::Challenges {}).pop());
    ann.stop();
    std::fs::remove_file(ann.home().config_file()).unwrap();
    ann.text(&["backup", "home.tar"]);
    std::fs::read(ann.file("home.tar")).unwrap()
}

/// The daemon forgets a challenge after two weeks, so this one is read from the store itself.
fn stored_challenge(player: &Player) -> Listing {
    let mut store = Store::open(&player.home().store_dir()).unwrap();
    let (_, bytes) = store.scan(Shelf::Challenges, &[]).unwrap().remove(0);
    let mut stored: Value = serde_json::from_slice(&bytes).unwrap();
    serde_json::from_value(stored["listing"].take()).unwrap()
}

#[test]
fn a_frozen_home_keeps_its_key_games_friends_and_hubs() {
    sample("home.tar", write_home);
    let ann = Player::new("Ann");
    ann.text(&["restore", sample_path("home.tar").to_str().unwrap()]);
    assert_eq!(stored_challenge(&ann).name.as_str(), "Di");
    assert_eq!(ann.start().key, player(0).key());
    ann.text(&["check"]);

    let games = ann.call(call::Games {});
    let game = |label| {
        let game =
            games.iter().find(|game| game.label.as_ref().unwrap().as_str() == label).unwrap();
        (Some(game.id.to_string()), (game.status, game.ply, game.archived))
    };
    let (finished, live) = (game("Club night, round 1"), game("live"));
    assert_eq!(finished.1, (Status::Finished, 21, false));
    assert_eq!(live.1, (Status::Playing, 1, false));
    assert_eq!(game("archived").1, (Status::Playing, 1, true));
    assert_eq!(ann.call(call::Export { id: finished.0, no_chat: false }), RECORD);
    assert!(ann.call(call::Tickets { id: live.0.clone() }).ticket.starts_with("benben1"));
    assert_eq!(ann.call(call::Friends {})[0].name.as_str(), "Bobby");
    assert_eq!(ann.call(call::Hubs {}).len(), 1);

    let reply = call::Move { id: live.0, text: "K3".to_owned(), yes: true, ..Default::default() };
    assert_eq!(ann.call(reply).position.ply, 2);
}
