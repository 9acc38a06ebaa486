//! Whole games, between two clients and against a bot.

use benben_api::{GameView, call};
use benben_protocol::{Grade, Status};
use benben_tests::{Player, choose_move, start_game};

use crate::hands::{Hand, sees_move};
use crate::pty::{LEFT, RIGHT, Tui};

/// Black builds a group with eyes at J6 and L6, captures a stone on the way, and reaches the Eye.
const CLIMB: &str = "K4 J4 K5 A1 J5 B1 H5 C1 H6 D1 H7 E1 J7 F1 K7 G1 K6 H1 L5 J1 M5 K1 M6 L1 M7 M1 \
                     L7 N1 H4 O1 J3 P1 K8 pass K9";

/// Plays the moves that `next` gives, each on the client of the seat on turn.
fn play_out(
    host: &Player,
    id: &str,
    mut seats: [(&mut Tui, Hand); 2],
    next: impl Fn(&GameView) -> String,
) -> GameView {
    let mut game = host.wait_for(id, |game| game.position.status == Status::Playing);
    while let Some(seat) = game.position.to_move {
        let (tui, hand) = &mut seats[seat.index()];
        if let Some(last) = game.moves.last() {
            sees_move(tui, game.position.ply, last.as_str());
        }
        hand.play(tui.sees("Your move."), &game, &next(&game));
        game = host.wait_for(id, |seen| seen.position.ply > game.position.ply);
    }
    assert_eq!(game.grade, Some(Grade::Proved));
    game
}

fn open_game(player: &Player) -> String {
    let games = player.call(call::Games {});
    games.iter().find(|game| game.status != Status::Finished).unwrap().id.to_string()
}

/// The text that the client has asked the terminal to put on the clipboard.
fn clipboard(tui: &Tui) -> String {
    tui.wait("a copy", |_, bytes| {
        let sent = String::from_utf8_lossy(bytes);
        let (encoded, _) = sent.split_once("\x1b]52;c;")?.1.split_once("\x1b\\")?;
        String::from_utf8(data_encoding::BASE64.decode(encoded.as_bytes()).ok()?).ok()
    })
}

#[test]
fn two_friends_meet_by_ticket_and_play_eye_of_ra_twice() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let (mut host, mut guest) = (Tui::run(&ann, &[]), Tui::run(&bo, &[]));
    host.sees("Home").press("n").sees("What to play").press(RIGHT).press("\r");
    let ticket = clipboard(host.sees("Waiting for 1 more player").press("t"));
    guest.sees("Home").paste(&format!("{ticket}\n")).press("\r");
    // Home says who is to move too, and may do so before the board opens.
    guest.sees("Pyramid").sees("Ann to move").press("cgood luck\r");
    host.sees("Bo: good luck").sees("online");

    // The form recommends handicap stones, which go out of the way.
    let script = |game: &GameView| {
        "N2 O2 P2 Q2 R2 S2"
            .split(' ')
            .chain(CLIMB.split_whitespace())
            .nth(game.moves.len())
            .unwrap()
            .to_owned()
    };
    let first = open_game(&ann);
    play_out(&ann, &first, [(&mut host, Hand::Keys), (&mut guest, Hand::Mouse)], script);
    host.sees("Ann won").sees("The winning group").press("a");
    guest.sees("Ann won").sees("y agree").press("y").sees("Your move.");

    let second = open_game(&ann);
    play_out(&ann, &second, [(&mut guest, Hand::Mouse), (&mut host, Hand::Keys)], script);
    host.sees("Bo won").press("v").sees("Move 41 of 41").press(LEFT).sees("Move 40 of 41");
}

#[test]
fn gnaqush_is_played_to_nirvana_by_mouse_and_by_keys() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let terms = ["gnaqush", "-o", "nirvana=1", "-o", "suction=on", "-o", "squatters=ignored"];
    let id = start_game(&[&ann, &bo], &terms);
    let [mut first, mut second] = [&ann, &bo].map(|player| Tui::run(player, &["open", &id]));
    let seats = [(&mut first, Hand::Mouse), (&mut second, Hand::Keys)];
    let any = |game: &GameView| game.position.legal[0].clone();
    let end = play_out(&ann, &id, seats, |game| choose_move(game).unwrap_or_else(|| any(game)));
    let won = format!("{} won: a piece in Nirvana", end.names(end.position.winners));
    first.sees(&won);
    second.sees(&won);
}

#[test]
fn play_leads_straight_into_a_game_against_a_bot() {
    let ann = Player::new("Ann");
    let mut tui = Tui::run(&ann, &["play"]);
    tui.sees("Your move.").press(":b2-b4\r").sees("b4 is a blocker");
    tui.press("i").sees("Hint: ").press(":B2 c3\r");
    let id = open_game(&ann);
    let reply = ann.wait_for(&id, |game| game.position.ply == 2).moves[1];
    sees_move(&tui, 2, reply.as_str());
    tui.press("u");
    ann.wait_for(&id, |game| game.position.ply == 0);
    tui.press("R").sees("Resign?").press("y").sees("resigned");
    assert!(tui.press("q").ends_cleanly());
}

#[test]
fn a_host_admits_a_friend_and_two_people_share_a_keyboard() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let offered = ann.call(call::New {
        game: "gnaqush".into(),
        players: Some(4),
        waiting_room: true,
        ..Default::default()
    });
    let mut tui = Tui::run(&ann, &["open", &offered.id.to_string()]);
    tui.sees("Waiting for 3 more").press("kCy\r").sees("Waiting for 2 more");
    bo.json(&["join", &offered.ticket]);
    tui.sees("At the door").press("a\r").sees("Waiting for 1 more").press("s");
    tui.sees("Ann to move").press(":b2-c3\r").sees("Cy to move").press("\r\t\r").sees("Bo to move");
    bo.wait_for(&offered.id.to_string(), |game| game.waiting_on_me);
    tui.sees("Your move was delivered").press("H").sees("Your games");
}

#[test]
fn a_record_is_reviewed_and_a_lesson_taken_with_no_daemon() {
    let (ann, reader) = (Player::new("Ann"), Player::new("Bo"));
    let offered = ann.json(&["new", "eye-of-ra", "--guest", "Cy"]);
    let (id, record) = (offered["id"].as_str().unwrap(), reader.file("game.json"));
    ann.json(&["move", id, "K4"]);
    ann.json(&["resign", id, "--yes"]);
    ann.text(&["export", id, "--output", record.to_str().unwrap()]);

    let mut review = Tui::run(&reader, &["review", record.to_str().unwrap()]);
    review
        .sees("Cy resigned")
        .sees("The result is proved")
        .press(&LEFT.repeat(2))
        .sees("Move 0 of 1");
    Tui::run(&reader, &["learn", "eye-of-ra"]).sees("lesson 1 of").press("\r").sees("Well done");
    assert!(reader.pid().is_none());
}
