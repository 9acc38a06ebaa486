//! All that can happen to the page.

use std::rc::Rc;

use benben_client::Action;
use benben_client::coach::Answer;
use benben_model::page::{FromPage, ToPage};

use crate::boards::Input;
use crate::files::FileKind;
use crate::modal::Modal;
use crate::node::Errand;
use crate::preferences::Preference;

#[derive(Clone)]
pub(crate) enum Message {
    /// This is the way to the node.
    Connected(Rc<dyn Fn(FromPage)>),
    Node(ToPage),
    /// The browser has gone to another address.
    Navigated,
    /// Time has passed, or the window has changed its size.
    Redraw,
    /// What any face would do, which is the session's business.
    Act(Action),
    Board(Input),
    /// A key that nothing else has taken.
    Key(web_sys::KeyboardEvent),
    Show(Box<Modal>),
    /// Closes the dialog, and goes on.
    Close(Box<Message>),
    Errand(Errand),
    Prefer(Preference),
    /// A file has been chosen or dropped.
    Open(FileKind, web_sys::File),
    /// A record or an SGF file has been read, and is yet to be checked.
    Record(String),
    /// The coach has answered the oldest question, or has stopped.
    Coached(Option<Box<Answer>>),
    /// Saves the game in review as SGF, given its record if the node holds it.
    SaveSgf(Option<String>),
}

impl<T: Into<Action>> From<T> for Message {
    fn from(action: T) -> Self {
        Self::Act(action.into())
    }
}

impl From<Modal> for Message {
    fn from(modal: Modal) -> Self {
        Self::Show(Box::new(modal))
    }
}

impl From<Input> for Message {
    fn from(input: Input) -> Self {
        Self::Board(input)
    }
}
