//! Passing a ticket on, as a link, a QR code or itself.

use benben_client::Action;
use benben_model::{call, page};
use qrcode::{Color, EcLevel, QrCode};
use yew::prelude::*;

use crate::browser;
use crate::ui::{Ui, Weight, group, paragraph};

/// The light border that a scanner needs, in modules.
const QUIET_ZONE: usize = 4;

/// A ticket's link and code, if there is a page for guests, and the ticket for the terminal.
pub(crate) fn ticket(ui: Ui, ticket: &str) -> Html {
    let ways = match ui.guest_url() {
        Some(url) => {
            link(&page::link(url, ticket), "Scan it with a phone's camera, or send the link.")
        }
        None => open_to_phones(ui),
    };
    group("share", [ways, html! { <Copyable label="Ticket" text={ticket.to_owned()} /> }])
}

pub(crate) fn link(link: &str, caption: &str) -> Html {
    let field = html! { <Copyable label="Link" text={link.to_owned()} /> };
    Html::from_iter([code(link), paragraph("soft", caption), field])
}

pub(crate) fn code(link: &str) -> Html {
    html! { <Code text={link.to_owned()} /> }
}

/// Offers to serve the page to the local network.
pub(crate) fn open_to_phones(ui: Ui) -> Html {
    let open = Action::send(call::Web { guests: Some(true), ..Default::default() });
    let words = "People on your network can play in their browsers, with nothing to install. They \
                 get keys of their own, and none of your games.";
    Html::from_iter([
        paragraph("soft", words),
        ui.button(Weight::Main, "Let phones join", open.into()),
    ])
}

#[derive(PartialEq, Properties)]
struct CodeProperties {
    text: String,
}

#[component]
fn Code(CodeProperties { text }: &CodeProperties) -> Html {
    let Ok(code) = QrCode::with_error_correction_level(text, EcLevel::L) else {
        return paragraph("soft", "This link is too long for a code.");
    };
    let (width, modules) = (code.width(), code.into_colors());
    let dark = modules.iter().enumerate().filter(|(_, colour)| **colour == Color::Dark);
    let d: String = dark.map(|(at, _)| format!("M{} {}h1v1h-1z", at % width, at / width)).collect();
    let frame = format!("-{QUIET_ZONE} -{QUIET_ZONE} {0} {0}", width + 2 * QUIET_ZONE);
    html! { <svg class="code" viewBox={frame} role="img" aria-label="QR code of the link"><path {d} /></svg> }
}

#[derive(PartialEq, Properties)]
pub(crate) struct CopyableProperties {
    pub(crate) label: &'static str,
    pub(crate) text: String,
}

/// Text, with a button that copies it.
#[component]
pub(crate) fn Copyable(CopyableProperties { label, text }: &CopyableProperties) -> Html {
    let (field, copied) = (use_node_ref(), use_state(|| None));
    let words = if copied.as_ref() == Some(text) { "Copied" } else { "Copy" };
    let onclick = {
        let (field, text) = (field.clone(), text.clone());
        move |_| {
            copied
                .set(field.cast().is_some_and(|field| browser::copy(&field)).then(|| text.clone()))
        }
    };
    html! {
        <div class="copyable">
            <label class="field">
                <span>{*label}</span>
                <input type="text" readonly=true ref={field} value={text.clone()} />
            </label>
            <button type="button" class="button" aria-live="polite" {onclick}>{words}</button>
        </div>
    }
}
