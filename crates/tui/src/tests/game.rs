//! All that surrounds the board in a game.

use std::time::Duration;

use benben_api::{Event, GameView, Signing};
use benben_client::Update;
use benben_protocol::table::{Delivery, Refused};
use benben_protocol::{Millis, Status};
use benben_rules::SeatSet;
use insta::assert_snapshot;
use serde_json::json;

use super::rig::{CLIMB, Rig, WIN, game, key, listing, said, sent};

fn waiting_room() -> GameView {
    let mut view = game("gnaqush 3 suction=on", 0, "");
    (view.position.status, view.position.to_move, view.hosting) = (Status::Open, None, true);
    view.players[1..].iter_mut().for_each(|seated| (seated.name, seated.key) = (None, None));
    view.waiting = sent(json!([{ "key": key(1), "name": "Bo", "words": "amber fox river" }]));
    view
}

#[test]
fn the_waiting_room_shows_the_ticket_and_who_knocks() {
    let view = waiting_room();
    let mut rig = Rig::at(&view);
    let ticket = format!("benben1{}", "abcdefghij".repeat(12));
    let warnings = ["this ticket works only on your local network"];
    let both = json!({ "id": view.id, "ticket": ticket, "watch_ticket": "", "warnings": warnings });
    assert_snapshot!(rig.act(Update::Tickets(sent(both))).screen());
    let call = rig.press("a").click("Turn them away").call("admit");
    assert_eq!((&call["who"], &call["refuse"]), (&json!(key(1)), &json!(true)));
    assert_eq!(rig.press("a\n").call("admit")["refuse"], false);
}

#[test]
fn a_game_that_starts_with_fewer_seats_gets_the_right_board() {
    Rig::at(&waiting_room()).update(&game("gnaqush 2", 0, "")).sees("pieces to h8").lacks("■");
}

#[test]
fn players_clocks_delivery_and_chat_are_in_view() {
    let mut view = game("eye-of-ra 2 clock=5m+3s", 0, &format!("{CLIMB} K9"));
    view.delivery = Some(Delivery::Local);
    view.players[1].connected = false;
    let mut rig = Rig::at(&view);
    rig.act(said(&view, 1, "table", "I have to go, but I will be back after dinner"));
    assert_snapshot!(rig.pass_time(Duration::from_secs(65)).screen());
}

#[test]
fn a_clock_wakes_the_screen_only_while_it_runs_and_warns_before_its_end() {
    assert_eq!(Rig::at(&game("gnaqush 2", 0, "")).wake_in(), None);
    let mut rig = Rig::at(&game("gnaqush 2 clock=1m/move", 0, ""));
    rig.pass_time(Duration::from_millis(40_300)).sees("0:20").lacks("!");
    assert_eq!(rig.wake_in(), Some(Duration::from_millis(700)));
    rig.pass_time(Duration::from_secs(10)).sees("!0:10").sees("You have 0:10 left");
    assert_eq!(rig.pass_time(Duration::from_secs(10)).wake_in(), None);
}

#[test]
fn another_player_can_be_called_late_only_once_their_time_is_out() {
    let mut rig = Rig::at(&game("gnaqush 2 clock=1m/move", 1, ""));
    assert!(rig.press("Ly").calls().is_empty());
    rig.pass_time(Duration::from_secs(60)).sees("Ann is out of time").press("Ly").call("claim");
}

#[test]
fn resigning_and_a_losing_pass_are_confirmed() {
    let mut rig = Rig::at(&game("eye-of-ra 2", 0, "K4 K3"));
    for keys in ["R\n", "Rn", "R␛", "p\n", ":pass\n\n"] {
        assert!(rig.press(keys).calls().is_empty(), "{keys}");
    }
    rig.press("p").sees("Passing now loses the game.");
    assert_eq!(rig.press("y").call("move")["yes"], true);
    rig.press("Ry").call("resign");

    let call = Rig::at(&game("eye-of-ra 2", 1, "K4")).press("p").call("move");
    assert_eq!((&call["text"], &call["yes"]), (&json!("pass"), &json!(false)));
}

#[test]
fn nothing_is_sent_out_of_turn_or_by_a_watcher() {
    let mut view = game("eye-of-ra 2", 1, "");
    assert!(Rig::at(&view).press("\n").sees("not your turn: Ann").calls().is_empty());
    (view.my_seat, view.my_seats) = (None, SeatSet::EMPTY);
    let mut rig = Rig::at(&view);
    assert!(rig.press("\n").sees("You are watching").press("Ry").calls().is_empty());
    assert_eq!(rig.press("chello\n").call("chat")["audience"], "watchers");
}

