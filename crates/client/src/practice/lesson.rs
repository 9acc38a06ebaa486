//! A small task on a board, judged by the real rules.

use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::{Position, Seat};

use super::{Attempt, Exercise, Hint, Progress, Source};
use crate::boards::Stance;
use crate::coach::Question;

/// A position and a task.
pub struct Lesson {
    /// A few words.
    pub title: &'static str,
    /// What there is to learn.
    pub idea: &'static str,
    /// What to do.
    pub task: &'static str,
    /// The first position. The learner has the seat on turn.
    pub(crate) scene: fn() -> Option<Position>,
    /// Whether a position fulfils the task. Any way of reaching one counts.
    pub(crate) is_done: fn(&Position) -> bool,
    /// One way to do it. The learner has as many moves as this.
    pub solution: &'static [&'static str],
    /// The opponent plays the first of these that is legal.
    pub(crate) replies: &'static [&'static str],
    /// What to say once it is done.
    pub praise: &'static str,
    /// What to say after a try that fails.
    pub nudge: &'static str,
}

pub(super) fn exercise(lesson: &'static Lesson) -> Exercise {
    let [title, idea, task] = [lesson.title, lesson.idea, lesson.task].map(str::to_owned);
    Exercise { key: format!("lesson {title}"), title, idea, task, source: Source::Lesson(lesson) }
}

pub(super) struct LessonAttempt {
    lesson: &'static Lesson,
    learner: Seat,
    first: Position,
    position: Position,
    steps: Vec<Step>,
    progress: Progress,
    /// The learner's own moves.
    played: Vec<Word>,
}

impl LessonAttempt {
    pub(super) fn new(lesson: &'static Lesson) -> Option<Self> {
        let first = (lesson.scene)()?;
        let (learner, position, progress) = (first.to_move()?, first.clone(), Progress::Trying);
        let (steps, played) = Default::default();
        Some(Self { lesson, learner, first, position, steps, progress, played })
    }

    /// Says whether the move is legal.
    fn step(&mut self, text: &str) -> bool {
        let Ok(notation) = self.position.play(text) else { return false };
        self.steps.extend(notation.parse().map(Step::Move));
        true
    }
}

impl Attempt for LessonAttempt {
    fn first(&self) -> Position {
        self.first.clone()
    }

    fn steps(&self) -> Vec<Step> {
        self.steps.clone()
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn stance(&self) -> Stance {
        self.progress.stance(self.learner)
    }

    /// Unless the move ends the try, the opponent replies.
    fn play(&mut self, mv: Word) -> Option<Question> {
        self.step(mv.as_str());
        self.played.push(mv);
        if (self.lesson.is_done)(&self.position) {
            self.progress = Progress::Done;
        } else if self.played.len() >= self.lesson.solution.len() {
            self.progress = Progress::Missed;
        }
        let mut replies = self.lesson.replies.iter();
        while self.position.to_move() != Some(self.learner) && self.progress == Progress::Trying {
            if !replies.any(|reply| self.step(reply)) {
                self.progress = Progress::Missed;
            }
        }
        None
    }

    fn hint(&self) -> Hint {
        let solution = self.lesson.solution;
        let is_on_track = self.played.iter().zip(solution).all(|(own, &its)| own.as_str() == its);
        match solution.get(self.played.len()) {
            Some(&next) if is_on_track => Hint::Move(next.to_owned()),
            _ => Hint::Lost,
        }
    }

    fn outcome(&self) -> Option<String> {
        match self.progress {
            Progress::Done => Some(self.lesson.praise.to_owned()),
            Progress::Missed => Some(self.lesson.nudge.to_owned()),
            Progress::Trying | Progress::Judging => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use benben_rules::{About, Setup};

    use super::*;
    use crate::boards::Board;

    fn course(about: &About) -> &'static [Lesson] {
        Board::new(&Setup::standard(about.id, 2).unwrap().start()).unwrap().course()
    }

    #[test]
    fn no_lesson_is_passed_by_just_any_move() {
        for lesson in benben_rules::games().flat_map(course) {
            let first = LessonAttempt::new(lesson).unwrap().position;
            assert!(!(lesson.is_done)(&first), "{}", lesson.title);
            let fails = |text: &String| {
                let mut attempt = LessonAttempt::new(lesson).unwrap();
                attempt.play(text.parse().unwrap());
                while attempt.progress == Progress::Trying {
                    attempt.play(attempt.position.legal_moves()[0].parse().unwrap());
                }
                attempt.progress == Progress::Missed
            };
            assert!(first.legal_moves().iter().any(fails), "{}", lesson.title);
        }
    }
}
