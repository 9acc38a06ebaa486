//! Passing each event from the network to the part that deals with it.

use benben_network::{Command, Event, RequestId};
use benben_protocol::table::Relay;
use benben_protocol::wire::{Request, Response};
use benben_protocol::{Blob, GameId, PlayerKey, Topic};

use super::Engine;
use super::outbox::{Purpose, refusal};

/// The same words for a game that is not held and for a wrong secret, so that neither shows.
pub(super) const UNKNOWN_GAME: &str = "it holds no such game";

impl Engine {
    pub(super) fn handle_network(&mut self, event: Event) {
        match event {
            Event::Connected(peer, route) => self.handle_connected(peer, route),
            Event::Disconnected(peer) => self.handle_disconnected(peer),
            Event::Unreachable(peer, why) => self.handle_unreachable(peer, why),
            Event::Nearby(peer, is_nearby) => self.handle_nearby(peer, is_nearby),
            Event::Addresses(peer, addresses) => self.learn_addresses(peer, addresses),
            Event::Reach(reach) => self.handle_reach(reach),
            Event::Gossip(message, from, topic, bytes) => {
                let game = self.games.on_topic(topic).and_then(|id| self.games.touch(id));
                let relay = game
                    .map_or(Relay::Ignore, |game| game.table.handle_gossip(self.now, from, &bytes));
                self.outbox.command(Command::Judge(message, relay));
            }
            Event::Request(responder, from, bytes) => {
                let response = match Request::from_bytes(&bytes) {
                    Ok(request) => self.handle_request(from, request),
                    Err(_) => None,
                };
                let response = response.unwrap_or_else(|| refusal(UNKNOWN_GAME));
                self.outbox.respond(responder, response);
            }
            Event::Response(id, bytes) => self.handle_response(id, bytes),
            _ => {}
        }
    }

    fn handle_request(&mut self, from: PlayerKey, request: Request) -> Option<Response> {
        match request {
            Request::Sync(topic, question) => self.answer_question(from, topic, &question),
            Request::Directory(topic, directory) => self.answer_directory(from, topic, &directory),
            Request::Lobby => Some(self.answer_lobby(from)),
            Request::Announce(listings) => Some(self.answer_announcement(from, listings)),
            Request::Knock { game, name, commitment } => {
                self.answer_knock(from, game, name, commitment)
            }
            Request::Knocking(game, secret) => self.answer_knocking(from, game, secret),
            Request::Challenge(listing) => Some(self.answer_challenge(from, *listing)),
            Request::Decline(game) => {
                self.note_declined(from, game);
                Some(Response::Done)
            }
            Request::Keep(ticket) => Some(self.answer_keep(from, *ticket)),
            _ => None,
        }
    }

    fn answer_question(
        &mut self,
        from: PlayerKey,
        topic: Topic,
        question: &Blob,
    ) -> Option<Response> {
        let now = self.now;
        let answer = self.open_topic(topic)?.table.handle_question(now, from, &question.0)?;
        Some(Response::Private(Blob(answer)))
    }

    fn handle_response(&mut self, id: RequestId, bytes: Option<Vec<u8>>) {
        let Some((from, purpose)) = self.outbox.answered(id) else { return };
        match (purpose, bytes.and_then(|bytes| Response::from_bytes(&bytes).ok())) {
            (Purpose::Sync(game), response) => self.take_answer(from, game, response),
            (Purpose::Search(game), Some(response)) => self.take_offer(from, game, response),
            (Purpose::Directory(game), Some(Response::Private(directory))) => {
                self.take_directory(from, game, &directory);
            }
            (Purpose::Keep(game), Some(Response::Refused(why))) => {
                self.warn(
                    game,
                    format!("Hub #{} does not keep this game: {why}.", from.fingerprint()),
                );
            }
            (Purpose::Knock(game), response) => self.take_knock_answer(game, response),
            (Purpose::Challenge(game), Some(Response::Refused(_))) => {
                self.note_declined(from, game)
            }
            (Purpose::Lobby, Some(Response::Lobby(listings))) => self.take_listings(from, listings),
            (Purpose::Announce, response) => self.end_announcement(from, response),
            _ => {}
        }
    }

    fn take_answer(&mut self, from: PlayerKey, id: GameId, response: Option<Response>) {
        let Some(game) = self.games.touch(id) else { return };
        let answer = match &response {
            Some(Response::Private(answer)) => Some(answer.0.as_slice()),
            _ => None,
        };
        game.table.handle_answer(self.now, from, answer);
        // A hub that is new to the game, or has lost it, is given it.
        if matches!(response, Some(Response::Refused(_))) && game.table.notes().hubs.contains(&from)
        {
            self.ask_to_keep(from, id);
        }
    }
}
