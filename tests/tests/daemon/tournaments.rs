//! Whole events: directly, through a hub, and through a relay of the tests' own.

use benben_api::{BoardView, Event, TournamentStatus, TournamentView, call};
use benben_tests::{Player, Relay, only_by_relay};
use serde_json::{Value, json};

use crate::{is_playing, move_once, offer, players, text};

/// Follows a player's event until it is as wanted.
#[track_caller]
fn wait_for(player: &Player, is_wanted: impl Fn(&TournamentView) -> bool) -> TournamentView {
    player.follow(None, |event| match event {
        Event::Tournament(view) if is_wanted(view) => Some(TournamentView::clone(view)),
        _ => None,
    })
}

fn has_players(count: usize) -> impl Fn(&TournamentView) -> bool {
    move |event| event.standings.len() == count
}

fn has_decided(rounds: usize) -> impl Fn(&TournamentView) -> bool {
    move |event| event.rounds.len() == rounds && event.status != TournamentStatus::Playing
}

/// Accepts the game of a round once the player has heard of it, and gives its id.
#[track_caller]
fn accept(player: &Player, round: usize) -> String {
    let event = wait_for(player, |event| event.rounds.len() == round);
    let id = event.my_board().unwrap().id.to_string();
    player.json(&["accept", &id]);
    id
}

fn start_round(organiser: &Player) -> Vec<BoardView> {
    let event: TournamentView =
        serde_json::from_value(organiser.json(&["event", "round"])).unwrap();
    event.rounds.last().unwrap().boards.clone()
}

fn resign(player: &Player, id: &str) {
    player.wait_for(id, is_playing);
    player.json(&["resign", id, "--yes"]);
}

fn points(event: &TournamentView) -> Vec<String> {
    event.standings.iter().map(|line| format!("{} {}", line.name, line.points)).collect()
}

/// Exports the event, and has somebody who has no daemon check it.
#[track_caller]
fn check_export(organiser: &Player) -> Value {
    let (folder, stranger) = (organiser.file("event"), Player::new("Stranger"));
    organiser.json(&["event", "export", folder.to_str().unwrap()]);
    let report = stranger.json(&["event", "check", folder.to_str().unwrap()]);
    assert!(stranger.pid().is_none());
    report
}

#[test]
fn a_round_robin_outlives_a_no_show_and_a_crash_of_its_organiser() {
    let [organiser, bo, cy, di, ed] = players();
    let by_name = |name: &str| match name {
        "Bo" => &bo,
        "Cy" => &cy,
        "Di" => &di,
        _ => &ed,
    };
    let (id, ticket) = offer(&organiser, &["event", "new", "gnaqush", "--name", "Club night"]);
    for player in [&bo, &cy, &di, &ed] {
        assert_eq!(player.json(&["join", &ticket])["name"], "Club night");
    }
    wait_for(&organiser, has_players(4));
    assert_eq!(bo.json(&["games"]), json!([]));
    assert_eq!(bo.fails(&["event", "round"])["code"], "refused");
    ed.stop();

    for round in 1..=3 {
        let boards = start_round(&organiser);
        let is_with_ed = |board: &BoardView| board.seats.iter().any(|seat| seat.name == "Ed");
        let board = boards.iter().find(|board| !is_with_ed(board)).unwrap();
        let [first, second] = [0, 1].map(|seat| board.seats[seat].name.as_str());
        let [game, _] = [first, second].map(|name| accept(by_name(name), round));
        move_once(by_name(first), &game);
        if round == 1 {
            let early = organiser.fails(&["event", "round"]);
            assert!(text(&early["message"]).contains("has no result yet"), "{early}");
            organiser.kill();
        }
        // Whoever is later in the alphabet loses.
        resign(by_name(first.max(second)), &game);
        organiser.json(&["event", "forfeit", "ed"]);
        wait_for(&organiser, has_decided(round));
    }

    let end = wait_for(&organiser, |event| event.status == TournamentStatus::Finished);
    assert_eq!(points(&end), ["Bo 3", "Cy 2", "Di 1", "Ed 0"]);
    assert_eq!(end.rulings, [1, 2, 3].map(|round| format!("Ed forfeits round {round}.")));
    for player in [&bo, &cy, &di, &ed] {
        wait_for(player, |event| event.digest == end.digest);
        assert_eq!(player.json(&["challenges"]), json!([]));
    }
    // By now it is read from the archive.
    organiser.stop();
    assert_eq!(organiser.json(&["event", "list"])[0]["id"], id);
    assert_eq!(check_export(&organiser)["event"]["standings"], json!(end.standings));
}

