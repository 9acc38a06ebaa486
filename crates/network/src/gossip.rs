//! Gossipsub, set up for many topics with few followers each.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use benben_protocol::{Topic, limits};
use libp2p::gossipsub::{
    self, DataTransform, IdentTopic, IdentityTransform, MaxCountSubscriptionFilter, Message,
    MessageAuthenticity, MessageId, RawMessage, TopicHash, TopicSubscriptionFilter,
};

use crate::NetworkError;

/// The most topics that one peer may follow. A hub follows one for each game that it keeps.
const MAX_TOPICS: usize = 16_384;
/// Room for a hub to name all its topics in one frame.
const MAX_FRAME_BYTES: usize = 2 * 1024 * 1024;
const MAX_MESSAGE_BYTES: usize = 2 * limits::ENTRY_BYTES;
/// Room for every player, hub and watcher of a game, so that none waits for a heartbeat.
const MESH: usize = 2 * limits::WATCHERS;
/// A heartbeat looks at every peer for every topic, and has little to repair in so wide a mesh.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub(crate) type Behaviour = gossipsub::Behaviour<Followed, MaxCountSubscriptionFilter<ShortNames>>;

pub(crate) fn name(topic: Topic) -> IdentTopic {
    IdentTopic::new(topic.to_string())
}

/// The topics that this daemon follows. Gossipsub would cache any message of any size, on any
/// topic, without showing it to the throttle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Followed(Arc<RwLock<HashSet<TopicHash>>>);

impl Followed {
    pub(crate) fn set(&self, topic: &IdentTopic, is_followed: bool) {
        let mut topics = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if is_followed {
            topics.insert(topic.hash());
        } else {
            topics.remove(&topic.hash());
        }
    }
}

impl DataTransform for Followed {
    fn inbound_transform(&self, message: RawMessage) -> io::Result<Message> {
        let topics = self.0.read().unwrap_or_else(PoisonError::into_inner);
        // An anonymous message may still carry a key, of any size, which would be passed on.
        let is_bounded = message.key.is_none() && message.data.len() <= MAX_MESSAGE_BYTES;
        if !is_bounded || !topics.contains(&message.topic) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        IdentityTransform.inbound_transform(message)
    }

    fn outbound_transform(&self, _: &TopicHash, data: Vec<u8>) -> io::Result<Vec<u8>> {
        Ok(data)
    }
}

/// Gossipsub bounds the number of a peer's topics, and not their length.
#[derive(Debug)]
pub(crate) struct ShortNames;

impl TopicSubscriptionFilter for ShortNames {
    fn can_subscribe(&mut self, topic: &TopicHash) -> bool {
        topic.as_str().len() == 2 * size_of::<Topic>()
    }
}

/// The duplicate cache fills before validation, so an id covers the topic and all the bytes.
fn message_id(message: &Message) -> MessageId {
    let mut hasher = blake3::Hasher::new();
    hasher.update(message.topic.as_str().as_bytes()).update(&message.data);
    MessageId::new(hasher.finalize().as_bytes())
}

/// Entries carry their own signatures and are repaired by comparing, so gossipsub neither signs
/// messages nor advertises old ones.
pub(crate) fn new(followed: Followed) -> Result<Behaviour, NetworkError> {
    let config = gossipsub::ConfigBuilder::default()
        .protocol_id("/benben/gossip/1", gossipsub::Version::V1_1)
        .validation_mode(gossipsub::ValidationMode::Anonymous)
        .validate_messages()
        .message_id_fn(message_id)
        .max_transmit_size(MAX_FRAME_BYTES)
        .max_control_message_size(MAX_FRAME_BYTES)
        .heartbeat_interval(HEARTBEAT)
        .history_length(2)
        .history_gossip(0)
        .mesh_outbound_min(0)
        .mesh_n_low(MESH)
        .mesh_n(MESH)
        .mesh_n_high(2 * MESH)
        .build()
        .map_err(NetworkError::setup)?;
    let filter = MaxCountSubscriptionFilter {
        filter: ShortNames,
        max_subscribed_topics: MAX_TOPICS,
        max_subscriptions_per_request: MAX_TOPICS,
    };
    Behaviour::new_with_subscription_filter_and_transform(
        MessageAuthenticity::Anonymous,
        config,
        filter,
        followed,
    )
    .map_err(NetworkError::setup)
}
