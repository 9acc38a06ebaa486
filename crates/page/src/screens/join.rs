//! The ways in to somebody else's game: a link, and a knock.

use benben_client::screens::{Command, Knock};
use benben_client::{Action, naming, offers};
use benben_protocol::{Access, Ticket};
use yew::prelude::*;

use crate::address::Address;
use crate::ui::{Ui, Weight, group, heading, link, paragraph, submit_button, text_field};

pub(super) fn invitation(ui: Ui, text: &str) -> Html {
    let (title, body) = match text.parse::<Ticket>() {
        Ok(ticket) if ui.state.game(ticket.game).is_some_and(|game| !game.my_seats.is_empty()) => {
            ("You have a seat", link(Weight::Main, "Go to the game", &Address::Game(ticket.game)))
        }
        Ok(ticket) if matches!(ticket.access, Access::Watcher(_)) => (
            "You are invited to watch",
            ui.button(Weight::Main, "Watch the game", join(text, true).into()),
        ),
        Ok(_) => ("You are invited to play", seat_form(ui, text)),
        Err(error) => {
            let cause = paragraph("warning", &benben_client::words::sentence(&error.to_string()));
            (
                "This link is damaged",
                Html::from_iter([cause, link(Weight::Plain, "Home", &Address::Home)]),
            )
        }
    };
    let logo = html! { <img src="icon.svg" alt="" width="84" height="84" /> };
    group("column narrow centred", [logo, heading(title), group("card", [body])])
}

fn join(ticket: &str, watch: bool) -> Action {
    offers::join(ticket, watch, Action::Replace, Action::Nothing)
}

fn seat_form(ui: Ui, ticket: &str) -> Html {
    let chosen = ui.state.profile.as_ref().filter(|profile| profile.chosen);
    let name = chosen.map(|profile| profile.name.to_string()).unwrap_or_default();
    let (sit, known) = (join(ticket, false), name.clone());
    let onsubmit = ui.submit(move |field| match field.value().trim() {
        "" => Action::refuse("type the name that the other players should see").into(),
        name if name == known => sit.clone().into(),
        name => naming::set(name.to_owned(), sit.clone()).into(),
    });
    let note = "There is no account. This browser makes a key, and signs your moves with it.";
    html! {
        <form class="stacked" {onsubmit}>
            {text_field("Your name", &name, "")}
            {submit_button(Weight::Main, "Take a seat")}
            {ui.button(Weight::Quiet, "Just watch", join(ticket, true).into())}
            if ui.is_guest() { {paragraph("soft", note)} }
        </form>
    }
}

pub(super) fn knock(ui: Ui, knock: &Knock) -> Html {
    let mut parts = vec![paragraph("soft", &knock.offer().describe())];
    if let Some((advice, words)) = knock.words() {
        parts.extend([paragraph("", &advice), paragraph("password", &words)]);
    }
    let class = if knock.has_failed() { "warning" } else { "accent waiting" };
    parts.push(html! { <p {class} role="status">{knock.standing()}</p> });
    if knock.has_failed() {
        parts.push(ui.button(Weight::Main, "Knock again", Command::Reset.into()));
    }
    let back = link(Weight::Quiet, "Back to Home", &Address::Home);
    group("column narrow centred", [heading("A private game"), group("card", parts), back])
}
