//! Home: games, challenges, ways to start, the lobby and history, in one list.

mod rows;

use benben_api::call;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};

use super::{Command, Route, Screen};
use crate::action::Action;
use crate::canvas::{Canvas, heading};
use crate::keys::{self, Binding, bind};
use crate::state::{DaemonState, Update};
use crate::{chrome, naming, offers, text, theme};
use rows::Row;

#[derive(Default)]
pub(super) struct Home {
    /// The row that the player has chosen, which stays chosen as the list changes around it.
    chosen: Option<String>,
    /// Where it last stood, for when it is gone.
    index: usize,
}

/// A line of the list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Gap,
    Heading(&'static str),
    Row(usize),
}

impl Home {
    fn selected(&self, rows: &[Row]) -> usize {
        let found = rows.iter().position(|row| Some(&row.key) == self.chosen.as_ref());
        found.unwrap_or(text::stepped(self.index, 0, rows.len()))
    }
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

impl Screen for Home {
    fn title(&self, state: &DaemonState) -> String {
        state
            .profile
            .as_ref()
            .map_or("Home".to_owned(), |profile| format!("Home · {}", profile.name))
    }

    fn keys(&self, state: &DaemonState) -> Vec<Binding> {
        let rows = rows::all(state);
        let mut keys = vec![keys::up_down("choose", Command::Step)];
        keys.extend(rows.get(self.selected(&rows)).map(|row| row.keys()).unwrap_or_default());
        keys.extend([
            bind('n', "new game", Route::NewGame),
            bind('t', "join by ticket", offers::ticket_prompt(false)),
            bind('W', "watch by ticket", offers::ticket_prompt(true)),
            bind('N', "change your name", naming::prompt(None, Action::Nothing)),
        ]);
        keys
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let [body, message] = chrome::page(area);
        let body = Rect { height: body.height - 1, ..body };
        let rows = rows::all(state);
        let selected = self.selected(&rows);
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
                    canvas.target(
                        place,
                        Action::from(Command::Select(index)).then(open.unwrap_or_default()),
                    );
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

    fn act(&mut self, state: &DaemonState, action: Action) -> Action {
        let rows = rows::all(state);
        self.index = match action {
            Action::Screen(Command::Step(by)) => {
                text::stepped(self.selected(&rows), by, rows.len())
            }
            Action::Screen(Command::Select(index)) => index,
            Action::Paste(ticket) => return offers::ticket_prompt(false).with(&ticket).into(),
            _ => return Action::Nothing,
        };
        self.chosen = rows.get(self.index).map(|row| row.key.clone());
        Action::Nothing
    }

    fn needs(&self) -> Action {
        Action::All(vec![naming::fetch(), Action::fetch(call::Games {}, Update::Games)])
    }

    fn listings(&self) -> Action {
        Action::All(vec![
            Action::fetch(call::Challenges {}, Update::Challenges),
            Action::fetch(call::Lobby {}, Update::Lobby),
        ])
    }
}
