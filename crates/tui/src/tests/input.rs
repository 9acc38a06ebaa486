//! Keyboards of other layouts and systems, and events that come in floods.

use benben_api::Event as DaemonEvent;
use benben_client::Update;
use benben_client::screens::Route;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind,
};

use super::rig::{Rig, game};

#[test]
fn a_key_that_does_nothing_points_to_the_help() {
    let mut rig = Rig::at(&game("gnaqush 2", 0, ""));
    for key in ["й", "ק", "Q", "#"] {
        rig.press(key).sees("F1 lists the keys").press("→").lacks("lists the keys");
    }
    rig.press("й").sees("Latin layout").press("Q").lacks("Latin layout");
    assert!(rig.press("Rн").sees("Resign?").sees("Latin layout").calls().is_empty());
    assert_eq!(rig.press("␛cй\n").call("chat")["text"], "й");
}

#[test]
fn the_wheel_is_not_taken_for_a_wrong_key() {
    let mut rig = Rig::new(Route::Game("ab".repeat(32).parse().unwrap()));
    rig.mouse(MouseEventKind::ScrollUp, (0, 0)).lacks("lists the keys");
}

#[test]
fn releases_and_alt_gr_are_read_as_windows_means_them() {
    let mut rig = Rig::at(&game("gnaqush 2", 0, ""));
    let key = |letter, modifiers, kind| {
        Event::Key(KeyEvent::new_with_kind(KeyCode::Char(letter), modifiers, kind))
    };
    rig.press(":c3").handle(&key('3', KeyModifiers::NONE, KeyEventKind::Release));
    rig.handle(&key('@', KeyModifiers::CONTROL | KeyModifiers::ALT, KeyEventKind::Press));
    assert_eq!(rig.press("\n").call("move")["text"], "c3@");
}

#[test]
fn a_change_in_the_lobby_asks_only_for_listings() {
    let mut rig = Rig::new(Route::Home);
    rig.calls();
    let calls = rig.act(Update::Event(DaemonEvent::Lobby)).calls();
    assert_eq!(Vec::from_iter(calls.iter().map(|call| &call["call"])), ["challenges", "lobby"]);
}
