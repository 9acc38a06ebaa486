//! Home, and the ways from it into a game.

use std::time::Duration;

use benben_api::call;
use benben_api::view::GameBrief;
use benben_protocol::Millis;
use benben_rules::{Setup, Values};
use insta::assert_snapshot;
use ratatui::crossterm::event::Event;
use serde_json::json;

use super::rig::{CLIMB, Rig, WIN, game, key, listing, sent};
use crate::action::Action;
use crate::offers;
use crate::screens::{Command, Route};
use crate::state::Update;

fn brief(byte: &str, terms: &str, moves: &str) -> GameBrief {
    let brief = GameBrief::of(&game(terms, 0, moves), Millis::seconds(990_000));
    GameBrief { id: byte.repeat(32).parse().unwrap(), ..brief }
}

fn opened(route: Route) -> Rig {
    let mut rig = Rig::new(route);
    rig.calls();
    rig
}

pub(super) fn busy_home() -> Vec<Update> {
    vec![
        Update::Games(vec![
            brief("01", "gnaqush 3", "b2-c3"),
            brief("02", "eye-of-ra 2", WIN),
            brief("03", "eye-of-ra 2", CLIMB),
        ]),
        Update::Challenges(vec![listing("04", "gnaqush", 2, false)]),
        Update::Lobby(vec![
            listing("05", "eye-of-ra", 3, true),
            listing("06", "gnaqush", 4, false),
        ]),
    ]
}

fn busy() -> Rig {
    let mut rig = opened(Route::Home);
    rig.act(Action::All(busy_home().into_iter().map(Into::into).collect()));
    rig
}

#[test]
fn a_newcomer_is_playing_after_two_keys() {
    let mut rig = opened(Route::Home);
    assert_snapshot!(rig.screen());
    let call = rig.press("\n\n").call("new");
    assert_eq!((&call["game"], &call["bots"]), (&json!("gnaqush"), &json!(["easy"])));
    assert!(call["options"].as_array().unwrap().contains(&json!(["squatters", "ignored"])));
}

#[test]
fn games_that_wait_come_first() {
    assert_snapshot!(busy().resize(80, 28).screen());
}

#[test]
fn the_chosen_row_stays_chosen_as_the_list_changes() {
    let mut rig = opened(Route::Home);
    rig.press("↓↓").sees("▸ Learn").update(&game("gnaqush 2", 0, "")).sees("▸ Learn");
}

#[test]
fn challenges_and_the_lobby_lead_to_a_game() {
    let mut rig = busy();
    assert_eq!(rig.click("Challenges you").press("2").call("decline")["id"], "04".repeat(32));
    assert_eq!(rig.press("\n1").call("join")["ticket"], "04".repeat(32));
    assert_eq!(rig.click("Dee #").call("join")["watch"], false);
    assert_eq!(rig.press("w").call("join")["watch"], true);
}

#[test]
fn a_knock_shows_its_words_and_is_repeated_until_it_is_answered() {
    let mut rig = busy();
    assert_eq!(rig.resize(80, 28).click("Eve #").wake_in(), Some(Duration::ZERO));
    rig.act(Action::Wake).call("knock");
    assert_eq!(rig.wake_in(), None);
    rig.act(Command::Knocked("amber fox river".to_owned())).sees("amber fox river");
    assert_eq!(rig.wake_in(), Some(Duration::from_secs(1)));
    assert_eq!(rig.act(Command::TurnedAway).sees("knock again").wake_in(), None);
}

#[test]
fn a_pasted_ticket_is_text_and_never_keys() {
    let mut rig = opened(Route::Home);
    rig.handle(&Event::Paste("\u{feff}benben1qqq\r\nnnn\u{1b}\n".to_owned()));
    assert!(rig.sees("Paste the ticket:").calls().is_empty());
    assert_eq!(rig.press("\n").call("join")["ticket"], "benben1qqq  nnn\u{fffd}");
}

#[test]
fn the_form_makes_the_offer_that_it_shows() {
    let mut rig = opened(Route::NewGame);
    rig.act(Update::Friends(sent(json!([{ "key": key(1), "name": "Bo", "blocked": false }]))));
    rig.press("→↓←↓←←←↓→↓eCy\n↓→→→↓←↓↓→→→");
    assert_snapshot!(rig.screen());
    let call = rig.press("\n").call("new");
    let expected = json!({
        "game": "eye-of-ra", "players": 5, "seat": "4", "guests": ["Cy"], "bots": ["normal"],
        "challenge": [key(1)], "clock": "5m+3s", "public": false,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&call[field], value, "{field}");
    }
}

#[test]
fn the_form_explains_every_option_of_every_game_and_offers_its_values() {
    for (index, about) in benben_rules::games().enumerate() {
        let mut rig = opened(Route::NewGame);
        rig.resize(200, 50).press(&"→".repeat(index));
        for spec in about.options {
            let start: String = spec.help.chars().take(40).collect();
            rig.click(&format!("    {} ", spec.key)).sees(&start);
            if let Values::Choice(choices) = spec.values {
                choices.iter().for_each(|choice| _ = rig.sees(&format!("{}: ", choice.value)));
            }
        }
        let options: Vec<(String, String)> = sent(rig.press("\n").call("new")["options"].take());
        let advised = Setup::new(about.id, 2, offers::first_game(about).options).unwrap();
        assert_eq!(Setup::new(about.id, 2, options).unwrap().options(), advised.options());
    }
}

#[test]
fn the_form_says_what_is_wrong_and_sends_nothing() {
    let mut rig = opened(Route::NewGame);
    rig.click("Clock").press("esoon\n").sees("a clock is a limit");
    assert!(rig.press("\n").calls().is_empty());
    rig.press("→").lacks("a clock is a limit").press("\n").call("new");
}

#[test]
fn free_seats_get_bots_and_a_named_game_keeps_its_own_rules() {
    let fill = |new| offers::against_bots(new).unwrap();
    let named = call::New { game: "gnaqush".into(), ..Default::default() };
    assert!(fill(named.clone()).options.is_empty());
    let hard = call::New {
        players: Some(4),
        bots: vec!["hard".into()],
        guests: vec!["Bo".into()],
        ..named.clone()
    };
    assert_eq!(fill(hard).bots, ["hard", "hard"]);
    assert!(fill(call::New { guests: vec!["Bo".into()], ..named.clone() }).bots.is_empty());
    assert_eq!(fill(call::New { players: Some(5), ..Default::default() }).game, "eye-of-ra");
    assert!(offers::against_bots(call::New { players: Some(usize::MAX), ..named }).is_err());
}
