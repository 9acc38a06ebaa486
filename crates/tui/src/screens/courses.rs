//! The list of courses.

use benben_client::State;
use benben_client::screens::Route;
use benben_client::words::sentence;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::{chrome, text, theme};

pub(super) fn keys(selected: usize) -> Vec<Binding> {
    let begin = benben_rules::games().nth(selected).map(Route::Learn);
    let begin = begin.map(|route| keys::enter("begin", route));
    [keys::up_down("choose", Action::Step)].into_iter().chain(begin).collect()
}

pub(super) fn draw(state: &State, selected: usize, canvas: &mut Canvas, area: Rect) {
    let [body, message] = chrome::page(area);
    let mut left = canvas.heading(body, "Which game would you like to learn?");
    for (index, about) in benben_rules::games().enumerate() {
        let (mark, style) = theme::choice(index == selected);
        let top = canvas.skip(left);
        left = canvas.lines(top, [Line::styled(format!("{mark} {} ", about.title), theme::STRONG)]);
        canvas.tint(Rect { width: text::width(about.title) + 3, height: 1, ..top }, style);
        let indented = Rect { x: left.x + 2, width: left.width - 2, ..left };
        let rest = canvas.paragraph(indented, about.summary, theme::PLAIN);
        let rest = canvas.paragraph(rest, &sentence(about.credit), theme::QUIET);
        left = Rect { y: rest.y, height: rest.height, ..left };
        canvas.target(Rect { height: left.y - top.y, ..top }, Route::Learn(about));
    }
    let words = "Each course is a handful of small tasks on the real board.";
    chrome::message(canvas, message, state, words, theme::PLAIN);
}
