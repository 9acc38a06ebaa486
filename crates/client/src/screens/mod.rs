//! The screens, and the ways to them.

pub mod form;
pub mod game;
pub mod home;
mod knock;
mod learn;
mod review;

use benben_model::view::OpenGame;
use benben_model::{Failure, GameView, call, game_title};
use benben_protocol::{GameId, Millis};
use benben_rules::About;

use crate::{Action, Playfield, State, Update, naming};
use form::Form;
use game::Game;
pub use knock::{Answer, Knock};
pub use learn::Learn;
pub use review::Review;

/// A screen to open.
#[derive(Clone)]
pub enum Route {
    /// Games, challenges, ways to start, the lobby and history.
    Home,
    /// The form for a new game.
    NewGame,
    /// The form for going on from a game that has stalled.
    Resume(Box<GameView>),
    /// Waiting at the door of a private game.
    Knock(Box<OpenGame>),
    /// A game's waiting room, board and result.
    Game(GameId),
    /// A game, move by move.
    Review(Box<GameView>),
    /// The list of courses.
    Courses,
    /// A game's course.
    Learn(&'static About),
}

/// What a screen is told, besides gestures and moves.
#[derive(Clone)]
pub enum Command {
    /// Moves through its moves or lessons.
    Step(isize),
    /// Goes to one of them.
    Select(usize),
    /// Sets a field of a form.
    Answer {
        /// The field's id.
        field: String,
        /// Its answer.
        value: String,
    },
    /// Asks for a hint.
    Hint,
    /// Shows a hint. The player may have moved on to another position.
    Hinted {
        /// The game that it is for.
        id: GameId,
        /// The number of moves that stood.
        ply: u32,
        /// The move.
        text: String,
    },
    /// Says how the knock at a game stands.
    Knock(GameId, Answer),
    /// Says that the state holds the documents that were asked for.
    DocumentsRead,
    /// Starts trying moves in a review.
    Try,
    /// Takes back a move that was tried.
    Undo,
    /// Starts again: a lesson, a knock, or the moves that were tried.
    Reset,
}

/// A screen that is open.
#[allow(missing_docs, reason = "they are those of the routes")]
pub enum Screen {
    Home,
    Form(Form),
    Knock(Box<Knock>),
    Game(Box<Game>),
    Review(Box<Review>),
    Courses,
    Learn(Box<Learn>),
}

impl Screen {
    pub(crate) fn open(route: Route) -> Result<Self, Failure> {
        Ok(match route {
            Route::Home => Self::Home,
            Route::NewGame => Self::Form(Form::new(None)),
            Route::Resume(view) => Self::Form(Form::new(Some(view))),
            Route::Knock(offer) => Self::Knock(Box::new(Knock::new(*offer))),
            Route::Game(id) => Self::Game(Box::new(Game::new(id))),
            Route::Review(view) => Self::Review(Box::new(Review::new(*view)?)),
            Route::Courses => Self::Courses,
            Route::Learn(about) => Self::Learn(Box::new(Learn::new(about)?)),
        })
    }

    /// What to call it.
    pub fn title(&self, state: &State) -> String {
        match self {
            Self::Home => match &state.profile {
                Some(profile) => format!("Home · {}", profile.name),
                None => "Home".to_owned(),
            },
            Self::Form(form) => match form.resumed() {
                Some(view) => format!("Resume {} as a new game", view.id.short()),
                None => "New game".to_owned(),
            },
            Self::Knock(knock) => format!("Knocking · {}", game_title(knock.offer().game.as_str())),
            Self::Game(game) => game.title(state),
            Self::Review(review) => {
                let view = review.view();
                format!("Review · {} · {}", game_title(view.game.as_str()), view.id.short())
            }
            Self::Courses => "Learn".to_owned(),
            Self::Learn(learn) => learn.title(),
        }
    }

    /// Its board, if it has one.
    pub fn field(&self) -> Option<&Playfield> {
        match self {
            Self::Game(game) => game.field(),
            Self::Review(review) => Some(review.field()),
            Self::Learn(learn) => Some(learn.field()),
            _ => None,
        }
    }

    /// Does what the session could not, and gives what follows from it.
    pub(crate) fn act(&mut self, state: &State, action: Action) -> Action {
        match self {
            Self::Form(form) => form.act(action),
            Self::Knock(knock) => knock.act(action),
            Self::Game(game) => game.act(state, action),
            Self::Review(review) => review.act(action),
            Self::Learn(learn) => learn.act(action),
            Self::Home | Self::Courses => Action::Nothing,
        }
    }

    /// Takes in a change to the state.
    pub(crate) fn sync(&mut self, state: &State) {
        if let Self::Game(game) = self {
            game.sync(state);
        }
    }

    /// The screen that is to take its place, since what it shows has been replaced.
    pub(crate) fn redirect(&self, state: &State) -> Option<Route> {
        let Self::Game(game) = self else { return None };
        state.replacement(game.id()).map(Route::Game)
    }

    /// What to do once, when it is opened.
    pub(crate) fn opened(&self) -> Action {
        if let Self::Knock(knock) = self { knock.knock() } else { Action::Nothing }
    }

    /// What to ask on coming into view, and again of each new node.
    pub(crate) fn needs(&self) -> Action {
        match self {
            Self::Home => naming::fetch().then(Action::fetch(call::Games {}, Update::Games)),
            Self::Form(_) => Action::fetch(call::Friends {}, Update::Friends),
            Self::Game(game) => game.needs(),
            _ => Action::Nothing,
        }
    }

    /// What to ask besides, and again whenever the lobby or the challenges change.
    pub(crate) fn listings(&self) -> Action {
        let challenges = Action::fetch(call::Challenges {}, Update::Challenges);
        match self {
            Self::Home => challenges.then(Action::fetch(call::Lobby {}, Update::Lobby)),
            Self::Game(_) => challenges,
            _ => Action::Nothing,
        }
    }

    /// How soon the passing of time alone changes something.
    pub(crate) fn wake_in(&self, state: &State) -> Option<Millis> {
        if let Self::Game(game) = self { game.wake_in(state) } else { None }
    }
}

/// An index into `count` items, moved by `step` and stopped at the ends.
pub fn stepped(index: usize, step: isize, count: usize) -> usize {
    index.saturating_add_signed(step).min(count.saturating_sub(1))
}
