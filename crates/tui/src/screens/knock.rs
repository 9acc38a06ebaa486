//! Waiting for the host of a private game to open the door.

use std::time::{Duration, Instant};

use benben_api::view::{Knocked, OpenGame};
use benben_api::{call, titled};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Command, Screen};
use crate::action::{Action, Request};
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::state::DaemonState;
use crate::{chrome, offers, theme};

/// The ticket comes as the answer to a knock, so a knock is repeated until it does.
const REPEAT: Duration = Duration::from_secs(1);

pub(super) struct Knock {
    offer: OpenGame,
    words: Option<String>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// It is time to knock at this instant, or at once.
    Due(Option<Instant>),
    Asking,
    Failed,
}

impl Knock {
    pub(super) fn new(offer: OpenGame) -> Self {
        Self { offer, words: None, state: State::Due(None) }
    }

    fn knock(&mut self) -> Action {
        self.state = State::Asking;
        let answer = |knocked: Knocked| match knocked.ticket {
            Some(ticket) => {
                offers::join(ticket, false, Action::Replace).or_else(Command::TurnedAway).into()
            }
            None => Command::Knocked(knocked.words).into(),
        };
        Request::new(call::Knock { id: self.offer.id.to_string() }, answer)
            .or_else(Command::TurnedAway)
            .into()
    }
}

impl Screen for Knock {
    fn title(&self, _: &DaemonState) -> String {
        format!("Knocking · {}", titled(self.offer.game.as_str()))
    }

    fn keys(&self, _: &DaemonState) -> Vec<Binding> {
        Vec::from_iter(
            (self.state == State::Failed).then(|| keys::enter("knock again", Action::Wake)),
        )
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
        let words = match self.state {
            State::Failed => "You were not let in.".to_owned(),
            _ => format!("Waiting for {host} to let you in…"),
        };
        chrome::message(canvas, message, state, &words, theme::PLAIN);
    }

    fn act(&mut self, state: &DaemonState, action: Action) -> Action {
        match action {
            Action::Wake => return self.knock(),
            Action::Screen(Command::Knocked(words)) => {
                (self.words, self.state) =
                    (Some(words), State::Due(Some(state.now.steady + REPEAT)));
            }
            Action::Screen(Command::TurnedAway) => self.state = State::Failed,
            _ => {}
        }
        Action::Nothing
    }

    fn wake_in(&self, state: &DaemonState) -> Option<Duration> {
        let State::Due(at) = self.state else { return None };
        Some(at.map_or(Duration::ZERO, |at| at.saturating_duration_since(state.now.steady)))
    }
}
