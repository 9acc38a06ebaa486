//! A stranger's check of the sample event's folder, as it is and after each kind of tampering.

use std::fs;
use std::path::{Path, PathBuf};

use benben_tests::{Player, copy_dir};

use crate::support::{ask, ok, refused, text};

const FIRST: &str = "event/games/round-01-board-02.json";
const SECOND: &str = "event/games/round-02-board-02.json";

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

fn stranger() -> Player {
    let stranger = Player::new("Stranger");
    copy_dir(&sample("event"), &stranger.file("event"));
    stranger
}

fn edit(player: &Player, name: &str, change: impl FnOnce(String) -> String) {
    let path = player.file(name);
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
}

/// The codes of what fails the check.
#[track_caller]
fn faults(player: &Player) -> Vec<String> {
    let (status, report) = ask(player, "event check event");
    let bad = report["findings"].as_array().unwrap().iter().filter(|it| it["ok"] == false);
    let codes = Vec::from_iter(bad.map(|finding| text(&finding["code"]).to_owned()));
    assert_eq!(status, i32::from(!codes.is_empty()));
    codes
}

#[test]
fn the_sample_passes_with_no_daemon_however_its_files_were_saved() {
    let stranger = stranger();
    for name in ["event/event.json", "event/standings.csv", FIRST] {
        edit(&stranger, name, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    fs::copy(stranger.file(SECOND), stranger.file("event/games/copy.json")).unwrap();
    let report = ok(&stranger, "event check event/event.json");
    let first = &report["event"]["standings"][0];
    assert_eq!((text(&first["name"]), &first["points"]), ("Bo", &3.into()));
    let shown = stranger.text(&["event", "check", "event"]);
    assert!(shown.contains("On the organiser's word:\n  Ed forfeits round 1."), "{shown}");
    ok(&stranger, "verify event");
    assert!(stranger.pid().is_none());
}

#[test]
fn a_game_that_is_dropped_swapped_or_used_twice_is_caught() {
    let stranger = stranger();
    fs::remove_file(stranger.file(FIRST)).unwrap();
    assert_eq!(faults(&stranger), ["dropped"]);
    fs::copy(sample("gnaqush.json"), stranger.file(FIRST)).unwrap();
    assert_eq!(faults(&stranger), ["dropped", "stranger"]);
    fs::copy(stranger.file(SECOND), stranger.file(FIRST)).unwrap();
    assert_eq!(faults(&stranger), ["dropped"]);
    edit(&stranger, FIRST, |text| text.replace("round 2", "round 1"));
    assert_eq!(faults(&stranger), ["bad_record", "dropped"]);
}

#[test]
fn a_changed_table_or_statement_is_caught() {
    let stranger = stranger();
    edit(&stranger, "event/standings.csv", |text| text.replace("Cy,2", "Cy,3"));
    assert_eq!(faults(&stranger), ["table"]);

    fs::remove_file(stranger.file("event/standings.csv")).unwrap();
    edit(&stranger, "event/event.json", |text| {
        format!("{}]}}", text.rsplit_once(",\n    {\"says\"").unwrap().0)
    });
    assert_eq!(faults(&stranger), ["unfinished"]);
    ok(&stranger, "event check event --unfinished");

    edit(&stranger, "event/event.json", |text| text.replacen("\"lost\"", "\"won\"", 1));
    refused(&stranger, "event check event", 1, "bad_event");
}
