//! A program in a pseudo-terminal, and the screen that it has drawn.

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Condvar, Mutex};

use benben_tests::{PATIENCE, Player, binary};
use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

pub(crate) const UP: &str = "\x1b[A";
pub(crate) const DOWN: &str = "\x1b[B";
pub(crate) const RIGHT: &str = "\x1b[C";
pub(crate) const LEFT: &str = "\x1b[D";

struct Output {
    parser: vt100::Parser,
    bytes: Vec<u8>,
}

pub(crate) struct Tui {
    pair: PtyPair,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Arc<(Mutex<Output>, Condvar)>,
    /// The terminal's modes before the program ran.
    modes: String,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, ..PtySize::default() }
}

fn length(cells: u16) -> NonZero<u16> {
    NonZero::new(cells).unwrap()
}

impl Tui {
    /// `benben` in a player's home, at 80x24.
    pub(crate) fn run(player: &Player, arguments: &[&str]) -> Self {
        let mut command = CommandBuilder::new(binary());
        command.args(arguments);
        command.env("BENBEN_HOME", player.home().dir());
        Self::spawn(command)
    }

    pub(crate) fn spawn(mut command: CommandBuilder) -> Self {
        // With no PATH, copying a ticket leaves the real clipboard alone.
        let variables =
            [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8"), ("PATH", "/nonexistent")];
        variables.into_iter().for_each(|(name, value)| command.env(name, value));
        ["NO_COLOR", "BENBEN_ASCII"].into_iter().for_each(|name| command.env_remove(name));
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let modes = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let output =
            Output { parser: vt100::Parser::new(length(24), length(80), 0), bytes: Vec::new() };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), output.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let Ok(mut output) = shared.0.lock() else { return };
                output.parser.process(&buffer[..count]);
                output.bytes.extend(&buffer[..count]);
                shared.1.notify_all();
            }
        });
        Self { keyboard: pair.master.take_writer().unwrap(), pair, child, output, modes }
    }

    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn paste(&mut self, text: &str) -> &mut Self {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    pub(crate) fn click_at(&mut self, (column, row): (u16, u16)) -> &mut Self {
        let place = format!("\x1b[<0;{};{}", column + 1, row + 1);
        self.press(&format!("{place}M{place}m"))
    }

    /// Clicks `text`, once it shows.
    #[track_caller]
    pub(crate) fn click(&mut self, text: &str) -> &mut Self {
        let place = self.find(text);
        self.click_at(place)
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.output.0.lock().unwrap().parser.screen_mut().set_size(length(rows), length(columns));
        self.pair.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub(crate) fn signal(&mut self, signal: Signal) -> &mut Self {
        let pid = Pid::from_raw(self.child.process_id().unwrap().try_into().unwrap()).unwrap();
        kill_process(pid, signal).unwrap();
        self
    }

    /// Waits until `pick` gives something for the screen and for all the bytes sent to it.
    #[track_caller]
    pub(crate) fn wait<T>(
        &self,
        what: &str,
        pick: impl Fn(&vt100::Screen, &[u8]) -> Option<T>,
    ) -> T {
        let mut found = None;
        let is_missing = |output: &mut Output| {
            found = pick(output.parser.screen(), &output.bytes);
            found.is_none()
        };
        let output = self.output.0.lock().unwrap();
        let (output, _) = self.output.1.wait_timeout_while(output, PATIENCE, is_missing).unwrap();
        let screen = output.parser.screen().contents();
        found.unwrap_or_else(|| panic!("never saw {what:?} on\n{screen}"))
    }

    /// Where `text` starts, once it shows on a row with no wide character before it.
    #[track_caller]
    pub(crate) fn find(&self, text: &str) -> (u16, u16) {
        self.wait(text, |screen, _| {
            let within = |(line, row): (String, u16)| {
                Some((line[..line.find(text)?].chars().count() as u16, row))
            };
            screen.rows(0, screen.size().1.get()).zip(0..).find_map(within)
        })
    }

    #[track_caller]
    pub(crate) fn sees(&mut self, text: &str) -> &mut Self {
        self.find(text);
        self
    }

    /// Waits for the program to end, checks that the terminal is as it was, and says whether the
    /// program succeeded.
    #[track_caller]
    pub(crate) fn ends_cleanly(&mut self) -> bool {
        self.wait("the terminal restored", |screen, _| {
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            let is_changed =
                screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
            (!has_mouse && !is_changed).then_some(())
        });
        let status = self.child.wait().unwrap();
        assert_eq!(format!("{:?}", self.pair.master.get_termios()), self.modes);
        status.success()
    }
}

impl Drop for Tui {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
