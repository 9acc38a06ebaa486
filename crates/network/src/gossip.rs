//! Gossip on many topics with few followers each.
//!
//! One gossipsub names all its topics to every peer, which for a busy hub is most of a megabyte.
//! So each connection has a gossipsub of its own, which is given only the topics that concern that
//! peer, and [`Gossip`] passes messages from one to the others.

use std::collections::{BTreeSet, HashMap};
use std::task::{Context, Poll};
use std::time::Duration;

use benben_protocol::{Topic, limits};
use libp2p::core::Endpoint;
use libp2p::core::transport::PortUse;
use libp2p::gossipsub::{
    self, IdentTopic, IdentityTransform, MaxCountSubscriptionFilter, MessageAuthenticity,
    MessageId, TopicHash, TopicSubscriptionFilter,
};
use libp2p::swarm::behaviour::{ConnectionClosed, DialFailure, ListenFailure};
use libp2p::swarm::{
    ConnectionDenied, ConnectionId, FromSwarm, NetworkBehaviour, THandler, THandlerInEvent,
    THandlerOutEvent, ToSwarm,
};
use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use crate::{NetworkError, workarounds};

/// The most topics that one peer may name.
const MAX_TOPICS: usize = 16_384;
/// Room for a hub of version 0.1 to name all its topics in one frame.
const MAX_FRAME_BYTES: usize = 2 * 1024 * 1024;
const MAX_MESSAGE_BYTES: usize = 2 * limits::ENTRY_BYTES;
/// How often caches are tidied. A message is known for one to two of these.
const HEARTBEAT: Duration = Duration::from_secs(30);

type Gossipsub = gossipsub::Behaviour<IdentityTransform, MaxCountSubscriptionFilter<ShortNames>>;

/// A message on a followed topic, which has not been seen lately.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub(crate) peer: PeerId,
    pub(crate) topic: Topic,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) struct Gossip {
    config: gossipsub::Config,
    /// A hub names a topic only to a peer that has named it first.
    is_hub: bool,
    followed: BTreeSet<Topic>,
    sessions: HashMap<ConnectionId, Session>,
    /// The sessions that may have something to report.
    awake: BTreeSet<ConnectionId>,
    seen: Seen,
    next_heartbeat: Instant,
}

impl Gossip {
    /// Entries carry their own signatures and are repaired by comparing, so gossipsub neither signs
    /// messages nor keeps them. It sends each to every follower, and so needs no mesh.
    pub(crate) fn new(is_hub: bool) -> Result<Self, NetworkError> {
        let config = gossipsub::ConfigBuilder::default()
            .protocol_id("/benben/gossip/1", gossipsub::Version::V1_1)
            .validation_mode(gossipsub::ValidationMode::Anonymous)
            .message_id_fn(|message| message_id(&message.topic, &message.data))
            .max_transmit_size(MAX_FRAME_BYTES)
            .max_control_message_size(MAX_FRAME_BYTES)
            .heartbeat_initial_delay(HEARTBEAT)
            .heartbeat_interval(HEARTBEAT)
            .duplicate_cache_time(Duration::ZERO)
            .history_length(0)
            .history_gossip(0)
            .mesh_outbound_min(0)
            .mesh_n_low(0)
            .mesh_n(0)
            .build()
            .map_err(NetworkError::setup)?;
        Ok(Self {
            config,
            is_hub,
            followed: BTreeSet::new(),
            sessions: HashMap::new(),
            awake: BTreeSet::new(),
            seen: Seen::default(),
            next_heartbeat: Instant::now() + HEARTBEAT,
        })
    }

    pub(crate) fn follow(&mut self, topic: Topic) {
        self.followed.insert(topic);
        for session in self.sessions.values_mut() {
            if session.is_told_all || session.follows.contains(&topic) {
                session.tell(topic);
            }
        }
    }

    pub(crate) fn unfollow(&mut self, topic: Topic) {
        self.followed.remove(&topic);
        let name = name(topic);
        for session in self.sessions.values_mut() {
            session.gossipsub.unsubscribe(&name);
        }
    }