#[test]
fn a_swiss_is_joined_from_a_hubs_lobby_and_its_result_waits_at_the_hub() {
    let (hub, [organiser, bo, cy]) = (Player::hub(""), players());
    for player in [&organiser, &bo, &cy] {
        player.json(&["hub", "add", &hub.address()]);
    }
    let (id, _) = offer(&organiser, &["event", "new", "gnaqush", "--format", "swiss", "--public"]);
    let is_listed =
        |player: &Player| player.call(call::Lobby {}).iter().any(|it| it.is_tournament());
    for player in [&bo, &cy] {
        player.follow(None, |_| is_listed(player).then_some(()));
        player.json(&["event", "join", &id[..8]]);
    }
    wait_for(&organiser, has_players(2));
    start_round(&organiser);
    let [game, _] = [&bo, &cy].map(|player| accept(player, 1));
    hub.wait_for(&game, is_playing);
    organiser.stop();

    resign(&cy, &game);
    hub.wait_for(&game, |game| game.sealed_by.len() == 2);
    [&bo, &cy].into_iter().for_each(Player::stop);
    let end = wait_for(&organiser, has_decided(1));
    assert_eq!(points(&end), ["Bo 1", "Cy 0"]);
    hub.wait_for(&id, |hall| hall.position.status.is_over());
    assert_eq!(check_export(&organiser)["ok"], true);
    organiser.stop();
    wait_for(&bo, |event| event.digest == end.digest);
}

#[test]
fn a_relay_alone_carries_the_sign_ups_the_round_and_the_result() {
    let relay = Relay::start();
    let [organiser, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| relay.player(name));
    let (_, ticket) = offer(&organiser, &["event", "new", "eye-of-ra"]);
    for player in [&bo, &cy] {
        player.json(&["join", &only_by_relay(&ticket)]);
    }
    wait_for(&organiser, has_players(2));
    start_round(&organiser);
    let [game, _] = [&bo, &cy].map(|player| accept(player, 1));
    resign(&bo, &game);
    let end = wait_for(&organiser, has_decided(1));
    assert_eq!(points(&end), ["Cy 1", "Bo 0"]);
    wait_for(&bo, |event| event.digest == end.digest);
    assert_eq!(organiser.json(&["peers"]), json!([]));
    assert_eq!(check_export(&organiser)["ok"], true);
}

#[test]
fn an_organiser_plays_at_a_table_of_three_and_players_come_and_go() {
    let [ada, bo, cy, di] = players();
    let new = ["event", "new", "gnaqush", "--format=swiss", "--players=3", "--rounds=5", "--play"];
    let (id, ticket) = offer(&ada, &new);
    bo.json(&["join", &ticket]);
    assert!(text(&ada.fails(&["event", "round"])["message"]).contains("a table takes 3"));
    cy.json(&["join", &ticket]);
    start_round(&ada);
    let [game, _] = [&bo, &cy].map(|player| accept(player, 1));
    [&bo, &cy].iter().for_each(|player| resign(player, &game));
    assert_eq!(points(&wait_for(&ada, has_decided(1)))[0], "Ada 1");

    di.json(&["join", &ticket]);
    ada.json(&["event", "withdraw", "Cy"]);
    assert_eq!(cy.fails(&["join", &ticket])["code"], "refused");
    start_round(&ada);
    bo.json(&["event", "withdraw"]);
    let event = wait_for(&ada, has_decided(2));
    assert_eq!(points(&event)[..2], ["Ada 1.5", "Di 0.5"]);
    let rulings = ["Cy is out from round 2.", "Bo is out from round 3.", "Bo forfeits round 2."];
    assert_eq!(event.rulings, rulings);
    assert_eq!(ada.fails(&["leave", &id])["code"], "usage");
    assert_eq!(ada.json(&["event", "end"])["status"], "finished");
    assert_eq!(check_export(&ada)["ok"], true);
}

#[test]
fn the_organiser_witnesses_a_clock_so_that_a_timeout_counts() {
    let [organiser, bo, cy] = players();
    let (_, ticket) = offer(&organiser, &["event", "new", "gnaqush", "--clock", "1s/move"]);
    for player in [&bo, &cy] {
        player.json(&["join", &ticket]);
    }
    let board = start_round(&organiser).remove(0);
    for player in [&bo, &cy] {
        accept(player, 1);
    }
    let end = wait_for(&organiser, has_decided(1));
    assert_eq!((end.standings[0].key, end.standings[0].won), (board.seats[1].key, 1));
    assert_eq!(check_export(&organiser)["ok"], true);
}
