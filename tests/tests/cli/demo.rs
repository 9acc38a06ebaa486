//! `demo`, and what it leaves behind.

use std::fs;
use std::process::Command;

use benben_tests::Player;

use crate::support::{ok, parsed};

fn demo(player: &Player, arguments: &str) -> Command {
    fs::create_dir(player.file("tmp")).unwrap();
    let mut command = player.command();
    command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, player.file("tmp"));
    command.arg("demo").args(arguments.split(' '));
    command
}

fn assert_is_tidy(player: &Player) {
    assert_eq!(fs::read_dir(player.file("tmp")).unwrap().count(), 0);
    assert!(!player.home().key_file().exists());
}

#[test]
fn the_demo_ends_with_a_record_that_verifies() {
    let ann = Player::new("Ann");
    let arguments = "gnaqush --players 3 -o nirvana=1 --bot easy --record demo.json --json";
    let (status, game) = parsed(&demo(&ann, arguments).output().unwrap());
    assert!(status == 0 && game["daemons"] == 3, "{game}");
    let verified = ok(&ann, "verify demo.json --require proved --require sealed");
    assert_eq!(verified[0]["digest"], game["digest"]);
    assert_is_tidy(&ann);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_daemon_and_no_home() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};

    let ann = Player::new("Ann");
    let mut command = demo(&ann, "gnaqush --bot hard");
    let mut running = command.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(running.stdout.take().unwrap()).lines().map(Result::unwrap);
    let pid = |line: String| {
        Pid::from_raw(line.split_once("process ")?.1.split_once(')')?.0.parse().ok()?)
    };
    let daemons: Vec<_> = lines.filter_map(pid).take(2).collect();
    assert_eq!(daemons.iter().filter(|&&pid| test_kill_process(pid).is_ok()).count(), 2);

    kill_process_group(Pid::from_child(&running), Signal::INT).unwrap();
    assert_eq!(running.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    assert!(daemons.iter().all(|&pid| test_kill_process(pid).is_err()));
    assert_is_tidy(&ann);
}
