//! Hubs: keeping games for those who are away, the lobby, peering and quotas.

use benben_api::{Event, GameView, call};
use benben_protocol::Status;
use benben_tests::{Player, start_game};

use crate::{at_ply, is_playing, move_once, offer, players, text};

fn has_all_hubs(count: usize) -> impl Fn(&GameView) -> bool {
    move |game| game.hubs.iter().filter(|hub| hub.connected).count() == count
}

fn wait_for_lobby(player: &Player, count: usize) {
    player.follow(None, |_: &Event| (player.call(call::Lobby {}).len() == count).then_some(()));
}

#[test]
fn two_who_are_never_online_together_finish_a_game() {
    let (hub, [ada, bo]) = (Player::hub(""), players());
    ada.json(&["hub", "add", &hub.address()]);
    let (id, ticket) = offer(&ada, &["new", "gnaqush"]);
    ada.stop();

    let visit = |player: &Player, errand: &dyn Fn()| {
        errand();
        player.stop();
    };
    let hub_holds = |is_held: &dyn Fn(&GameView) -> bool| drop(hub.wait_for(&id, is_held));
    visit(&bo, &|| drop(bo.json(&["join", &ticket])));
    visit(&ada, &|| {
        ada.start();
        hub_holds(&|game| game.players.iter().all(|seated| seated.name.is_some()));
        ada.json(&["ticket"]);
    });
    visit(&bo, &|| {
        bo.start();
        hub_holds(&is_playing);
    });
    for player in [&ada, &bo, &ada] {
        visit(player, &|| assert_eq!(move_once(player, &id)["delivery"], "at_hub"));
    }
    visit(&bo, &|| {
        bo.wait_for(&id, at_ply(3));
        bo.json(&["resign", "--yes"]);
    });
    hub.stop();
    hub.start_hub();
    assert_eq!(
        ada.wait_for(&id, |game| game.sealed_by.len() == 2).position.status,
        Status::Finished
    );
}

#[test]
fn a_move_with_nobody_to_take_it_is_only_on_this_computer() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    bo.stop();
    let game = move_once(&ada, &id);
    assert_eq!(
        (&game["delivery"], &game["players"][1]["connected"]),
        (&"local".into(), &false.into())
    );
    let doctor = String::from_utf8(ada.run(&["doctor"]).stdout).unwrap();
    assert!(doctor.contains("Bo #") && doctor.contains("cannot be reached"), "{doctor}");

    bo.start();
    ada.wait_for(&id, |game| game.delivery_line().is_some_and(|line| line.contains("delivered")));
}

#[test]
fn hubs_added_to_a_running_game_reach_the_others_and_either_may_be_lost() {
    let ([first, second], [ada, bo]) = ([(); 2].map(|()| Player::hub("")), players());
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    ada.json(&["hub", "add", &first.address()]);
    bo.json(&["hub", "add", &second.address()]);
    for player in [&ada, &bo] {
        player.wait_for(&id, has_all_hubs(2));
    }
    first.kill();
    bo.stop();
    move_once(&ada, &id);
    second.wait_for(&id, at_ply(1));
    ada.stop();
    bo.wait_for(&id, at_ply(1));
}

#[test]
fn a_joiners_hub_reaches_the_host_once_the_joiner_has_a_seat() {
    let (hub, [ada, bo]) = (Player::hub(""), players());
    bo.json(&["hub", "add", &hub.address()]);
    let (id, ticket) = offer(&ada, &["new", "gnaqush", "--waiting-room"]);
    bo.json(&["join", &ticket]);
    ada.wait_for(&id, |game| !game.waiting.is_empty());
    ada.json(&["admit"]);
    ada.json(&["start"]);
    ada.wait_for(&id, has_all_hubs(1));
}

#[test]
fn a_public_game_on_one_hub_is_listed_on_its_peer_until_it_starts() {
    let first = Player::hub("");
    let second = Player::hub(&format!("hubs = [{:?}]", first.address()));
    let [ada, bo] = players();
    ada.json(&["hub", "add", &first.address()]);
    bo.json(&["hub", "add", &second.address()]);
    ada.json(&["new", "gnaqush"]);
    let (id, _) = offer(&ada, &["new", "eye-of-ra", "--public"]);

    wait_for_lobby(&second, 1);
    let lobby = bo.json(&["lobby"]);
    assert_eq!((lobby.as_array().unwrap().len(), text(&lobby[0]["id"])), (1, id.clone()));
    bo.json(&["join", &id[..6]]);
    ada.wait_for(&id, is_playing);
    wait_for_lobby(&second, 0);
}

#[test]
fn a_hub_past_its_quota_says_so() {
    let (hub, [ada]) = (Player::hub("hub.max_games_per_peer = 1"), players());
    ada.json(&["hub", "add", &hub.address()]);
    let warnings = ada.json(&["new", "gnaqush"])["warnings"].to_string();
    assert!(warnings.contains("public hub") && !warnings.contains("keep"), "{warnings}");
    let (id, _) = offer(&ada, &["new", "gnaqush"]);
    let game = ada.wait_for(&id, |game| !game.warnings.is_empty());
    assert!(game.warnings[0].contains("at most 1 games"), "{:?}", game.warnings);
    assert_eq!(hub.start().live_games, 1);
}

#[test]
fn a_hub_drops_a_game_after_its_time_and_takes_it_again_from_a_player() {
    let (hub, [ada]) = (Player::hub("hub.keep_days = 0"), players());
    ada.json(&["hub", "add", &hub.address()]);
    let (id, _) = offer(&ada, &["new", "gnaqush"]);
    assert_eq!(hub.start().live_games, 1);
    ada.stop();
    hub.stop();
    hub.start_hub();
    assert_eq!(hub.json(&["games"]), serde_json::json!([]));

    ada.start();
    hub.follow(None, |event| {
        matches!(event, Event::Game(game) if game.id.to_string() == id).then_some(())
    });
}

#[test]
fn metrics_count_games_and_entries() {
    use std::io::{Read, Write};
    let [ada] = players();
    ada.configure("metrics = \"127.0.0.1:0\"");
    ada.json(&["new", "gnaqush"]);
    let log = ada.log();
    let address = log.split("http://").nth(1).unwrap().split('/').next().unwrap();

    let mut stream = std::net::TcpStream::connect(address).unwrap();
    stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut page = String::new();
    stream.read_to_string(&mut page).unwrap();
    assert!(
        page.contains("\nbenben_entries_stored_total 2\n")
            && page.contains("\nbenben_live_games 1\n"),
        "{page}"
    );
}
