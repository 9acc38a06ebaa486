//! Small tasks on a board: lessons, puzzles, and a player's own mistakes.

mod done;
pub(crate) mod lesson;
pub(crate) mod mistake;
mod puzzle;

use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::{About, Position, Seat, Setup};

use crate::boards::{Board, Stance};
use crate::coach::{Answer, Question};
use crate::{Action, Documents, State};
pub use benben_bots::puzzle::Grade;
pub(crate) use done::Done;
pub use lesson::Lesson;
use mistake::Mistake;

/// What to say of all the sets.
pub const INTRODUCTION: &str = "Lessons and puzzles are small tasks on the real board. Review a \
    game of yours, and its mistakes join them.";

/// One of a game's lists of exercises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    /// The course.
    Lessons,
    /// The puzzles of one grade.
    Puzzles(Grade),
    /// The costliest moves of the player's own games that have been reviewed.
    Mistakes,
}

impl Set {
    /// From the easiest.
    pub const ALL: [Self; 5] = [
        Self::Lessons,
        Self::Puzzles(Grade::Easy),
        Self::Puzzles(Grade::Medium),
        Self::Puzzles(Grade::Hard),
        Self::Mistakes,
    ];

    /// Its one word, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lessons => "lessons",
            Self::Puzzles(grade) => grade.name(),
            Self::Mistakes => "mistakes",
        }
    }

    /// What to call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Lessons => "Lessons",
            Self::Puzzles(Grade::Easy) => "Easy puzzles",
            Self::Puzzles(Grade::Medium) => "Medium puzzles",
            Self::Puzzles(Grade::Hard) => "Hard puzzles",
            Self::Mistakes => "Your mistakes",
        }
    }

    pub(crate) fn exercises(self, about: &'static About, state: &State) -> Vec<Exercise> {
        match self {
            Self::Lessons => {
                let setup = Setup::standard(about.id, (*about.players.start()).into());
                let board = setup.ok().and_then(|setup| Board::new(&setup.start()));
                board.iter().flat_map(Board::course).map(lesson::exercise).collect()
            }
            Self::Puzzles(grade) => puzzle::exercises(about, grade),
            Self::Mistakes => mistake::exercises(about, &state.documents),
        }
    }
}

/// How far the player has come in a set.
pub struct Tally {
    /// Which one.
    pub set: Set,
    /// How many of its exercises have been done.
    pub done: usize,
    /// How many it has.
    pub all: usize,
}

/// Each of a game's sets that has anything in it.
pub fn tallies(about: &'static About, state: &State) -> Vec<Tally> {
    let done = Done::read(about, &state.documents).unwrap_or_default();
    let tally = |set: Set| {
        let exercises = set.exercises(about, state);
        let count = exercises.iter().filter(|exercise| done.has(exercise)).count();
        Tally { set, done: count, all: exercises.len() }
    };
    Set::ALL.into_iter().map(tally).filter(|tally| tally.all > 0).collect()
}

/// Reads what has been done, and the player's own mistakes.
pub(crate) fn fetch() -> Action {
    Documents::fetch(DOCUMENTS)
}

/// The start of the name of each document of this module.
const DOCUMENTS: &str = "practice-";

/// A task, in words.
pub struct Exercise {
    /// A few words.
    pub title: String,
    /// What there is to know.
    pub idea: String,
    /// What to do.
    pub task: String,
    /// What it is remembered by, once it is done.
    key: String,
    source: Source,
}

enum Source {
    Lesson(&'static Lesson),
    Puzzle(&'static About, usize),
    Mistake(Box<Mistake>),
}

impl Exercise {
    pub(crate) fn begin(&self) -> Option<Box<dyn Attempt>> {
        Some(match &self.source {
            Source::Lesson(lesson) => Box::new(lesson::LessonAttempt::new(lesson)?),
            Source::Puzzle(about, index) => Box::new(puzzle::PuzzleAttempt::new(about, *index)?),
            Source::Mistake(mistake) => Box::new(mistake::Retry::new(Mistake::clone(mistake))?),
        })
    }
}

/// How a try stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The learner is to move.
    Trying,
    /// The coach is looking at their move.
    Judging,
    /// The task is done.
    Done,
    /// It cannot be done any more.
    Missed,
}

/// What comes of asking for a hint.
pub(crate) enum Hint {
    Move(String),
    Ask(Question),
    /// The learner has left the only way that is known.
    Lost,
}

/// One try at an exercise.
pub(crate) trait Attempt {
    /// The position that [`Self::steps`] start from.
    fn first(&self) -> Position;

    fn steps(&self) -> Vec<Step>;

    fn progress(&self) -> Progress;

    /// How the learner stands to the board.
    fn stance(&self) -> Stance;

    /// Takes a legal move, and gives what the coach must be asked about it.
    fn play(&mut self, mv: Word) -> Option<Question>;

    /// Takes an answer, if it is the one that is awaited.
    fn hear(&mut self, _: &Question, _: &Answer) {}

    fn hint(&self) -> Hint;

    /// What to say of the last move, if anything.
    fn outcome(&self) -> Option<String>;

    /// The same, with a verdict before it.
    fn remark(&self) -> Option<String> {
        Some(match self.progress() {
            Progress::Trying => self.outcome()?,
            Progress::Judging => "Let me see…".to_owned(),
            Progress::Done => format!("Well done. {}", self.outcome()?),
            Progress::Missed => format!("Not quite. {}", self.outcome()?),
        })
    }
}

impl Progress {
    fn stance(self, learner: Seat) -> Stance {
        let why_cannot_move = match self {
            Self::Trying => None,
            Self::Judging => Some("your last move is still being looked at"),
            Self::Done | Self::Missed => Some("this try is over"),
        };
        Stance {
            seat: Some(learner),
            why_cannot_move: why_cannot_move.map(str::to_owned),
            pointed: String::new(),
            is_quiz: self != Self::Missed,
        }
    }
}
