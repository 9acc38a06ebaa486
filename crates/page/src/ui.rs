//! What a screen draws from, and the widgets that all of them use.

use benben_client::screens::Screen;
use benben_client::screens::game::status::Tone;
use benben_client::{Action, Controls, State, Verb};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::address::Address;
use crate::boards::Hand;
use crate::files::{FileKind, Files};
use crate::message::Message;
use crate::node::Node;
use crate::preferences::Preferences;

/// The app's state, to be read, and the way to tell it of an event.
#[derive(Clone, Copy)]
pub(crate) struct Ui<'a> {
    pub(crate) screen: Option<&'a Screen>,
    pub(crate) state: &'a State,
    pub(crate) node: &'a Node,
    pub(crate) address: &'a Address,
    pub(crate) hand: &'a Hand,
    pub(crate) files: &'a Files,
    pub(crate) preferences: Preferences,
    pub(crate) tell: &'a Callback<Message>,
}

/// How much a button asks to be pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Main,
    Plain,
    Quiet,
}

impl Weight {
    fn class(self) -> &'static str {
        match self {
            Self::Main => "button main",
            Self::Plain => "button",
            Self::Quiet => "button quiet",
        }
    }
}

impl<'a> Ui<'a> {
    /// The page at which others can play, if there is one.
    pub(crate) fn guest_url(self) -> Option<&'a str> {
        self.node.place()?.guest_url.as_deref()
    }

    pub(crate) fn is_guest(self) -> bool {
        self.node.place().is_none_or(|place| place.is_guest)
    }

    /// Tells the app what an event means, if it means anything.
    pub(crate) fn on<E: 'static>(
        self,
        read: impl Fn(E) -> Option<Message> + 'static,
    ) -> Callback<E> {
        let tell = self.tell.clone();
        Callback::from(move |event| {
            if let Some(message) = read(event) {
                tell.emit(message);
            }
        })
    }

    pub(crate) fn click(self, message: Message) -> Callback<MouseEvent> {
        self.tell.reform(move |_| message.clone())
    }

    pub(crate) fn button(self, weight: Weight, label: &str, message: Message) -> Html {
        let onclick = self.click(message);
        html! { <button type="button" class={weight.class()} {onclick}>{label}</button> }
    }

    /// A button that shows only an icon. With no message it is disabled.
    pub(crate) fn icon_button(
        self,
        shape: Icon,
        label: &'static str,
        message: Option<Message>,
    ) -> Html {
        let (disabled, onclick) = (message.is_none(), message.map(|message| self.click(message)));
        html! {
            <button type="button" class="button icon" aria-label={label} title={label} {disabled} {onclick}>
                {icon(shape)}
            </button>
        }
    }

    /// A button that is on or off.
    pub(crate) fn toggle(self, label: &str, is_on: bool, message: Message) -> Html {
        let onclick = self.click(message);
        html! {
            <button type="button" class="button" aria-pressed={flag(is_on)} {onclick}>{label}</button>
        }
    }

    /// The buttons for those of `verbs` that can be done.
    pub(crate) fn controls(self, weight: Weight, controls: &Controls, verbs: &[Verb]) -> Html {
        controls.among(verbs).map(|control| self.control(weight, control)).collect()
    }

    pub(crate) fn control(self, weight: Weight, (verb, action): (Verb, Action)) -> Html {
        self.button(weight, label(verb), action.into())
    }

    /// What a form does with the text in its first field.
    pub(crate) fn submit(
        self,
        then: impl Fn(&HtmlInputElement) -> Message + 'static,
    ) -> Callback<SubmitEvent> {
        self.on(move |event: SubmitEvent| {
            event.prevent_default();
            let field = event.target_dyn_into::<Element>()?.query_selector("input").ok()??;
            Some(then(field.dyn_ref()?))
        })
    }

    /// A button that asks for a file.
    pub(crate) fn file_button(self, label: &'static str, kind: FileKind) -> Html {
        let onchange = self.on(move |event: Event| {
            let input = event.target_dyn_into::<HtmlInputElement>()?;
            let file = input.files()?.get(0)?;
            // So that the same file can be chosen again.
            input.set_value("");
            Some(Message::Open(kind, file))
        });
        html! { <label class="button">{label}<input class="unseen" type="file" {onchange} /></label> }
    }
}

pub(crate) fn link(weight: Weight, label: &str, to: &Address) -> Html {
    html! { <a class={weight.class()} href={to.to_string()}>{label}</a> }
}

pub(crate) fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{prose(text)}</p> }
}

/// Our own words, in which a command stands between backticks.
pub(crate) fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{part}</code> }
        } else {
            part.into()
        }
    };
    text.split('`').enumerate().map(part).collect()
}

pub(crate) fn paragraphs(class: &'static str, texts: impl IntoIterator<Item = String>) -> Html {
    texts.into_iter().map(|text| paragraph(class, &text)).collect()
}

/// Several things in one box.
pub(crate) fn group(class: &'static str, parts: impl IntoIterator<Item = Html>) -> Html {
    fn boxed(class: &'static str, parts: Html) -> Html {
        html! { <div {class}>{parts}</div> }
    }
    boxed(class, parts.into_iter().collect())
}

