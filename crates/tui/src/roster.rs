//! The players of a game, one to a row.

use benben_api::{GameView, Seated, span};
use benben_protocol::{Clock, Millis};
use benben_rules::{Seat, SeatSet};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::boards::Board;
use crate::canvas::Canvas;
use crate::state::{ConnectionState, DaemonState};
use crate::{text, theme};

/// A clock is short of time with a fifth of its first allowance left, or with this.
const SHORT: Millis = Millis::seconds(10);

pub(crate) struct Roster<'a> {
    pub(crate) view: &'a GameView,
    pub(crate) board: &'a dyn Board,
    pub(crate) to_move: Option<Seat>,
    /// Where connections and clocks come from, unless this is a review.
    pub(crate) state: Option<&'a DaemonState>,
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
            let name = match (&seated.name, seated.key) {
                (Some(_), _) => self.view.name(seated.seat),
                (None, Some(key)) => format!("kept for #{}", key.fingerprint()),
                (None, None) => "(free)".to_owned(),
            };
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
        let (view, seat) = (self.view, seated.seat);
        let (word, style) = match self.state {
            _ if view.position.winners.contains(seat) => ("won", theme::GOOD),
            _ if let Some(departure) = view.departure(seat) => (departure.cause(), theme::QUIET),
            _ if view.resigning.contains(seat) => ("resigns", theme::QUIET),
            _ if seated.bot.is_some() && (seated.connected || self.state.is_none()) => {
                ("bot", theme::QUIET)
            }
            Some(_) if view.my_seats == SeatSet::only(seat) => ("you", theme::ACCENT),
            Some(_) if view.my_seats.contains(seat) => ("here", theme::ACCENT),
            Some(state) if seated.name.is_some() => {
                match seated.connected && state.connection != ConnectionState::Down {
                    true => ("online", theme::GOOD),
                    false => ("offline", theme::WARNING),
                }
            }
            _ => ("", theme::PLAIN),
        };
        Span::styled(word, style)
    }

    fn clock(&self, seat: Seat) -> Span<'static> {
        let left = self.state.and_then(|state| state.time_left(self.view.id, seat));
        match left {
            Some(left) if is_short(self.view, seat, left) => {
                Span::styled(format!("!{}", span(left)), theme::WARNING)
            }
            Some(left) if self.to_move == Some(seat) => Span::styled(span(left), theme::STRONG),
            Some(left) => Span::raw(span(left)),
            None => Span::default(),
        }
    }
}

/// Whether a seat's clock is running and near its end.
pub(crate) fn is_short(view: &GameView, seat: Seat, left: Millis) -> bool {
    let running =
        view.clocks.as_ref().filter(|clocks| clocks.running == Some(seat) && !clocks.paused);
    let initial = running.and_then(|clocks| clocks.spec.parse().ok()).map(Clock::initial);
    initial.is_some_and(|initial| left <= SHORT || left.0 <= initial.0 / 5)
}
