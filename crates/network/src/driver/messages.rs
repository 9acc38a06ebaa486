//! Gossip, requests and responses, in and out.

use std::time::Duration;

use benben_protocol::PlayerKey;
use benben_protocol::table::Relay;
use libp2p::PeerId;
use libp2p::gossipsub::{self, MessageAcceptance};
use libp2p::request_response::{self, Message, OutboundFailure};

use super::Driver;
use crate::message::Backlog;
use crate::throttle::Pace;
use crate::{Event, GossipId, RequestId, Responder, address};

const FLOOD_BAN: Duration = Duration::from_secs(60);

impl Driver {
    pub(super) fn handle_gossip(&mut self, event: gossipsub::Event) {
        let gossipsub::Event::Message { propagation_source: peer, message_id, message } = event
        else {
            return;
        };
        match (self.admit(peer, message.data.len()), message.topic.as_str().parse()) {
            (Some((from, _place)), Ok(topic)) => {
                let id = GossipId { message: message_id, peer, _place };
                (self.sink)(Event::Gossip(id, from, topic, message.data));
            }
            _ => {
                let gossip = &mut self.swarm.behaviour_mut().gossip;
                gossip.report_message_validation_result(
                    &message_id,
                    &peer,
                    MessageAcceptance::Ignore,
                );
            }
        }
    }

    pub(super) fn judge(&mut self, id: &GossipId, relay: Relay) {
        let acceptance = match relay {
            Relay::Forward => MessageAcceptance::Accept,
            Relay::Ignore => MessageAcceptance::Ignore,
            Relay::Reject => MessageAcceptance::Reject,
        };
        let gossip = &mut self.swarm.behaviour_mut().gossip;
        gossip.report_message_validation_result(&id.message, &id.peer, acceptance);
    }

    pub(super) fn request(&mut self, id: RequestId, key: PlayerKey, bytes: Vec<u8>) {
        match self.connections.peer_of(key).filter(|&peer| self.requests.push(peer, id, bytes)) {
            Some(peer) => self.requests.send(&mut self.swarm.behaviour_mut().requests, peer),
            None => (self.sink)(Event::Response(id, None)),
        }
    }

    pub(super) fn respond(&mut self, responder: Responder, bytes: Vec<u8>) {
        self.connections.charge(responder.peer, bytes.len());
        // A peer that has gone needs no answer.
        let _ = self.swarm.behaviour_mut().requests.send_response(responder.channel, bytes);
    }

    pub(super) fn handle_request(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        use request_response::Event::{Message as Received, OutboundFailure as Failed};
        let (peer, ended, response) = match event {
            Received { peer, message: Message::Request { request, channel, .. }, .. } => {
                if let Some((from, _place)) = self.admit(peer, request.len()) {
                    (self.sink)(Event::Request(Responder { channel, peer, _place }, from, request));
                }
                return;
            }
            Received { peer, message: Message::Response { request_id, response }, .. } => {
                (peer, self.requests.finish(peer, request_id), Some(response))
            }
            Failed { peer, request_id, connection_id, error } => {
                tracing::debug!(%peer, %error, "request failed");
                // A stream can break just before its connection is seen to close.
                let is_cut = matches!(error, OutboundFailure::ConnectionClosed)
                    || self.connections.has_other_than(peer, connection_id);
                match is_cut {
                    true => (peer, self.requests.retry(peer, request_id), None),
                    false => (peer, self.requests.finish(peer, request_id), None),
                }
            }
            _ => return,
        };
        self.requests.send(&mut self.swarm.behaviour_mut().requests, peer);
        if let Some(id) = ended {
            (self.sink)(Event::Response(id, response));
        }
    }

    /// The sender's key, if there is room for its message. A peer that floods is dropped.
    fn admit(&mut self, peer: PeerId, bytes: usize) -> Option<(PlayerKey, Backlog)> {
        match self.connections.charge(peer, bytes) {
            Pace::Fair => address::key_of(peer).zip(self.backlog.take_place()),
            Pace::Hasty => None,
            Pace::Flood => {
                tracing::warn!(%peer, "dropping a peer that sends too much");
                self.ban(peer, Some(FLOOD_BAN));
                None
            }
        }
    }
}
