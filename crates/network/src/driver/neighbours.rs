//! Neighbours: the daemons that mDNS finds, and the peers that have to do with one page.

use libp2p::PeerId;
use libp2p::request_response::{self, Message, OutboundFailure};
use web_time::Instant;

use super::Driver;
use crate::introductions::{ANSWER, Note};
use crate::throttle::Pace;
use crate::{Event, address};

/// The most neighbours that are dialled for having announced themselves.
const MAX_NEIGHBOURS: usize = 256;
/// What a peer is charged for a note, as if in bytes, over its length.
const NOTE_COST: usize = 16 * 1024;

impl Driver {
    pub(super) fn meet_neighbour(&mut self, peer: PeerId) {
        if self.dialer.get(peer).is_none_or(|wanted| !wanted.is_nearby) {
            let neighbours = self.dialer.all().filter(|(_, wanted)| wanted.is_nearby).count();
            if neighbours < MAX_NEIGHBOURS && address::key_of(peer).is_some() {
                self.dialer.want(peer, Instant::now()).is_nearby = true;
                self.tell(peer, |key| Event::Nearby(key, true));
            }
        }
    }

    pub(super) fn forget_neighbour(&mut self, peer: PeerId) {
        if self.dialer.get_mut(peer).is_some_and(|wanted| std::mem::take(&mut wanted.is_nearby)) {
            self.dialer.release(peer);
            self.tell(peer, |key| Event::Nearby(key, false));
        }
    }

    pub(super) fn send_note(&mut self, peer: PeerId, note: &Note) {
        // libp2p would dial anyone else.
        if self.connections.best(peer).is_some() {
            self.swarm.behaviour_mut().introductions.send_request(&peer, note.to_string().into());
        }
    }

    pub(super) fn handle_introduction(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        use request_response::Event::{Message as Received, OutboundFailure as Failed};
        match event {
            Received { peer, message: Message::Request { request, channel, .. }, .. } => {
                let _ =
                    self.swarm.behaviour_mut().introductions.send_response(channel, ANSWER.into());
                // A server sends a roster whenever anybody comes or goes, and cannot help that.
                let is_server = self.server() == Some(peer);
                if !is_server && self.charge(peer, NOTE_COST + request.len()) != Pace::Fair {
                    return;
                }
                match Note::read(&request) {
                    Some(Note::Roster { serial, guests }) => {
                        self.take_roster(peer, serial, &guests)
                    }
                    Some(note) => self.serve_note(peer, note),
                    None => {}
                }
            }
            // A guest that has come back can have a dead connection beside the new one.
            Failed {
                peer,
                error: OutboundFailure::ConnectionClosed | OutboundFailure::Timeout,
                ..
            } => {
                self.send_roster(peer);
            }
            _ => {}
        }
    }
}
