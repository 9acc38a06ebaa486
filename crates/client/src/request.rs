//! A call to the node, and what to do with its answer.

use std::sync::Arc;

use benben_model::call::{Ask, Call};
use benben_model::{Code, Failure};

use crate::Action;

/// Takes a reply's JSON, or a failure. What it does not expect, it gives back.
type Reader = dyn Fn(Result<&str, Failure>) -> Result<Action, Failure> + Send + Sync;

/// A call to the node, and what to do with its answer.
#[derive(Clone)]
pub struct Request {
    call: Box<Call>,
    read: Arc<Reader>,
    /// What to do after saying why it failed.
    fallback: Box<Action>,
    is_background: bool,
}

impl Request {
    /// A call, and what its reply leads to.
    pub fn new<C: Ask>(call: C, then: impl Fn(C::Reply) -> Action + Send + Sync + 'static) -> Self {
        Self::expecting(call, move |answer| answer.map(&then))
    }

    /// A call of which some failures are expected.
    pub fn expecting<C: Ask>(
        call: C,
        then: impl Fn(Result<C::Reply, Failure>) -> Result<Action, Failure> + Send + Sync + 'static,
    ) -> Self {
        let parse = |json: &str| serde_json::from_str(json).map_err(unreadable);
        Self::reading(call.into(), Arc::new(move |answer| then(answer.and_then(parse))))
    }

    /// A call whose reply does not matter.
    pub(crate) fn unread(call: Call) -> Self {
        Self::reading(call, Arc::new(|answer| answer.map(|_| Action::Nothing)))
    }

    fn reading(call: Call, read: Arc<Reader>) -> Self {
        Self { call: Box::new(call), read, fallback: Box::default(), is_background: false }
    }

    /// The same request, with something to do after saying why it failed.
    #[must_use]
    pub fn or_else(self, fallback: impl Into<Action>) -> Self {
        Self { fallback: Box::new(fallback.into()), ..self }
    }

    /// The same request, as one that the player did not ask for.
    #[must_use]
    pub fn in_background(self) -> Self {
        Self { is_background: true, ..self }
    }

    /// Whether it only refreshes a screen, so that it is made again when a node comes back.
    pub fn is_background(&self) -> bool {
        self.is_background
    }

    /// What is asked.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// What comes of the reply's JSON, or of a failure.
    pub fn answered(self, answer: Result<&str, Failure>) -> Action {
        (self.read)(answer).unwrap_or_else(|failure| Action::from(failure).then(*self.fallback))
    }
}

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::new(Code::DAEMON, format!("the daemon's reply cannot be read: {error}"))
}
