//! The screens, and the ways to them.

mod courses;
mod form;
mod game;
mod home;
mod knock;
mod learn;
mod review;

use std::time::Duration;

use benben_api::view::OpenGame;
use benben_api::{Failure, GameView};
use benben_protocol::GameId;
use benben_rules::About;
use ratatui::layout::Rect;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::Binding;
use crate::state::DaemonState;

pub(crate) use knock::Answer;

/// All that fills the terminal between the title and the keys.
pub(crate) trait Screen {
    fn title(&self, state: &DaemonState) -> String;

    /// Every key that works now, the most useful first.
    fn keys(&self, state: &DaemonState) -> Vec<Binding>;

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect);

    /// Does what the app could not, and gives what follows from it.
    fn act(&mut self, state: &DaemonState, action: Action) -> Action;

    /// Takes in a change to the state.
    fn sync(&mut self, _: &DaemonState) {}

    /// The screen that is to take its place, since what it shows has been replaced.
    fn redirect(&self, _: &DaemonState) -> Option<Route> {
        None
    }

    /// What to do once, when it is opened.
    fn opened(&self) -> Action {
        Action::Nothing
    }

    /// What to ask the daemon on coming into view, and again of each new daemon.
    fn needs(&self) -> Action {
        Action::Nothing
    }

    /// What to ask besides, and again whenever the lobby or the challenges change.
    fn listings(&self) -> Action {
        Action::Nothing
    }

    /// How soon the passing of time alone changes something.
    fn wake_in(&self, _: &DaemonState) -> Option<Duration> {
        None
    }
}

/// A screen to open.
#[derive(Clone)]
pub(crate) enum Route {
    Home,
    NewGame,
    Resume(Box<GameView>),
    Knock(Box<OpenGame>),
    Game(GameId),
    Review(Box<GameView>),
    Courses,
    Learn(&'static About),
}

/// What a screen's keys and clicks tell it.
#[derive(Clone)]
pub(crate) enum Command {
    /// Moves through its rows, moves or lessons.
    Step(isize),
    /// Goes to one of them.
    Select(usize),
    /// Sets a field of a form.
    Answer { field: String, value: String },
    /// Asks for a hint.
    Hint,
    /// Shows a hint for a game's position at a ply. The player may have moved on to another.
    Hinted { id: GameId, ply: u32, text: String },
    /// Shows all that has been said.
    Transcript,
    /// Says how the knock at a game stands.
    Knock(GameId, Answer),
    /// Starts trying moves in a review.
    Try,
    /// Takes back a move that was tried.
    Undo,
    /// Starts again: a lesson, a knock, or the moves that were tried.
    Reset,
}

impl Route {
    pub(crate) fn open(self) -> Result<Box<dyn Screen>, Failure> {
        Ok(match self {
            Self::Home => Box::new(home::Home::default()),
            Self::NewGame => Box::new(form::Form::new(form::NewGame)),
            Self::Resume(view) => Box::new(form::Form::new(form::Resume(*view))),
            Self::Knock(offer) => Box::new(knock::Knock::new(*offer)),
            Self::Game(id) => Box::new(game::Game::new(id)),
            Self::Review(view) => Box::new(review::Review::new(*view)?),
            Self::Courses => Box::new(courses::Courses::default()),
            Self::Learn(about) => Box::new(learn::Learn::new(about)?),
        })
    }
}
