//! How other threads wake the loop.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use ratatui::crossterm::event::Event;

use crate::action::Action;

/// Past this many inputs, a thread that has more waits for the loop.
const CAPACITY: usize = 256;

/// What wakes the loop.
pub(crate) enum Input {
    Terminal(Event),
    Action(Action),
    /// A thread is checking that the loop is still there.
    Probe,
}

#[derive(Clone)]
pub(crate) struct Inbox(SyncSender<Input>);

impl Inbox {
    pub(crate) fn new() -> (Self, Receiver<Input>) {
        let (sender, inputs) = mpsc::sync_channel(CAPACITY);
        (Self(sender), inputs)
    }

    /// Says whether the loop is still there.
    pub(crate) fn send(&self, input: Input) -> bool {
        self.0.send(input).is_ok()
    }

    /// Says whether the loop is still there.
    pub(crate) fn act(&self, action: impl Into<Action>) -> bool {
        self.send(Input::Action(action.into()))
    }

    /// Starts a thread that reports here. If it panics, the loop tries to draw, and so ends.
    pub(crate) fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) -> JoinHandle<()> {
        let guard = WakeOnPanic(self.clone());
        thread::spawn(move || guard.run(work))
    }
}

struct WakeOnPanic(Inbox);

impl WakeOnPanic {
    fn run(self, work: impl FnOnce(&Inbox)) {
        work(&self.0);
    }
}

impl Drop for WakeOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.act(Action::Nothing);
        }
    }
}
