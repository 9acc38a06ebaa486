//! The threads that talk to the daemon, so that the screen never waits for it.
//!
//! What the player does goes in order, through a queue of its own. Refreshes and calls that take
//! long go beside it, so that a move never waits behind them. All three are bounded.

use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use benben_api::call::{self, Ask, Call};
use benben_api::{Client, Code, Failure, Home, waiting};
use benben_client::{Action, Refreshes, Request, Update};
use serde_json::value::{RawValue, to_raw_value};

use crate::inbox::{Inbox, Input};

/// While no daemon runs, how often to check that the screen is still there.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// How long leaving waits for a move that was made just before.
const FINISH_TIMEOUT: Duration = Duration::from_secs(2);
/// Enough for a whole game that is typed ahead.
const MOST_QUEUED: usize = 1024;
const MOST_LONG_CALLS: usize = 4;

type Launch = dyn Fn() -> Result<Client, Failure> + Send + Sync;

/// The way to the daemon. Until the first request, it touches nothing.
pub(crate) struct DaemonConnection {
    caller: Arc<Caller>,
    inbox: Inbox,
    queue: Option<Queue>,
    long_calls: Vec<JoinHandle<()>>,
}

struct Queue {
    requests: SyncSender<Request>,
    /// Hangs up when the last request has been served.
    served: Receiver<()>,
}

impl DaemonConnection {
    pub(crate) fn new(home: Home, launch: Box<Launch>, inbox: Inbox) -> Self {
        let caller = Arc::new(Caller { home, launch, refreshes: Mutex::default() });
        Self { caller, inbox, queue: None, long_calls: Vec::new() }
    }

    /// Sends a request. If the daemon has too much to answer already, it gives what comes of that.
    pub(crate) fn send(&mut self, request: Request) -> Result<(), Action> {
        // The first request starts the daemon. Refreshes that find none yet come again on `ready`.
        let is_background = request.is_background() && self.queue.is_some();
        let queue = self.queue.get_or_insert_with(|| Queue::start(&self.caller, &self.inbox));
        let caller = Arc::clone(&self.caller);
        if is_background {
            if let Some(request) = self.caller.refreshes().offer(request) {
                self.inbox.spawn(move |inbox| caller.refresh(request, inbox));
            }
        } else if matches!(
            request.call(),
            Call::Hint(_) | Call::Join(_) | Call::Knock(_) | Call::Enter(_)
        ) {
            self.long_calls.retain(|thread| !thread.is_finished());
            if self.long_calls.len() >= MOST_LONG_CALLS {
                return Err(refuse(request));
            }
            self.long_calls.push(self.inbox.spawn(move |inbox| caller.serve(request, inbox)));
        } else if let Err(TrySendError::Full(request)) = queue.requests.try_send(request) {
            return Err(refuse(request));
        }
        Ok(())
    }

    /// Gives the requests in the queue a moment to reach the daemon.
    pub(crate) fn finish(self) {
        if let Some(Queue { requests, served }) = self.queue {
            drop(requests);
            let _ = served.recv_timeout(FINISH_TIMEOUT);
        }
    }
}

fn refuse(request: Request) -> Action {
    let message = "that was not sent, since the daemon has yet to answer what came before";
    request.answered(Err(Failure::new(Code::LIMIT, message)))
}

/// Any call, with its reply left as JSON.
struct AnyCall(Call);

impl From<AnyCall> for Call {
    fn from(call: AnyCall) -> Self {
        call.0
    }
}

impl Ask for AnyCall {
    type Reply = Box<RawValue>;
}

/// Makes a request's call, and gives what comes of it.
fn exchange(request: Request, client: Result<Client, Failure>) -> Action {
    let reply = client.and_then(|mut client| match request.call().clone() {
        // Release 1 needs help with this one.
        Call::Enter(enter) => to_raw_value(&waiting::enter(&mut client, enter)?)
            .map_err(|error| Failure::new(Code::DAEMON, error)),
        call => client.call(AnyCall(call)),
    });
    request.answered(reply.as_deref().map(RawValue::get).map_err(Failure::clone))
}

impl Queue {
    fn start(caller: &Arc<Caller>, inbox: &Inbox) -> Self {
        let (requests, queued) = mpsc::sync_channel(MOST_QUEUED);
        let (serving, served) = mpsc::channel();
        let server = Arc::clone(caller);
        inbox.spawn(move |inbox| {
            for request in queued {
                server.serve(request, inbox);
            }
            drop(serving);
        });
        let listener = Arc::clone(caller);
        inbox.spawn(move |inbox| listener.listen(inbox));
        Self { requests, served }
    }
}

/// What the threads share.
struct Caller {
    home: Home,
    launch: Box<Launch>,
    refreshes: Mutex<Refreshes>,
}

impl Caller {
    fn refreshes(&self) -> MutexGuard<'_, Refreshes> {
        self.refreshes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, request: Request, inbox: &Inbox) {
        inbox.act(exchange(request, (self.launch)()));
    }

    /// Serves a refresh, and then any of its kind that came meanwhile. It starts no daemon.
    fn refresh(&self, first: Request, inbox: &Inbox) {
        let mut next = Some(first);
        while let Some(request) = next {
            let call = request.call().clone();
            if let Some(client) = Client::connect(&self.home).transpose() {
                inbox.act(exchange(request, client));
            }
            next = self.refreshes().finish(&call);
        }
    }

    /// Passes events on, from each daemon in turn, until the screen has closed.
    fn listen(&self, inbox: &Inbox) {
        let mut reported = None;
        while inbox.send(Input::Probe) {
            match waiting::resubscribe(&self.home, &call::Events::default(), PROBE_INTERVAL) {
                Ok(Some(mut events)) => {
                    reported = None;
                    while events.next_event().is_ok_and(|event| inbox.act(Update::Event(event))) {}
                    inbox.act(Update::Lost);
                }
                Ok(None) => {}
                // A daemon is there and cannot be used. Its reason is shown once.
                Err(failure) => {
                    if reported.as_ref() != Some(&failure) {
                        inbox.act(failure.clone());
                    }
                    reported = Some(failure);
                    thread::sleep(PROBE_INTERVAL);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_daemon_that_never_answers_gets_a_bounded_number_of_requests() {
        let (release, released) = mpsc::channel::<()>();
        let released = Mutex::new(released);
        let hang = move || {
            let _ = released.lock().unwrap().recv();
            Err(Failure::new(Code::DAEMON, "it is gone"))
        };
        let home = tempfile::tempdir().unwrap();
        let (inbox, _inputs) = Inbox::new();
        let mut daemon = DaemonConnection::new(Home::at(home.path()), Box::new(hang), inbox);
        let mut count_taken = |request: Request| {
            (0..2 * MOST_QUEUED).filter(|_| daemon.send(request.clone()).is_ok()).count()
        };

        let hints = count_taken(Request::new(call::Hint::default(), |_| Action::Nothing));
        assert_eq!(hints, MOST_LONG_CALLS);
        let moves = count_taken(Request::new(call::Move::default(), |_| Action::Nothing));
        // One may have left the queue, to be served.
        assert!((MOST_QUEUED..=MOST_QUEUED + 1).contains(&moves), "{moves}");
        drop(release);
    }
}
