//! What has been said at a game, and a field to say more.

use benben_client::Action;
use benben_client::screens::game::{GameContext, chat};
use benben_model::view::ChatLine;
use benben_protocol::entry::Audience;
use benben_protocol::printable;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser;
use crate::ui::{Ui, Weight, card, submit_button};

pub(crate) fn view(ui: Ui, game: GameContext) -> Html {
    let (id, widest) = (game.view.id, chat::widest(game));
    let has_team = game.has_begun() && chat::nearest(game) == Audience::Team;
    let onsubmit = ui.submit(move |field| {
        let text = field.value().trim().to_owned();
        field.set_value("");
        let is_for_team =
            browser::find::<HtmlInputElement>("#team").is_some_and(|team| team.checked());
        let audience = if is_for_team { Audience::Team } else { widest };
        if text.is_empty() { Action::Nothing } else { chat::say(id, audience, text) }.into()
    });
    let hint = if widest == Audience::Watchers {
        "Say something to the watchers"
    } else {
        "Say something"
    };
    let said = html! {
        <div class="said" role="log" tabindex="0" aria-label="Chat">
            <div>{for game.state.chat(id).iter().map(line)}</div>
        </div>
    };
    let form = html! {
        <form class="say" {onsubmit}>
            <input type="text" autocomplete="off" aria-label={hint} placeholder={hint} />
            {submit_button(Weight::Plain, "Send")}
            if has_team {
                <label class="check"><input id="team" type="checkbox" />{"Only to my team"}</label>
            }
        </form>
    };
    card("Chat", [said, form])
}

/// The last thing said, for a screen on which the chat is out of sight.
pub(crate) fn latest(game: GameContext) -> Html {
    html! { <div class="latest" aria-hidden="true">{for game.state.chat(game.view.id).last().map(line)}</div> }
}

/// Each name and text is isolated, so that none can reorder the words around it.
fn line(line: &ChatLine) -> Html {
    html! {
        <p>
            {for chat::aside_to(line.audience).map(|to| html! { <span class="chip">{to}</span> })}
            <bdi class="who">{printable(&line.name)}</bdi>{" "}
            <bdi>{line.text.to_string()}</bdi>
        </p>
    }
}
