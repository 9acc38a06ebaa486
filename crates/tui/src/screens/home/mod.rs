//! Home: games, challenges, ways to start, the lobby and history, in one list.

mod rows;

use benben_client::screens::Route;
use benben_client::{State, naming, offers};
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};

use crate::action::Action;
use crate::canvas::{Canvas, heading};
use crate::keys::{self, Binding, bind};
use crate::{chrome, text, theme};
use rows::Row;

/// A line of the list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Gap,
    Heading(&'static str),
    Row(usize),
}

fn line(row: &Row<'_>, is_selected: bool, width: u16) -> Line<'static> {
    let (mark, style) = theme::choice(is_selected);
    let room = width.saturating_sub(2);
    let spans = match &row.columns[..] {
        [game, who, state, age] => {
            let flexible = room.saturating_sub(11 + 5);
            let who = text::fit(who, flexible / 2 - 1) + " ";
            let state = text::fit(state, flexible - flexible / 2);
            let tone = if row.is_urgent { theme::ACCENT } else { theme::PLAIN };
            vec![
                Span::raw(text::fit(game, 11) + &who),
                Span::styled(state, tone),
                Span::styled(format!("{age:>5}"), theme::QUIET),
            ]
        }
        columns => vec![Span::raw(text::fit(&columns.join(" "), room))],
    };
    let plain = |span: Span<'static>| if is_selected { span.style(style) } else { span };
    [Span::raw(format!("{mark} "))].into_iter().chain(spans).map(plain).collect()
}

/// A pyramid with its capstone, if the list leaves room.
fn emblem(canvas: &mut Canvas, area: Rect) {
    let course = |stones: usize| {
        let style = if stones == 1 { theme::WARNING } else { theme::QUIET };
        Line::styled(vec!["▲"; stones].join(" "), style).centered()
    };
    let motto = Line::styled("Board games with friends, and no server", theme::QUIET).centered();
    let lines: Vec<_> = (1..=4).map(course).chain([motto]).collect();
    if usize::from(area.height) >= lines.len() {
        canvas.lines(area.centered_vertically(Constraint::Length(lines.len() as u16)), lines);
    }
}

pub(super) fn row_keys(state: &State) -> Vec<String> {
    rows::all(state).into_iter().map(|row| row.key).collect()
}

pub(super) fn keys(state: &State, selected: usize) -> Vec<Binding> {
    let rows = rows::all(state);
    let mut keys = vec![keys::up_down("choose", Action::Step)];
    keys.extend(rows.get(selected).map(|row| row.keys()).unwrap_or_default());
    keys.extend([
        bind('n', "new game", Route::NewGame),
        bind('t', "join by ticket", offers::ticket_prompt(false)),
        bind('W', "watch by ticket", offers::ticket_prompt(true)),
        bind('N', "change your name", naming::prompt(None, Default::default())),
    ]);
    keys
}

pub(super) fn draw(state: &State, selected: usize, canvas: &mut Canvas, area: Rect) {
    let [body, message] = chrome::page(area);
    let body = Rect { height: body.height - 1, ..body };
    let rows = rows::all(state);
    let mut lines: Vec<Item> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        if index == 0 || rows[index - 1].section != row.section {
            lines.extend((index > 0).then_some(Item::Gap));
            lines.push(Item::Heading(row.section));
        }
        lines.push(Item::Row(index));
    }
    let at = lines.iter().position(|&line| line == Item::Row(selected)).unwrap_or_default();
    let first = text::first_in_view(at, lines.len(), body.height);
    for (place, &item) in body.rows().zip(&lines[first..]) {
        match item {
            Item::Row(index) => {
                canvas.widget(place, line(&rows[index], index == selected, body.width));
                let open = rows[index].keys().into_iter().find_map(|key| key.click);
                canvas.target(place, Action::Select(index).then(open.unwrap_or_default()));
            }
            Item::Heading(title) => canvas.widget(place, heading(title, body.width)),
            Item::Gap => {}
        }
    }
    if first + usize::from(body.height) < lines.len() {
        canvas.put(body.x + 2, body.bottom(), "↓ more", theme::QUIET);
    }
    let used = (lines.len() + 1).min(body.height.into()) as u16;
    emblem(canvas, Rect { y: body.y + used, height: body.height - used, ..body });
    let detail = rows.get(selected).map_or("", |row| &row.detail);
    chrome::message(canvas, message, state, detail, theme::PLAIN);
}
