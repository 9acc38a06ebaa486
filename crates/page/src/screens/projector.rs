//! Views for a whole room to see.

use benben_client::screens::game::GameContext;
use benben_client::{Action, led_review};
use benben_model::{call, game_title, page};
use benben_protocol::Status;
use yew::prelude::*;

use crate::address::Address;
use crate::boards;
use crate::parts::{roster, share};
use crate::ui::{Ui, Weight, group, heading, link, paragraph, paragraphs};

/// A board, with the code that lets someone play or watch beside it.
pub(super) fn game(ui: Ui, game: GameContext) -> Html {
    let GameContext { state, view, field } = game;
    let is_open = view.position.status == Status::Open;
    let ticket = state
        .tickets
        .get(&view.id)
        .map(|both| if is_open { &both.ticket } else { &both.watch_ticket });
    let way_in = match (ui.guest_url(), ticket) {
        (Some(url), Some(ticket)) => {
            let caption = if is_open { "Scan to take a seat" } else { "Scan to watch" };
            Html::from_iter([share::code(&page::link(url, ticket)), paragraph("caption", caption)])
        }
        (None, _) => share::open_to_phones(ui),
        (_, None) => Html::default(),
    };
    // A projector is there to be watched, so it follows a review without being asked.
    let led = view.led_review.as_ref();
    let led_field = led.and_then(|led| led_review::board(view, &led.showing));
    let field = led_field.as_ref().unwrap_or(field);
    let words = led
        .into_iter()
        .flat_map(|led| [Some(led_review::place(&led.showing)), led_review::remark(led)]);
    // The room is not the one whose move it is.
    let headline = match (led, view.position.to_move) {
        (Some(led), _) => format!("{} leads the review.", led.name),
        (_, Some(seat)) if view.position.status == Status::Playing => {
            format!("{} to move.", view.name(seat))
        }
        _ => view.headline(),
    };
    let side = [
        paragraph("caption", game_title(view.game.as_str())),
        html! { <h1 class="headline">{headline}</h1> },
        paragraphs("caption", words.flatten()),
        roster::view(view, field, Some(state)),
        group("way-in", [way_in]),
        link(Weight::Quiet, "Leave the projector", &Address::Game(view.id)),
    ];
    group("projector", [group("board", [boards::picture(field, None)]), group("stacked", side)])
}

/// The code of the page itself, where guests find the lobby.
pub(super) fn invitation(ui: Ui) -> Html {
    let body = match ui.guest_url() {
        Some(url) => {
            let caption =
                "Scan it with a phone's camera. Games that are offered here appear in its lobby.";
            let stop = Action::send(call::Web { guests: Some(false), ..Default::default() });
            let stop = (!ui.is_guest())
                .then(|| ui.button(Weight::Quiet, "Stop serving phones", stop.into()));
            Html::from_iter([share::link(url, caption), stop.unwrap_or_default()])
        }
        None => share::open_to_phones(ui),
    };
    group("column narrow centred", [heading("Invite phones"), group("card share large", [body])])
}
