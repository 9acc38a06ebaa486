//! All that a key, a click or a reply can lead to.

use benben_model::Failure;
use benben_model::call::Ask;
use benben_model::documents::DocumentCall;

use crate::boards::Gesture;
use crate::coach::Question;
use crate::led_review::Part;
use crate::screens::{Command, Route};
use crate::{Dialog, Notice, Prompt, Request, Update};

/// Something to do. The session does what it can, and hands the rest to the screen in view.
#[derive(Clone, Default)]
pub enum Action {
    /// Does nothing.
    #[default]
    Nothing,
    /// Does each in turn.
    All(Vec<Action>),
    /// Shows a screen on top of this one.
    Open(Route),
    /// Shows a screen in place of this one.
    Replace(Route),
    /// Closes this screen.
    Back,
    /// Shows some words.
    Say(Notice),
    /// Says why a call failed, in the face's own words.
    Fail(Box<Failure>),
    /// Takes in something that the node has said.
    Apply(Box<Update>),
    /// Has the face do something.
    Effect(Effect),
    /// A gesture on the board in view.
    Board(Gesture),
    /// A move, made on the board in view.
    Play(String),
    /// A move, typed.
    PlayTyped(String),
    /// Leads or follows the review in view, or stops.
    TakePart(Part),
    /// Something else for the screen in view.
    Screen(Command),
}

/// What only a face can do.
#[derive(Clone)]
pub enum Effect {
    /// Make a call, and act on [`Request::answered`].
    Ask(Request),
    /// Read or write documents, and act on [`crate::Documents::answered`].
    Documents(DocumentCall),
    /// Have a question answered off the screen's thread, and act on [`Question::answered`].
    Consult(Box<Question>),
    /// Put a question to the player.
    Dialog(Box<Dialog>),
    /// Help the player to pass this ticket on.
    Share(String),
    /// Call for attention.
    Bell,
    /// Another screen is in view, so any dialog is closed.
    Shown {
        /// Whether it took the place of the one before.
        is_replacement: bool,
    },
    /// The last screen has been closed.
    Quit,
}

impl Action {
    /// Makes a call whose outcome arrives as an event.
    pub fn send(call: impl Ask) -> Self {
        Request::unread(call.into()).into()
    }

    /// Reads something that a screen shows.
    pub fn fetch<C: Ask>(
        call: C,
        update: impl Fn(C::Reply) -> Update + Send + Sync + 'static,
    ) -> Self {
        Request::new(call, move |reply| update(reply).into()).in_background().into()
    }

    /// Tells the player something.
    pub fn inform(text: impl Into<String>) -> Self {
        Self::Say(Notice::plain(text))
    }

    /// Tells the player why not.
    pub fn refuse(reason: impl std::fmt::Display) -> Self {
        Self::Say(Notice::warning(reason))
    }

    /// This, and then another.
    #[must_use]
    pub fn then(self, next: impl Into<Self>) -> Self {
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

impl From<Question> for Action {
    fn from(question: Question) -> Self {
        Effect::Consult(Box::new(question)).into()
    }
}

impl From<Failure> for Action {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

impl From<Update> for Action {
    fn from(update: Update) -> Self {
        Self::Apply(Box::new(update))
    }
}

impl From<Dialog> for Action {
    fn from(dialog: Dialog) -> Self {
        Effect::Dialog(Box::new(dialog)).into()
    }
}

impl From<Prompt> for Action {
    fn from(prompt: Prompt) -> Self {
        Dialog::Prompt(prompt).into()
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
