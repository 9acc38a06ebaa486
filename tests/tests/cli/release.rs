//! The release archive.

use std::process::Command;

use benben_tests::{Player, binary};

use crate::support::{in_repository, parsed};

#[test]
fn the_archive_installs_into_a_prefix_and_runs_there() {
    let ann = Player::new("Ann");
    let mut release = Command::new(in_repository("scripts/release"));
    // The binary under test is large, and compressing it well proves nothing.
    release.env("BENBEN_BINARY", binary()).env("BENBEN_DIST", ann.file("dist")).env("GZIP", "-1");
    let built = release.output().unwrap();
    assert!(built.status.success(), "{built:?}");
    let archive = String::from_utf8(built.stdout).unwrap();
    let mut tar = Command::new("tar");
    tar.args(["-xzf", archive.trim_end(), "--strip-components=1"]).current_dir(ann.file(""));
    assert!(tar.status().unwrap().success());
    for file in ["man/man1/benben.1", "zsh/site-functions/_benben", "doc/benben/LICENSE-MIT"] {
        assert!(ann.file("share").join(file).is_file(), "{file}");
    }
    let mut installed = Command::new(ann.file("bin/benben"));
    installed.args(["demo", "gnaqush", "-o", "nirvana=1", "--bot", "easy", "--json"]);
    let (status, game) = parsed(&installed.current_dir("/").output().unwrap());
    assert!(status == 0 && game["valid"] == true, "{game}");
}
