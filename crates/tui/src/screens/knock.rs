//! Waiting for the host of a private game to open the door.

use benben_api::view::OpenGame;
use benben_api::{Code, call, game_title, waiting};
use benben_protocol::{GameId, Millis};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Command, Route, Screen};
use crate::action::{Action, Request};
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::state::DaemonState;
use crate::{chrome, theme};

/// The daemon is asked to wait this long at a time, so that it stops soon after the screen closes.
const ROUND: Millis = Millis::seconds(3);

pub(super) struct Knock {
    offer: OpenGame,
    words: Option<String>,
    has_failed: bool,
}

/// How a knock stands.
#[derive(Clone)]
pub(crate) enum Answer {
    /// The host has heard it, and sees these words.
    Words(String),
    NotYet,
    /// The player is in this game.
    Admitted(GameId),
    Failed,
}

impl Knock {
    pub(super) fn new(offer: OpenGame) -> Self {
        Self { offer, words: None, has_failed: false }
    }

    fn knock(&self) -> Action {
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
        let request = Request::custom(entry, move |daemon, entry| {
            let answer = match waiting::enter(daemon, entry) {
                Ok(game) => Answer::Admitted(game.id),
                Err(failure) if failure.code == Code::TIMEOUT => Answer::NotYet,
                Err(failure) => return Err(failure),
            };
            Ok(Command::Knock(id, answer).into())
        });
        request.or_else(Command::Knock(id, Answer::Failed)).into()
    }
}

impl Screen for Knock {
    fn title(&self, _: &DaemonState) -> String {
        format!("Knocking · {}", game_title(self.offer.game.as_str()))
    }

    fn keys(&self, _: &DaemonState) -> Vec<Binding> {
        Vec::from_iter(self.has_failed.then(|| keys::enter("knock again", Command::Reset)))
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let [body, message] = chrome::page(area);
        let left = canvas.heading(body, "A private game");
        let left = canvas.paragraph(left, &self.offer.describe(), theme::PLAIN);
        let left = canvas.skip(left);
        let host = &self.offer.name;
        if let Some(words) = &self.words {
            let advice = format!(
                "Tell {host} these words. Their screen shows the same ones beside your name."
            );
            let left = canvas.paragraph(left, &advice, theme::PLAIN);
            let words = Line::styled(benben_protocol::printable(words), theme::ACCENT).centered();
            canvas.lines(left, [Line::default(), words]);
        }
        let words = if self.has_failed {
            "You were not let in.".to_owned()
        } else {
            format!("Waiting for {host} to let you in…")
        };
        chrome::message(canvas, message, state, &words, theme::PLAIN);
    }

    fn act(&mut self, _: &DaemonState, action: Action) -> Action {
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

    fn opened(&self) -> Action {
        self.knock()
    }
}
