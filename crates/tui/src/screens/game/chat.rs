//! Saying things at a game, and reading them.

use benben_api::view::ChatLine;
use benben_api::{GameView, call};
use benben_protocol::entry::Audience;
use benben_protocol::{GameId, printable};
use ratatui::layout::Rect;

use super::GameContext;
use crate::action::{Action, Request};
use crate::canvas::Canvas;
use crate::dialog::{Dialog, Page, Prompt};
use crate::keys::{Binding, bind};
use crate::screens::Command;
use crate::state::{DaemonState, Update};
use crate::{text, theme};

/// The most messages whose spots are marked at once.
const POINTING: usize = 3;

/// What was said within about a round of moves. The spots that it names are marked on the board.
pub(super) fn recent<'a>(state: &'a DaemonState, view: &GameView) -> impl Iterator<Item = &'a str> {
    let since = view.position.ply.saturating_sub(2 * view.players.len() as u32 - 3);
    let lines = state.chat(view.id).iter().rev().take(POINTING);
    lines.filter(move |line| line.ply >= since).map(|line| line.text.as_str())
}

/// Asks for a message. One that is refused is offered again to be mended.
fn prompt(id: GameId, audience: Audience) -> Prompt {
    let label = match audience {
        Audience::Team => "Say to your team:",
        Audience::Watchers => "Say to the watchers:",
        _ => "Say:",
    };
    Prompt::new(label, move |text| {
        let again = prompt(id, audience).with(&text);
        let say = call::Chat { id: Some(id.to_string()), text: Some(text), audience };
        Request::new(say, move |lines| Update::Chat(id, lines).into()).or_else(again).into()
    })
}

/// The key to talk to everyone, or for a watcher to the other watchers.
pub(super) fn key(game: GameContext) -> Binding {
    let is_watching = game.has_begun() && game.view.my_seats.is_empty() && !game.view.hosting;
    bind(
        'c',
        "chat",
        prompt(game.view.id, if is_watching { Audience::Watchers } else { Audience::Table }),
    )
}

pub(super) fn other_keys(game: GameContext) -> Vec<Binding> {
    let (view, position) = (game.view, game.field.position());
    let is_teammate = |mine, seat| seat != mine && position.side(seat) == position.side(mine);
    let has_team = view
        .my_seat
        .is_some_and(|mine| position.active().iter().any(|seat| is_teammate(mine, seat)));
    let near = match view.my_seat {
        _ if has_team => Audience::Team,
        Some(_) => Audience::Table,
        None => Audience::Watchers,
    };
    let spot = format!("{} ", game.field.board.cursor_name());
    let mut keys = Vec::from_iter(has_team.then(|| bind('t', "team chat", prompt(view.id, near))));
    keys.push(bind('.', "point at the cursor, in chat", prompt(view.id, near).with(&spot)));
    keys.push(bind('C', "read the whole chat", Command::Transcript));
    keys
}

fn spoken(line: &ChatLine) -> String {
    let to = match line.audience {
        Audience::Team => "[team] ",
        Audience::Watchers => "[watchers] ",
        _ => "",
    };
    format!("{to}{}: {}", printable(&line.name), line.text)
}

pub(super) fn transcript(game: GameContext) -> Action {
    match game.state.chat(game.view.id) {
        [] => Action::inform("Nobody has said anything yet."),
        lines => Dialog::Page(Page::log("Chat", lines.iter().map(spoken))).into(),
    }
}

/// Draws as much of the end of the chat as fits. A message's later rows are indented, so that
/// none can pass for another player's.
pub(super) fn draw(game: GameContext, canvas: &mut Canvas, area: Rect) {
    let area = canvas.heading(area, "Chat");
    let said = game.state.chat(game.view.id);
    let last = &said[said.len().saturating_sub(area.height.into())..];
    let mut rows = Vec::new();
    for line in last {
        let style = if line.audience == Audience::Team { theme::GOOD } else { theme::PLAIN };
        rows.extend(text::hang(&spoken(line), area.width, style));
    }
    if rows.is_empty() {
        rows = text::wrap("Press c to say something.", area.width, theme::QUIET);
    }
    let hidden = rows.len().saturating_sub(area.height.into());
    canvas.lines(area, rows.into_iter().skip(hidden));
    canvas.target(area, key(game).click.unwrap_or_default());
}
