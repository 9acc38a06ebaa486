//! The player's name and key, and how the page looks and sounds.

use benben_client::words::capitalised;
use benben_client::{Action, Request, Update, naming};
use benben_model::{MailboxView, call};
use yew::prelude::*;

use crate::files::FileKind;
use crate::message::Message;
use crate::node::Errand;
use crate::parts::share::Copyable;
use crate::preferences::{Preference, Theme};
use crate::ui::{Ui, Weight, card, group, heading, paragraph, submit_button, text_field};

pub(super) fn view(ui: Ui) -> Html {
    group("column narrow", [heading("Settings"), you(ui), look(ui), relays(ui), backups(ui)])
}

/// What the screen shows besides the name.
pub(super) fn needs() -> Action {
    let key = Action::fetch(call::Status {}, |status| Update::Key(status.key));
    key.then(mailbox(None).in_background())
}

fn mailbox(enabled: Option<bool>) -> Request {
    Request::new(call::Mailbox { enabled, ticket: None }, |view| Update::Mailbox(view).into())
}

fn you(ui: Ui) -> Html {
    let name =
        ui.state.profile.as_ref().map(|profile| profile.name.to_string()).unwrap_or_default();
    let onsubmit = ui.submit(|field| {
        naming::set(field.value(), Action::inform("New games will use that name.")).into()
    });
    let form = html! {
        <form class="copyable" {onsubmit}>{text_field("Your name", &name, "")}{submit_button(Weight::Plain, "Save")}</form>
    };
    let key = ui
        .state
        .key
        .map(|key| html! { <Copyable label="Your public key" text={key.to_string()} /> });
    card("You", [form, key.unwrap_or_default()])
}

fn segments(label: &'static str, choices: impl IntoIterator<Item = Html>) -> Html {
    html! {
        <div class="question">
            <span class="asked">{label}</span>
            <div class="segments" role="group" aria-label={label}>{for choices}</div>
        </div>
    }
}

fn look(ui: Ui) -> Html {
    let theme = |theme: Theme| {
        ui.toggle(
            &capitalised(theme.name()),
            ui.preferences.theme == theme,
            Message::Prefer(Preference::Theme(theme)),
        )
    };
    let sound = |(label, is_on)| {
        ui.toggle(
            label,
            ui.preferences.has_sound == is_on,
            Message::Prefer(Preference::Sound(is_on)),
        )
    };
    let parts = [
        segments("Colours", Theme::ALL.map(theme)),
        segments("Sound", [("On", true), ("Off", false)].map(sound)),
    ];
    card("Look and sound", parts)
}

fn relays(ui: Ui) -> Html {
    let Some(view) = &ui.state.mailbox else { return Html::default() };
    let switch =
        |(label, is_on)| ui.toggle(label, view.enabled == Some(is_on), mailbox(Some(is_on)).into());
    let parts = [
        paragraph("soft", MailboxView::QUESTION),
        segments("Use relays", [("On", true), ("Off", false)].map(switch)),
    ];
    card("Relays", parts)
}

fn backups(ui: Ui) -> Html {
    if !ui.is_guest() {
        let words = "Your daemon keeps your key and games. `benben backup` saves them in a file, \
                     which a guest's page can import too.";
        return card("Your key and games", [paragraph("soft", words)]);
    }
    let words = "They are only in this browser, under this address, and a browser may clear a site \
                 that it has not visited for a week. A backup can be imported in another browser, \
                 or given to `benben restore`. Whoever has it can sign as you.";
    let buttons = [
        ui.button(Weight::Main, "Save a backup", Message::Errand(Errand::SaveBackup)),
        ui.file_button("Import a backup or a key", FileKind::Backup),
    ];
    card("Your key and games", [paragraph("soft", words), group("buttons", buttons)])
}
