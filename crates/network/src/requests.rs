//! The requests that are under way, and those that wait their turn.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use libp2p::request_response::{self, OutboundRequestId, ProtocolSupport};
use libp2p::{PeerId, StreamProtocol};
use web_time::Instant;

use crate::{RequestId, codec};

/// Only a peer that trickles its bytes on purpose meets this. The codec ends an idle exchange.
const LONGEST_EXCHANGE: Duration = Duration::from_secs(600);
/// libp2p fails the streams past its limit, and a hub may have a question for each of its games.
const AT_ONCE_PER_PEER: usize = 32;
/// What may wait in one queue. A request past it fails, as if the peer had not answered.
const MAX_WAITING_BYTES: usize = 4 * 1024 * 1024;
/// A request is sent again when its connection gives way to another, or its stream never opens.
const RESENDS: u8 = 2;

pub(crate) type Behaviour = request_response::Behaviour<codec::Bytes>;

pub(crate) fn behaviour() -> Behaviour {
    let config = request_response::Config::default()
        .with_request_timeout(LONGEST_EXCHANGE)
        .with_max_concurrent_streams(3 * AT_ONCE_PER_PEER);
    Behaviour::new([(StreamProtocol::new("/benben/request/1"), ProtocolSupport::Full)], config)
}

/// Whether somebody waits for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    Foreground,
    Background,
}

#[derive(Debug)]
struct Request {
    id: RequestId,
    bytes: Vec<u8>,
    priority: Priority,
    resends: u8,
}

#[derive(Debug, Default)]
struct Queue {
    requests: VecDeque<Request>,
    bytes: usize,
}

impl Queue {
    fn insert(&mut self, index: usize, request: Request) {
        self.bytes += request.bytes.len();
        self.requests.insert(index, request);
    }

    fn push(&mut self, request: Request) {
        self.insert(self.requests.len(), request);
    }

    fn remove(&mut self, index: usize) -> Option<Request> {
        self.requests.remove(index).inspect(|request| self.bytes -= request.bytes.len())
    }
}

/// How many background requests may be under way. What has been asked for cannot be overtaken, so
/// this shrinks as soon as answers begin to queue on the link.
#[derive(Debug)]
struct Window {
    size: usize,
    /// The time that an answer takes when it does not queue.
    quickest: Duration,
}

impl Window {
    const SMALLEST: usize = 2;
    const LARGEST: usize = AT_ONCE_PER_PEER / 2;
    const SHORT_DELAY: Duration = Duration::from_millis(400);
    const LONG_DELAY: Duration = Duration::from_secs(1);

    fn adapt(&mut self, took: Duration) {
        self.quickest = self.quickest.min(took);
        let delay = took - self.quickest;
        if delay < Self::SHORT_DELAY {
            self.size = Self::LARGEST.min(self.size + 1);
        } else if delay > Self::LONG_DELAY {
            self.size = Self::SMALLEST.max(self.size / 2);
        }
    }
}

impl Default for Window {
    fn default() -> Self {
        Self { size: Self::SMALLEST, quickest: Duration::MAX }
    }
}

/// The requests to one peer.
#[derive(Debug, Default)]
struct Line {
    sent: HashMap<OutboundRequestId, (Request, Instant)>,
    foreground: Queue,
    background: Queue,
    window: Window,
}

impl Line {
    fn queue(&mut self, priority: Priority) -> &mut Queue {
        match priority {
            Priority::Foreground => &mut self.foreground,
            Priority::Background => &mut self.background,
        }
    }

