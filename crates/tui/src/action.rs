//! All that a key, a click or a reply can lead to in a terminal.

use benben_client::coach::Question;
use benben_client::{Action as Shared, Request};
use benben_model::documents::DocumentCall;

use crate::dialog::{Dialog, Page};

/// Something to do.
#[derive(Clone, Default)]
pub(crate) enum Action {
    #[default]
    Nothing,
    All(Vec<Action>),
    /// What any face would do, which is the session's business.
    Shared(Shared),
    Help,
    Dialog(Box<Dialog>),
    /// Shows all that has been said at the game in view.
    Transcript,
    /// Closes the dialog.
    Dismiss,
    /// Moves through the rows of a list.
    Step(isize),
    /// Goes to one of them.
    Select(usize),
    /// Text that was pasted with no prompt open.
    Paste(String),
    Effect(Effect),
}

/// What only the outside world can do.
#[derive(Clone)]
pub(crate) enum Effect {
    Ask(Request),
    Documents(DocumentCall),
    Consult(Box<Question>),
    Copy(String),
    Bell,
    Repaint,
    Suspend,
    Quit,
}

impl Action {
    pub(crate) fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }
}

impl<T: Into<Shared>> From<T> for Action {
    fn from(shared: T) -> Self {
        Self::Shared(shared.into())
    }
}

impl From<Effect> for Action {
    fn from(effect: Effect) -> Self {
        Self::Effect(effect)
    }
}

impl From<Page> for Action {
    fn from(page: Page) -> Self {
        Self::Dialog(Box::new(Dialog::Page(page)))
    }
}
