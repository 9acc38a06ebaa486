//! The players of a game, one to a row.

use benben_api::{GameView, Seated, format_duration};
use benben_client::State;
use benben_client::screens::game::roster;
use benben_model::standing;
use benben_rules::Seat;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::boards::Widget;
use crate::canvas::Canvas;
use crate::{text, theme};

pub(crate) struct Roster<'a> {
    pub(crate) view: &'a GameView,
    pub(crate) board: &'a dyn Widget,
    pub(crate) to_move: Option<Seat>,
    /// Where connections and clocks come from, unless this is a review.
    pub(crate) state: Option<&'a State>,
}

impl Roster<'_> {
    /// Draws from the top of an area, and gives what is left beneath.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let players = &self.view.players;
        let cells = |seated: &Seated| {
            [
                Span::styled(seated.seat_name.clone(), theme::QUIET),
                self.presence(seated),
                self.clock(seated.seat),
            ]
        };
        let widths: [u16; 3] = std::array::from_fn(|column| {
            let widest =
                players.iter().map(|seated| text::width(&cells(seated)[column].content)).max();
            widest.filter(|&width| width > 0).map_or(0, |width| width + 1)
        });
        let look = canvas.look;
        let line = |seated: &Seated| {
            let is_on_turn = self.to_move == Some(seated.seat);
            let name = roster::holder(self.view, seated);
            let name = text::fit(&name, area.width.saturating_sub(5 + widths.iter().sum::<u16>()));
            let mut line = Line::from(vec![
                Span::styled(if is_on_turn { "▸" } else { " " }, theme::ACCENT),
                self.board.badge(seated.seat, look),
                Span::styled(
                    format!(" {name}"),
                    if is_on_turn { theme::STRONG } else { theme::PLAIN },
                ),
            ]);
            for (cell, width) in cells(seated).into_iter().zip(widths) {
                line.push_span(Span::styled(
                    format!("{:>1$}", cell.content, width.into()),
                    cell.style,
                ));
            }
            line
        };
        canvas.lines(area, players.iter().map(line))
    }

    fn presence(&self, seated: &Seated) -> Span<'static> {
        let (word, tone) = roster::presence(self.view, seated, self.state);
        Span::styled(word, theme::of(tone))
    }

    fn clock(&self, seat: Seat) -> Span<'static> {
        let left = self.state.and_then(|state| state.time_left(self.view.id, seat));
        match left {
            Some(left) if standing::is_time_low(self.view, seat, left) => {
                Span::styled(format!("!{}", format_duration(left)), theme::WARNING)
            }
            Some(left) if self.to_move == Some(seat) => {
                Span::styled(format_duration(left), theme::STRONG)
            }
            Some(left) => Span::raw(format_duration(left)),
            None => Span::default(),
        }
    }
}
