use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

use super::Event;
use crate::signal::system as signal;

const CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn watch(handle: impl Fn(Event) + Send + Sync + 'static) -> io::Result<()> {
    let handle = Arc::new(handle);
    let on_signal = handle.clone();
    signal::watch([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT], move |signal| {
        on_signal(match signal {
            SIGTSTP => Event::Suspend,
            SIGCONT => Event::Continue,
            _ => Event::Quit,
        });
    })?;
    // A wrapper script may swallow SIGHUP, and macOS cannot `poll` every terminal.
    thread::Builder::new().name("hang-up".into()).spawn(move || {
        while io::stdin().is_terminal() {
            thread::sleep(CHECK_INTERVAL);
        }
        handle(Event::Quit);
    })?;
    Ok(())
}

pub(super) fn suspend() -> io::Result<()> {
    // Not SIGSTOP, which would also stop a process that no shell can continue.
    signal::raise_unhandled(SIGTSTP)
}
