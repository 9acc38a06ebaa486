//! What interrupts a screen for a moment.

use benben_client::{Action, Dialog, Prompt};
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use crate::browser;
use crate::message::Message;
use crate::node::Errand;
use crate::parts::share;
use crate::ui::{Icon, Ui, Weight, group, paragraphs, submit_button, text_field};

#[derive(Clone)]
pub(crate) enum Modal {
    /// Some words, and perhaps some answers.
    Menu {
        title: String,
        text: Vec<String>,
        choices: Vec<Choice>,
    },
    Prompt(Prompt),
    /// A ticket, with its link and code.
    Share(String),
}

pub(crate) type Choice = (Weight, String, Message);

impl Modal {
    pub(crate) fn text(title: &str, text: Vec<String>) -> Self {
        Self::Menu { title: title.to_owned(), text, choices: Vec::new() }
    }

    pub(crate) fn menu(title: &str, choices: Vec<Choice>) -> Self {
        Self::Menu { title: title.to_owned(), text: Vec::new(), choices }
    }

    pub(crate) fn replace_home(errand: Errand) -> Self {
        let warning = "The key and the games in this browser will be gone. Save a backup of them \
                       first, if you may want them again.";
        let choices = vec![
            (Weight::Plain, "No".to_owned(), Action::Nothing.into()),
            (Weight::Main, "Replace them".to_owned(), Message::Errand(errand)),
        ];
        Self::Menu {
            title: "Replace your key?".to_owned(),
            text: vec![warning.to_owned()],
            choices,
        }
    }

    pub(crate) fn view(&self, ui: Ui) -> Html {
        let (title, body) = match self {
            Self::Menu { title, text, choices } => {
                let button = |(weight, label, message): &Choice| {
                    ui.button(*weight, label, close(message.clone()))
                };
                let parts =
                    [paragraphs("", text.clone()), group("choices", choices.iter().map(button))];
                (title.as_str(), Html::from_iter(parts))
            }
            Self::Prompt(prompt) => {
                let (title, asked) = (prompt.label.trim_end_matches(':'), prompt.clone());
                let onsubmit =
                    ui.submit(move |field| close(asked.submitted(&field.value()).into()));
                let field = text_field(title, &prompt.text, &prompt.default);
                (
                    title,
                    html! { <form class="prompt" {onsubmit}>{field}{submit_button(Weight::Main, "OK")}</form> },
                )
            }
            Self::Share(ticket) => ("Share this game", share::ticket(ui, ticket)),
        };
        let dismiss = || close(Message::Redraw);
        let onclose = ui.tell.reform(move |_| dismiss());
        // Only the backdrop belongs to the dialog itself.
        let onclick = ui.on(move |event: MouseEvent| {
            event.target_dyn_into::<HtmlDialogElement>().map(|_| dismiss())
        });
        html! {
            <dialog key={title} aria-labelledby="dialog-title" {onclose} {onclick}>
                <div class="sheet">
                    <h2 id="dialog-title">{title}</h2>
                    {body}
                    {ui.icon_button(Icon::Close, "Close", Some(dismiss()))}
                </div>
            </dialog>
        }
    }
}

impl From<Dialog> for Modal {
    fn from(dialog: Dialog) -> Self {
        let choice = |weight, (label, action): (String, Action)| (weight, label, action.into());
        let (title, question, choices) = match dialog {
            Dialog::Prompt(prompt) => return Self::Prompt(prompt),
            Dialog::Confirm { title, question, no, yes } => {
                // Where no is a decision too, as with consent, neither answer is pressed on anyone.
                let lead =
                    if matches!(no.1, Action::Nothing) { Weight::Main } else { Weight::Plain };
                (title, question, vec![choice(Weight::Plain, no), choice(lead, yes)])
            }
            Dialog::Choose { title, question, choices } => {
                let choices = choices.into_iter().map(|answer| choice(Weight::Plain, answer));
                (title, question, choices.collect())
            }
        };
        Self::Menu {
            title,
            text: Vec::from_iter((!question.is_empty()).then_some(question)),
            choices,
        }
    }
}

/// Lifts a dialog that has just been drawn above the page, or else gives the page its focus back.
pub(crate) fn raise() {
    match browser::find::<HtmlDialogElement>("dialog") {
        Some(dialog) if dialog.open() => {}
        Some(dialog) => drop(dialog.show_modal()),
        None if gloo_utils::document().active_element() == Some(gloo_utils::body().into()) => {
            let next = browser::find::<HtmlElement>(".board").or_else(|| browser::find("main"));
            if let Some(next) = next {
                let options = web_sys::FocusOptions::new();
                options.set_prevent_scroll(true);
                let _ = next.focus_with_options(&options);
            }
        }
        None => {}
    }
}

fn close(next: Message) -> Message {
    Message::Close(Box::new(next))
}
