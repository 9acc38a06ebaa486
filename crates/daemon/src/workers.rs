//! Running long work on threads of its own. The node bounds how much runs at once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use benben_api::{Code, Failure};
use benben_node::JobId;
use benben_node::work::{Done, Thought};
use benben_platform::process;

use crate::inbox::{Inbox, Message};

/// Runs `work`, and sends what `report` makes of its result. Whatever goes wrong, something is sent.
pub(crate) fn spawn<T>(
    inbox: &Inbox,
    work: impl FnOnce() -> T + Send + 'static,
    report: impl Fn(Result<T, Failure>) -> Message + Clone + Send + 'static,
) {
    let (sender, report_there) = (inbox.clone(), report.clone());
    let run = move || {
        let crashed =
            |_| Failure::new(Code::DAEMON, "the work crashed; the daemon's log says where");
        sender.send(report_there(catch_unwind(AssertUnwindSafe(work)).map_err(crashed)));
    };
    if let Err(error) = std::thread::Builder::new().name("worker".to_owned()).spawn(run) {
        inbox.send(report(Err(Failure::new(
            Code::DAEMON,
            format!("cannot start a thread: {error}"),
        ))));
    }
}

pub(crate) fn spawn_job(inbox: &Inbox, job: JobId, work: impl FnOnce() -> Done + Send + 'static) {
    spawn(inbox, work, move |result| Message::JobDone(job, result.unwrap_or_else(Done::Failed)));
}

/// For a job that no clock runs against. A scheduler lets a busy thread finish its time slice, which
/// is longer than a move takes.
pub(crate) fn spawn_background_job(
    inbox: &Inbox,
    job: JobId,
    work: impl FnOnce() -> Done + Send + 'static,
) {
    spawn_job(inbox, job, || {
        process::give_way();
        work()
    });
}

pub(crate) fn think(thought: Thought) -> Done {
    let deadline = Instant::now() + Duration::from(thought.budget);
    Done::Decided(thought.decide(&|| Instant::now() >= deadline))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_is_reported_as_failed() {
        let (inbox, messages) = Inbox::new();
        spawn_job(&inbox, JobId(3), || panic!("a fault in a bot"));
        assert!(matches!(messages.recv(), Ok(Message::JobDone(JobId(3), Done::Failed(_)))));
    }
}
