//! All that a key, a click or a reply can lead to.

use std::sync::Arc;

use benben_api::call::{Ask, Call};
use benben_api::{Client, Failure};

use crate::boards::Gesture;
use crate::dialog::Dialog;
use crate::remedies;
use crate::screens::{Command, Route};
use crate::state::{Notice, Update};

/// Something to do. The app does what it can, and hands the rest to the screen in view.
#[derive(Clone, Default)]
pub(crate) enum Action {
    #[default]
    Nothing,
    All(Vec<Action>),
    /// Shows a screen on top of this one.
    Open(Route),
    /// Shows a screen in place of this one.
    Replace(Route),
    /// Closes this screen. Closing the last one quits.
    Back,
    Help,
    Dialog(Box<Dialog>),
    /// Closes the dialog.
    Dismiss,
    Say(Notice),
    Apply(Box<Update>),
    Effect(Effect),
    /// Text that was pasted with no prompt open.
    Paste(String),
    /// The time that the screen asked to be woken at has come.
    Wake,
    Board(Gesture),
    /// A move, made on the board in view.
    Play(String),
    /// A move, typed.
    PlayTyped(String),
    Screen(Command),
}

/// What only the outside world can do.
#[derive(Clone)]
pub(crate) enum Effect {
    Ask(Request),
    Copy(String),
    Bell,
    Repaint,
    Suspend,
    Quit,
}

type Exchange = dyn Fn(&mut Client) -> Result<Action, Failure> + Send + Sync;

/// A call to the daemon, and what to do with its reply.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) call: Box<Call>,
    exchange: Arc<Exchange>,
    /// What to do after saying why it failed.
    fallback: Box<Action>,
    /// Whether the player did not ask for it, so that it must not start a daemon that was stopped.
    pub(crate) is_background: bool,
}

impl Request {
    pub(crate) fn new<C: Ask + Clone + Send + Sync + 'static>(
        call: C,
        then: impl Fn(C::Reply) -> Action + Send + Sync + 'static,
    ) -> Self {
        Self::custom(call, move |client, call| client.call(call).map(&then))
    }

    /// A request that makes its call in a way of its own, or expects some failures.
    pub(crate) fn custom<C: Into<Call> + Clone + Send + Sync + 'static>(
        call: C,
        exchange: impl Fn(&mut Client, C) -> Result<Action, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self {
            call: Box::new(call.clone().into()),
            exchange: Arc::new(move |client| exchange(client, call.clone())),
            fallback: Box::default(),
            is_background: false,
        }
    }

    /// The same request, with something to do after saying why it failed.
    pub(crate) fn or_else(self, fallback: impl Into<Action>) -> Self {
        Self { fallback: Box::new(fallback.into()), ..self }
    }

    pub(crate) fn in_background(self) -> Self {
        Self { is_background: true, ..self }
    }

    /// Makes the call, and gives what comes of it.
    pub(crate) fn exchange(self, client: Result<Client, Failure>) -> Action {
        match client.and_then(|mut client| (self.exchange)(&mut client)) {
            Ok(action) => action,
            Err(failure) => self.fail(&failure),
        }
    }

    pub(crate) fn fail(self, failure: &Failure) -> Action {
        Action::refuse(remedies::worded(failure)).then(*self.fallback)
    }
}

impl Action {
    /// Makes a call whose outcome arrives as an event.
    pub(crate) fn send<C: Ask + Clone + Send + Sync + 'static>(call: C) -> Self {
        Request::new(call, |_| Self::Nothing).into()
    }

    /// Reads something that a screen shows.
    pub(crate) fn fetch<C: Ask + Clone + Send + Sync + 'static>(
        call: C,
        update: impl Fn(C::Reply) -> Update + Send + Sync + 'static,
    ) -> Self {
        Request::new(call, move |reply| update(reply).into()).in_background().into()
    }

    pub(crate) fn inform(text: impl Into<String>) -> Self {
        Self::Say(Notice::plain(text))
    }

    pub(crate) fn refuse(reason: impl std::fmt::Display) -> Self {
        Self::Say(Notice::warning(reason))
    }

    pub(crate) fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }
}

impl From<Effect> for Action {
    fn from(effect: Effect) -> Self {
        Self::Effect(effect)
    }
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Effect::Ask(request).into()
    }
}

impl From<Update> for Action {
    fn from(update: Update) -> Self {
        Self::Apply(Box::new(update))
    }
}

impl From<Dialog> for Action {
    fn from(dialog: Dialog) -> Self {
        Self::Dialog(Box::new(dialog))
    }
}

impl From<Gesture> for Action {
    fn from(gesture: Gesture) -> Self {
        Self::Board(gesture)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Screen(command)
    }
}

impl From<Route> for Action {
    fn from(route: Route) -> Self {
        Self::Open(route)
    }
}
