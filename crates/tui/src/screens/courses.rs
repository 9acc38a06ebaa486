//! Each game's lessons and puzzles.

use benben_client::State;
use benben_client::practice::{self, Set, Tally};
use benben_client::screens::Route;
use benben_client::words::{capitalised, sentence};
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding, bind};
use crate::{chrome, text, theme};

pub(super) fn keys(state: &State, selected: usize) -> Vec<Binding> {
    let mut keys = vec![keys::up_down("choose", Action::Step)];
    let Some(about) = benben_rules::games().nth(selected) else { return keys };
    for (key, Tally { set, .. }) in ('0'..).zip(practice::tallies(about, state)) {
        keys.push(match set {
            Set::Lessons => keys::enter("lessons", Route::Learn(about, set)),
            set => bind(key, set.name(), Route::Learn(about, set)),
        });
    }
    keys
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
        canvas.target(Rect { height: rest.y - top.y, ..top }, Route::Learn(about, Set::Lessons));
        let mut x = rest.x;
        for Tally { set, done, all } in practice::tallies(about, state) {
            let words = format!("{} {done}/{all}", capitalised(set.name()));
            canvas.put(x, rest.y, &words, if done == all { theme::GOOD } else { theme::ACCENT });
            canvas.target(Rect::new(x, rest.y, text::width(&words), 1), Route::Learn(about, set));
            x += text::width(&words) + 2;
        }
        left = canvas.skip(Rect { y: rest.y, height: rest.height, ..left });
    }
    let words = practice::INTRODUCTION;
    chrome::message(canvas, message, state, words, theme::PLAIN);
}