pub(crate) fn card(title: &str, parts: impl IntoIterator<Item = Html>) -> Html {
    fn titled(title: &str, parts: Html) -> Html {
        html! { <section class="card"><h2>{title}</h2>{parts}</section> }
    }
    titled(title, parts.into_iter().collect())
}

pub(crate) fn heading(title: &str) -> Html {
    html! { <h1>{title}</h1> }
}

/// A labelled field that starts with some text, and is then left to the person.
pub(crate) fn text_field(label: &str, text: &str, placeholder: &str) -> Html {
    html! {
        <label class="field">
            <span>{label}</span>
            <input type="text" autocomplete="off" autocorrect="off" spellcheck="false"
                ~defaultValue={text.to_owned()} placeholder={placeholder.to_owned()} />
        </label>
    }
}

pub(crate) fn submit_button(weight: Weight, label: &'static str) -> Html {
    html! { <button type="submit" class={weight.class()}>{label}</button> }
}

/// The value of an ARIA state.
pub(crate) fn flag(is_set: bool) -> &'static str {
    if is_set { "true" } else { "false" }
}

pub(crate) fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Quiet => "soft",
        Tone::Accent => "accent",
        Tone::Good => "good",
        Tone::Warning => "warning",
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Left,
    Right,
    Up,
    Down,
    First,
    Last,
    Close,
    ZoomIn,
    ZoomOut,
    SoundOn,
    SoundOff,
    Settings,
}

pub(crate) fn icon(icon: Icon) -> Html {
    let d = match icon {
        Icon::Left => "M15 5l-7 7 7 7",
        Icon::Right => "M9 5l7 7-7 7",
        Icon::Up => "M5 15l7-7 7 7",
        Icon::Down => "M5 9l7 7 7-7",
        Icon::First => "M6 5v14M18 5l-7 7 7 7",
        Icon::Last => "M18 5v14M6 5l7 7-7 7",
        Icon::Close => "M6 6l12 12M18 6L6 18",
        Icon::ZoomIn => "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M15 15l5 5M7.5 10h5M10 7.5v5",
        Icon::ZoomOut => "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M15 15l5 5M7.5 10h5",
        Icon::SoundOn => "M3 9v6h4l5 4V5L7 9zM16 9a4 4 0 0 1 0 6M18 5a9 9 0 0 1 0 14",
        Icon::SoundOff => "M3 9v6h4l5 4V5L7 9zM16 9l5 6M21 9l-5 6",
        Icon::Settings => "M4 7h16M4 17h16M9 4v6M15 14v6",
    };
    html! { <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true"><path {d} /></svg> }
}

pub(crate) fn label(verb: Verb) -> &'static str {
    match verb {
        Verb::Open => "Open",
        Verb::Join => "Join",
        Verb::Watch => "Watch",
        Verb::Knock => "Knock",
        Verb::Answer | Verb::Admit => "Answer",
        Verb::Archive => "Put away",
        Verb::Unarchive => "Bring back",
        Verb::ShareTicket => "Share",
        Verb::UseRelays => "Use relays",
        Verb::Start => "Start now",
        Verb::AddBot => "Add a bot",
        Verb::AddGuest => "Add someone here",
        Verb::Cancel => "Cancel the game",
        Verb::Leave => "Leave",
        Verb::Agree => "Agree",
        Verb::Decline => "Decline",
        Verb::OpenSuccessor => "Open the new game",
        Verb::Hint => "Hint",
        Verb::TakeBack => "Ask to take back",
        Verb::Resign => "Resign",
        Verb::OfferDraw => "Offer a draw",
        Verb::Pause => "Ask to pause the clock",
        Verb::Trust => "Trust this copy",
        Verb::CallLate => "Call them late",
        Verb::Resume => "Resume without someone",
        Verb::ShareWatchTicket => "Invite watchers",
        Verb::Rematch => "Play again",
        Verb::Review => "Review",
        Verb::Befriend => "Add a friend",
        Verb::NextWaiting => "Next game that waits on you",
        Verb::Lead => "Lead the review",
        Verb::StopLeading => "Stop leading",
        Verb::Follow => "Follow",
        Verb::StepAway => "Step away",
        Verb::TryAgain => "Try again",
        Verb::NextLesson => "Next lesson",
        Verb::NextPuzzle => "Next puzzle",
        Verb::FindBetter => "Find a better move",
        Verb::NextMistake => "Next mistake",
        Verb::Comment => "Comment",
        Verb::RemoveComment => "Remove the comment",
        Verb::SaveVariation => "Save the variation",
        Verb::RemoveVariation => "Remove the variation",
        Verb::PlayVariation => "Walk a variation",
        Verb::NextNote => "Next note",
        Verb::OpenTournament => "The event",
        Verb::PlayBoard => "Play your game",
        Verb::StartRound => "Start a round",
        Verb::Forfeit => "Record a forfeit",
        Verb::Withdraw => "Withdraw",
        Verb::EndTournament => "End the event",
        Verb::PlayComputer => "Play the computer",
    }
}
