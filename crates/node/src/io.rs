//! What goes into a node, and what comes out.

use benben_model::call::Call;
use benben_model::{Event, Failure, Reply};
use benben_protocol::address::{DialFailure, Multiaddr, Reach, Route};
use benben_protocol::mailbox::{SocketCommand, SocketEvent};
use benben_protocol::table::Relay;
use benben_protocol::{GameId, Millis, PlayerKey, Topic};
use serde::Serialize;

use crate::Change;
use crate::work::{Done, Work};

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);
    )*};
}

numbers! {
    /// The driver's name for one call, or for the stream of events that it opened.
    ClientId,
    /// The driver's name for a gossiped message or a request, until the node has dealt with it.
    Token,
    /// The node's name for a request that it makes.
    RequestId,
    /// The node's name for a write.
    WriteId,
    /// The node's name for a job.
    JobId,
}

/// Something that has happened.
#[derive(Debug)]
pub enum Input {
    /// A client asks something. Exactly one [`Output::Reply`] follows, unless it goes first.
    Call(ClientId, Box<Call>),
    /// A client no longer waits or listens.
    ClientGone(ClientId),
    /// The time of [`crate::Node::next_wake`] has come.
    Tick,
    /// The network has seen something.
    Network(NetworkEvent),
    /// Something has happened on a connection to a relay.
    Relay(SocketEvent),
    /// A write is durable, or nothing of it was made. A driver that cannot tell restarts the node.
    Written(WriteId, Result<(), Failure>),
    /// A job has ended.
    JobDone(JobId, Done),
    /// The driver will stop once the writes that follow are done.
    Stop,
}

/// Something that the network has seen.
#[derive(Clone, Debug)]
pub enum NetworkEvent {
    /// A peer is connected, or is now connected in another way.
    Connected(PlayerKey, Route),
    /// It is not any more.
    Disconnected(PlayerKey),
    /// Every way to a wanted peer has failed. It is still tried.
    Unreachable(PlayerKey, DialFailure),
    /// Whether a peer that is wanted as a hub is one.
    IsHub(PlayerKey, bool),
    /// A peer has appeared on the local network, or has gone from it.
    Nearby(PlayerKey, bool),
    /// A peer says that it can be found here.
    Addresses(PlayerKey, Vec<Multiaddr>),
    /// This daemon's own addresses have changed.
    OwnAddresses(Reach),
    /// A message on a topic, and the peer that passed it on. [`NetworkCommand::Judge`] follows.
    Gossip(Token, PlayerKey, Topic, Vec<u8>),
    /// A peer asks something. [`NetworkCommand::Respond`] follows.
    Request(Token, PlayerKey, Vec<u8>),
    /// The answer to a request, or `None` if it failed.
    Response(RequestId, Option<Vec<u8>>),
}

impl NetworkEvent {
    /// Whether it shows that a peer has just been heard.
    pub(crate) fn is_sign_of_life(&self) -> bool {
        matches!(
            self,
            Self::Connected(..) | Self::Gossip(..) | Self::Request(..) | Self::Response(_, Some(_))
        )
    }
}

/// Something for the driver to do.
#[derive(Debug)]
pub enum Output {
    /// Make these changes durable, all or none, and give [`Input::Written`]. There is one at a time.
    Write(WriteId, Vec<Change>),
    /// Every game now knows that the archive was restored, so the archive can forget it.
    ClearRestored,
    /// Have the network do something.
    Network(NetworkCommand),
    /// Open, use or close a connection to a relay.
    Relay(SocketCommand),
    /// Answer a call.
    Reply(ClientId, Result<Reply, Failure>),
    /// Tell those who listen.
    Event(Vec<ClientId>, Event),
    /// Tell the person at this computer.
    Notify(Notification),
    /// Do long work elsewhere, and give [`Input::JobDone`].
    StartJob(JobId, Work),
    /// Write a line in the log.
    Log(Severity, String),
}

/// Something for the network to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NetworkCommand {
    /// Follow a topic.
    Subscribe(Topic),
    /// Stop following it.
    Unsubscribe(Topic),
    /// Gossip a message.
    Publish(Topic, Vec<u8>),
    /// Say whether a message may be passed on.
    Judge(Token, Relay),
    /// Ask a peer. Exactly one [`NetworkEvent::Response`] follows.
    Request(RequestId, PlayerKey, Priority, Vec<u8>),
    /// Somebody now waits for a request that was made in the background.
    Hurry(RequestId, PlayerKey),
    /// Answer a peer.
    Respond(Token, Vec<u8>),
    /// Stay connected to a peer, which may be at these addresses.
    Want(PlayerKey, Vec<Multiaddr>),
    /// The same, and also be reachable through it.
    WantHub(PlayerKey, Vec<Multiaddr>),
    /// Stop dialling a peer.
    Unwant(PlayerKey),
    /// Dial every wanted peer now.
    Redial,
    /// Drop a peer, and refuse it for this long or for good.
    Ban(PlayerKey, Option<Millis>),
    /// Take it back.
    Unban(PlayerKey),
}

/// Whether anyone waits for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// A person or a clock does.
    Urgent,
    /// It may give way to other requests.
    Background,
}

/// How much a line of the log matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the usual levels")]
pub enum Severity {
    Warning,
    Error,
}

/// A call for a person's attention. Its JSON is what a notification command reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Notification {
    /// `turn`, `answer`, `time`, `knock` or `challenge`.
    pub event: &'static str,
    /// The game.
    pub id: GameId,
    /// The words.
    pub message: String,
    /// False where they must be looking already, as when they play a bot.
    #[serde(skip)]
    pub is_for_desktop: bool,
}
