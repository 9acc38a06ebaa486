//! Calls whose reply waits for something, so that the engine itself never does.

use benben_api::Failure;
use benben_api::call::Response;
use benben_protocol::Millis;
use serde::Serialize;
use tokio::sync::oneshot;

use super::Engine;
use crate::control::{failure_line, line};

pub(super) type Outcome<T> = Result<Reply<T>, Failure>;

type Sequel<T> = Box<dyn FnOnce(&mut Engine) -> Outcome<T>>;

pub(super) enum Reply<T> {
    Ready(T),
    Later(Wait<T>),
}

pub(super) struct Wait<T> {
    patience: Millis,
    until: Box<dyn Fn(&Engine) -> bool>,
    then: Sequel<T>,
}

/// Goes on with `then` once `until` holds or `patience` has run out, whichever is first.
pub(super) fn wait<T, R: Into<Reply<T>>>(
    patience: Millis,
    until: impl Fn(&Engine) -> bool + 'static,
    then: impl FnOnce(&mut Engine) -> Result<R, Failure> + 'static,
) -> Outcome<T> {
    let then = Box::new(|engine: &mut Engine| then(engine).map(Into::into));
    Ok(Reply::Later(Wait { patience, until: Box::new(until), then }))
}

impl<T> From<T> for Reply<T> {
    fn from(value: T) -> Self {
        Self::Ready(value)
    }
}

impl<T: 'static> Reply<T> {
    /// Goes on with `next` once the value is ready.
    pub(super) fn then<U: 'static>(
        self,
        engine: &mut Engine,
        next: impl FnOnce(&mut Engine, T) -> Outcome<U> + 'static,
    ) -> Outcome<U> {
        match self {
            Self::Ready(value) => next(engine, value),
            Self::Later(Wait { patience, until, then }) => {
                let then = Box::new(|engine: &mut Engine| then(engine)?.then(engine, next));
                Ok(Reply::Later(Wait { patience, until, then }))
            }
        }
    }
}

pub(super) struct Waiter {
    pub(super) deadline: Millis,
    wait: Wait<String>,
    client: oneshot::Sender<String>,
}

impl Engine {
    /// Turns a reply of any type into its line on the socket.
    pub(super) fn encode<T: Serialize + 'static>(&mut self, reply: Reply<T>) -> Outcome<String> {
        reply.then(self, |_, value| Ok(line(&Response::Ok(value)).into()))
    }

    /// Sends a reply, or keeps the call until it has one. A client that has gone needs none.
    pub(super) fn reply(&mut self, outcome: Outcome<String>, client: oneshot::Sender<String>) {
        match outcome {
            Ok(Reply::Ready(text)) => drop(client.send(text)),
            Ok(Reply::Later(wait)) => {
                self.waiters.push(Waiter {
                    deadline: self.now.steady + wait.patience,
                    wait,
                    client,
                });
            }
            Err(failure) => drop(client.send(failure_line(failure))),
        }
    }

    pub(super) fn review_waiters(&mut self) {
        while let Some(index) = self
            .waiters
            .iter()
            .position(|waiter| waiter.deadline <= self.now.steady || (waiter.wait.until)(self))
        {
            let Waiter { wait, client, .. } = self.waiters.remove(index);
            let outcome = (wait.then)(self);
            self.reply(outcome, client);
            self.settle();
        }
    }
}
