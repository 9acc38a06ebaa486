//! The players of a game, with their clocks.

use benben_client::screens::game::roster;
use benben_client::{Playfield, State};
use benben_model::{GameView, Seated, format_duration, standing};
use benben_protocol::Status;
use yew::prelude::*;

use crate::boards;
use crate::ui::{flag, tone};

/// A review has no `state`, and so no connections or clocks.
pub(crate) fn view(game: &GameView, field: &Playfield, state: Option<&State>) -> Html {
    let has_begun = !matches!(game.position.status, Status::Open | Status::Cancelled);
    let to_move = if state.is_some() { game.position.to_move } else { field.position().to_move() };
    let player = |seated: &Seated| {
        let seat = seated.seat;
        let (presence, presence_tone) = roster::presence(game, seated, state);
        let clock = state.and_then(|state| state.time_left(game.id, seat)).map(|left| {
            let is_low = standing::is_time_low(game, seat, left);
            let (class, mark) = if is_low { ("clock low", "! ") } else { ("clock", "") };
            html! { <span {class} role="timer">{mark}{format_duration(left)}</span> }
        });
        let class = if seated.name.is_some() { "player" } else { "player free" };
        html! {
            <li {class} aria-current={flag(has_begun && to_move == Some(seat))}>
                {boards::badge(field, seat)}
                <bdi class="name">{roster::holder(game, seated)}</bdi>
                <span class="about">
                    <span class="seat">{seated.seat_name.clone()}</span>
                    if has_begun { {for boards::score(field, seat).map(|score| html! { <span>{score}</span> })} }
                    <span class={tone(presence_tone)}>{presence}</span>
                </span>
                {for clock}
            </li>
        }
    };
    let class = classes!("players", (game.players.len() > 4).then_some("many"));
    html! { <ul {class} aria-label="Players">{for game.players.iter().map(player)}</ul> }
}