    /// Names every topic on a connection to a hub. Two hubs would each wait for the other.
    pub(crate) fn tell_all(&mut self, connection: ConnectionId) {
        if let Some(session) = self.sessions.get_mut(&connection) {
            session.tell_all(&self.followed);
        }
    }

    /// Sends a message to each follower of its topic that is not known to have it.
    pub(crate) fn publish(&mut self, topic: Topic, bytes: &[u8]) {
        let name = name(topic).hash();
        let holders = self.seen.holders(message_id(&name, bytes));
        for session in self.sessions.values_mut() {
            if session.follows.contains(&topic) && !holders.contains(&session.peer) {
                // Gossip promises nothing, and a slow peer's queue may be full.
                let _ = session.gossipsub.publish(name.clone(), bytes);
            }
        }
    }

    pub(crate) fn handle_tick(&mut self, now: Instant) {
        if self.next_heartbeat <= now {
            self.next_heartbeat = now + HEARTBEAT;
            self.seen.age();
            self.awake.extend(self.sessions.keys());
        }
    }

    fn open(&mut self, id: ConnectionId, peer: PeerId) -> Result<&mut Gossipsub, ConnectionDenied> {
        let mut session = Session::new(peer, self.config.clone()).map_err(ConnectionDenied::new)?;
        if !self.is_hub {
            session.tell_all(&self.followed);
        }
        Ok(&mut self.sessions.entry(id).insert_entry(session).into_mut().gossipsub)
    }

    fn handle_event(&mut self, id: ConnectionId, event: gossipsub::Event) -> Option<Message> {
        let session = self.sessions.get_mut(&id)?;
        match event {
            gossipsub::Event::Subscribed { topic, .. } => {
                let topic = topic_named(&topic)?;
                session.follows.insert(topic);
                if self.followed.contains(&topic) {
                    session.tell(topic);
                }
            }
            gossipsub::Event::Unsubscribed { topic, .. } => {
                session.follows.remove(&topic_named(&topic)?);
            }
            gossipsub::Event::Message { message, message_id, .. } => {
                let (peer, topic) = (session.peer, topic_named(&message.topic)?);
                if message.data.len() <= MAX_MESSAGE_BYTES && self.seen.note(message_id, peer) {
                    return Some(Message { peer, topic, bytes: message.data });
                }
            }
            _ => {}
        }
        None
    }
}

impl NetworkBehaviour for Gossip {
    type ConnectionHandler = THandler<Gossipsub>;
    type ToSwarm = Message;

    fn handle_established_inbound_connection(
        &mut self,
        id: ConnectionId,
        peer: PeerId,
        local: &Multiaddr,
        remote: &Multiaddr,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.open(id, peer)?.handle_established_inbound_connection(id, peer, local, remote)
    }

    fn handle_established_outbound_connection(
        &mut self,
        id: ConnectionId,
        peer: PeerId,
        remote: &Multiaddr,
        role: Endpoint,
        port: PortUse,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.open(id, peer)?.handle_established_outbound_connection(id, peer, remote, role, port)
    }

    fn on_swarm_event(&mut self, event: FromSwarm) {
        match event {
            FromSwarm::ConnectionEstablished(opened) => {
                if let Some(session) = self.sessions.get_mut(&opened.connection_id) {
                    workarounds::open_as_first(&mut session.gossipsub, opened);
                }
            }
            FromSwarm::ConnectionClosed(ConnectionClosed { connection_id, .. })
            | FromSwarm::DialFailure(DialFailure { connection_id, .. })
            | FromSwarm::ListenFailure(ListenFailure { connection_id, .. }) => {
                self.sessions.remove(&connection_id);
            }
            _ => {}
        }
    }

    fn on_connection_handler_event(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        event: THandlerOutEvent<Self>,
    ) {
        if let Some(session) = self.sessions.get_mut(&id) {
            session.gossipsub.on_connection_handler_event(peer, id, event);
            self.awake.insert(id);
        }
    }

