//! The moves of a game, in columns.

use benben_api::GameView;
use benben_client::Played;
use benben_rules::SeatSet;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::action::Action;
use crate::boards::Widget;
use crate::canvas::Canvas;
use crate::{text, theme};

pub(crate) struct MoveList<'a> {
    pub(crate) view: &'a GameView,
    pub(crate) board: &'a dyn Widget,
    pub(crate) played: &'a [Played],
    /// How many of the steps are on the board. The last of those stands out, and is kept in view.
    pub(crate) shown: usize,
    /// What a click on a step does, given the number of steps up to it.
    pub(crate) click: fn(usize) -> Action,
}

impl MoveList<'_> {
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let digits = text::width(&self.played.len().to_string()).max(2);
        let longest = self.played.iter().map(|played| text::width(played.name(self.view))).max();
        let column = digits + longest.unwrap_or_default() + 7;
        let across = usize::from((area.width + 2) / column).max(1);
        // Where they fit, whole rounds go in a row, so that each player keeps to their columns.
        let seats = self.played.iter().map(|played| played.seat).collect::<SeatSet>().len().max(2);
        let across = if across > seats { across - across % seats } else { across };
        let current = self.shown.saturating_sub(1) / across;
        let first = text::first_in_view(current, self.played.len().div_ceil(across), area.height);
        let mut number = 0;
        for (index, played) in self.played.iter().enumerate() {
            number += usize::from(played.step.as_move().is_some());
            let Some(row) = (index / across).checked_sub(first) else { continue };
            if row >= area.height.into() {
                break;
            }
            let x = area.x + (index % across) as u16 * column;
            let cell = Rect::new(x, area.y + row as u16, column - 1, 1).intersection(area);
            let count = played.step.as_move().map(|_| number.to_string()).unwrap_or_default();
            let style = if index + 1 == self.shown { theme::SELECTED } else { theme::PLAIN };
            let line = Line::from(vec![
                Span::styled(format!("{count:>0$} ", digits.into()), theme::QUIET),
                self.board.badge(played.seat, canvas.look),
                Span::raw(" "),
                Span::styled(played.name(self.view), style),
            ]);
            canvas.widget(cell, line);
            canvas.target(cell, (self.click)(index + 1));
        }
    }
}
