//! A course: one lesson after another, on the real board.

use benben_api::{Code, Failure};
use benben_model::defaults;
use benben_rules::{About, Setup};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Command, Screen};
use crate::action::Action;
use crate::boards::Stance;
use crate::canvas::Canvas;
use crate::keys::{self, Binding, bind};
use crate::lesson::{Attempt, Lesson, Progress};
use crate::playfield::Playfield;
use crate::state::DaemonState;
use crate::{chrome, offers, text, theme};

pub(super) struct Learn {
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
        let course = Playfield::new(setup.start())?.board.course();
        let (attempt, field) = begin(course, 0)?;
        let passed = vec![false; course.len()];
        let mut learn = Self { about, course, passed, index: 0, attempt, field };
        learn.show("");
        Ok(learn)
    }

    fn go_to(&mut self, index: usize) -> Action {
        match begin(self.course, index) {
            Ok(begun) => (self.index, (self.attempt, self.field)) = (index, begun),
            Err(failure) => return Action::refuse(failure),
        }
        self.show("");
        Action::Nothing
    }

    fn show(&mut self, pointed: &str) {
        let is_trying = self.attempt.progress == Progress::Trying;
        let stance = Stance {
            seat: Some(self.attempt.learner),
            why_cannot_move: (!is_trying)
                .then(|| "this try is over; press Enter to go on".to_owned()),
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

    fn is_last(&self) -> bool {
        self.index + 1 == self.course.len()
    }

    /// What Enter does once a try is over.
    fn onward(&self) -> Option<(&'static str, Action)> {
        match self.attempt.progress {
            Progress::Trying => None,
            Progress::Missed => Some(("try again", Command::Reset.into())),
            Progress::Done if self.is_last() => {
                let game = offers::play_bots(defaults::first_game(self.about), Action::Replace);
                Some(("play the computer", game))
            }
            Progress::Done => Some(("next lesson", Command::Step(1).into())),
        }
    }

    fn draw_progress(&self, canvas: &mut Canvas, row: Rect) {
        for (index, x) in (0..self.course.len()).zip((row.x..row.right()).step_by(2)) {
            let (mark, style) = match self.passed[index] {
                true => ("✓", theme::GOOD),
                false if index == self.index => ("▸", theme::ACCENT),
                false => ("·", theme::QUIET),
            };
            canvas.put(x, row.y, mark, style);
            canvas.target(Rect::new(x, row.y, 2, 1), Command::Select(index));
        }
    }
}

fn begin(course: &'static [Lesson], index: usize) -> Result<(Attempt, Playfield), Failure> {
    let attempt = course.get(index).and_then(Attempt::new);
    let attempt = attempt.ok_or(Failure::new(Code::NOT_FOUND, "there is no such lesson"))?;
    let field = Playfield::new(attempt.position.clone())?;
    Ok((attempt, field))
}

impl Screen for Learn {
    fn title(&self, _: &DaemonState) -> String {
        format!("Learn {} · lesson {} of {}", self.about.title, self.index + 1, self.course.len())
    }

    fn keys(&self, state: &DaemonState) -> Vec<Binding> {
        let mut keys = match self.onward() {
            Some((label, action)) => vec![keys::enter(label, action)],
            None => self.field.keys([bind('i', "hint", Command::Hint)]),
        };
        keys.push(bind('u', "start over", Command::Reset));
        keys.extend((!self.is_last()).then(|| bind('n', "next", Command::Step(1))));
        keys.extend((self.index > 0).then(|| bind('b', "previous", Command::Step(-1))));
        keys.push(self.field.rules_key(state.look, None));
        keys
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let (panes, lesson) = (self.field.draw(canvas, area), self.attempt.lesson);
        self.draw_progress(canvas, panes.side);
        let left = canvas.skip(panes.side);
        let left = canvas.heading(left, lesson.title);
        let left = canvas.paragraph(left, lesson.idea, theme::PLAIN);
        let left = canvas.skip(left);
        let mut left = match self.attempt.progress {
            Progress::Trying => {
                canvas.paragraph(left, &format!("▸ {}", lesson.task), theme::ACCENT)
            }
            Progress::Done => {
                canvas.paragraph(left, &format!("✓ Well done. {}", lesson.praise), theme::GOOD)
            }
            Progress::Missed => {
                canvas.paragraph(left, &format!("Not quite. {}", lesson.nudge), theme::WARNING)
            }
        };
        if let Some((label, action)) = self.onward() {
            left = canvas.skip(left);
            let button = format!(" Enter: {label} ");
            let area = Rect { width: text::width(&button), height: 1, ..left };
            canvas.target(area, action);
            left = canvas.lines(left, [Line::from(button)]);
            canvas.tint(area, theme::SELECTED);
        }
        let left = canvas.skip(left);
        canvas.lines(left, self.field.board.aside(left.width));
        let prompt = match self.attempt.progress {
            Progress::Trying => self.field.board.prompt(),
            _ => String::new(),
        };
        chrome::message(canvas, panes.message, state, &prompt, theme::PLAIN);
    }

    fn act(&mut self, _: &DaemonState, action: Action) -> Action {
        match action {
            Action::Board(gesture) => self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => self.play(&text),
            Action::Screen(Command::Step(by)) => {
                self.go_to(text::stepped(self.index, by, self.course.len()))
            }
            Action::Screen(Command::Select(index)) => self.go_to(index),
            Action::Screen(Command::Reset) => self.go_to(self.index),
            Action::Screen(Command::Hint) => match self.attempt.hint() {
                Some(hint) => {
                    self.show(hint);
                    Action::inform(format!("Try {hint}, marked < > on the board."))
                }
                None => Action::inform("Press u to start over, and ask again."),
            },
            _ => Action::Nothing,
        }
    }
}
