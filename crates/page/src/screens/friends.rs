//! Friends and blocked keys.

use benben_client::{Action, Prompt, Request, Update};
use benben_model::call;
use benben_model::view::Friend;
use yew::prelude::*;

use crate::address::Address;
use crate::modal::Modal;
use crate::ui::{Ui, Weight, card, group, heading, link, paragraph, submit_button, text_field};

pub(super) fn view(ui: Ui) -> Html {
    let list = if ui.state.friends.is_empty() {
        paragraph("soft", "Nobody yet. In a game, choose More and then “Add a friend”.")
    } else {
        html! { <ul class="rows">{for ui.state.friends.iter().map(|friend| row(ui, friend))}</ul> }
    };
    let words = paragraph("soft", "A friend can be challenged to a new game with no ticket.");
    let challenge = group("buttons", [link(Weight::Main, "New game", &Address::NewGame)]);
    let onsubmit = ui.submit(|field| {
        let who = field.value().trim().to_owned();
        set(call::SetFriend { who, ..Default::default() }).into()
    });
    let add = html! {
        <form class="copyable" {onsubmit}>
            {text_field("Their key, or their name in one of your games", "", "")}
            {submit_button(Weight::Plain, "Add")}
        </form>
    };
    group(
        "column narrow",
        [
            heading("Friends"),
            card("Your friends", [list, words, challenge]),
            card("Add a friend", [add]),
        ],
    )
}

fn set(call: call::SetFriend) -> Action {
    Request::new(call, |friends| Update::Friends(friends).into()).into()
}

fn row(ui: Ui, friend: &Friend) -> Html {
    let change = call::SetFriend { who: friend.key.to_string(), ..Default::default() };
    let choice = |label: &str, action: Action| (Weight::Plain, label.to_owned(), action.into());
    let forget = set(call::SetFriend { forget: true, ..change.clone() });
    let (class, standing, choices) = if friend.blocked {
        ("warning", "blocked", vec![choice("Unblock", forget)])
    } else {
        let block = set(call::SetFriend { blocked: true, ..change.clone() });
        let rename = Prompt::new("Their name:", move |name| {
            set(call::SetFriend { name: Some(name), ..change.clone() })
        });
        let rename = rename.with(friend.name.as_str()).into();
        let choices =
            vec![choice("Rename", rename), choice("Remove", forget), choice("Block", block)];
        if friend.connected { ("good", "online", choices) } else { ("soft", "away", choices) }
    };
    html! {
        <li class="row">
            <span>
                <strong><bdi>{friend.name.to_string()}</bdi></strong>
                <span class="soft">{format!(" #{} ", friend.key.fingerprint())}</span>
                <span {class}>{standing}</span>
            </span>
            {ui.button(Weight::Quiet, "More…", Modal::menu(friend.name.as_str(), choices).into())}
        </li>
    }
}
