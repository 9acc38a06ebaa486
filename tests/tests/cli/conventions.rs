//! What every command does alike.

use std::fs;

use benben_tests::Player;

use crate::support::{in_repository, refused, text, write};

#[test]
fn wrong_usage_has_status_2_and_says_what_is_right() {
    let ann = Player::new("Ann");
    for (line, advice) in [
        ("shwo", "show"),
        ("daemon", "subcommand"),
        ("perft gnaqush", "--depth"),
        ("replay chess", "eye-of-ra"),
        ("replay gnaqush --players 9", "2 to 4"),
        ("replay gnaqush -o suction=yes", "super"),
        ("replay gnaqush -o suction", "="),
        ("new gnaqush --clock soon", "10m+5s"),
        ("new gnaqush --bot brilliant", "normal"),
        ("wait --timeout=-1", "seconds"),
        ("move 3f9a01bc", "name a move"),
        ("verify x --require done", "finished"),
        ("verify x --require player=3f9a01bc", "fingerprint"),
        ("export --ply 3", "svg"),
        ("play", "events"),
    ] {
        let error = refused(&ann, line, 2, "usage");
        assert!(text(&error["message"]).contains(advice), "{line}: {error}");
        let plain = ann.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(plain.status.code(), Some(2), "{line}");
        assert!(plain.stdout.is_empty() && !plain.stderr.is_empty(), "{line}: {plain:?}");
    }
    assert_eq!(ann.pid(), None);
}

#[test]
fn with_no_terminal_the_bare_command_names_the_plain_ones() {
    let ann = Player::new("Ann");
    let output = ann.run(&[]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("benben "), "{output:?}");
    assert_eq!(ann.pid(), None);
}

#[test]
fn a_closed_pipe_changes_no_status_and_prints_nothing() {
    let ann = Player::new("Ann");
    write(&ann.file("bad.json"), "{}");
    for (line, status) in [
        ("--help", 0),
        ("rules gnaqush", 0),
        ("completions zsh", 0),
        ("man", 0),
        ("--json replay eye-of-ra", 0),
        ("events", 0),
        ("verify bad.json", 1),
        ("--json replay gnaqush a1", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = ann.command().args(line.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &[][..]), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output =
        Player::new("Ann").command().args(["--json", "rules"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
}

#[test]
fn every_command_is_in_the_man_pages_the_completions_and_the_manual() {
    let ann = Player::new("Ann");
    let help = ann.text(&["--help"]);
    let listed =
        help.split("Options:").next().unwrap().lines().filter(|line| line.starts_with("  "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"move") && commands.contains(&"man"), "{help}");
    ann.text(&["man", "--dir", "man1"]);
    let completions = ann.text(&["completions", "fish"]);
    let manual = fs::read_to_string(in_repository("docs/scripting.md")).unwrap();
    for command in commands {
        assert!(ann.file(&format!("man1/benben-{command}.1")).exists(), "{command}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
        assert!(
            [' ', '`'].iter().any(|end| manual.contains(&format!("`{command}{end}"))),
            "{command}"
        );
    }
}
