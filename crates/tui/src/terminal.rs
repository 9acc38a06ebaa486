//! Taking the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::process::{Command, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};
use signal_hook::consts::SIGTSTP;
use signal_hook::low_level::raise;

use crate::Look;

/// Programs that reach the clipboard where the terminal will not, such as in macOS's own.
const COPIERS: [&[&str]; 3] = [&["pbcopy"], &["wl-copy"], &["xclip", "-selection", "clipboard"]];

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal, until this is dropped.
pub(crate) struct Console {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    look: Look,
}

impl Console {
    pub(crate) fn open(look: Look) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
        let mut console = Self { terminal, look };
        console.take()?;
        Ok(console)
    }

    /// Takes the terminal, again if need be, and has the next frame drawn in full.
    pub(crate) fn take(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        if self.look.mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        // Unlike `clear`, this does not ask the terminal where its cursor is.
        let area = self.terminal.size()?.into();
        self.terminal.resize(area)
    }

    pub(crate) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        // A panic on another thread has given the terminal back, and its message must stay in view.
        // With the lock held, one that comes in the middle of a frame waits for the end of it.
        let _whole_frame = io::stdout().lock();
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("a part of the program has failed"));
        }
        self.terminal.draw(draw).map(drop)
    }

    /// Stops the process, as Ctrl-Z does in a shell, and returns when it is continued.
    pub(crate) fn suspend(&mut self) -> io::Result<()> {
        restore();
        raise(SIGTSTP)?;
        self.take()
    }

    /// Puts text on the clipboard, in every way that might work. None of them says whether it did.
    pub(crate) fn copy(&mut self, text: String) -> io::Result<()> {
        self.send(&format!("\x1b]52;c;{}\x07", data_encoding::BASE64.encode(text.as_bytes())))?;
        std::thread::spawn(move || COPIERS.iter().any(|copier| pipe(copier, &text).is_some()));
        Ok(())
    }

    pub(crate) fn bell(&mut self) -> io::Result<()> {
        self.send("\x07")
    }

    fn send(&mut self, codes: &str) -> io::Result<()> {
        let output = self.terminal.backend_mut();
        output.write_all(codes.as_bytes())?;
        output.flush()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // The terminal may have hung up, and then there is nobody to tell.
        let _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = disable_raw_mode();
    }
}

fn pipe(command: &[&str], text: &str) -> Option<()> {
    let (program, arguments) = command.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let written = child.stdin.take()?.write_all(text.as_bytes());
    (child.wait().ok()?.success() && written.is_ok()).then_some(())
}
