//! `arena`, with built-in bots and outside programs.

use benben_tests::Player;
use serde_json::Value;

#[cfg(unix)]
use crate::support::{in_repository, refused, write_script};
use crate::support::{ok, text};

#[test]
fn a_seed_fixes_the_games_whatever_the_number_of_jobs() {
    let ann = Player::new("Ann");
    let play = |flags: &str| {
        let report = ok(&ann, &format!("arena gnaqush easy random --games 6 --log log {flags}"));
        (report, std::fs::read_to_string(ann.file("log")).unwrap())
    };
    let (report, log) = play("--jobs 1");
    assert_eq!(play("--jobs 3").1, log);
    assert_ne!(play("--seed 1").1, log);

    let games = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut wins = 0;
    for (number, game) in games.enumerate() {
        let moves: Vec<_> = game["moves"].as_array().unwrap().iter().map(text).collect();
        assert_eq!(
            ann.json(&[&["replay", "gnaqush"], &*moves].concat())["winners"],
            game["winners"]
        );
        wins += usize::from(game["winners"][0] == number % 2);
    }
    assert_eq!(report["entrants"][0]["wins"], wins);
    let rate = |end: &str| report["entrants"][0]["win_rate"][end].as_f64().unwrap();
    assert!(
        rate("low") <= rate("value") && rate("value") <= rate("high") && rate("low") < rate("high")
    );
}

#[cfg(unix)]
#[test]
fn the_example_bot_plays_in_the_arena() {
    let bot = format!("python3 '{}' --arena", in_repository("docs/examples/bot.py").display());
    let report = Player::new("Ann").json(&["arena", "gnaqush", "easy", &bot, "--games", "2"]);
    assert_eq!(report["games"], 2);
    assert!(report["moves"]["min"].as_u64().unwrap() > 20);
}

#[cfg(unix)]
#[test]
fn a_program_that_misbehaves_is_named() {
    let ann = Player::new("Ann");
    for (body, flags, code, cause) in [
        ("read turn; echo a1-a1", "", "illegal_move", "ply 1"),
        ("exit 0", "", "refused", "exited"),
        ("read turn; read never", "--move-timeout 0.1", "refused", "no answer"),
    ] {
        write_script(&ann.file("bot"), body);
        let error = refused(&ann, &format!("arena gnaqush ./bot easy --games 1 {flags}"), 1, code);
        assert!(
            ["./bot", cause].iter().all(|part| text(&error["message"]).contains(part)),
            "{error}"
        );
    }
    write_script(&ann.file("bot"), "read turn; echo resign");
    assert_eq!(ok(&ann, "arena gnaqush ./bot easy --games 2")["entrants"][0]["losses"], 2);
    refused(&ann, "arena gnaqush easy easy easy", 2, "usage");
}
