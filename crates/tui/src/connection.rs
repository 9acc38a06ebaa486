//! The threads that talk to the daemon, so that the screen never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use benben_api::call::{self, Call};
use benben_api::{Client, Failure, Home};

use crate::action::{Action, Request};
use crate::session::Input;
use crate::world::News;

/// How often to look for a daemon that has gone. Nothing is polled while one runs.
const RETRY: Duration = Duration::from_millis(250);

/// How long leaving waits for a move that was made just before.
const FAREWELL: Duration = Duration::from_secs(2);

type Launch = dyn Fn() -> Result<Client, Failure> + Send + Sync;

#[derive(Clone)]
struct Caller {
    home: Home,
    launch: Arc<Launch>,
    inbox: Sender<Input>,
}

/// The way to the daemon. Until the first request, it touches nothing.
pub(crate) struct Link {
    caller: Caller,
    queue: Option<Queue>,
}

struct Queue {
    requests: Sender<Request>,
    /// Hangs up when the last request has been served.
    served: Receiver<()>,
}

impl Link {
    pub(crate) fn new(home: Home, launch: Arc<Launch>, inbox: Sender<Input>) -> Self {
        Self { caller: Caller { home, launch, inbox }, queue: None }
    }

    /// Sends a request. Replies come in order, except to calls that may take a while.
    pub(crate) fn send(&mut self, mut request: Request) {
        request.is_background &= self.queue.is_some();
        let queue = self.queue.get_or_insert_with(|| self.caller.start());
        if matches!(*request.call, Call::Hint(_) | Call::Join(_) | Call::Knock(_)) {
            let caller = self.caller.clone();
            thread::spawn(move || caller.serve(request));
        } else {
            let _ = queue.requests.send(request);
        }
    }

    /// Gives the requests in the queue a moment to reach the daemon.
    pub(crate) fn finish(&mut self) {
        if let Some(Queue { requests, served }) = self.queue.take() {
            drop(requests);
            let _ = served.recv_timeout(FAREWELL);
        }
    }
}

impl Caller {
    fn start(&self) -> Queue {
        let ((requests, queued), (serving, served)) = (mpsc::channel(), mpsc::channel());
        let (caller, listener) = (self.clone(), self.clone());
        thread::spawn(move || {
            queued.into_iter().for_each(|request| caller.serve(request));
            drop(serving);
        });
        thread::spawn(move || listener.listen());
        Queue { requests, served }
    }

    fn serve(&self, request: Request) {
        let client = match request.is_background {
            true => Client::connect(&self.home).transpose(),
            false => Some((self.launch)()),
        };
        if let Some(client) = client {
            self.deliver(request.exchange(client));
        }
    }

    /// Passes events on, from each daemon in turn, until the screen has closed.
    fn listen(&self) {
        loop {
            if let Ok(Some(client)) = Client::connect(&self.home)
                && let Ok(mut events) = client.events(call::Events::default())
            {
                let pass_on = |event| self.deliver(News::Event(event).into());
                while events.next_event().is_ok_and(pass_on) {}
                self.deliver(News::Lost.into());
            }
            thread::sleep(RETRY);
            if self.inbox.send(Input::Probe).is_err() {
                return;
            }
        }
    }

    /// Says whether the screen is still there.
    fn deliver(&self, action: Action) -> bool {
        self.inbox.send(Input::Action(action)).is_ok()
    }
}
