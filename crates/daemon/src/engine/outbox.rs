//! Everything that goes to the network, and what each request was for.

use std::collections::{BTreeMap, BTreeSet};

use benben_network::{Command, Network, RequestId, Responder};
use benben_protocol::wire::{Request, Response};
use benben_protocol::{GameId, Line, PlayerKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Announce,
    Challenge(GameId),
    Decline,
    Directory(GameId),
    Keep(GameId),
    Knock(GameId),
    Lobby,
    Search(GameId),
    Sync(GameId),
}

#[derive(Debug)]
pub(super) struct Outbox {
    network: Network,
    requests_made: u64,
    unanswered: BTreeMap<RequestId, (PlayerKey, Purpose)>,
    by_purpose: BTreeSet<(Purpose, RequestId)>,
    /// Responses may hold entries, so they wait for the next commit.
    held: Vec<(Responder, Response)>,
}

pub(super) fn refusal(why: &str) -> Response {
    Response::Refused(Line::lossy(why))
}

impl Outbox {
    pub(super) fn new(network: Network) -> Self {
        let (unanswered, by_purpose, held) = Default::default();
        Self { network, requests_made: 0, unanswered, by_purpose, held }
    }

    pub(super) fn into_network(self) -> Network {
        self.network
    }

    pub(super) fn command(&self, command: Command) {
        self.network.send(command);
    }

    pub(super) fn ask(&mut self, peer: PlayerKey, purpose: Purpose, request: &Request) {
        self.requests_made += 1;
        let id = RequestId(self.requests_made);
        self.unanswered.insert(id, (peer, purpose));
        self.by_purpose.insert((purpose, id));
        self.network.send(Command::Request(id, peer, request.to_bytes()));
    }

    pub(super) fn is_asking(&self, peer: PlayerKey, purpose: Purpose) -> bool {
        self.asked(purpose).any(|asked| asked == peer)
    }

    pub(super) fn is_asking_anyone(&self, purpose: Purpose) -> bool {
        self.asked(purpose).next().is_some()
    }

    fn asked(&self, purpose: Purpose) -> impl Iterator<Item = PlayerKey> {
        let all = self.by_purpose.range((purpose, RequestId(0))..=(purpose, RequestId(u64::MAX)));
        all.filter_map(|(_, id)| self.unanswered.get(id)).map(|&(peer, _)| peer)
    }

    /// Says whom a request went to and why.
    pub(super) fn answered(&mut self, id: RequestId) -> Option<(PlayerKey, Purpose)> {
        self.unanswered
            .remove(&id)
            .inspect(|&(_, purpose)| _ = self.by_purpose.remove(&(purpose, id)))
    }

    pub(super) fn respond(&mut self, responder: Responder, response: Response) {
        self.held.push((responder, response));
    }

    /// Sends the responses that were held, or refusals if the commit failed.
    pub(super) fn release(&mut self, is_durable: bool) {
        for (responder, response) in self.held.drain(..) {
            let response =
                if is_durable { response } else { refusal("its disk cannot be written") };
            self.network.send(Command::Respond(responder, response.to_bytes()));
        }
    }
}