    fn pop_next(&mut self) -> Option<Request> {
        if self.sent.len() >= AT_ONCE_PER_PEER {
            return None;
        }
        if let Some(request) = self.foreground.remove(0) {
            return Some(request);
        }
        let priorities = self.sent.values().map(|(request, _)| request.priority);
        let in_background = priorities.filter(|&it| it == Priority::Background).count();
        let is_awaited = in_background < self.sent.len();
        // One goes on even then, so that a long download starves nothing.
        let room = if is_awaited { 1 } else { self.window.size };
        if in_background < room { self.background.remove(0) } else { None }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Requests(HashMap<PeerId, Line>);

impl Requests {
    /// Puts a request in line, and says whether there was room.
    pub(crate) fn push(
        &mut self,
        peer: PeerId,
        id: RequestId,
        bytes: Vec<u8>,
        priority: Priority,
    ) -> bool {
        let queue = self.0.entry(peer).or_default().queue(priority);
        let has_room = queue.bytes < MAX_WAITING_BYTES;
        if has_room {
            queue.push(Request { id, bytes, priority, resends: 0 });
        }
        has_room
    }

    /// Brings a request that waits in the background to the foreground.
    pub(crate) fn hurry(&mut self, peer: PeerId, id: RequestId) {
        if let Some(line) = self.0.get_mut(&peer)
            && let Some(index) = line.background.requests.iter().position(|it| it.id == id)
            && let Some(request) = line.background.remove(index)
        {
            line.foreground.push(Request { priority: Priority::Foreground, ..request });
        }
    }

    /// Sends as many of a peer's waiting requests as there is room for.
    pub(crate) fn send(&mut self, behaviour: &mut Behaviour, peer: PeerId, now: Instant) {
        let Some(line) = self.0.get_mut(&peer) else { return };
        while let Some(request) = line.pop_next() {
            line.sent.insert(behaviour.send_request(&peer, request.bytes.clone()), (request, now));
        }
    }

    /// Ends a request, and gives the caller's name for it.
    pub(crate) fn finish(
        &mut self,
        peer: PeerId,
        sent: OutboundRequestId,
        now: Instant,
    ) -> Option<RequestId> {
        let line = self.0.get_mut(&peer)?;
        let (request, began) = line.sent.remove(&sent)?;
        line.window.adapt(now - began);
        Some(request.id)
    }

    /// Puts a request back in line, or ends it if it has been sent too often or too long ago.
    pub(crate) fn retry(
        &mut self,
        peer: PeerId,
        sent: OutboundRequestId,
        now: Instant,
    ) -> Option<RequestId> {
        let line = self.0.get_mut(&peer)?;
        let (request, began) = line.sent.remove(&sent)?;
        if request.resends == RESENDS || now - began >= LONGEST_EXCHANGE {
            return Some(request.id);
        }
        line.queue(request.priority).insert(0, Request { resends: request.resends + 1, ..request });
        None
    }

    /// Ends every request to a peer that has gone.
    pub(crate) fn abandon(&mut self, peer: PeerId) -> Vec<RequestId> {
        let Line { sent, foreground, background, .. } = self.0.remove(&peer).unwrap_or_default();
        let sent = sent.into_values().map(|(request, _)| request);
        sent.chain(foreground.requests).chain(background.requests).map(|it| it.id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_never_answers_holds_up_a_bounded_line() {
        let (mut requests, peer) = (Requests::default(), PeerId::random());
        let request = vec![0; MAX_WAITING_BYTES / 4];
        for priority in [Priority::Background, Priority::Foreground] {
            let mut push = |id| requests.push(peer, RequestId(id), request.clone(), priority);
            assert_eq!((0..9).filter(|&id| push(id)).count(), 4);
        }
        requests.send(&mut behaviour(), peer, Instant::now());
        assert!(requests.push(peer, RequestId(9), request, Priority::Foreground));
    }

    #[test]
    fn background_work_fills_a_long_link_and_not_a_queue() {
        let (mut window, round_trip) = (Window::default(), Duration::from_secs(2));
        (0..20).for_each(|_| window.adapt(round_trip));
        assert_eq!(window.size, Window::LARGEST);
        (0..3).for_each(|_| window.adapt(2 * round_trip));
        assert_eq!(window.size, Window::SMALLEST);
    }
}
