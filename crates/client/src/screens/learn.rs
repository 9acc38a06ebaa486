//! A course: one lesson after another, on the real board.

use benben_model::{Code, Failure, defaults};
use benben_rules::{About, Setup};

use super::{Command, stepped};
use crate::boards::Stance;
use crate::lesson::{Attempt, Lesson, Progress};
use crate::{Action, Playfield, Verb, offers};

/// A course. [`Command::Step`] and [`Command::Select`] go to another lesson.
pub struct Learn {
    about: &'static About,
    course: &'static [Lesson],
    passed: Vec<bool>,
    index: usize,
    attempt: Attempt,
    field: Playfield,
}

impl Learn {
    pub(super) fn new(about: &'static About) -> Result<Self, Failure> {
        let setup = Setup::standard(about.id, (*about.players.start()).into())?;
        let course = Playfield::new(setup.start())?.board().course();
        let (attempt, field) = begin(course, 0)?;
        let passed = vec![false; course.len()];
        let mut learn = Self { about, course, passed, index: 0, attempt, field };
        learn.show("");
        Ok(learn)
    }

    /// The game that it teaches.
    pub fn about(&self) -> &'static About {
        self.about
    }

    /// Each lesson, and whether it has been done.
    pub fn lessons(&self) -> impl Iterator<Item = (&'static Lesson, bool)> {
        self.course.iter().zip(self.passed.iter().copied())
    }

    /// Where in the course the lesson in hand is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether no lesson follows it.
    pub fn is_last(&self) -> bool {
        self.index + 1 == self.course.len()
    }

    /// The lesson in hand.
    pub fn lesson(&self) -> &'static Lesson {
        self.attempt.lesson
    }

    /// How the try at it stands.
    pub fn progress(&self) -> Progress {
        self.attempt.progress
    }

    /// The task, or how it went.
    pub fn remark(&self) -> String {
        match self.progress() {
            Progress::Trying => self.lesson().task.to_owned(),
            Progress::Done => format!("Well done. {}", self.lesson().praise),
            Progress::Missed => format!("Not quite. {}", self.lesson().nudge),
        }
    }

    /// The board.
    pub fn field(&self) -> &Playfield {
        &self.field
    }

    /// What comes next, once a try is over.
    pub fn onward(&self) -> Option<(Verb, Action)> {
        match self.attempt.progress {
            Progress::Trying => None,
            Progress::Missed => Some((Verb::TryAgain, Command::Reset.into())),
            Progress::Done if self.is_last() => {
                let game = offers::play_bots(defaults::first_game(self.about), Action::Replace);
                Some((Verb::PlayComputer, game))
            }
            Progress::Done => Some((Verb::NextLesson, Command::Step(1).into())),
        }
    }

    pub(super) fn title(&self) -> String {
        format!("Learn {} · lesson {} of {}", self.about.title, self.index + 1, self.course.len())
    }

    pub(super) fn act(&mut self, action: Action) -> Action {
        match action {
            Action::Board(gesture) => self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => self.play(&text),
            Action::Screen(Command::Step(by)) => {
                self.go_to(stepped(self.index, by, self.course.len()))
            }
            Action::Screen(Command::Select(index)) => self.go_to(index),
            Action::Screen(Command::Reset) => self.go_to(self.index),
            Action::Screen(Command::Hint) => match self.attempt.hint() {
                Some(hint) => {
                    self.show(hint);
                    Action::inform(format!("Try {hint}, which is marked on the board."))
                }
                None => Action::inform("You have gone another way. To get a hint, start over."),
            },
            _ => Action::Nothing,
        }
    }

    fn go_to(&mut self, index: usize) -> Action {
        match begin(self.course, index) {
            Ok(begun) => (self.index, (self.attempt, self.field)) = (index, begun),
            Err(failure) => return failure.into(),
        }
        self.show("");
        Action::Nothing
    }

    fn show(&mut self, pointed: &str) {
        let is_trying = self.attempt.progress == Progress::Trying;
        let stance = Stance {
            seat: Some(self.attempt.learner),
            why_cannot_move: (!is_trying).then(|| "this try is over".to_owned()),
            pointed: pointed.to_owned(),
            is_quiz: self.attempt.progress != Progress::Missed,
        };
        self.field.follow(&self.attempt.steps, |_| stance);
    }

    fn play(&mut self, text: &str) -> Action {
        if let Err(reason) = self.field.check(text) {
            return Action::refuse(reason);
        }
        let played = self.attempt.play(text);
        self.passed[self.index] |= self.attempt.progress == Progress::Done;
        self.show("");
        played.map_or_else(Action::refuse, |()| Action::Nothing)
    }
}

fn begin(course: &'static [Lesson], index: usize) -> Result<(Attempt, Playfield), Failure> {
    let attempt = course.get(index).and_then(Attempt::new);
    let attempt = attempt.ok_or(Failure::new(Code::NOT_FOUND, "there is no such lesson"))?;
    let field = Playfield::new(attempt.position.clone())?;
    Ok((attempt, field))
}
