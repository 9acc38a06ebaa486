//! What has been said at a game.

use benben_api::view::ChatLine;
use benben_client::screens::Screen;
use benben_client::screens::game::{GameContext, chat};
use benben_protocol::entry::Audience;
use benben_protocol::printable;
use ratatui::layout::Rect;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::dialog::Page;
use crate::keys::{Binding, bind};
use crate::screens::Shown;
use crate::{text, theme};

/// The key to talk to everyone, or for a watcher to the other watchers.
pub(super) fn key(game: GameContext) -> Binding {
    bind('c', "chat", chat::prompt(game.view.id, chat::widest(game)))
}

fn spoken(line: &ChatLine) -> String {
    let to = chat::aside_to(line.audience).map(|to| format!("[{to}] ")).unwrap_or_default();
    format!("{to}{}: {}", printable(&line.name), line.text)
}

pub(crate) fn transcript(shown: Shown) -> Action {
    let Screen::Game(game) = shown.screen else { return Action::Nothing };
    match shown.state.chat(game.id()) {
        [] => benben_client::Action::inform("Nobody has said anything yet.").into(),
        lines => Page::log("Chat", lines.iter().map(spoken)).into(),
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