#[test]
fn a_proposal_is_put_to_the_player_who_must_answer() {
    let mut view = game("gnaqush 2", 1, "b2-c3");
    view.proposals = sent(json!([
        { "kind": "takeback", "ply": 0, "agreed": [0], "declined": [], "waiting_on": [1] },
    ]));
    let mut rig = Rig::at(&view);
    rig.sees("Ann asked for a takeback").sees("y agree");
    let call = rig.click("n decline").call("answer");
    assert_eq!((&call["kind"], &call["agree"]), (&json!("takeback"), &json!(false)));
    assert_eq!(rig.press("Dy").call("propose")["kind"], "draw");
}

#[test]
fn a_hint_is_offered_only_where_allowed_and_lapses_with_the_position() {
    let mut view = game("eye-of-ra 2", 0, "K4 K3");
    assert!(Rig::at(&view).press("i").calls().is_empty());
    view.hints = true;
    let mut rig = Rig::at(&view);
    rig.press("i").call("hint");
    let hint_for =
        |id| benben_client::screens::Command::Hinted { id, ply: 2, text: "K6".to_owned() };
    rig.act(hint_for("cd".repeat(32).parse().unwrap())).lacks("Hint: K6");
    let hint = || hint_for(view.id);
    rig.act(hint()).sees("Hint: K6").sees("<+>");
    rig.update(&game("eye-of-ra 2", 0, "K4 K3 L4 L3")).act(hint()).lacks("<+>");
}

#[test]
fn a_finished_game_offers_a_rematch_or_takes_the_one_on_offer() {
    let view = game("eye-of-ra 2", 0, WIN);
    let mut rig = Rig::at(&view);
    rig.press("a").call("rematch");
    let offer = benben_api::view::OpenGame {
        follows: Some(view.id),
        ..listing("cd", "eye-of-ra", 1, false)
    };
    rig.act(Update::Challenges(vec![offer.clone()])).lacks("play again");
    assert_eq!(rig.press("y").join()["ticket"], offer.id.to_string());
}

#[test]
fn a_game_resumes_without_those_who_have_gone() {
    let mut rig = Rig::at(&game("eye-of-ra 5", 0, "K4"));
    rig.press("S").calls();
    let call = rig.press("→↓→→↓←\n").call("resume");
    assert_eq!(call["without"], json!(["1"]));
    assert_eq!(call["open"], json!(["2"]));
    assert_eq!(call["bots"], json!({ "3": "hard" }));
}

#[test]
fn a_restored_home_moves_only_on_the_players_word() {
    let mut view = game("gnaqush 2", 0, "");
    view.signing = Signing::NeedsTrust;
    Rig::at(&view).sees("press T").press("Ty").call("trust");

    let mut from_release_1 = game("gnaqush 2", 0, "");
    from_release_1.warnings =
        vec!["No move is signed yet: this home was restored or copied".into()];
    Rig::at(&from_release_1).press("Ty").call("trust");
}

#[test]
fn a_failure_is_worded_in_keys_and_not_in_commands() {
    for refused in [Refused::Doubtful, Refused::TooLateToLeave, Refused::NeedsConfirmation] {
        let failure = refused.into();
        let words = crate::remedies::worded(&failure);
        assert!(!words.contains("benben") && !words.contains("--"), "{words}");
    }
}

#[test]
fn time_is_low_when_the_daemon_says_so() {
    let mut view = game("gnaqush 2 clock=1m/move", 0, "");
    view.clocks.as_mut().unwrap().low_ms = Millis::seconds(30);
    let mut rig = Rig::at(&view);
    rig.pass_time(Duration::from_secs(29))
        .lacks("!")
        .pass_time(Duration::from_secs(1))
        .sees("!0:30");
}

#[test]
fn the_list_of_moves_says_how_each_player_left() {
    let mut view = game("eye-of-ra 5", 0, "");
    let left =
        |seat, by| json!({ "seat": seat, "ply": 0, "by": by, "called_by": [], "accepted": false });
    view.departures = sent(json!([
        left(1, json!("resignation")),
        left(2, json!("timeout")),
        left(3, json!(null))
    ]));
    let screen = Rig::at(&view).resize(120, 40).screen();
    let (_, moves) = screen.split_once("Moves").unwrap();
    for cause in ["resigned", "timed out", "left"] {
        assert!(moves.contains(cause), "{screen}");
    }
}

