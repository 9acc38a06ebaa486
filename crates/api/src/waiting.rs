//! What every face waits for in the same way: a host to let it in, and a daemon to come back.

use std::thread;
use std::time::{Duration, Instant};

use crate::{Client, Code, Events, Failure, GameView, Home, call};

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
const KNOCK_PAUSE: Duration = Duration::from_millis(500);
/// As a daemon that serves `enter` waits.
const KNOCK_TIMEOUT: Duration = Duration::from_secs(300);

/// Opens a stream of events once a daemon runs, or gives `None` after `timeout`. It starts none,
/// so that it never undoes `daemon stop`.
pub fn resubscribe(
    home: &Home,
    subject: &call::Events,
    timeout: Duration,
) -> Result<Option<Events>, Failure> {
    let began = Instant::now();
    while began.elapsed() < timeout {
        // A daemon that is stopping may still greet, and then hang up.
        if let Some(daemon) = Client::connect(home)?
            && let Ok(events) = daemon.events(subject.clone())
        {
            return Ok(Some(events));
        }
        thread::sleep(RECONNECT_PAUSE);
    }
    Ok(None)
}

/// Waits until the host of a private game lets the player in, and then joins, with a daemon of
/// any release.
pub fn enter(daemon: &mut Client, enter: call::Enter) -> Result<GameView, Failure> {
    match daemon.call(enter.clone()) {
        Err(failure) if failure.code == Code::BAD_REQUEST => enter_by_knocking(daemon, enter),
        entered => entered,
    }
}

/// Release 1 leaves it to the client to knock again.
fn enter_by_knocking(daemon: &mut Client, enter: call::Enter) -> Result<GameView, Failure> {
    let call::Enter { id, seat, watch, guests, timeout_ms } = enter;
    let timeout = timeout_ms.map_or(KNOCK_TIMEOUT, |timeout| Duration::from_millis(timeout.0));
    let began = Instant::now();
    loop {
        if let Some(ticket) = daemon.call(call::Knock { id: id.clone() })?.ticket {
            return daemon.call(call::Join { ticket, seat, watch, guests });
        }
        if began.elapsed() >= timeout {
            let message = "the host has not answered; ask them to run `benben admit`";
            return Err(Failure::new(Code::TIMEOUT, message));
        }
        thread::sleep(KNOCK_PAUSE);
    }
}
