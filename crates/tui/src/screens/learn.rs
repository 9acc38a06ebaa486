//! One exercise after another, on the real board.

use benben_client::State;
use benben_client::practice::Progress;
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
    let (field, exercise) = (learn.field(), learn.exercise());
    let panes = playfield::draw(field, canvas, area);
    let left = draw_progress(learn, canvas, panes.side);
    let left = canvas.heading(left, &exercise.title);
    let left = canvas.paragraph(left, &exercise.idea, theme::PLAIN);
    let mut left = canvas.skip(left);
    let (progress, mut prompt) = (learn.progress(), String::new());
    if progress == Progress::Trying {
        left = canvas.paragraph(left, &format!("▸ {}", exercise.task), theme::ACCENT);
        prompt = playfield::prompt(field);
    }
    if let Some(remark) = learn.remark() {
        left = draw_remark(progress, &remark, canvas, left);
    }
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

/// Says how a try stands, and gives what is left beneath.
pub(super) fn draw_remark(
    progress: Progress,
    words: &str,
    canvas: &mut Canvas,
    area: Rect,
) -> Rect {
    let (mark, style) = match progress {
        Progress::Trying => ("", theme::ACCENT),
        Progress::Judging => ("", theme::QUIET),
        Progress::Done => ("✓ ", theme::GOOD),
        Progress::Missed => ("", theme::WARNING),
    };
    canvas.paragraph(area, &format!("{mark}{words}"), style)
}

/// Draws a mark for each exercise near the one in hand, and gives what is left beneath.
fn draw_progress(learn: &Learn, canvas: &mut Canvas, area: Rect) -> Rect {
    let first = text::first_in_view(learn.index(), learn.exercises().count(), area.width / 2);
    let columns = (area.x..area.right()).step_by(2);
    for ((index, (_, is_done)), x) in learn.exercises().enumerate().skip(first).zip(columns) {
        let (mark, style) = if is_done {
            ("✓", theme::GOOD)
        } else if index == learn.index() {
            ("▸", theme::ACCENT)
        } else {
            ("·", theme::QUIET)
        };
        canvas.put(x, area.y, mark, style);
        canvas.target(Rect::new(x, area.y, 2, 1), Command::Select(index));
    }
    canvas.skip(area)
}