#[test]
fn a_resumed_game_points_to_the_new_one() {
    let (mut old, mut new) = (game("gnaqush 2", 0, ""), game("gnaqush 2", 0, ""));
    new.id = "cd".repeat(32).parse().unwrap();
    (old.successor, old.waiting_on_me) = (Some(new.id), false);
    let mut rig = Rig::at(&old);
    rig.sees("Resumed as game cdcdcdcd.").lacks("Your move").lacks("Press N");
    rig.update(&new).sees("Press N").press("N").sees("Gnaqush · cdcdcdcd");
}

#[test]
fn a_screen_follows_an_offer_that_is_replaced() {
    let (mut offer, new) = (waiting_room(), "cd".repeat(32).parse().unwrap());
    assert_eq!(Rig::at(&offer).act(Update::Replaced(offer.id, new)).calls()[0]["id"], json!(new));
    let mut rig = Rig::at(&offer);
    (offer.position.status, offer.successor) = (Status::Cancelled, Some(new));
    assert_eq!(rig.update(&offer).calls()[0]["id"], json!(new));
}

#[test]
fn whoever_gets_no_seat_is_told_so() {
    let mut view = waiting_room();
    (view.position.status, view.left_out) = (Status::Cancelled, true);
    Rig::at(&view).sees("You have no seat in this game").lacks("was cancelled").lacks("(free)");
}

#[test]
fn a_late_reply_never_replaces_an_event_but_fills_in_after_a_restart() {
    let (old, new) = (game("eye-of-ra 2", 0, "K4"), game("eye-of-ra 2", 0, "K4 K3"));
    let mut rig = Rig::at(&new);
    rig.act(Update::Game(Box::new(old))).sees("Your move.");
    rig.act(Update::Lost)
        .sees("reconnecting")
        .act(Update::Event(Event::Ready))
        .lacks("reconnecting");
    assert_eq!(rig.calls()[0]["call"], "show");
    rig.act(Update::Game(Box::new(game("eye-of-ra 2", 0, WIN)))).sees("Ann won");
}

#[test]
fn the_help_lists_every_key_and_runs_the_one_chosen() {
    let mut rig = Rig::at(&game("eye-of-ra 3 clock=5m+3s", 0, ""));
    assert_snapshot!(rig.press("?").screen());
    assert_eq!(rig.click("take back").call("propose")["kind"], "takeback");
    rig.press("r").sees("The diagonals cut").press(&"↓".repeat(60)).sees("With marks on");
}

#[test]
fn a_move_that_a_relay_holds_is_said_to_be_there() {
    let mut view = game("gnaqush 2", 0, "b1-b3");
    view.delivery = Some(Delivery::AtHub);
    Rig::at(&view).sees("held by a hub");
    let relays = ["wss://relay.example.org"];
    let mailbox = json!({ "relays": relays, "held_by": relays, "needs_consent": false });
    view.mailbox = Some(sent(mailbox));
    Rig::at(&view).sees("held by a relay");
}

#[test]
fn a_guest_is_never_shown_a_taken_seat_as_free() {
    let mut view = waiting_room();
    (view.hosting, view.waiting) = (false, Vec::new());
    Rig::at(&view).sees("Ann").sees("Waiting for 2 more players");

    view.waiting = sent(json!([{ "key": key(1), "name": "Bo" }, { "key": key(2), "name": "Cy" }]));
    Rig::at(&view).sees("the host's daemon to give out the seats");

    // Release 1 tells a guest only who has come.
    (view.players[0].name, view.players[0].key) = (None, None);
    view.waiting = sent(json!([{ "key": key(0), "name": "Ann" }, { "key": key(1), "name": "Bo" }]));
    Rig::at(&view).sees("Joined: Ann and Bo. Waiting for 1 more").lacks("(free)");
}

#[test]
fn a_player_who_has_provably_lost_is_told_so_and_offered_the_ways_out() {
    let (living, _) = WIN.split_once(" pass K8").unwrap();
    let decided = format!("{living} pass K8");
    Rig::at(&game("eye-of-ra 2", 1, living)).lacks("decided");
    let mut rig = Rig::at(&game("eye-of-ra 2", 1, &decided));
    rig.sees("could still save Bo.").sees("R to resign").press("Ry").call("resign");
    Rig::at(&game("eye-of-ra 2", 0, &decided)).sees("The game is decided").lacks("R to resign");
}
