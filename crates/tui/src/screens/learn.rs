//! A course: one lesson after another, on the real board.

use benben_client::State;
use benben_client::lesson::Progress;
use benben_client::screens::{Command, Learn};
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::boards::widget;
use crate::canvas::Canvas;
use crate::keys::{Binding, bind};
use crate::{Look, chrome, controls, playfield, text, theme};

pub(super) fn keys(learn: &Learn, look: Look) -> Vec<Binding> {
    let mut keys = match learn.onward() {
        Some(onward) => vec![controls::key(onward)],
        None => playfield::keys(learn.field(), [bind('i', "hint", Command::Hint)]),
    };
    keys.push(bind('u', "start over", Command::Reset));
    keys.extend((!learn.is_last()).then(|| bind('n', "next", Command::Step(1))));
    keys.extend((learn.index() > 0).then(|| bind('b', "previous", Command::Step(-1))));
    keys.push(playfield::rules_key(learn.field(), look, None));
    keys
}

pub(super) fn draw(learn: &Learn, state: &State, canvas: &mut Canvas, area: Rect) {
    let (field, lesson) = (learn.field(), learn.lesson());
    let panes = playfield::draw(field, canvas, area);
    draw_progress(learn, canvas, panes.side);
    let left = canvas.skip(panes.side);
    let left = canvas.heading(left, lesson.title);
    let left = canvas.paragraph(left, lesson.idea, theme::PLAIN);
    let left = canvas.skip(left);
    let (mark, style, prompt) = match learn.progress() {
        Progress::Trying => ("▸ ", theme::ACCENT, playfield::prompt(field)),
        Progress::Done => ("✓ ", theme::GOOD, String::new()),
        Progress::Missed => ("", theme::WARNING, String::new()),
    };
    let mut left = canvas.paragraph(left, &format!("{mark}{}", learn.remark()), style);
    if let Some(onward) = learn.onward().map(controls::key) {
        left = canvas.skip(left);
        let button = format!(" Enter: {} ", onward.label);
        let area = Rect { width: text::width(&button), height: 1, ..left };
        canvas.target(area, onward.click.unwrap_or_default());
        left = canvas.lines(left, [Line::from(button)]);
        canvas.tint(area, theme::SELECTED);
    }
    let left = canvas.skip(left);
    canvas.lines(left, widget(field.board()).aside(left.width));
    chrome::message(canvas, panes.message, state, &prompt, theme::PLAIN);
}

fn draw_progress(learn: &Learn, canvas: &mut Canvas, row: Rect) {
    for ((index, (_, is_passed)), x) in
        learn.lessons().enumerate().zip((row.x..row.right()).step_by(2))
    {
        let (mark, style) = if is_passed {
            ("✓", theme::GOOD)
        } else if index == learn.index() {
            ("▸", theme::ACCENT)
        } else {
            ("·", theme::QUIET)
        };
        canvas.put(x, row.y, mark, style);
        canvas.target(Rect::new(x, row.y, 2, 1), Command::Select(index));
    }
}
