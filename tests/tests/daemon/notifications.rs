//! The command that runs when a person is wanted.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Command;

use benben_tests::{Player, start_game};
use serde_json::Value;

use crate::{move_once, text};

#[test]
fn a_turn_and_a_challenge_run_the_command_with_names_as_plain_data() {
    let name = "$(touch x); `id` \"A\"";
    let (ada, bo) = (Player::new(name), Player::new("Bo"));
    let pipe = bo.file("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // Holding it open for writing too means that it never reads as ended.
    let mut lines =
        BufReader::new(File::options().read(true).write(true).open(&pipe).unwrap()).lines();
    let script = r#"printf '%s\t%s\n' "$BENBEN_MESSAGE" "$(cat)" > "$0""#;
    bo.configure(&format!(
        "[notify]\ndesktop = false\ncommand = [\"sh\", \"-c\", {script:?}, {pipe:?}]"
    ));
    let mut next = || {
        let line = lines.next().unwrap().unwrap();
        let (message, json) = line.split_once('\t').unwrap();
        let notification: Value = serde_json::from_str(json).unwrap();
        assert!(message.contains(name) && notification["message"] == message, "{line}");
        (text(&notification["event"]), text(&notification["id"]))
    };

    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    move_once(&ada, &id);
    assert_eq!(next(), ("turn".to_owned(), id.clone()));
    ada.json(&["draw"]);
    assert_eq!(next(), ("answer".to_owned(), id));
    let (challenge, _) = crate::offer(&ada, &["challenge", "Bo", "eye-of-ra"]);
    assert_eq!(next(), ("challenge".to_owned(), challenge));
}
