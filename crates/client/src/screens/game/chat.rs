//! Saying things at a game, and pointing at its board.

use benben_model::{GameView, call};
use benben_protocol::GameId;
use benben_protocol::entry::Audience;

use super::GameContext;
use crate::{Action, Prompt, Request, State, Update};

/// The most messages whose spots are marked at once.
const POINTING: usize = 3;

/// What was said within about a round of moves. The spots that it names are marked on the board.
pub(super) fn recent<'a>(state: &'a State, view: &GameView) -> impl Iterator<Item = &'a str> {
    let since = view.position.ply.saturating_sub(2 * view.players.len() as u32 - 3);
    let lines = state.chat(view.id).iter().rev().take(POINTING);
    lines.filter(move |line| line.ply >= since).map(|line| line.text.as_str())
}

/// Says something. A message that is refused is offered again to be mended.
pub fn say(id: GameId, audience: Audience, text: String) -> Action {
    let again = prompt(id, audience).with(&text);
    let say = call::Chat { id: Some(id.to_string()), text: Some(text), audience };
    Request::new(say, move |lines| Update::Chat(id, lines).into()).or_else(again).into()
}

/// Asks for a message.
pub fn prompt(id: GameId, audience: Audience) -> Prompt {
    let label = match audience {
        Audience::Team => "Say to your team:",
        Audience::Watchers => "Say to the watchers:",
        _ => "Say:",
    };
    Prompt::new(label, move |text| say(id, audience, text))
}

/// Everyone, or for a watcher the other watchers.
pub fn widest(game: GameContext) -> Audience {
    let is_watching = game.has_begun() && game.view.my_seats.is_empty() && !game.view.hosting;
    if is_watching { Audience::Watchers } else { Audience::Table }
}

/// Those for whom the player points at the board: their team, if they have one.
pub fn nearest(game: GameContext) -> Audience {
    let position = game.field.position();
    let Some(mine) = game.view.my_seat else { return Audience::Watchers };
    let is_teammate = |seat| seat != mine && position.side(seat) == position.side(mine);
    if position.active().iter().any(is_teammate) { Audience::Team } else { Audience::Table }
}

/// The word for an audience that is not everyone.
pub fn aside_to(audience: Audience) -> Option<&'static str> {
    match audience {
        Audience::Team => Some("team"),
        Audience::Watchers => Some("watchers"),
        _ => None,
    }
}
