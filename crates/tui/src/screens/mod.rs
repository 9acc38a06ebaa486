//! Each screen's picture and keys.

mod courses;
mod form;
mod game;
mod home;
mod knock;
mod learn;
mod review;
mod tournament;

use benben_client::screens::Screen;
use benben_client::{State, led_review};
use ratatui::layout::Rect;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::Binding;
use crate::selection::Selection;
use crate::{Look, controls};
pub(crate) use game::transcript;

/// A screen, with all that the terminal needs to show it.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) screen: &'a Screen,
    pub(crate) state: &'a State,
    pub(crate) selection: &'a Selection,
    pub(crate) look: Look,
}

impl Shown<'_> {
    /// What tells each row of its list from the others.
    pub(crate) fn rows(self) -> Vec<String> {
        match self.screen {
            Screen::Home => home::row_keys(self.state),
            Screen::Form(form) => {
                form.fill(self.state).fields.into_iter().map(|field| field.id).collect()
            }
            Screen::Courses => benben_rules::games().map(|about| about.id.to_owned()).collect(),
            Screen::Tournament(id) => tournament::row_keys(self.state, *id),
            _ => Vec::new(),
        }
    }

    pub(crate) fn selected(self) -> usize {
        self.selection.index(&self.rows())
    }

    /// Every key that works now, the most useful first.
    pub(crate) fn keys(self) -> Vec<Binding> {
        let mut keys = self.own_keys();
        let led = led_review::controls(self.state, self.screen).into_iter().map(controls::key);
        let is_led = led_review::status(self.state, self.screen).is_some();
        let place = if is_led { 0 } else { keys.len().min(2) };
        keys.splice(place..place, led);
        keys
    }

    fn own_keys(self) -> Vec<Binding> {
        let Self { state, look, .. } = self;
        match self.screen {
            Screen::Home => home::keys(state, self.selected()),
            Screen::Form(form) => form::keys(form, state, self.selected()),
            Screen::Knock(knock) => knock::keys(knock),
            Screen::Game(game) => game::keys(game, state, look),
            Screen::Review(review) => review::keys(review, look),
            Screen::Courses => courses::keys(state, self.selected()),
            Screen::Tournament(id) => tournament::keys(state, *id, self.selected()),
            Screen::Learn(learn) => learn::keys(learn, look),
        }
    }

    /// Fills the terminal between the title and the keys.
    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect) {
        let state = self.state;
        match self.screen {
            Screen::Home => home::draw(state, self.selected(), canvas, area),
            Screen::Form(form) => form::draw(form, state, self.selected(), canvas, area),
            Screen::Knock(knock) => knock::draw(knock, state, canvas, area),
            Screen::Game(game) => game::draw(game, state, canvas, area),
            Screen::Review(review) => review::draw(review, state, canvas, area),
            Screen::Courses => courses::draw(state, self.selected(), canvas, area),
            Screen::Tournament(id) => tournament::draw(state, *id, self.selected(), canvas, area),
            Screen::Learn(learn) => learn::draw(learn, state, canvas, area),
        }
    }

    /// What a paste does with no prompt open.
    pub(crate) fn pasted(self, text: &str) -> Action {
        match self.screen {
            Screen::Home => benben_client::offers::ticket_prompt(false).with(text).into(),
            _ => Action::Nothing,
        }
    }
}
