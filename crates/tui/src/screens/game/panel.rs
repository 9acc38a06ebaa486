//! A game that has begun: the board, and the column beside it.

use benben_api::format_duration;
use benben_model::standing::{self, why_cannot_move};
use benben_protocol::printable;
use benben_protocol::table::Delivery;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::{GameContext, chat, commands};
use crate::action::Action;
use crate::canvas::Canvas;
use crate::move_list::MoveList;
use crate::roster::Roster;
use crate::{chrome, remedies, text, theme};

/// The rows that the moves and the chat keep, with their headings, whatever else there is to say.
const LISTS: u16 = 5;

pub(super) fn draw(game: GameContext, canvas: &mut Canvas, area: Rect) {
    let GameContext { state, view, field } = game;
    let (panes, board) = (field.draw(canvas, area), field.board.as_ref());
    let is_roomy = usize::from(panes.side.height) >= 16 + view.players.len();
    let gap = |canvas: &mut Canvas, left| if is_roomy { canvas.skip(left) } else { left };

    let top = Rect { height: panes.side.height.saturating_sub(LISTS), ..panes.side };
    let style = match view.position.to_move {
        None => theme::GOOD,
        Some(_) if why_cannot_move(view).is_none() => theme::ACCENT,
        Some(_) => theme::STRONG,
    };
    let left = canvas.paragraph(top, &view.headline(), style);
    let mut left = Roster { view, board, to_move: view.position.to_move, state: Some(state) }
        .draw(canvas, left);
    for (note, style) in notes(game) {
        left = canvas.paragraph(left, &note, style);
    }
    let left = gap(canvas, left);
    let left = canvas.lines(left, board.aside(left.width));
    let left = gap(canvas, left);

    let lists = Rect { height: panes.side.bottom() - left.y, ..left };
    let halves =
        Layout::vertical([Constraint::Length((lists.height / 2).min(12)), Constraint::Fill(1)]);
    let [moves, talk] = lists.layout(&halves.spacing(u16::from(is_roomy)));
    let moves = canvas.heading(moves, "Moves");
    let played = field.played();
    MoveList { view, board, played, shown: played.len(), click: |_| Action::Nothing }
        .draw(canvas, moves);
    chat::draw(game, canvas, talk);

    let (words, style) =
        urgent(game).map_or_else(|| (calm(game), theme::PLAIN), |words| (words, theme::WARNING));
    chrome::message(canvas, panes.message, state, &words, style);
}

/// How things stand between the daemons.
fn notes(game: GameContext) -> Vec<(String, Style)> {
    let view = game.view;
    let delivery = standing::delivery_to_report(view);
    let mut notes = Vec::from_iter(delivery.map(|delivery| match delivery {
        Delivery::Delivered => ("Your move was delivered.".to_owned(), theme::QUIET),
        Delivery::AtHub if !view.holding_relays().is_empty() => {
            ("Your move is held by a relay.".to_owned(), theme::QUIET)
        }
        Delivery::AtHub => ("Your move is held by a hub.".to_owned(), theme::QUIET),
        Delivery::Local => ("Your move is not delivered yet.".to_owned(), theme::WARNING),
    }));
    if view.clocks.as_ref().is_some_and(|clocks| clocks.paused) {
        notes.push(("Paused until the next move.".to_owned(), theme::ACCENT));
    }
    notes.extend(
        view.proposals.iter().map(|proposal| (view.proposal_line(proposal), theme::ACCENT)),
    );
    notes.extend(
        view.warnings.iter().map(|warning| (text::sentence(&printable(warning)), theme::WARNING)),
    );
    notes
}

/// What the player has to act on.
fn urgent(game: GameContext) -> Option<String> {
    let view = game.view;
    if let Some(proposal) = view.unanswered().next() {
        return Some(format!(
            "{} Press y to agree, or n to decline.",
            view.proposal_line(proposal)
        ));
    }
    if standing::needs_trust(view) {
        return Some(remedies::TRUST.to_owned());
    }
    if view.contestable {
        return Some(
            "You were called late while your own clock had time. Move to contest it.".to_owned(),
        );
    }
    if let Some(offer) = commands::rematch(game) {
        return Some(format!(
            "{} invites you to a new game that follows this one. Press y to agree, or n to decline.",
            offer.name
        ));
    }
    if let Some(next) = commands::successor(game) {
        return Some(format!("Play has gone on in game {}. Press N to open it.", next.short()));
    }
    if let Some(name) = commands::late(game) {
        return Some(format!(
            "{name} is out of time. If the game does not end by itself, press L to call it."
        ));
    }
    let seat = view.position.to_move.filter(|&seat| view.my_seats.contains(seat))?;
    let left = game
        .state
        .time_left(view.id, seat)
        .filter(|&left| standing::is_time_low(view, seat, left))?;
    Some(format!("! You have {} left. {}", format_duration(left), game.field.board.prompt()))
}

fn calm(game: GameContext) -> String {
    match game.view.position.to_move {
        Some(_) if game.field.played().len() < game.view.players.len() => {
            format!("{} Press r for the rules.", game.field.board.prompt()).trim().to_owned()
        }
        Some(_) => game.field.board.prompt(),
        None => game.view.basis().first().cloned().unwrap_or_default(),
    }
}
