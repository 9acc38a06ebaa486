//! Waiting for the host of a private game to open the door.

use benben_model::view::OpenGame;
use benben_model::{Code, call};
use benben_protocol::{GameId, Millis, printable};

use super::{Command, Route};
use crate::{Action, Request};

/// The node is asked to wait this long at a time, so that it stops soon after the screen closes.
const ROUND: Millis = Millis::seconds(3);

/// A knock at a private game. [`Command::Reset`] knocks again.
pub struct Knock {
    offer: OpenGame,
    words: Option<String>,
    has_failed: bool,
}

/// How a knock stands.
#[derive(Clone)]
pub enum Answer {
    /// The host has heard it, and sees these words.
    Words(String),
    /// The host has not answered.
    NotYet,
    /// The player is in this game.
    Admitted(GameId),
    /// The player was not let in.
    Failed,
}

impl Knock {
    pub(super) fn new(offer: OpenGame) -> Self {
        Self { offer, words: None, has_failed: false }
    }

    /// The game.
    pub fn offer(&self) -> &OpenGame {
        &self.offer
    }

    /// What to do with the words, and the words, once the host has heard the knock.
    pub fn words(&self) -> Option<(String, String)> {
        let host = &self.offer.name;
        let advice =
            format!("Tell {host} these words. Their screen shows the same ones beside your name.");
        Some((advice, printable(self.words.as_ref()?)))
    }

    /// Whether it is over, and the player is not in.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// How it stands, as a sentence.
    pub fn standing(&self) -> String {
        if self.has_failed {
            "You were not let in.".to_owned()
        } else {
            format!("Waiting for {} to let you in…", self.offer.name)
        }
    }

    pub(super) fn knock(&self) -> Action {
        let id = self.offer.id;
        let request = Request::new(call::Knock { id: id.to_string() }, move |knocked| {
            Command::Knock(id, Answer::Words(knocked.words)).into()
        });
        request.or_else(Command::Knock(id, Answer::Failed)).into()
    }

    fn wait(&self) -> Action {
        let id = self.offer.id;
        let entry =
            call::Enter { id: id.to_string(), timeout_ms: Some(ROUND), ..Default::default() };
        let request = Request::expecting(entry, move |entered| {
            let answer = match entered {
                Ok(game) => Answer::Admitted(game.id),
                Err(failure) if failure.code == Code::TIMEOUT => Answer::NotYet,
                Err(failure) => return Err(failure),
            };
            Ok(Command::Knock(id, answer).into())
        });
        request.or_else(Command::Knock(id, Answer::Failed)).into()
    }

    pub(super) fn act(&mut self, action: Action) -> Action {
        match action {
            Action::Screen(Command::Reset) => {
                self.has_failed = false;
                self.knock()
            }
            Action::Screen(Command::Knock(id, answer)) if id == self.offer.id => match answer {
                Answer::Words(words) => {
                    self.words = Some(words);
                    self.wait()
                }
                Answer::NotYet => self.wait(),
                Answer::Admitted(game) => Action::Replace(Route::Game(game)),
                Answer::Failed => {
                    self.has_failed = true;
                    Action::Nothing
                }
            },
            _ => Action::Nothing,
        }
    }
}
