//! A game that has not begun: who has come, who waits, and the way in.

use benben_client::screens::game::{GameContext, room};
use benben_client::{Verb, offers};
use benben_model::{Waiting, game_title};
use benben_protocol::Status;
use yew::prelude::*;

use crate::address::Address;
use crate::boards;
use crate::parts::{chat, roster, share, table};
use crate::ui::{Ui, Weight, card, group, link, paragraph, paragraphs};

pub(super) fn view(ui: Ui, game: GameContext) -> Html {
    let GameContext { state, view, field } = game;
    let (controls, is_open) = (game.controls(), view.position.status == Status::Open);
    let title = html! {
        <div class="title">
            {boards::emblem(view.game.as_str())}
            <h1>{game_title(view.game.as_str())}{for view.label.as_ref().map(|label| html! { <>{" · "}<bdi>{label.to_string()}</bdi></> })}</h1>
            <p class={if is_open { "accent waiting" } else { "soft" }} role="status">{view.headline()}</p>
        </div>
    };
    let knows_seats = room::knows_seats(view);
    let start = if view.waiting_room { Weight::Main } else { Weight::Plain };
    let buttons = [
        ui.controls(start, &controls, &[Verb::Start]),
        ui.controls(Weight::Plain, &controls, &[Verb::AddBot, Verb::AddGuest, Verb::UseRelays]),
        ui.button(Weight::Plain, "Rules", table::rules(field, offers::settings(view)).into()),
        ui.controls(Weight::Quiet, &controls, &[Verb::Cancel, Verb::Leave]),
    ];
    let mut seats = Vec::from_iter(knows_seats.then(|| roster::view(view, field, Some(state))));
    if is_open && !view.hosting {
        seats.push(paragraph("", "The board appears here as soon as the game begins."));
    }
    seats.extend([
        paragraphs("soft", offers::settings(view)),
        paragraphs("accent", view.awaited_note()),
        paragraphs("caution", room::warnings(game)),
        group("buttons", buttons),
    ]);
    let door = if knows_seats { door(ui, game) } else { Html::default() };
    let invitation = room::tickets(game).map(|offered| {
        let watchers = ui.controls(Weight::Quiet, &controls, &[Verb::ShareWatchTicket]);
        let projector = link(Weight::Quiet, "Show on a projector", &Address::Projector(view.id));
        card(
            "Invite players",
            [share::ticket(ui, &offered.ticket), group("buttons", [projector, watchers])],
        )
    });
    let left = group("stacked", [door, card("The table", seats), chat::view(ui, game)]);
    let class = if view.hosting { "pair room hosting" } else { "pair room" };
    group("column", [title, group(class, [left, invitation.unwrap_or_default()])])
}

/// Those who wait to be let in.
pub(super) fn door(ui: Ui, game: GameContext) -> Html {
    if game.view.waiting.is_empty() {
        return Html::default();
    }
    let row = |waiting: &Waiting| {
        html! {
            <li class="row">
                <bdi>{room::described(waiting)}</bdi>
                if game.view.hosting { {ui.button(Weight::Main, "Answer", room::admit(game, waiting).into())} }
            </li>
        }
    };
    card("At the door", [html! { <ul class="rows">{for game.view.waiting.iter().map(row)}</ul> }])
}
