//! The question of a name, on the command line and in the client.

use std::fs;

use benben_api::call;
use benben_tests::Player;

use crate::pty::Tui;

fn unnamed() -> Player {
    let player = Player::new("Nobody");
    let file = player.home().config_file();
    let config = fs::read_to_string(&file).unwrap().replace("name = \"Nobody\"\n", "");
    fs::write(file, config).unwrap();
    player
}

#[test]
fn a_command_asks_once_and_only_before_a_game_with_others() {
    let pupil = unnamed();
    pupil.text(&["new", "gnaqush"]);
    Tui::run(&pupil, &["new", "gnaqush", "--json"]).sees("watch_ticket");
    Tui::run(&pupil, &["new", "gnaqush", "--bot", "easy"]).sees("Your move.");
    assert!(!pupil.call(call::Whoami {}).chosen);

    let mut command = Tui::run(&pupil, &["new", "gnaqush"]);
    command.sees("What name").press(&format!("{}\n", "a".repeat(33))).sees("cannot be a name");
    command.press("Ada\n").sees("benben join");
    assert_eq!(pupil.start().name.as_str(), "Ada");
    Tui::run(&pupil, &["new", "gnaqush"]).sees("benben join");
}

#[test]
fn enter_keeps_the_login_name_for_good() {
    let (ann, pupil) = (Player::new("Ann"), unnamed());
    let ticket = ann.call(call::New { game: "gnaqush".into(), ..Default::default() }).ticket;
    let login = pupil.start().name;
    Tui::run(&pupil, &["join", &ticket]).sees(&format!("[{login}]")).press("\n").sees("Gnaqush");
    pupil.stop();
    let profile = pupil.call(call::Whoami {});
    assert_eq!((profile.name, profile.chosen), (login, true));
}

#[test]
fn the_client_asks_and_then_joins_under_the_answer() {
    let (ann, pupil) = (Player::new("Ann"), unnamed());
    let offered = ann.call(call::New { game: "gnaqush".into(), ..Default::default() });
    let mut tui = Tui::run(&pupil, &[]);
    tui.sees("Home ·").paste(&offered.ticket).press("\r").sees("What name").press("Ada\r");
    let game = ann.wait_for(&offered.id.to_string(), |game| game.position.to_move.is_some());
    assert_eq!(game.players[1].name.as_ref().unwrap().as_str(), "Ada");
    tui.sees("To Nirvana");
}
