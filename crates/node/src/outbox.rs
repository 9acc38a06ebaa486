//! What every part of the node writes and sends through. It all goes to the barrier.

use benben_model::{Code, Failure};
use benben_protocol::wire::{Request, Response};
use benben_protocol::{Line, PlayerKey};
use serde::Serialize;

use crate::barrier::{Barrier, Parcel, Scope};
use crate::requests::{RequestKind, Requests};
use crate::{Change, Keyspace, NetworkCommand, Output, Priority, RequestId, Severity};

/// The same words for a game that is not held and for a wrong secret, so that neither shows.
pub(crate) const UNKNOWN_GAME: &str = "it holds no such game";

pub(crate) fn refusal(why: &str) -> Response {
    Response::Refused(Line::lossy(why))
}

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    barrier: Barrier,
    requests: Requests,
    /// Why the open batch must not be written.
    spoiled: Option<Failure>,
}

impl Outbox {
    pub(crate) fn barrier(&mut self) -> &mut Barrier {
        &mut self.barrier
    }

    pub(crate) fn is_unwritten(&self, scope: Scope) -> bool {
        self.barrier.is_unwritten(scope)
    }

    pub(crate) fn change(&mut self, scope: Scope, change: Change) {
        self.barrier.change(scope, change);
    }

    pub(crate) fn put(&mut self, scope: Scope, at: Keyspace, key: &[u8], value: &impl Serialize) {
        let bytes = serde_json::to_vec(value).unwrap_or_else(|error| {
            self.spoiled = Some(Failure::new(Code::STORAGE, format!("cannot store it: {error}")));
            Vec::new()
        });
        self.change(scope, Change::Put(at, key.to_vec(), bytes));
    }

    pub(crate) fn delete(&mut self, scope: Scope, at: Keyspace, key: &[u8]) {
        self.change(scope, Change::Delete(at, key.to_vec()));
    }

    /// A batch with a value that could not be encoded fails as a whole, like any other write.
    pub(crate) fn take_spoiled(&mut self) -> Option<Failure> {
        self.spoiled.take()
    }

    pub(crate) fn emit(&mut self, scope: Scope, output: Output) {
        self.barrier.hold(scope, Parcel::Output(output));
    }

    pub(crate) fn send(&mut self, scope: Scope, command: NetworkCommand) {
        self.emit(scope, Output::Network(command));
    }

    pub(crate) fn log(&mut self, severity: Severity, message: impl ToString) {
        self.emit(Scope::Nothing, Output::Log(severity, message.to_string()));
    }

    pub(crate) fn ask(
        &mut self,
        to: PlayerKey,
        kind: RequestKind,
        by: Priority,
        request: &Request,
    ) {
        let id = self.requests.start(to, kind);
        self.send(kind.scope(), NetworkCommand::Request(id, to, by, request.to_bytes()));
    }

    /// Somebody now waits for the requests of a kind.
    pub(crate) fn hurry(&mut self, kind: RequestKind) {
        for (id, peer) in Vec::from_iter(self.requests.of_kind(kind)) {
            self.send(kind.scope(), NetworkCommand::Hurry(id, peer));
        }
    }

    pub(crate) fn is_asking(&self, peer: PlayerKey, kind: RequestKind) -> bool {
        self.requests.of_kind(kind).any(|(_, asked)| asked == peer)
    }

    pub(crate) fn is_asking_anyone(&self, kind: RequestKind) -> bool {
        self.requests.of_kind(kind).next().is_some()
    }

    pub(crate) fn finish_request(&mut self, id: RequestId) -> Option<(PlayerKey, RequestKind)> {
        self.requests.finish(id)
    }
}
