//! The screens, and the ways to them.

pub mod form;
pub mod game;
pub mod home;
mod knock;
mod learn;
pub mod review;
pub mod tournament;

use benben_export::Study;
use benben_export::notes::Notes;
use benben_model::view::OpenGame;
use benben_model::{Failure, GameView, call, game_title};
use benben_protocol::{GameId, Millis};
use benben_rules::About;

use crate::practice::{self, Set};
use crate::{Action, Playfield, State, Update, coach, naming};
use form::Form;
use game::Game;
pub use knock::{Answer, Knock};
pub use learn::Learn;
pub use review::Review;
use review::{Edit, Origin};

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
    /// The same for a record that has been checked.
    Record(Box<GameView>),
    /// The same for an SGF file.
    Unsigned(Box<Study>),
    /// Each game's lessons and puzzles.
    Courses,
    /// One of a game's sets of exercises.
    Learn(&'static About, Set),
    /// An event's pairings and table.
    Tournament(GameId),
}

impl Route {
    /// Where a ticket has led.
    pub fn joined(game: &GameView) -> Self {
        if game.is_tournament { Self::Tournament(game.id) } else { Self::Game(game.id) }
    }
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
    /// Gives the coach's answer to a question.
    Coached(Box<(coach::Question, coach::Answer)>),
    /// Starts trying moves in a review.
    Try,
    /// Asks for a better move than the last of so many steps.
    Retry(usize),
    /// Changes a review's notes.
    Note(Edit),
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
    Tournament(GameId),
}

impl Screen {
    pub(crate) fn open(route: Route, state: &State) -> Result<Self, Failure> {
        let review = |view, origin| Review::new(view, origin, Notes::default()).map(Box::new);
        Ok(match route {
            Route::Home => Self::Home,
            Route::NewGame => Self::Form(Form::new(None)),
            Route::Resume(view) => Self::Form(Form::new(Some(view))),
            Route::Knock(offer) => Self::Knock(Box::new(Knock::new(*offer))),
            Route::Game(id) => Self::Game(Box::new(Game::new(id))),
            Route::Review(view) => Self::Review(review(*view, Origin::Node)?),
            Route::Record(view) => Self::Review(review(*view, Origin::Record)?),
            Route::Unsigned(study) => Self::Review(Box::new(Review::unsigned(*study)?)),
            Route::Courses => Self::Courses,
            Route::Learn(about, set) => Self::Learn(Box::new(Learn::new(about, set, state)?)),
            Route::Tournament(id) => Self::Tournament(id),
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
                let which = match review.origin() {
                    Origin::Unsigned(_) => "unsigned".to_owned(),
                    _ => view.id.short(),
                };
                format!("Review · {} · {which}", game_title(view.game.as_str()))
            }
            Self::Courses => "Learn".to_owned(),
            Self::Learn(learn) => learn.title(),
            Self::Tournament(id) => match state.tournament(*id) {
                Some(event) => format!("{} · {}", event.name, id.short()),
                None => id.short(),
            },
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
            Self::Review(review) => review.act(state, action),
            Self::Learn(learn) => learn.act(state, action),
            Self::Home | Self::Courses | Self::Tournament(_) => Action::Nothing,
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
        match state.game(game.id()) {
            Some(hall) if hall.is_tournament => Some(Route::joined(hall)),
            _ => state.replacement(game.id()).map(Route::Game),
        }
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
            Self::Review(review) => review.needs(),
            Self::Courses | Self::Learn(_) => practice::fetch(),
            Self::Tournament(id) => tournament::needs(*id),
            Self::Knock(_) => Action::Nothing,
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
