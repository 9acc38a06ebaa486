//! Turning what the swarm reports into events.

use std::time::Duration;

use benben_protocol::{PlayerKey, limits};
use libp2p::gossipsub::MessageAcceptance;
use libp2p::request_response::{self, Message};
use libp2p::swarm::{ConnectionId, SwarmEvent};
use libp2p::{PeerId, gossipsub, identify, mdns, ping};

use super::Driver;
use crate::address::{self, key_of};
use crate::behaviour::BehaviourEvent;
use crate::{Event, GossipId, Responder, Route};

/// Past this many unanswered messages, more are dropped. Comparing entries makes up for them.
const MAX_BACKLOG: usize = 1024;
const FLOOD_BAN: Duration = Duration::from_secs(60);
/// The most neighbours that are dialled for having announced themselves.
const MAX_NEIGHBOURS: usize = 256;

impl Driver {
    pub(super) fn handle_event(&mut self, event: SwarmEvent<BehaviourEvent>) {
        match event {
            SwarmEvent::Behaviour(event) => self.handle_behaviour(event),
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                let address = address::without_peer(endpoint.get_remote_address().clone());
                self.opened(
                    peer_id,
                    connection_id,
                    Route { address, relayed: endpoint.is_relayed() },
                );
            }
            SwarmEvent::ConnectionClosed { peer_id, connection_id, cause, .. } => {
                tracing::debug!(%peer_id, ?cause, "connection closed");
                self.connections.closed(peer_id, connection_id);
                self.report_route(peer_id);
                if self.connections.route(peer_id).is_none() {
                    self.dialer.retry(peer_id);
                }
            }
            SwarmEvent::OutgoingConnectionError { peer_id: Some(peer), error, .. } => {
                self.dial_failed(peer, &error)
            }
            SwarmEvent::ListenerClosed { listener_id, .. } => self.listener_closed(listener_id),
            SwarmEvent::NewListenAddr { .. }
            | SwarmEvent::ExpiredListenAddr { .. }
            | SwarmEvent::ExternalAddrConfirmed { .. }
            | SwarmEvent::ExternalAddrExpired { .. } => self.review_reach(),
            _ => {}
        }
    }

    fn handle_behaviour(&mut self, event: BehaviourEvent) {
        match event {
            BehaviourEvent::Gossip(gossipsub::Event::Message {
                propagation_source,
                message_id,
                message,
            }) => {
                let sender = self.accept(propagation_source, message.data.len());
                let fits = message.data.len() <= 2 * limits::ENTRY_BYTES;
                match (sender, message.topic.as_str().parse()) {
                    (Some(from), Ok(topic)) if fits => {
                        self.backlog += 1;
                        (self.sink)(Event::Gossip(
                            GossipId(message_id, propagation_source),
                            from,
                            topic,
                            message.data,
                        ));
                    }
                    _ => {
                        let gossip = &mut self.swarm.behaviour_mut().gossip;
                        gossip.report_message_validation_result(
                            &message_id,
                            &propagation_source,
                            MessageAcceptance::Ignore,
                        );
                    }
                }
            }
            BehaviourEvent::Requests(event) => self.handle_request_event(event),
            BehaviourEvent::Identify(identify::Event::Received { peer_id, info, .. }) => {
                self.identified(peer_id, info)
            }
            BehaviourEvent::Ping(ping::Event { connection, result: Err(_), .. }) => {
                drop(self.swarm.close_connection(connection))
            }
            BehaviourEvent::Kad(event) => self.handle_dht(event),
            BehaviourEvent::Dcutr(event) => tracing::debug!(?event, "hole punch"),
            BehaviourEvent::Mdns(mdns::Event::Discovered(found)) => {
                for (peer, address) in found {
                    let has_room =
                        self.dialer.0.len() < MAX_NEIGHBOURS || self.dialer.0.contains_key(&peer);
                    if let Some(key) =
                        key_of(peer).filter(|_| has_room && !address::is_relayed(&address))
                    {
                        (self.sink)(Event::Nearby(key, true));
                        self.dialer.want(peer, vec![address], false);
                    }
                }
            }
            BehaviourEvent::Mdns(mdns::Event::Expired(gone)) => {
                let absent =
                    gone.into_iter().filter(|(peer, _)| self.connections.route(*peer).is_none());
                absent
                    .filter_map(|(peer, _)| key_of(peer))
                    .for_each(|key| (self.sink)(Event::Nearby(key, false)));
            }
            _ => {}
        }
    }

    fn handle_request_event(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        let (id, bytes) = match event {
            request_response::Event::Message {
                peer,
                message: Message::Request { request, channel, .. },
                ..
            } => {
                if let Some(from) = self.accept(peer, request.len()) {
                    self.backlog += 1;
                    (self.sink)(Event::Request(Responder(channel, peer), from, request));
                }
                return;
            }
            request_response::Event::Message {
                message: Message::Response { request_id, response },
                ..
            } => (request_id, Some(response)),
            request_response::Event::OutboundFailure { request_id, .. } => (request_id, None),
            _ => return,
        };
        if let Some(id) = self.requests.remove(&id) {
            (self.sink)(Event::Response(id, bytes));
        }
    }

    /// The sender's key, if there is room for its message. A peer that floods is dropped.
    fn accept(&mut self, peer: PeerId, bytes: usize) -> Option<PlayerKey> {
        if !self.connections.charge(peer, bytes) {
            tracing::warn!(%peer, "dropping a peer that sends too much");
            self.ban(peer, Some(FLOOD_BAN));
            return None;
        }
        key_of(peer).filter(|_| self.backlog < MAX_BACKLOG)
    }

    fn opened(&mut self, peer: PeerId, id: ConnectionId, route: Route) {
        tracing::debug!(%peer, ?route, "connection opened");
        self.connections.opened(peer, id, route);
        self.report_route(peer);
        if key_of(peer).is_none() {
            let _ = self.swarm.disconnect_peer_id(peer);
        }
    }

    fn identified(&mut self, peer: PeerId, info: identify::Info) {
        // Gossipsub sends its topics only on a peer's first connection, so both must start afresh.
        if self.connections.has_restarted(peer, info.agent_version) {
            let _ = self.swarm.disconnect_peer_id(peer);
            return;
        }
        // Not before now: until it is identified, a new connection may still fail at the far end.
        for id in self.connections.superseded(peer) {
            self.swarm.close_connection(id);
        }
        if let Some(wanted) = self.dialer.0.get_mut(&peer) {
            wanted.failures = 0;
        }
        self.use_hub(peer);
        let is_here =
            self.connections.route(peer).is_some_and(|route| address::is_loopback(&route.address));
        let mut addresses = info.listen_addrs;
        addresses.retain(|found| {
            address::is_dialable(found) && (is_here || !address::is_loopback(found))
        });
        self.found(peer, addresses);
    }

    fn report_route(&self, peer: PeerId) {
        if let Some(key) = key_of(peer) {
            (self.sink)(
                self.connections
                    .route(peer)
                    .map_or(Event::Disconnected(key), |route| Event::Connected(key, route.clone())),
            );
        }
    }
}
