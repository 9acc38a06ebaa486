//! The bot in `docs/examples`, through its own death and its daemon's.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use benben_tests::{Player, binary, start_game};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::support::{in_repository, write_script};

const GAMES: usize = 12;

/// Stands in for `benben`, to strike at the worst moments. It kills the bot once its 4th move is on
/// disk and before it hears so, and the daemon between the 8th move and the next.
const SABOTEUR: &str = r#"
[ "$2" = move ] || exec "$REAL" "$@"
echo "$3" >> attempts
count=$(($(wc -l < attempts)))
"$REAL" "$@"
status=$?
[ $count = 4 ] && kill -9 $PPID
[ $count = 8 ] && kill -9 "$DAEMON"
exit $status"#;

/// The bot, with the commands that it runs.
struct Bot(Child);

impl Bot {
    fn start(owner: &Player) -> Self {
        let mut command = Command::new("python3");
        command.arg(in_repository("docs/examples/bot.py")).current_dir(owner.file(""));
        command.env("BENBEN_HOME", owner.home().dir()).env("BENBEN", owner.file("saboteur"));
        command.env("REAL", binary()).env("DAEMON", owner.start().pid.to_string());
        Self(command.process_group(0).stdout(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

#[test]
fn it_moves_exactly_once_in_each_of_a_dozen_games() {
    let (robot, ann) = (Player::new("Robot"), Player::new("Ann"));
    let games: Vec<_> = (0..GAMES).map(|_| start_game(&[&robot, &ann], &["gnaqush"])).collect();
    write_script(&robot.file("saboteur"), SABOTEUR);
    let first_daemon = robot.pid();

    assert!(!Bot::start(&robot).0.wait().unwrap().success());
    assert_eq!(fs::read_to_string(robot.file("attempts")).unwrap().lines().count(), 4);
    let _bot = Bot::start(&robot);
    for id in &games {
        ann.wait_for(id, |game| game.position.ply > 0);
    }

    assert_ne!(robot.pid(), first_daemon);
    for id in &games {
        assert_eq!(robot.text(&["export", id]).matches("\"link\"").count(), 1);
    }
}
