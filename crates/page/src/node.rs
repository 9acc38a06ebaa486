//! The page's questions to its node, until they are answered.

use std::collections::BTreeMap;
use std::rc::Rc;

use benben_client::{Refreshes, Request};
use benben_model::call::{self, Call};
use benben_model::documents::DocumentCall;
use benben_model::page::{Absence, FromPage, Number, Place, Question};
use benben_model::{Code, Failure};
use benben_protocol::GameId;

/// Past this many open questions, the node is not answering, and more would not help.
const MOST_OPEN: usize = 64;

/// Why a question is asked.
#[derive(Clone)]
pub(crate) enum Errand {
    /// For the session.
    Request(Request),
    Documents(DocumentCall),
    SaveRecord(GameId),
    SaveSgf(GameId),
    SaveBackup,
    Restore {
        base64: Rc<str>,
        replace: bool,
    },
}

impl Errand {
    fn question(&self) -> Question {
        match self {
            Self::Request(request) => Question::Call(Box::new(request.call().clone())),
            Self::Documents(call) => Question::Documents(call.clone()),
            Self::SaveRecord(id) | Self::SaveSgf(id) => {
                let export = call::Export { id: Some(id.to_string()), no_chat: false };
                Question::Call(Box::new(export.into()))
            }
            Self::SaveBackup => Question::Backup,
            Self::Restore { base64, replace } => {
                Question::Restore { base64: base64.to_string(), replace: *replace }
            }
        }
    }

    fn is_refresh(&self) -> bool {
        match self {
            Self::Request(request) => request.is_background(),
            other => matches!(other, Self::Documents(DocumentCall::Read(_))),
        }
    }
}

/// The way to the node.
#[derive(Default)]
pub(crate) struct Node {
    send: Option<Rc<dyn Fn(FromPage)>>,
    /// Where it was last found.
    place: Option<Place>,
    absence: Option<Absence>,
    open: BTreeMap<Number, Errand>,
    /// What the player asked before the node first answered.
    early: Vec<Errand>,
    refreshes: Refreshes,
    asked: u32,
}

impl Node {
    pub(crate) fn connect(&mut self, send: Rc<dyn Fn(FromPage)>) {
        self.send = Some(send);
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    pub(crate) fn absence(&self) -> Option<&Absence> {
        self.absence.as_ref()
    }

    /// Asks something, or gives it back with the reason why it cannot be asked.
    pub(crate) fn ask(&mut self, errand: Errand) -> Option<(Errand, Failure)> {
        let is_here = self.place.is_some() && self.absence.is_none();
        match errand {
            // Every refresh is made again when the node is ready.
            _ if errand.is_refresh() && !is_here => {}
            Errand::Request(request) if request.is_background() => {
                if let Some(request) = self.refreshes.offer(request) {
                    self.send(Errand::Request(request));
                }
            }
            _ if self.open.len() + self.early.len() >= MOST_OPEN => {
                let message = "that was not sent, since what came before has no answer yet";
                return Some((errand, Failure::new(Code::LIMIT, message)));
            }
            _ if is_here => self.send(errand),
            _ => match &self.absence {
                Some(absence) => {
                    return Some((errand, Failure::new(Code::DAEMON, explain(absence))));
                }
                None => self.early.push(errand),
            },
        }
        None
    }

    /// Gives the errand that has been answered.
    pub(crate) fn answered(&mut self, number: Number) -> Option<Errand> {
        let errand = self.open.remove(&number)?;
        if let Errand::Request(request) = &errand
            && request.is_background()
            && let Some(next) = self.refreshes.finish(request.call())
        {
            self.send(Errand::Request(next));
        }
        Some(errand)
    }

    /// Withdraws the knocks, which end with their screen.
    pub(crate) fn stop_knocking(&mut self) {
        let is_knock = |_: &Number, errand: &mut Errand| matches!(errand, Errand::Request(request) if matches!(request.call(), Call::Enter(_)));
        for (number, _) in self.open.extract_if(.., is_knock) {
            if let Some(send) = &self.send {
                send(FromPage::Withdraw(number));
            }
        }
    }

    pub(crate) fn arrived(&mut self, place: Place) {
        (self.place, self.absence) = (Some(place), None);
        std::mem::take(&mut self.early).into_iter().for_each(|errand| self.send(errand));
    }

    /// Gives the player's errands that will now have no answer, and why.
    pub(crate) fn left(&mut self, absence: Absence) -> (Vec<Errand>, Failure) {
        let mut lost: Vec<_> = std::mem::take(&mut self.open).into_values().collect();
        lost.retain(|errand| !errand.is_refresh());
        let message = if absence == Absence::Reconnecting {
            "the connection dropped before the answer came; see whether it was done".to_owned()
        } else {
            lost.append(&mut self.early);
            explain(&absence)
        };
        (self.absence, self.refreshes) = (Some(absence), Refreshes::default());
        (lost, Failure::new(Code::DAEMON, message))
    }

    fn send(&mut self, errand: Errand) {
        let Some(send) = &self.send else { return };
        self.asked = self.asked.wrapping_add(1);
        send(FromPage::Ask(Number(self.asked), errand.question()));
        self.open.insert(Number(self.asked), errand);
    }
}

/// The cause, and the way out.
pub(crate) fn explain(absence: &Absence) -> String {
    match absence {
        Absence::Reconnecting => "Reconnecting…".to_owned(),
        Absence::Locked => {
            "This page is not let in to your games. Run `benben web` to open it again.".to_owned()
        }
        Absence::NoStorage(cause) => format!(
            "This browser will not store your games ({cause}), so nothing is signed. Allow \
             storage for this site or make room, and reload. Lessons and records still work."
        ),
    }
}
