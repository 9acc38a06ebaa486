//! A client's call, from when the node is given it until the answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use benben_api::call::{self, Call};
use benben_api::{Code, Failure};
use benben_model::Reply;
use benben_node::ClientId;
use benben_platform::process::kill_command;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};

use crate::clients::Sink;
use crate::inbox::{Inbox, Message};

/// A listener that falls this far behind is cut off. It can connect again for a fresh state.
const MAX_UNREAD_EVENTS: usize = 4096;
/// How often the node is asked for a sign of life while a client waits on it.
const ASK_INTERVAL: Duration = Duration::from_secs(5);
/// A node that takes no input for this long is stuck, as on a disk that has gone away.
const STUCK_AFTER: Duration = Duration::from_secs(20);

/// Whether a call is given up when its client goes. Others are still carried out, as for a script
/// that closes its end once it has written.
pub(crate) fn ends_with_client(call: &Call) -> bool {
    matches!(call, Call::Enter(_))
}

/// The node's answer, unless it has stopped.
pub(crate) async fn ask(inbox: &Inbox, call: Call) -> Option<Result<Reply, Failure>> {
    let (sender, reply) = oneshot::channel();
    let tells_of_end = ends_with_client(&call);
    let _pending = Pending::send(inbox, call, Sink::Reply(sender), tells_of_end);
    tokio::select! {
        reply = reply => reply.ok(),
        stuck = until_stuck(inbox) => Some(Err(stuck)),
    }
}

/// The line of the reply and then those of the events, which come until the first value is dropped.
pub(crate) fn follow(inbox: &Inbox, call: call::Events) -> (Pending, mpsc::Receiver<Arc<str>>) {
    let (sender, lines) = mpsc::channel(MAX_UNREAD_EVENTS);
    (Pending::send(inbox, call.into(), Sink::Events(sender), true), lines)
}

/// A call that the node has. Dropping it can tell the node that its client has gone.
pub(crate) struct Pending(Option<(Inbox, ClientId)>);

impl Pending {
    fn send(inbox: &Inbox, call: Call, sink: Sink, tells_of_end: bool) -> Self {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let client = ClientId(CALLS.fetch_add(1, Ordering::Relaxed));
        inbox.send(Message::Call(client, Box::new(call), sink));
        Self(tells_of_end.then(|| (inbox.clone(), client)))
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some((inbox, client)) = &self.0 {
            inbox.send(Message::ClientGone(*client));
        }
    }
}

/// A call that waits for a peer leaves the node free, so it still answers a quick one.
pub(crate) async fn until_stuck(inbox: &Inbox) -> Failure {
    loop {
        sleep(ASK_INTERVAL).await;
        let (sender, mut status) = oneshot::channel();
        Pending::send(inbox, call::Status {}.into(), Sink::Reply(sender), false);
        // The second wait is for a process that was suspended through the first.
        if timeout(STUCK_AFTER / 2, &mut status).await.is_err()
            && timeout(STUCK_AFTER / 2, &mut status).await.is_err()
        {
            break;
        }
    }
    let pid = std::process::id();
    let message = format!(
        "the daemon (process {pid}) has been busy or stuck for {} seconds, and may yet do what \
         you asked. If it stays so, `{}` ends it, and no game is lost",
        STUCK_AFTER.as_secs(),
        kill_command(pid)
    );
    Failure::new(Code::DAEMON, message)
}
