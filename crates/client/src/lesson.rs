//! A small task on a board, judged by the real rules.

use benben_protocol::entry::Step;
use benben_rules::{Position, Refusal, Seat};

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

/// How a try stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The learner is to move.
    Trying,
    /// The task is done.
    Done,
    /// It was not done in time.
    Missed,
}

/// One try at a lesson.
pub(crate) struct Attempt {
    pub(crate) lesson: &'static Lesson,
    pub(crate) learner: Seat,
    pub(crate) position: Position,
    pub(crate) steps: Vec<Step>,
    pub(crate) progress: Progress,
    /// The learner's own moves.
    played: Vec<String>,
}

impl Attempt {
    pub(crate) fn new(lesson: &'static Lesson) -> Option<Self> {
        let position = (lesson.scene)()?;
        let (learner, progress) = (position.to_move()?, Progress::Trying);
        Some(Self { lesson, learner, position, steps: Vec::new(), progress, played: Vec::new() })
    }

    /// Plays the learner's move and, unless that ends the try, the opponent's reply.
    pub(crate) fn play(&mut self, text: &str) -> Result<(), Refusal> {
        let notation = self.step(text)?;
        self.played.push(notation);
        if (self.lesson.is_done)(&self.position) {
            self.progress = Progress::Done;
        } else if self.played.len() >= self.lesson.solution.len() {
            self.progress = Progress::Missed;
        } else {
            let mut replies = self.lesson.replies.iter();
            while self.position.to_move() != Some(self.learner) && self.progress == Progress::Trying
            {
                if !replies.any(|reply| self.step(reply).is_ok()) {
                    self.progress = Progress::Missed;
                }
            }
        }
        Ok(())
    }

    /// The next move of the solution, unless the learner has gone another way.
    pub(crate) fn hint(&self) -> Option<&'static str> {
        let is_on_track = self.played.iter().zip(self.lesson.solution).all(|(own, its)| own == its);
        if is_on_track { self.lesson.solution.get(self.played.len()).copied() } else { None }
    }

    fn step(&mut self, text: &str) -> Result<String, Refusal> {
        let notation = self.position.play(text)?;
        self.steps.extend(notation.parse().map(Step::Move));
        Ok(notation)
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
            let first = Attempt::new(lesson).unwrap().position;
            assert!(!(lesson.is_done)(&first), "{}", lesson.title);
            let fails = |text: &String| {
                let mut attempt = Attempt::new(lesson).unwrap();
                attempt.play(text).unwrap();
                while attempt.progress == Progress::Trying {
                    attempt.play(&attempt.position.legal_moves()[0]).unwrap();
                }
                attempt.progress == Progress::Missed
            };
            assert!(first.legal_moves().iter().any(fails), "{}", lesson.title);
        }
    }
}
