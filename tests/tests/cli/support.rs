//! What these tests share.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use benben_tests::{Player, play_moves};
use serde_json::Value;

/// Runs a command that is written as one line with no quoting, and gives its status and JSON.
pub(crate) fn ask(player: &Player, line: &str) -> (i32, Value) {
    parsed(&player.command().arg("--json").args(line.split_whitespace()).output().unwrap())
}

/// The JSON of such a command, which must succeed.
#[track_caller]
pub(crate) fn ok(player: &Player, line: &str) -> Value {
    let (status, value) = ask(player, line);
    assert_eq!(status, 0, "{line}: {value}");
    value
}

/// Asserts that such a command fails with this status and code, and gives its error.
#[track_caller]
pub(crate) fn refused(player: &Player, line: &str, status: i32, code: &str) -> Value {
    let (found, mut value) = ask(player, line);
    assert_eq!((found, value["error"]["code"].as_str()), (status, Some(code)), "{line}: {value}");
    value["error"].take()
}

#[track_caller]
pub(crate) fn parsed(output: &Output) -> (i32, Value) {
    let value = serde_json::from_slice(&output.stdout);
    (output.status.code().unwrap(), value.unwrap_or_else(|error| panic!("{error}: {output:?}")))
}

pub(crate) fn with_input(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Starts a game between a player and a guest at their keyboard, and plays some of it.
pub(crate) fn hot_seat(player: &Player, new: &[&str], moves: usize) -> String {
    let offered = player.json(&[&["new"], new, &["--guest", "Guest"]].concat());
    let id = text(&offered["id"]);
    let game = player.wait_for(id, |game| game.position.to_move.is_some());
    play_moves(&[player, player], game, moves);
    id.to_owned()
}

/// Ends such a game, with seat 1 the winner and every seal in.
pub(crate) fn finish(player: &Player, id: &str) {
    ok(player, &format!("resign {id} --yes --seat 0"));
    player.wait_for(id, |game| game.sealed_by.len() == 2);
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A child writes it: a file that this process had open for writing could be busy in a fork.
#[cfg(unix)]
pub(crate) fn write_script(path: &Path, body: &str) {
    use std::os::unix::fs::PermissionsExt;

    write(path, "");
    let mut copy = Command::new("sh");
    copy.args(["-c", "cat > \"$0\""]).arg(path.with_extension("new"));
    assert!(with_input(&mut copy, format!("#!/bin/sh\n{body}\n").as_bytes()).status.success());
    fs::rename(path.with_extension("new"), path).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
