//! Write before release: nothing leaves the node until all that it rests on is durable.
//!
//! Every output passes through here with its [`Scope`]. Changes gather in a batch while the write
//! before it is under way, so inputs that come together share one write.

use std::collections::{BTreeSet, VecDeque};

use benben_model::Failure;
use benben_protocol::GameId;
use benben_protocol::table::Relay;
use benben_protocol::wire::Response;

use crate::waiting::CallId;
use crate::{Change, NetworkCommand, Output, RequestId, WriteId};

/// Past this many outputs that wait for a slow disk, the node takes no new work.
const MAX_HELD: usize = 16_384;

/// What a change is to, or what an output may show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    /// Nothing that anyone relies on, such as a peer's address.
    Nothing,
    /// The name, the friends, the challenges and the hubs.
    Settings,
    Game(GameId),
    Everything,
}

impl Scope {
    pub(crate) fn rests_on(self, changed: &BTreeSet<Self>) -> bool {
        match self {
            Self::Nothing => false,
            Self::Everything => changed.iter().any(|&scope| scope != Self::Nothing),
            _ => changed.contains(&self),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Parcel {
    Output(Output),
    /// A call that goes on once its change is durable.
    Call(CallId),
}

#[derive(Debug, Default)]
struct Stage {
    changed: BTreeSet<Scope>,
    held: Vec<(Scope, Parcel)>,
    has_events: bool,
}

/// What a failed write takes with it.
#[derive(Debug, Default)]
pub(crate) struct Dropped {
    pub(crate) changed: BTreeSet<Scope>,
    pub(crate) calls: Vec<CallId>,
    pub(crate) requests: Vec<RequestId>,
}

#[derive(Debug, Default)]
pub(crate) struct Barrier {
    /// These may rest on changes that the games have yet to hand in.
    unsorted: Vec<(Scope, Parcel)>,
    batch: Vec<Change>,
    next: Stage,
    under_way: Option<Stage>,
    writes: u64,
    released: VecDeque<Output>,
    released_calls: Vec<CallId>,
}

impl Barrier {
    pub(crate) fn change(&mut self, scope: Scope, change: Change) {
        self.batch.push(change);
        self.next.changed.insert(scope);
    }

    pub(crate) fn hold(&mut self, scope: Scope, parcel: Parcel) {
        self.unsorted.push((scope, parcel));
    }

    pub(crate) fn has_unsorted(&self) -> bool {
        !self.unsorted.is_empty()
    }

    pub(crate) fn has_batch(&self) -> bool {
        !self.batch.is_empty()
    }

    pub(crate) fn is_unwritten(&self, scope: Scope) -> bool {
        self.stages().any(|stage| scope.rests_on(&stage.changed))
    }

    pub(crate) fn is_full(&self) -> bool {
        self.stages().map(|stage| stage.held.len()).sum::<usize>() >= MAX_HELD
    }

    /// Finds the write that each new output waits for. Every change so far must be in the batch.
    pub(crate) fn sort(&mut self) {
        for (scope, parcel) in std::mem::take(&mut self.unsorted) {
            // A stream of events keeps its order, whichever games they are about.
            let is_event = matches!(parcel, Parcel::Output(Output::Event(..)));
            let awaits =
                |it: &&mut Stage| scope.rests_on(&it.changed) || (is_event && it.has_events);
            match Some(&mut self.next).filter(awaits).or(self.under_way.as_mut().filter(awaits)) {
                Some(stage) => {
                    stage.has_events |= is_event;
                    stage.held.push((scope, parcel));
                }
                None => self.release(parcel),
            }
        }
    }

    pub(crate) fn start_write(&mut self) -> Option<Output> {
        if self.under_way.is_some() || self.batch.is_empty() {
            return None;
        }
        self.writes += 1;
        self.under_way = Some(std::mem::take(&mut self.next));
        Some(Output::Write(WriteId(self.writes), std::mem::take(&mut self.batch)))
    }

    pub(crate) fn finish_write(&mut self, write: WriteId) {
        debug_assert_eq!(write, WriteId(self.writes), "there is one write at a time");
        for (_, parcel) in self.under_way.take().unwrap_or_default().held {
            self.release(parcel);
        }
    }

    /// Drops the write, the batch after it and all that rests on either. Whoever waits is told.
    pub(crate) fn fail_write(&mut self, failure: &Failure) -> Dropped {
        let mut dropped = Dropped::default();
        let mut held = Vec::new();
        self.batch.clear();
        for mut stage in [self.under_way.take().unwrap_or_default(), std::mem::take(&mut self.next)]
        {
            dropped.changed.append(&mut stage.changed);
            held.append(&mut stage.held);
        }
        held.append(&mut self.unsorted);
        for (scope, parcel) in held {
            if !scope.rests_on(&dropped.changed) {
                self.unsorted.push((scope, parcel));
            } else if let Some(output) = refuse(parcel, failure, &mut dropped) {
                self.released.push_back(output);
            }
        }
        dropped
    }

    pub(crate) fn next_output(&mut self) -> Option<Output> {
        self.released.pop_front()
    }

    pub(crate) fn take_released_calls(&mut self) -> Vec<CallId> {
        std::mem::take(&mut self.released_calls)
    }

    fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.under_way.iter().chain([&self.next])
    }

    fn release(&mut self, parcel: Parcel) {
        match parcel {
            Parcel::Output(output) => self.released.push_back(output),
            Parcel::Call(call) => self.released_calls.push(call),
        }
    }
}

/// What goes out in place of something that rested on a failed write.
fn refuse(parcel: Parcel, failure: &Failure, dropped: &mut Dropped) -> Option<Output> {
    let command = match parcel {
        Parcel::Output(Output::Reply(client, _)) => {
            return Some(Output::Reply(client, Err(failure.clone())));
        }
        Parcel::Output(Output::Network(command)) => command,
        Parcel::Output(_) => return None,
        Parcel::Call(call) => {
            dropped.calls.push(call);
            return None;
        }
    };
    Some(Output::Network(match command {
        NetworkCommand::Judge(token, _) => NetworkCommand::Judge(token, Relay::Ignore),
        NetworkCommand::Respond(token, _) => {
            NetworkCommand::Respond(token, Response::Wait.to_bytes())
        }
        NetworkCommand::Request(request, ..) => {
            dropped.requests.push(request);
            return None;
        }
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use benben_model::{Code, Event, Reply};
    use benben_protocol::Topic;

    use super::*;
    use crate::{ClientId, Token};

    const ONE: Scope = Scope::Game(GameId([1; 32]));
    const OTHER: Scope = Scope::Game(GameId([2; 32]));

    fn publish(barrier: &mut Barrier, scope: Scope, byte: u8) {
        let command = NetworkCommand::Publish(Topic([0; 32]), vec![byte]);
        barrier.hold(scope, Parcel::Output(Output::Network(command)));
    }

    fn change(barrier: &mut Barrier, scope: Scope) {
        barrier.change(scope, Change::Forget(GameId([0; 32])));
    }

    fn published(barrier: &mut Barrier) -> Vec<u8> {
        barrier.sort();
        let byte = |output| match output {
            Output::Network(NetworkCommand::Publish(_, bytes)) => bytes[0],
            other => panic!("{other:?}"),
        };
        std::iter::from_fn(|| barrier.next_output()).map(byte).collect()
    }

    #[test]
    fn an_output_waits_for_the_last_change_to_its_game_and_for_no_other() {
        let mut barrier = Barrier::default();
        publish(&mut barrier, ONE, 1);
        change(&mut barrier, ONE);
        publish(&mut barrier, OTHER, 2);
        assert_eq!(published(&mut barrier), [2]);
        assert!(barrier.start_write().is_some());

        change(&mut barrier, ONE);
        publish(&mut barrier, ONE, 3);
        publish(&mut barrier, Scope::Everything, 4);
        assert!(published(&mut barrier).is_empty() && barrier.start_write().is_none());
        barrier.finish_write(WriteId(1));
        assert_eq!(published(&mut barrier), [1]);
        assert!(barrier.start_write().is_some());
        barrier.finish_write(WriteId(2));
        assert_eq!(published(&mut barrier), [3, 4]);
    }

    #[test]
    fn a_failed_write_sends_nothing_and_leaves_nobody_waiting() {
        let mut barrier = Barrier::default();
        change(&mut barrier, ONE);
        barrier.start_write();
        change(&mut barrier, OTHER);
        publish(&mut barrier, ONE, 1);
        barrier.hold(OTHER, Parcel::Output(Output::Reply(ClientId(7), Ok(Reply::Done(())))));
        barrier.sort();
        let answer = NetworkCommand::Respond(Token(8), b"entries".to_vec());
        barrier.hold(ONE, Parcel::Output(Output::Network(answer)));

        let dropped = barrier.fail_write(&Failure::new(Code::STORAGE, "full"));
        assert_eq!(dropped.changed, [ONE, OTHER].into());
        assert!(matches!(barrier.next_output(), Some(Output::Reply(ClientId(7), Err(_)))));
        let wait = NetworkCommand::Respond(Token(8), Response::Wait.to_bytes());
        assert!(matches!(barrier.next_output(), Some(Output::Network(sent)) if sent == wait));
        assert!(published(&mut barrier).is_empty() && barrier.start_write().is_none());
    }

    #[test]
    fn events_keep_their_order() {
        let mut barrier = Barrier::default();
        change(&mut barrier, ONE);
        barrier.hold(ONE, Parcel::Output(Output::Event(Vec::new(), Event::Lobby)));
        barrier.hold(Scope::Nothing, Parcel::Output(Output::Event(Vec::new(), Event::Ready)));
        barrier.sort();
        assert!(barrier.next_output().is_none() && barrier.start_write().is_some());
        barrier.finish_write(WriteId(1));
        assert!(matches!(barrier.next_output(), Some(Output::Event(_, Event::Lobby))));
        assert!(matches!(barrier.next_output(), Some(Output::Event(_, Event::Ready))));
    }
}
