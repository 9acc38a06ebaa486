//! Notifications on the desktop.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;

/// Whether this computer has the means to show a notification.
pub fn can_notify() -> bool {
    system::can_notify()
}

/// Shows a notification from Benben. The message stays text, whatever it holds.
pub async fn notify(message: String) -> io::Result<()> {
    system::notify(message).await
}
