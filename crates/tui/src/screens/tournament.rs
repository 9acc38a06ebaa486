//! An event: the latest round's boards, the table and the organiser's word.

use benben_api::{BoardView, TournamentView};
use benben_client::State;
use benben_client::screens::tournament::{self, COLUMNS};
use benben_protocol::GameId;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::action::Action;
use crate::canvas::{Canvas, heading};
use crate::keys::{self, Binding};
use crate::{chrome, controls, text, theme};

/// The widths of the table's columns but the player's, which takes what is left.
const WIDTHS: [u16; 7] = [3, 0, 7, 9, 4, 6, 5];

fn boards(event: &TournamentView) -> &[BoardView] {
    event.rounds.last().map_or(&[], |round| &round.boards)
}

/// The boards and then the players, so that the arrows reach all of a long table.
pub(super) fn row_keys(state: &State, id: GameId) -> Vec<String> {
    let Some(event) = state.tournament(id) else { return Vec::new() };
    let boards = boards(event).iter().map(|board| board.id.to_string());
    let rulings = (0..event.rulings.len()).map(|index| index.to_string());
    boards.chain(event.standings.iter().map(|line| line.key.to_string())).chain(rulings).collect()
}

pub(super) fn keys(state: &State, id: GameId, selected: usize) -> Vec<Binding> {
    let Some(event) = state.tournament(id) else { return Vec::new() };
    let open = boards(event).get(selected).and_then(|it| tournament::open_board(state, event, it));
    let mut keys = vec![keys::up_down("choose", Action::Step)];
    keys.extend(open.map(|open| keys::enter("open", open)));
    keys.extend(tournament::controls(state, event).into_iter().map(controls::key));
    keys
}

pub(super) fn draw(state: &State, id: GameId, selected: usize, canvas: &mut Canvas, area: Rect) {
    let [body, message] = chrome::page(area);
    let Some(event) = state.tournament(id) else {
        return chrome::message(canvas, message, state, "Opening the event…", theme::QUIET);
    };
    let left = canvas.paragraph(body, &event.headline(), theme::STRONG);
    let mut left = canvas.paragraph(left, &event.terms(), theme::QUIET);
    for warning in &event.warnings {
        left = canvas.paragraph(left, warning, theme::WARNING);
    }
    let lines = lines(event, left.width);
    let rows = Vec::from_iter((0..lines.len()).filter(|&index| lines[index].1));
    let first =
        text::first_in_view(rows.get(selected).map_or(0, |&at| at), lines.len(), left.height);
    for (place, (index, (line, _))) in left.rows().zip(lines.into_iter().enumerate().skip(first)) {
        canvas.widget(place, line);
        let Ok(row) = rows.binary_search(&index) else { continue };
        if row == selected {
            canvas.put(place.x, place.y, "▸", theme::ACCENT);
        }
        let open = boards(event).get(row).and_then(|it| tournament::open_board(state, event, it));
        canvas.target(place, Action::Select(row).then(open.unwrap_or_default()));
    }
    let advice = tournament::advice(state, event).unwrap_or_default();
    chrome::message(canvas, message, state, &advice, theme::ACCENT);
}

/// Each line, and whether it is one of [`row_keys`].
fn lines(event: &TournamentView, width: u16) -> Vec<(Line<'static>, bool)> {
    let title = |title: &str| [(Line::default(), false), (heading(title, width), false)];
    let own = |is_own| if is_own { theme::ACCENT } else { theme::PLAIN };
    let mut lines = Vec::new();
    if let Some(round) = event.rounds.last() {
        lines.extend(title(&format!("Round {}", round.number)));
        for board in &round.boards {
            let state = board.note.clone().unwrap_or_else(|| board.result());
            let words =
                format!("  {:>2} {} {state}", board.number, text::fit(&board.names(), width / 2));
            let is_own = board.seats.iter().any(|seat| Some(seat.key) == event.me);
            lines.push((Line::styled(words, own(is_own)), true));
        }
        if !round.byes.is_empty() {
            lines.push((Line::raw(format!("  Bye: {}", round.byes.join(", "))), false));
        }
    }
    lines.extend(title("Standings"));
    let name_width = width.saturating_sub(3 + WIDTHS.iter().sum::<u16>()).min(40);
    let row = |cells: [String; 7]| {
        let fitted = cells.iter().zip(WIDTHS).map(|(cell, width)| match width {
            0 => format!(" {}", text::fit(cell, name_width)),
            width => format!("{cell:>0$}", width.into()),
        });
        format!(" {}", String::from_iter(fitted))
    };
    lines.push((Line::styled(row(COLUMNS.map(String::from)), theme::QUIET), false));
    for line in &event.standings {
        let style = own(Some(line.key) == event.me);
        lines.push((Line::styled(row(tournament::cells(line)), style), true));
    }
    if !event.rulings.is_empty() {
        lines.extend(title("On the organiser's word"));
        lines.extend(event.rulings.iter().map(|ruling| (Line::raw(format!("  {ruling}")), true)));
    }
    lines
}
