//! Being asked to stop.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub(crate) mod system;

use std::io;

/// A request that the process stop.
#[derive(Clone, Copy, Debug)]
pub struct Stop(system::Cause);

impl Stop {
    /// Ends the process as the request would have, so that its parent sees why it ended.
    pub fn exit(self) -> ! {
        system::exit(self.0)
    }
}

/// Calls `stop` on a thread of its own for each request to stop, in place of ending the process.
///
/// On Unix those are SIGINT, SIGTERM and, unless it was ignored as under `nohup`, SIGHUP. On Windows
/// they are Ctrl-C, Ctrl-Break, closing the console and shutting down, and after the last two the
/// system waits only a few seconds.
pub fn on_stop(mut stop: impl FnMut(Stop) + Send + 'static) -> io::Result<()> {
    system::on_stop(move |cause| stop(Stop(cause)))
}
