//! What goes into the network task, and what comes out.

use std::time::Duration;

use benben_protocol::table::Relay;
use benben_protocol::{PlayerKey, Topic};
use libp2p::request_response::ResponseChannel;
use libp2p::{Multiaddr, PeerId};

use crate::allowance::Place;
use crate::{Reach, Route, Trouble};

/// The caller's name for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

/// A gossiped message that waits for [`Command::Judge`].
#[derive(Debug)]
pub struct GossipId {
    pub(crate) topic: Topic,
    pub(crate) bytes: Vec<u8>,
    pub(crate) _place: Place,
}

/// A request that waits for [`Command::Respond`].
#[derive(Debug)]
pub struct Responder {
    pub(crate) channel: ResponseChannel<Vec<u8>>,
    pub(crate) peer: PeerId,
    pub(crate) _place: Place,
}

/// Something for the network to do.
#[derive(Debug)]
#[non_exhaustive]
pub enum Command {
    /// Follow a topic.
    Subscribe(Topic),
    /// Stop following it.
    Unsubscribe(Topic),
    /// Gossip a message.
    Publish(Topic, Vec<u8>),
    /// Say whether a message may be passed on.
    Judge(GossipId, Relay),
    /// Ask a connected peer. Exactly one [`Event::Response`] follows. The peer may be asked twice,
    /// if one connection gives way to another meanwhile.
    Request(RequestId, PlayerKey, Vec<u8>),
    /// Answer a peer.
    Respond(Responder, Vec<u8>),
    /// Stay connected to a peer, which may be at these addresses. A hub dials only public ones.
    Want(PlayerKey, Vec<Multiaddr>),
    /// Like [`Self::Want`], and also be reachable and findable through it. A hub dials these
    /// addresses even if they are private.
    WantHub(PlayerKey, Vec<Multiaddr>),
    /// Stop dialling a peer.
    Unwant(PlayerKey),
    /// Dial every wanted peer now.
    Redial,
    /// Drop a peer, and refuse it for this long or for good.
    Ban(PlayerKey, Option<Duration>),
    /// Take it back.
    Unban(PlayerKey),
    /// Like [`Self::Request`], for what nobody waits for. It gives way to other requests.
    RequestInBackground(RequestId, PlayerKey, Vec<u8>),
    /// Somebody now waits for a request that was made of this peer in the background.
    Hurry(RequestId, PlayerKey),
    /// Tell peers that browsers can reach this daemon at a WebSocket address.
    #[doc(hidden)]
    AnnounceWebSocket(Multiaddr),
}

/// Something that the network has seen.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A peer is connected, or is now connected in another way.
    Connected(PlayerKey, Route),
    /// It is not any more, or it has restarted and [`Self::Connected`] follows.
    Disconnected(PlayerKey),
    /// Every way to a wanted peer has failed, for this reason. It is still tried.
    Unreachable(PlayerKey, Trouble),
    /// A peer has appeared on the local network, or has gone from it.
    Nearby(PlayerKey, bool),
    /// A peer says that it can be found here.
    Addresses(PlayerKey, Vec<Multiaddr>),
    /// This daemon's own addresses have changed.
    Reach(Reach),
    /// A message on a topic, and the peer that passed it on.
    Gossip(GossipId, PlayerKey, Topic, Vec<u8>),
    /// A peer asks something.
    Request(Responder, PlayerKey, Vec<u8>),
    /// The answer to a request, or `None` if it failed.
    Response(RequestId, Option<Vec<u8>>),
    /// The network task has panicked, and nothing more will come.
    Crashed,
    /// Whether a connected daemon that is wanted as a hub is one.
    IsHub(PlayerKey, bool),
}