    fn poll(&mut self, context: &mut Context<'_>) -> Poll<ToSwarm<Message, THandlerInEvent<Self>>> {
        while let Some(&id) = self.awake.first() {
            match self.sessions.get_mut(&id).map(|session| session.gossipsub.poll(context)) {
                Some(Poll::Ready(ToSwarm::GenerateEvent(event))) => {
                    if let Some(message) = self.handle_event(id, event) {
                        return Poll::Ready(ToSwarm::GenerateEvent(message));
                    }
                }
                // The rest is about keeping a connection open, which the driver decides.
                Some(Poll::Ready(_)) => {}
                Some(Poll::Pending) | None => drop(self.awake.remove(&id)),
            }
        }
        Poll::Pending
    }
}

/// The gossip on one connection.
struct Session {
    peer: PeerId,
    gossipsub: Gossipsub,
    /// The topics that the peer has named.
    follows: BTreeSet<Topic>,
    is_told_all: bool,
}

impl Session {
    fn new(peer: PeerId, config: gossipsub::Config) -> Result<Self, &'static str> {
        let filter = MaxCountSubscriptionFilter {
            filter: ShortNames,
            max_subscribed_topics: MAX_TOPICS,
            max_subscriptions_per_request: MAX_TOPICS,
        };
        let gossipsub = Gossipsub::new_with_subscription_filter(
            MessageAuthenticity::Anonymous,
            config,
            filter,
        )?;
        Ok(Self { peer, gossipsub, follows: BTreeSet::new(), is_told_all: false })
    }

    fn tell(&mut self, topic: Topic) {
        let subscribed = self.gossipsub.subscribe(&name(topic));
        debug_assert!(subscribed.is_ok(), "only a name of the wrong length is refused");
    }

    fn tell_all(&mut self, topics: &BTreeSet<Topic>) {
        if !std::mem::replace(&mut self.is_told_all, true) {
            topics.iter().for_each(|&topic| self.tell(topic));
        }
    }
}

/// The recent messages, and the peers that each has come from.
#[derive(Default)]
struct Seen {
    newer: HashMap<MessageId, Vec<PeerId>>,
    older: HashMap<MessageId, Vec<PeerId>>,
}

impl Seen {
    /// Counts a message as seen, and gives those who have sent it.
    fn holders(&mut self, id: MessageId) -> &mut Vec<PeerId> {
        match self.older.get_mut(&id) {
            Some(holders) => holders,
            None => self.newer.entry(id).or_default(),
        }
    }

    /// Notes that a peer has sent a message, and says whether it is new.
    fn note(&mut self, id: MessageId, peer: PeerId) -> bool {
        let is_new = !self.newer.contains_key(&id) && !self.older.contains_key(&id);
        let holders = self.holders(id);
        if !holders.contains(&peer) {
            // There is usually one, and a busy hub remembers thousands of messages.
            holders.reserve_exact(1);
            holders.push(peer);
        }
        is_new
    }

    fn age(&mut self) {
        self.older = std::mem::take(&mut self.newer);
    }
}

/// Gossipsub bounds the number of a peer's topics, and not their length.
pub(crate) struct ShortNames;

impl TopicSubscriptionFilter for ShortNames {
    fn can_subscribe(&mut self, topic: &TopicHash) -> bool {
        topic.as_str().len() == 2 * size_of::<Topic>()
    }
}

fn name(topic: Topic) -> IdentTopic {
    IdentTopic::new(topic.to_string())
}

fn topic_named(name: &TopicHash) -> Option<Topic> {
    name.as_str().parse().ok()
}

/// A message counts as seen before it is validated, so an id covers the topic and all the bytes.
fn message_id(topic: &TopicHash, bytes: &[u8]) -> MessageId {
    let mut hasher = blake3::Hasher::new();
    hasher.update(topic.as_str().as_bytes()).update(bytes);
    MessageId::new(hasher.finalize().as_bytes())
}
