//! Each screen's picture, and what surrounds them all.

mod form;
mod friends;
mod game;
mod home;
mod join;
mod learn;
mod projector;
mod review;
mod room;
mod settings;
mod tournament;

use benben_client::screens::Screen;
use benben_client::{Action, Update};
use benben_model::call;
use benben_model::page::Absence;
use benben_model::view::GameBrief;
use yew::prelude::*;

use crate::address::Address;
use crate::message::Message;
use crate::modal::Modal;
use crate::parts::led_review;
use crate::preferences::Preference;
use crate::ui::{Icon, Ui, Weight, group, heading, icon, link, prose};
use crate::{boards, node};

/// A screen's picture, and whether it has a place of its own for the notice.
enum Drawn {
    Plain(Html),
    WithNotice(Html),
}

pub(crate) fn page(ui: Ui, modal: Option<&Modal>) -> Html {
    let (screen, notice) = match screen(ui) {
        Drawn::Plain(screen) => (screen, notice(ui)),
        Drawn::WithNotice(screen) => (screen, Html::default()),
    };
    // A break in the connection comes and goes, so it must not move the board.
    let is_brief = ui.node.absence() == Some(&Absence::Reconnecting);
    let absence = if is_brief { "absence brief" } else { "absence" };
    let is_projected = matches!(ui.address, Address::Projector(_) | Address::Standings(_));
    html! {
        <>
            {boards::paints()}
            if !is_projected { {header(ui)} }
            <main tabindex="-1" key={ui.address.to_string()}>
                <div class={absence} role="alert">{for ui.node.absence().map(|absence| prose(&node::explain(absence)))}</div>
                {screen}
                if !is_projected { <div class="led" role="status">{for led_review::bar(ui)}</div> }
                <div class="notices" role="status">{notice}</div>
            </main>
            {for modal.map(|modal| modal.view(ui))}
        </>
    }
}

/// The name of the tab, which also says if something waits.
pub(crate) fn title(ui: Ui) -> String {
    let own = match ui.address {
        Address::Join(_) => Some("Join a game"),
        Address::Invite => Some("Invite"),
        Address::Friends => Some("Friends"),
        Address::Settings => Some("Settings"),
        _ => None,
    };
    let title = own.map(str::to_owned).or(ui.screen.map(|screen| screen.title(ui.state)));
    let waiting = match ui.state.waiting().count() {
        0 => String::new(),
        count => format!("({count}) "),
    };
    format!("{waiting}{} · Benben", title.unwrap_or_default())
}

/// What the screens that only the page has must ask, on opening and again of each new node.
pub(crate) fn needs(address: &Address) -> Action {
    match address {
        Address::Friends => Action::fetch(call::Friends {}, Update::Friends),
        Address::Settings => settings::needs(),
        Address::Projector(id) | Address::Standings(id) => {
            Action::fetch(call::Tickets { id: Some(id.to_string()) }, Update::Tickets)
        }
        _ => Action::Nothing,
    }
}

fn screen(ui: Ui) -> Drawn {
    Drawn::Plain(match (ui.address, ui.screen) {
        (Address::Join(ticket), _) => join::invitation(ui, ticket),
        (Address::Invite, _) => projector::invitation(ui),
        (Address::Friends, _) => friends::view(ui),
        (Address::Settings, _) => settings::view(ui),
        (address, Some(Screen::Game(game))) => match game.context(ui.state) {
            Some(game) if matches!(address, Address::Projector(_)) => projector::game(ui, game),
            Some(game) if game.has_begun() => return Drawn::WithNotice(game::view(ui, game)),
            Some(game) => room::view(ui, game),
            None => opening(ui),
        },
        (_, Some(Screen::Review(review))) => return Drawn::WithNotice(review::view(ui, review)),
        (_, Some(Screen::Learn(learn))) => return Drawn::WithNotice(learn::lesson(ui, learn)),
        (_, Some(Screen::Courses)) => learn::courses(ui),
        (address, Some(Screen::Tournament(id))) => match ui.state.tournament(*id) {
            Some(event) if matches!(address, Address::Standings(_)) => {
                tournament::projected(ui, event)
            }
            Some(event) => tournament::view(ui, event),
            None => opening(ui),
        },
        (_, Some(Screen::Form(form))) => form::view(ui, form),
        (_, Some(Screen::Knock(knock))) => join::knock(ui, knock),
        (Address::Home, _) => home::view(ui),
        _ => opening(ui),
    })
}

fn opening(ui: Ui) -> Html {
    let has_failed = ui.state.notice.as_ref().is_some_and(|notice| notice.is_warning);
    let title = if has_failed { "That game is not here" } else { "Opening the game…" };
    group("column narrow centred", [heading(title), link(Weight::Plain, "Home", &Address::Home)])
}

fn header(ui: Ui) -> Html {
    let has_sound = ui.preferences.has_sound;
    let (shape, label) = if has_sound {
        (Icon::SoundOn, "Turn sound off")
    } else {
        (Icon::SoundOff, "Turn sound on")
    };
    let elsewhere =
        |brief: &&GameBrief| ![Address::Home, Address::Game(brief.id)].contains(ui.address);
    let waiting = ui.state.waiting().find(elsewhere);
    html! {
        <header>
            <a class="brand" href="#/"><img src="icon.svg" alt="" width="30" height="30" />{"Benben"}</a>
            <nav aria-label="Main">
                {for waiting.map(|brief| link(Weight::Main, "Next game", &Address::Game(brief.id)))}
                <span class="wide">
                    {link(Weight::Quiet, "New game", &Address::NewGame)}
                    {link(Weight::Quiet, "Learn", &Address::Courses)}
                    {link(Weight::Quiet, "Friends", &Address::Friends)}
                </span>
                {ui.icon_button(shape, label, Some(Message::Prefer(Preference::Sound(!has_sound))))}
                <a class="button icon" href="#/settings" aria-label="Settings" title="Settings">
                    {icon(Icon::Settings)}
                </a>
            </nav>
        </header>
    }
}

fn notice(ui: Ui) -> Html {
    let Some(notice) = &ui.state.notice else { return Html::default() };
    html! {
        <div class={if notice.is_warning { "notice bad" } else { "notice" }}>
            <span>{prose(&notice.text)}</span>
            {ui.icon_button(Icon::Close, "Dismiss", Some(Action::Nothing.into()))}
        </div>
    }
}
