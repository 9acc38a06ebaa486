//! The parts that run only in a browser.

mod database;
mod messages;
mod page;
mod relays;
mod session;
mod socket;
mod system;
mod tab;

use gloo_events::EventListener;
pub use page::{connect, refuse};
pub use socket::{Socket, SocketEvent};

use self::messages::{FromWorker, ToWorker, listen, to_json};
use crate::jobs::Outcome;

const NODE_WORKER: &str = "node";
const JOBS_WORKER: &str = "jobs";

/// Does the part of the worker in which it is called.
pub fn work() {
    let listener = if system::worker().name() == JOBS_WORKER { do_jobs() } else { tab::start() };
    listener.forget();
}

/// A job holds its worker until it is done, and the next one waits in the browser's queue.
fn do_jobs() -> EventListener {
    listen(&system::worker(), |message| {
        let FromWorker::Job(name, job) = message else { return };
        let outcome = job.run(system::steady).unwrap_or_else(Outcome::Failed);
        let _ = system::worker().post_message(&to_json(&ToWorker::JobDone(name, outcome)));
    })
}
