//! The thread that answers the coach's questions, so that the screen never waits for one.

use std::sync::mpsc::{self, Sender};

use benben_client::coach::Question;
use benben_platform::process;

use crate::inbox::Inbox;

pub(crate) struct Coach(Sender<Question>);

impl Coach {
    pub(crate) fn start(inbox: &Inbox) -> Self {
        let (sender, questions) = mpsc::channel::<Question>();
        inbox.spawn(move |inbox| {
            // A bot in the daemon may be thinking against its clock.
            process::give_way();
            for question in questions {
                let answer = question.answer();
                inbox.act(question.answered(answer));
            }
        });
        Self(sender)
    }

    pub(crate) fn ask(&self, question: Question) {
        let _ = self.0.send(question);
    }
}
