//! A game that has not begun: who has come, who waits, and the ticket.

use benben_client::offers;
use benben_client::screens::game::GameContext;
use benben_client::screens::game::room::{self, admit, described};
use benben_protocol::Status;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::chat;
use crate::boards::widget;
use crate::canvas::Canvas;
use crate::roster::Roster;
use crate::{chrome, theme};

pub(super) fn draw(game: GameContext, canvas: &mut Canvas, area: Rect) {
    let GameContext { state, view, field } = game;
    let [body, message] = chrome::page(area);
    let mut left = canvas.heading(body, &view.headline());
    let knows_seats = room::knows_seats(view);
    if knows_seats {
        let board = widget(field.board());
        let roster = Roster { view, board, to_move: None, state: Some(state) };
        let rest = roster.draw(canvas, Rect { width: left.width.min(50), ..left });
        left = Rect { width: body.width, ..rest };
    }
    if let Some(settings) = offers::settings(view) {
        left = canvas.paragraph(left, &settings, theme::QUIET);
    }
    if let Some(note) = view.awaited_note() {
        left = canvas.paragraph(left, &note, theme::ACCENT);
    }
    left = canvas.skip(left);
    if knows_seats && !view.waiting.is_empty() {
        left = canvas.heading(left, "At the door");
        for waiting in &view.waiting {
            if view.hosting {
                canvas.target(Rect { height: left.height.min(1), ..left }, admit(game, waiting));
            }
            left = canvas.lines(left, [Line::styled(described(waiting), theme::ACCENT)]);
        }
        left = canvas.skip(left);
    }
    if let Some(offered) = room::tickets(game) {
        left = canvas.heading(left, "Ticket");
        // It runs from edge to edge, so that selecting it picks up no margins.
        let rest = canvas.paragraph(
            Rect { x: area.x, width: area.width, ..left },
            &offered.ticket,
            theme::PLAIN,
        );
        left = Rect { y: rest.y, height: rest.height, ..left };
    }
    for warning in room::warnings(game) {
        left = canvas.paragraph(left, &format!("! {warning}"), theme::WARNING);
    }
    let left = canvas.skip(left);
    chat::draw(game, canvas, left);
    let words = match view.position.status {
        Status::Open if view.hosting && !view.waiting.is_empty() => {
            "Someone is at the door. Press a to answer."
        }
        Status::Open if view.hosting => {
            "Press t to copy the ticket, and send it to your friends. They paste it on Home. Those on \
             your network can also find the game in their lobby."
        }
        Status::Open => "The board appears here as soon as the game begins.",
        _ => "",
    };
    chrome::message(canvas, message, state, words, theme::PLAIN);
}
