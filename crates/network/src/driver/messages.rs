//! Gossip, requests and responses, in and out.

use std::time::Duration;

use benben_protocol::PlayerKey;
use benben_protocol::table::Relay;
use libp2p::PeerId;
use libp2p::request_response::{self, Message, OutboundFailure};
use web_time::Instant;

use super::Driver;
use crate::allowance::Place;
use crate::gossip;
use crate::requests::Priority;
use crate::throttle::Pace;
use crate::{Event, GossipId, RequestId, Responder, address};

const FLOOD_BAN: Duration = Duration::from_secs(60);

impl Driver {
    pub(super) fn handle_gossip(
        &mut self,
        gossip::Message { peer, topic, bytes }: gossip::Message,
    ) {
        if let Some((from, _place)) = self.admit(peer, bytes.len()) {
            let id = GossipId { topic, bytes: bytes.clone(), _place };
            (self.sink)(Event::Gossip(id, from, topic, bytes));
        }
    }

    pub(super) fn judge(&mut self, id: &GossipId, relay: Relay) {
        if relay == Relay::Forward {
            self.swarm.behaviour_mut().gossip.publish(id.topic, &id.bytes);
        }
    }

    pub(super) fn request(
        &mut self,
        id: RequestId,
        key: PlayerKey,
        bytes: Vec<u8>,
        priority: Priority,
    ) {
        match self.connections.peer_of(key) {
            Some(peer) if self.requests.push(peer, id, bytes, priority) => self.send_requests(peer),
            _ => (self.sink)(Event::Response(id, None)),
        }
    }

    pub(super) fn hurry(&mut self, peer: PeerId, id: RequestId) {
        self.requests.hurry(peer, id);
        self.send_requests(peer);
    }

    fn send_requests(&mut self, peer: PeerId) {
        self.requests.send(&mut self.swarm.behaviour_mut().requests, peer, Instant::now());
    }

    pub(super) fn respond(&mut self, responder: Responder, bytes: Vec<u8>) {
        self.allowances.charge(responder.peer, bytes.len(), Instant::now());
        // A peer that has gone needs no answer.
        let _ = self.swarm.behaviour_mut().requests.send_response(responder.channel, bytes);
    }

    pub(super) fn handle_request(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        use request_response::Event::{Message as Received, OutboundFailure as Failed};
        let now = Instant::now();
        let (peer, ended, response) = match event {
            Received { peer, message: Message::Request { request, channel, .. }, .. } => {
                if let Some((from, _place)) = self.admit(peer, request.len()) {
                    (self.sink)(Event::Request(Responder { channel, peer, _place }, from, request));
                }
                return;
            }
            Received { peer, message: Message::Response { request_id, response }, .. } => {
                (peer, self.requests.finish(peer, request_id, now), Some(response))
            }
            Failed { peer, request_id, connection_id, error } => {
                tracing::debug!(%peer, %error, "request failed");
                // A stream can break just before its connection is seen to close.
                let is_cut = matches!(error, OutboundFailure::ConnectionClosed)
                    || self.connections.has_other_than(peer, connection_id);
                // libp2p gives a stream 10 seconds to open, however busy the link is.
                if is_cut || matches!(error, OutboundFailure::Timeout) {
                    (peer, self.requests.retry(peer, request_id, now), None)
                } else {
                    (peer, self.requests.finish(peer, request_id, now), None)
                }
            }
            _ => return,
        };
        self.send_requests(peer);
        if let Some(id) = ended {
            (self.sink)(Event::Response(id, response));
        }
    }

    /// The sender's key, if there is room for its message.
    fn admit(&mut self, peer: PeerId, bytes: usize) -> Option<(PlayerKey, Place)> {
        if self.charge(peer, bytes) != Pace::Fair {
            return None;
        }
        Some((address::key_of(peer)?, self.allowances.take_place(peer, bytes, Instant::now())?))
    }

    /// Charges a peer for work that it has caused, and drops it if it floods.
    pub(super) fn charge(&mut self, peer: PeerId, bytes: usize) -> Pace {
        let pace = self.allowances.charge(peer, bytes, Instant::now());
        if pace == Pace::Flood {
            tracing::warn!(%peer, "dropping a peer that sends too much");
            self.ban(peer, Some(FLOOD_BAN));
        }
        pace
    }
}
