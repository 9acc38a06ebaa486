//! A list of questions, with the one in hand explained beside it.

use benben_client::screens::Command;
use benben_client::screens::form::{Field, Filled, Form};
use benben_client::{Prompt, State};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding, bind};
use crate::{chrome, text, theme};

const LABEL: u16 = 13;
const VALUE: u16 = 22;

pub(super) fn keys(form: &Form, state: &State, selected: usize) -> Vec<Binding> {
    let Filled { fields, submit, .. } = form.fill(state);
    let start = Binding::new(KeyCode::Enter, "start", submit.unwrap_or_else(Into::into));
    let mut keys = vec![start, keys::up_down("choose", Action::Step)];
    if let Some(field) = fields.get(selected).cloned() {
        keys.push(keys::left_right("change", |by| turned(&field, by)));
        if field.is_typed {
            let label = format!("{}:", field.label);
            keys.push(bind(
                'e',
                "type a value",
                Prompt::new(label, move |value| field.answer(value).into()),
            ));
        }
    }
    keys
}

pub(super) fn draw(form: &Form, state: &State, selected: usize, canvas: &mut Canvas, area: Rect) {
    let [body, message] = chrome::page(area);
    let columns = [Constraint::Length(2 + LABEL + VALUE + 4), Constraint::Fill(1)];
    let [list, help] = body.layout(&Layout::horizontal(columns).spacing(2));
    let Filled { fields, submit, warning } = form.fill(state);
    draw_fields(&fields, selected, canvas, list);
    if let Some(field) = fields.get(selected) {
        explain(canvas, help, field);
    }
    let (words, style) = match submit {
        Ok(_) if let Some(warning) = warning => (format!("! {warning}"), theme::WARNING),
        Ok(_) => ("Change what you like, and press Enter to start.".to_owned(), theme::PLAIN),
        Err(failure) => (format!("! {failure}"), theme::WARNING),
    };
    chrome::message(canvas, message, state, &words, style);
}

/// The answer that is `by` choices on from this one, going round.
fn turned(field: &Field, by: isize) -> Command {
    let at = field.choices.iter().position(|(value, _)| *value == field.value);
    let next = at
        .map_or(0, |at| (at + field.choices.len()).saturating_add_signed(by) % field.choices.len());
    field.answer(field.choices.get(next).map_or(&field.value, |(value, _)| value).clone())
}

fn draw_fields(fields: &[Field], selected: usize, canvas: &mut Canvas, area: Rect) {
    let list = Rect { height: area.height - 1, ..area };
    let first = text::first_in_view(selected, fields.len(), list.height);
    for (row, (index, field)) in list.rows().zip(fields.iter().enumerate().skip(first)) {
        let is_selected = index == selected;
        let (mark, style) = theme::choice(is_selected);
        let [less, more] =
            if is_selected && field.choices.len() > 1 { ["◂", "▸"] } else { [" "; 2] };
        let indent = if field.is_detail { "  " } else { "" };
        let line = Line::from(vec![
            Span::styled(format!("{mark} "), theme::ACCENT),
            Span::styled(text::fit(&format!("{indent}{}", field.label), LABEL), theme::STRONG),
            Span::styled(format!("{less} {} {more}", text::fit(&field.value, VALUE)), style),
        ]);
        canvas.widget(row, line);
        canvas
            .target(row, if is_selected { turned(field, 1).into() } else { Action::Select(index) });
        if is_selected {
            canvas.target(Rect { x: row.x + 2 + LABEL, width: 2, ..row }, turned(field, -1));
        }
    }
    if first + usize::from(list.height) < fields.len() {
        canvas.put(list.x + 2, list.bottom(), "↓ more", theme::QUIET);
    }
}

fn explain(canvas: &mut Canvas, area: Rect, field: &Field) {
    let left = canvas.heading(area, &field.label);
    let typing = if field.is_typed { " Press e to type your own." } else { "" };
    let left = canvas.paragraph(left, &format!("{}{typing}", field.help), theme::PLAIN);
    let mut left = canvas.skip(left);
    for (value, help) in field.choices.iter().filter(|(_, help)| !help.is_empty()) {
        let style = if *value == field.value { theme::ACCENT } else { theme::QUIET };
        let rest = canvas.lines(left, text::hang(&format!("{value}: {help}"), left.width, style));
        canvas.target(Rect { height: rest.y - left.y, ..left }, field.answer(value.clone()));
        left = rest;
    }
}
