//! The way in to the node's thread.

use std::sync::mpsc::{self, Receiver, Sender};

use benben_api::call::Call;
use benben_node::work::Done;
use benben_node::{ClientId, JobId};
use benben_store::AuditOutput;

use crate::clients::Sink;

pub(crate) enum Message {
    Call(ClientId, Box<Call>, Sink),
    ClientGone(ClientId),
    Network(benben_network::Event),
    Relay(benben_relay::Arrival),
    JobDone(JobId, Done),
    /// A step of an audit has ended, or with `None` has failed to run.
    Audited(Option<AuditOutput>),
    Stop,
}

/// It has no bound of its own: the network and the relays' sockets bound what they hand over, each
/// client has one call at a time, and the node bounds the jobs.
#[derive(Clone, Debug)]
pub(crate) struct Inbox(Sender<Message>);

impl Inbox {
    pub(crate) fn new() -> (Self, Receiver<Message>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub(crate) fn send(&self, message: Message) {
        // Only a driver that has stopped takes none.
        let _ = self.0.send(message);
    }
}
