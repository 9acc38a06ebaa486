//! The requests that are under way, and those that wait their turn.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use libp2p::request_response::{self, OutboundRequestId, ProtocolSupport};
use libp2p::{PeerId, StreamProtocol};

use crate::{RequestId, codec};

const TIMEOUT: Duration = Duration::from_secs(10);
/// libp2p fails the streams past its limit, and a hub may have a question for each of its games.
const AT_ONCE_PER_PEER: usize = 32;
/// What may wait for one peer. A request past it fails, as if the peer had not answered.
const MAX_WAITING_BYTES: usize = 4 * 1024 * 1024;
/// A request is sent again when its connection gives way to another.
const RESENDS: u8 = 2;

pub(crate) type Behaviour = request_response::Behaviour<codec::Bytes>;

pub(crate) fn behaviour() -> Behaviour {
    let config = request_response::Config::default()
        .with_request_timeout(TIMEOUT)
        .with_max_concurrent_streams(3 * AT_ONCE_PER_PEER);
    Behaviour::new([(StreamProtocol::new("/benben/request/1"), ProtocolSupport::Full)], config)
}

#[derive(Debug)]
struct Request {
    id: RequestId,
    bytes: Vec<u8>,
    resends: u8,
}

#[derive(Debug, Default)]
struct Line {
    sent: HashMap<OutboundRequestId, Request>,
    waiting: VecDeque<Request>,
    waiting_bytes: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Requests(HashMap<PeerId, Line>);

impl Requests {
    /// Puts a request in line, and says whether there was room.
    pub(crate) fn push(&mut self, peer: PeerId, id: RequestId, bytes: Vec<u8>) -> bool {
        let line = self.0.entry(peer).or_default();
        let has_room = line.waiting_bytes < MAX_WAITING_BYTES;
        if has_room {
            line.waiting_bytes += bytes.len();
            line.waiting.push_back(Request { id, bytes, resends: 0 });
        }
        has_room
    }

    /// Sends as many of a peer's waiting requests as there is room for.
    pub(crate) fn send(&mut self, behaviour: &mut Behaviour, peer: PeerId) {
        let Some(line) = self.0.get_mut(&peer) else { return };
        while line.sent.len() < AT_ONCE_PER_PEER
            && let Some(request) = line.waiting.pop_front()
        {
            line.waiting_bytes -= request.bytes.len();
            line.sent.insert(behaviour.send_request(&peer, request.bytes.clone()), request);
        }
    }

    /// Ends a request, and gives the caller's name for it.
    pub(crate) fn finish(&mut self, peer: PeerId, sent: OutboundRequestId) -> Option<RequestId> {
        Some(self.0.get_mut(&peer)?.sent.remove(&sent)?.id)
    }

    /// Puts a request back in line, or ends it if it has been sent too often.
    pub(crate) fn retry(&mut self, peer: PeerId, sent: OutboundRequestId) -> Option<RequestId> {
        let line = self.0.get_mut(&peer)?;
        let request = line.sent.remove(&sent)?;
        if request.resends == RESENDS {
            return Some(request.id);
        }
        line.waiting_bytes += request.bytes.len();
        line.waiting.push_front(Request { resends: request.resends + 1, ..request });
        None
    }

    /// Ends every request to a peer that has gone.
    pub(crate) fn abandon(&mut self, peer: PeerId) -> Vec<RequestId> {
        let Line { sent, waiting, .. } = self.0.remove(&peer).unwrap_or_default();
        sent.into_values().chain(waiting).map(|request| request.id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_never_answers_holds_up_a_bounded_line() {
        let (mut requests, peer) = (Requests::default(), PeerId::random());
        let request = vec![0; MAX_WAITING_BYTES / 4];
        let taken = (0..9).filter(|&id| requests.push(peer, RequestId(id), request.clone()));
        assert_eq!(taken.count(), 4);
        requests.send(&mut behaviour(), peer);
        assert!(requests.push(peer, RequestId(9), request));
    }
}
