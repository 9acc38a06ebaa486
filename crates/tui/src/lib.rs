//! Benben's terminal client. It keeps nothing: every game lives in the daemon.

mod start;

use benben_api::{Client, Code, Failure, Home};

pub use start::{Look, Start};

/// Takes over the terminal until the player leaves, and then restores it.
///
/// `launch` connects to the daemon of `home`, and starts it if none runs. It is called only when
/// the player does something that needs the daemon. With no terminal, the failure names the plain
/// commands, and nothing is started.
pub fn run(
    home: Home,
    launch: impl Fn() -> Result<Client, Failure> + Send + Sync + 'static,
    start: Start,
    look: Look,
) -> Result<(), Failure> {
    let _ = (home, launch, start, look);
    Err(Failure::new(Code::USAGE, "this build has no screens; `benben --help` lists the commands"))
}
