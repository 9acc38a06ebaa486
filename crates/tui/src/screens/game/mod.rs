//! A game in the daemon: its waiting room, its board and its result.

mod chat;
mod keys;
mod panel;
mod room;

use benben_client::screens::Route;
use benben_client::screens::game::Game;
use benben_client::{State, Verb};
use ratatui::layout::Rect;

use crate::canvas::Canvas;
use crate::keys::{Binding, bind};
use crate::{Look, chrome, controls, theme};
pub(crate) use chat::transcript;

pub(super) fn keys(game: &Game, state: &State, look: Look) -> Vec<Binding> {
    let mut keys = Vec::new();
    if let Some(game) = game.context(state) {
        let all = game.controls();
        let own = if game.has_begun() { keys::board } else { keys::room };
        keys = own(game, &all, look);
        keys.extend(controls::keys(&all, &[Verb::NextWaiting]));
    }
    keys.push(bind('H', "home", Route::Home));
    keys
}

pub(super) fn draw(game: &Game, state: &State, canvas: &mut Canvas, area: Rect) {
    match game.context(state) {
        Some(game) if game.has_begun() => panel::draw(game, canvas, area),
        Some(game) => room::draw(game, canvas, area),
        None => {
            let [_, message] = chrome::page(area);
            chrome::message(canvas, message, state, "Opening the game…", theme::QUIET);
        }
    }
}
