//! All of a daemon's sockets.

use std::collections::BTreeMap;
use std::sync::Arc;

use benben_protocol::mailbox::{RelayUrl, SocketCommand, SocketId};
use tokio::runtime::Handle;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tracing::Instrument;

use crate::dial::Dialer;
use crate::socket::{Arrival, GOODBYE_TIME, Sink, Socket};

/// The frames that may wait to be sent on one socket. One more closes it.
const QUEUED_FRAMES: usize = 256;

/// Carries out the node's commands, and never blocks. It contacts nothing until it is told to.
pub struct Sockets {
    runtime: Handle,
    dialer: Arc<Dialer>,
    sink: Sink,
    queues: BTreeMap<SocketId, Queue>,
    tasks: JoinSet<()>,
}

struct Queue {
    outgoing: mpsc::Sender<String>,
    overflowed: oneshot::Sender<()>,
}

impl Sockets {
    /// `sink` is given every event. The last of each socket is `Closed`, and nothing is retried.
    pub fn new(runtime: Handle, sink: impl Fn(Arrival) + Send + Sync + 'static) -> Self {
        Self {
            runtime,
            dialer: Arc::default(),
            sink: Arc::new(sink),
            queues: BTreeMap::new(),
            tasks: JoinSet::new(),
        }
    }

    /// A command for a socket that has closed does nothing.
    pub fn command(&mut self, command: SocketCommand) {
        match command {
            SocketCommand::Open { socket, url, may_be_private } => {
                self.open(socket, url, may_be_private);
            }
            SocketCommand::Send(socket, text) => self.send(socket, text),
            SocketCommand::Close(socket) => drop(self.queues.remove(&socket)),
        }
    }

    /// Closes every socket, and waits a moment for what is queued to leave.
    pub async fn close(mut self) {
        self.queues.clear();
        let _ = timeout(GOODBYE_TIME, self.tasks.join_all()).await;
    }

    fn open(&mut self, id: SocketId, url: RelayUrl, may_be_private: bool) {
        self.forget_closed();
        let (outgoing, to_send) = mpsc::channel(QUEUED_FRAMES);
        let (overflowed, overflow) = oneshot::channel();
        self.queues.insert(id, Queue { outgoing, overflowed });

        let sink = Arc::clone(&self.sink);
        let socket = Socket { id, outgoing: to_send, overflowed: overflow, sink };
        let dialer = Arc::clone(&self.dialer);
        let span = tracing::debug_span!("relay", %url);
        let task = async move { socket.run(dialer.dial(&url, may_be_private)).await };
        self.tasks.spawn_on(task.instrument(span), &self.runtime);
    }

    fn send(&mut self, id: SocketId, text: String) {
        let Some(queue) = self.queues.get(&id) else { return };
        if let Err(TrySendError::Full(_)) = queue.outgoing.try_send(text)
            && let Some(queue) = self.queues.remove(&id)
        {
            let _ = queue.overflowed.send(());
        }
    }

    fn forget_closed(&mut self) {
        self.queues.retain(|_, queue| !queue.outgoing.is_closed());
        while self.tasks.try_join_next().is_some() {}
    }
}
