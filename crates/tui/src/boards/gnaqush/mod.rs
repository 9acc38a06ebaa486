//! The board of Gnaqush.

mod aside;
mod draw;

use benben_client::boards::Gesture;
use benben_client::boards::gnaqush::Board;
use benben_rules::Seat;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use super::Widget;
use crate::Look;
use crate::canvas::Canvas;
use crate::keys::{self, Binding, bind};

const LEGEND: [&str; 3] = [
    "On the board, a piece shows its owner's shape once for each pip: ▲ is a 1 and ▲▲▲ is a 3. \
     A stack is drawn from the top down, and a digit gives its height.",
    "[ ] is the cursor, { } what you have picked up, + where it can go, ( ) the last move with its \
     hops numbered, < > a hint or a square named in chat, × a locked piece, ★ a home or a goal, \
     and ░ a blocker.",
    "Beside the board, each player's pieces are listed by size, with a ★ for each in Nirvana.",
];

impl Widget for Board {
    fn size(&self, room: Size) -> Size {
        draw::size(super::roomiest(draw::SCALES, draw::size, room))
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        draw::board(self, canvas, area, super::roomiest(draw::SCALES, draw::size, area.as_size()));
    }

    fn aside(&self, width: u16) -> Vec<Line<'static>> {
        aside::lines(self, width)
    }

    fn legend(&self, _: Look) -> Vec<String> {
        LEGEND.map(String::from).into()
    }

    fn badge(&self, seat: Seat, _: Look) -> Span<'static> {
        draw::chip(benben_rules::gnaqush::Piece { seat, pips: 1 })
    }

    fn keys(&self) -> Vec<Binding> {
        let next = |label| Binding::new(KeyCode::Tab, label, Gesture::Next);
        match self.held() {
            Some(_) => vec![
                keys::enter("put down", Gesture::Pick),
                Binding::new(KeyCode::Esc, "put back", Gesture::Cancel),
                next("next"),
            ],
            None if self.must_pass() => {
                vec![bind('p', "pass", Gesture::Pick).or(KeyCode::Enter)]
            }
            None if self.game().is_choosing() => vec![keys::enter("ascend", Gesture::Pick)],
            None => vec![keys::enter("pick up", Gesture::Pick), next("next")],
        }
    }
}
