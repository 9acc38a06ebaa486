//! What happens to a full-screen program from outside its terminal's keys.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;

/// Whether the system has job control, so that [`suspend`] does anything.
pub const CAN_SUSPEND: bool = cfg!(unix);

/// What the system asks of a full-screen program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Give the terminal back and end: the program was told to, or the terminal is gone.
    Quit,
    /// Give the terminal back, and call [`suspend`].
    Suspend,
    /// Take the terminal again and draw it in full: the process was stopped, and now goes on.
    Continue,
}

/// Calls `handle` from other threads with each event, for the rest of the process.
///
/// A terminal that goes away is noticed within half a second, even if no signal tells of it.
pub fn watch(handle: impl Fn(Event) + Send + Sync + 'static) -> io::Result<()> {
    system::watch(handle)
}

/// Stops the process, as Ctrl-Z does in a shell, and returns when it goes on. It returns at once
/// if there is no shell to continue it.
pub fn suspend() -> io::Result<()> {
    system::suspend()
}
