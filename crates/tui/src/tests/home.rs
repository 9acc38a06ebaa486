//! Home, and the ways from it into a game.

use benben_client::Update;
use benben_client::screens::{Answer, Command, Route};
use benben_model::defaults;

use benben_api::MailboxView;
use benben_api::view::{GameBrief, Profile};
use benben_protocol::Millis;
use benben_rules::{Setup, Values};
use insta::assert_snapshot;
use ratatui::crossterm::event::Event;
use serde_json::json;

use super::rig::{CLIMB, Rig, WIN, game, key, listing, sent};
use crate::action::Action;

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
    assert_eq!(rig.press("\n1").join()["ticket"], "04".repeat(32));
    assert_eq!(rig.click("Dee #").join()["watch"], false);
    assert_eq!(rig.press("w").join()["watch"], true);
}

#[test]
fn a_knock_shows_its_words_and_is_repeated_until_it_is_answered() {
    let mut rig = busy();
    let id = "06".repeat(32).parse().unwrap();
    rig.resize(80, 28).click("Eve #").call("knock");
    rig.act(Command::Knock(id, Answer::Words("amber fox river".to_owned()))).call("enter");
    rig.sees("amber fox river").act(Command::Knock(id, Answer::NotYet)).call("enter");
    let other = "07".repeat(32).parse().unwrap();
    assert!(rig.act(Command::Knock(other, Answer::NotYet)).calls().is_empty());
    rig.act(Command::Knock(id, Answer::Failed)).sees("knock again").press("\n").call("knock");
    assert!(
        rig.press("q")
            .act(Command::Knock(id, Answer::NotYet))
            .calls()
            .iter()
            .all(|call| call["call"] != "enter")
    );
}

#[test]
fn a_pasted_ticket_is_text_and_never_keys() {
    let mut rig = opened(Route::Home);
    rig.handle(&Event::Paste("\u{feff}benben1qqq\r\nnnn\u{1b}\n".to_owned()));
    assert!(rig.sees("Paste the ticket:").calls().is_empty());
    assert_eq!(rig.press("\n").join()["ticket"], "benben1qqq  nnn\u{fffd}");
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
        let advised = Setup::new(about.id, 2, defaults::first_game(about).options).unwrap();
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
fn a_name_is_asked_for_once_before_the_first_game_with_others() {
    let unnamed = || {
        let mut rig = opened(Route::Home);
        rig.act(Update::Profile(Profile::new("pupil7".parse().unwrap(), false)));
        rig
    };
    unnamed().press("\n\n").call("new");
    let mut rig = unnamed();
    assert!(
        rig.press("tbenben1abc\n")
            .answer("mailbox", &json!(MailboxView::default()))
            .sees("Your name [pupil7]:")
            .calls()
            .is_empty()
    );
    assert_eq!(rig.press("\n").call("set_name")["name"], "pupil7");
    rig.press("n").calls();
    assert_eq!(rig.press("\nAda\n").call("set_name")["name"], "Ada");
    rig.act(Update::Profile(Profile::new("Ada".parse().unwrap(), true))).press("\n").call("new");
}

#[test]
fn a_waiting_takeback_and_a_missing_sync_show_in_the_list() {
    let mut view = game("gnaqush 2", 1, "b2-c3");
    view.proposals = sent(json!([
        { "kind": "takeback", "ply": 0, "agreed": [0], "declined": [], "waiting_on": [1] },
    ]));
    let mut rig = opened(Route::Home);
    rig.update(&view).sees("A takeback waits for your answer. Your move.");
    view.stale = true;
    rig.update(&view).sees("Not synced yet. A takeback");
}
