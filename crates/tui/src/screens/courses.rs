//! The list of courses.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Command, Route, Screen};
use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::state::DaemonState;
use crate::{chrome, text, theme};

#[derive(Default)]
pub(super) struct Courses {
    selected: usize,
}

impl Screen for Courses {
    fn title(&self, _: &DaemonState) -> String {
        "Learn".to_owned()
    }

    fn keys(&self, _: &DaemonState) -> Vec<Binding> {
        let begin = benben_rules::games().nth(self.selected).map(Route::Learn);
        let begin = begin.map(|route| keys::enter("begin", route));
        [keys::up_down("choose", Command::Step)].into_iter().chain(begin).collect()
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let [body, message] = chrome::page(area);
        let mut left = canvas.heading(body, "Which game would you like to learn?");
        for (index, about) in benben_rules::games().enumerate() {
            let (mark, style) = theme::choice(index == self.selected);
            let top = canvas.skip(left);
            left = canvas
                .lines(top, [Line::styled(format!("{mark} {} ", about.title), theme::STRONG)]);
            canvas.tint(Rect { width: text::width(about.title) + 3, height: 1, ..top }, style);
            let indented = Rect { x: left.x + 2, width: left.width - 2, ..left };
            let rest = canvas.paragraph(indented, about.summary, theme::PLAIN);
            let rest = canvas.paragraph(rest, &text::sentence(about.credit), theme::QUIET);
            left = Rect { y: rest.y, height: rest.height, ..left };
            canvas.target(Rect { height: left.y - top.y, ..top }, Route::Learn(about));
        }
        let words = "Each course is a handful of small tasks on the real board.";
        chrome::message(canvas, message, state, words, theme::PLAIN);
    }

    fn act(&mut self, _: &DaemonState, action: Action) -> Action {
        if let Action::Screen(Command::Step(by)) = action {
            self.selected = text::stepped(self.selected, by, benben_rules::games().count());
        }
        Action::Nothing
    }
}
