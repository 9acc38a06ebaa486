//! A client that is stopped and continued by a shell, or whose terminal goes away.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use benben_tests::{PATIENCE, Player, binary};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::pty::Tui;

#[test]
fn keys_work_again_after_every_kind_of_stop() {
    for signal in ["TSTP", "STOP"] {
        let ann = Player::new("Ann");
        // As an interactive shell does, the script resets the modes before it continues the job.
        let script = r#"set -m; PATH=/usr/bin:/bin; modes=$(stty -g)
            sh -c 'echo $$ > pid; exec "$0" learn' "$0"
            stty "$modes"; printf '\033[2J\033[Hstopped'; read -r _; fg"#;
        let mut command = CommandBuilder::new("/bin/sh");
        command.args(["-c", script, binary().to_str().unwrap()]);
        command.env("BENBEN_HOME", ann.home().dir());
        command.cwd(ann.file(""));
        let mut tui = Tui::spawn(command);
        tui.sees("q quit");
        let kill = format!("kill -{signal} $(cat pid)");
        let killed = Command::new("sh").args(["-c", &kill]).current_dir(ann.file("")).status();
        assert!(killed.unwrap().success());
        tui.sees("stopped").press("\n").sees("q quit");
        // A terminal that was not raw would hold this key back until the end of the line.
        assert!(tui.press("q").ends_cleanly(), "{signal}");
    }
}

#[test]
fn the_client_ends_when_its_terminal_goes_with_no_signal() {
    let ann = Player::new("Ann");
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    // It is not the controlling terminal, so nothing sends SIGHUP.
    let device = terminal.master.tty_name().unwrap();
    let open = || std::fs::File::options().read(true).write(true).open(&device).unwrap();
    let mut command = ann.command();
    command.arg("learn").env("TERM", "xterm").stdin(open()).stdout(open()).stderr(Stdio::piped());
    let mut client = command.spawn().unwrap();
    let mut screen = BufReader::new(terminal.master.try_clone_reader().unwrap());
    let mut shown = Vec::new();
    while !shown.ends_with(b"quit") && screen.read_until(b't', &mut shown).unwrap() > 0 {}
    drop((screen, terminal));

    let (mut errors, (ended, end)) = (client.stderr.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        let mut said = String::new();
        errors.read_to_string(&mut said).unwrap();
        ended.send(said).unwrap();
    });
    let said = end.recv_timeout(PATIENCE);
    let _ = client.kill();
    client.wait().unwrap();
    assert!(!said.unwrap().contains("panicked"));
}
