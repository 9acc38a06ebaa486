//! One exercise after another, on the real board.

use benben_model::{Code, Failure, defaults};
use benben_rules::About;

use super::{Command, Route, stepped};
use crate::coach::{Answer, Question};
use crate::practice::{Attempt, Done, Exercise, Grade, Hint, Progress, Set};
use crate::{Action, Playfield, State, Verb, offers};

/// A set of exercises. [`Command::Step`] and [`Command::Select`] go to another of them.
pub struct Learn {
    about: &'static About,
    set: Set,
    exercises: Vec<Exercise>,
    done: Done,
    index: usize,
    /// Whether the player has done anything here, after which the place is theirs to choose.
    has_begun: bool,
    attempt: Box<dyn Attempt>,
    field: Playfield,
}

impl Learn {
    pub(super) fn new(about: &'static About, set: Set, state: &State) -> Result<Self, Failure> {
        let exercises = set.exercises(about, state);
        let done = Done::read(about, &state.documents).unwrap_or_default();
        let index = first_to_do(&exercises, &done);
        let (attempt, field) = begin(&exercises, index)?;
        let mut learn =
            Self { about, set, exercises, done, index, has_begun: false, attempt, field };
        learn.show("");
        Ok(learn)
    }

    /// The game that it teaches.
    pub fn about(&self) -> &'static About {
        self.about
    }

    /// Which of the game's sets it is.
    pub fn set(&self) -> Set {
        self.set
    }

    /// Each exercise, and whether it has been done.
    pub fn exercises(&self) -> impl Iterator<Item = (&Exercise, bool)> {
        self.exercises.iter().map(|exercise| (exercise, self.done.has(exercise)))
    }

    /// Where in the set the exercise in hand is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether no exercise follows it.
    pub fn is_last(&self) -> bool {
        self.index + 1 == self.exercises.len()
    }

    /// The exercise in hand.
    pub fn exercise(&self) -> &Exercise {
        &self.exercises[self.index]
    }

    /// How the try at it stands.
    pub fn progress(&self) -> Progress {
        self.attempt.progress()
    }

    /// How the last move went, if there is anything to say.
    pub fn remark(&self) -> Option<String> {
        self.attempt.remark()
    }

    /// The board.
    pub fn field(&self) -> &Playfield {
        &self.field
    }

    /// What comes next, once a try is over.
    pub fn onward(&self) -> Option<(Verb, Action)> {
        let next = Command::Step(1).into();
        let go_to = |grade| Action::Replace(Route::Learn(self.about, Set::Puzzles(grade)));
        Some(match (self.progress(), self.set, self.is_last()) {
            (Progress::Trying | Progress::Judging, ..) => return None,
            (Progress::Missed, ..) => (Verb::TryAgain, Command::Reset.into()),
            (_, Set::Lessons, false) => (Verb::NextLesson, next),
            (_, _, false) => (Verb::NextPuzzle, next),
            (_, Set::Puzzles(Grade::Easy), _) => (Verb::NextPuzzle, go_to(Grade::Medium)),
            (_, Set::Puzzles(Grade::Medium), _) => (Verb::NextPuzzle, go_to(Grade::Hard)),
            _ => {
                let game = offers::play_bots(defaults::first_game(self.about), Action::Replace);
                (Verb::PlayComputer, game)
            }
        })
    }

    pub(super) fn title(&self) -> String {
        let (game, number, count) = (self.about.title, self.index + 1, self.exercises.len());
        match self.set {
            Set::Lessons => format!("Learn {game} · lesson {number} of {count}"),
            set => format!("{game} · {} · {number} of {count}", set.title()),
        }
    }

    pub(super) fn act(&mut self, state: &State, action: Action) -> Action {
        self.has_begun |= !matches!(action, Action::Screen(Command::DocumentsRead));
        match action {
            Action::Board(gesture) => self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => match self.field.check_word(&text) {
                Ok(mv) => {
                    let question = self.attempt.play(mv);
                    self.settle(state).then(question.map(Action::from).unwrap_or_default())
                }
                Err(reason) => Action::refuse(reason),
            },
            Action::Screen(Command::Step(by)) => {
                self.go_to(stepped(self.index, by, self.exercises.len()))
            }
            Action::Screen(Command::Select(index)) => self.go_to(index),
            Action::Screen(Command::Reset) => self.go_to(self.index),
            Action::Screen(Command::Hint) if self.progress() == Progress::Trying => {
                match self.attempt.hint() {
                    Hint::Move(hint) => self.point_at(&hint),
                    Hint::Ask(question) => question.into(),
                    Hint::Lost => {
                        Action::inform("You have gone another way. To get a hint, start over.")
                    }
                }
            }
            Action::Screen(Command::Coached(both)) => self.hear(state, both.0, both.1),
            Action::Screen(Command::DocumentsRead) => {
                let saved = self.done.merge(self.about, &state.documents);
                if self.has_begun {
                    return saved;
                }
                saved.then(self.go_to(first_to_do(&self.exercises, &self.done)))
            }
            _ => Action::Nothing,
        }
    }

    fn hear(&mut self, state: &State, question: Question, answer: Answer) -> Action {
        self.attempt.hear(&question, &answer);
        let is_wanted = matches!(self.attempt.hint(), Hint::Ask(wanted) if wanted == question);
        match answer {
            Answer::Hinted(hint) if is_wanted => self.point_at(&hint),
            Answer::Failed(failure) => self.settle(state).then(failure),
            _ => self.settle(state),
        }
    }

    /// Shows the try as it now stands, and remembers it if it is done.
    fn settle(&mut self, state: &State) -> Action {
        self.show("");
        if self.progress() != Progress::Done {
            return Action::Nothing;
        }
        self.done.add(&self.exercises[self.index]);
        self.done.merge(self.about, &state.documents)
    }

    fn point_at(&mut self, hint: &str) -> Action {
        self.show(hint);
        Action::inform(format!("Try {hint}, which is marked on the board."))
    }

    fn go_to(&mut self, index: usize) -> Action {
        match begin(&self.exercises, index) {
            Ok(begun) => (self.index, (self.attempt, self.field)) = (index, begun),
            Err(failure) => return failure.into(),
        }
        self.show("");
        Action::Nothing
    }

    fn show(&mut self, hint: &str) {
        let stance = self.attempt.stance().pointing_at(hint);
        self.field.follow(&self.attempt.steps(), |_| stance);
    }
}

fn first_to_do(exercises: &[Exercise], done: &Done) -> usize {
    exercises.iter().position(|exercise| !done.has(exercise)).unwrap_or_default()
}

fn begin(exercises: &[Exercise], index: usize) -> Result<(Box<dyn Attempt>, Playfield), Failure> {
    let attempt = exercises.get(index).and_then(Exercise::begin);
    let attempt = attempt.ok_or(Failure::new(Code::NOT_FOUND, "there is no such exercise"))?;
    let field = Playfield::new(attempt.first())?;
    Ok((attempt, field))
}
