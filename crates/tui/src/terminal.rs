//! Taking the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::process::{Command, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};

use crate::Look;

/// Programs that reach the clipboard where the terminal will not, such as in macOS's own. What
/// a library put there would vanish on Linux when Benben ends, before a ticket has been pasted.
const COPIERS: [&[&str]; 4] =
    [&["pbcopy"], &["clip.exe"], &["wl-copy"], &["xclip", "-selection", "clipboard"]];

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal, until this is dropped.
pub(crate) struct Console {
    /// Never dropped: that shows the cursor, and panics in reporting a terminal that is gone.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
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
        let mut console = Self { terminal: ManuallyDrop::new(terminal), look };
        console.take()?;
        Ok(console)
    }

    /// Takes the terminal, again if need be, and has the next frame drawn in full.
    pub(crate) fn take(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        // A shell resets the modes of a job that stops, and crossterm would believe them still set.
        disable_raw_mode()?;
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // An old Windows console has no such mode. What is pasted there arrives as keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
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
        if !benben_platform::terminal::CAN_SUSPEND {
            return Ok(());
        }
        restore();
        benben_platform::terminal::suspend()?;
        self.take()
    }

    /// Puts text on the clipboard, in every way that might work. None of them says whether it did.
    pub(crate) fn copy(&mut self, text: String) {
        // An old Windows console has no such command, and a program below does it there.
        let _ = execute!(self.terminal.backend_mut(), CopyToClipboard::to_clipboard_from(&text));
        std::thread::spawn(move || COPIERS.iter().any(|copier| pipe(copier, &text).is_some()));
    }

    pub(crate) fn bell(&mut self) -> io::Result<()> {
        let output = self.terminal.backend_mut();
        output.write_all(b"\x07")?;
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
        // The terminal may lack a mode or have hung up, and the rest must still be tried.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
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
