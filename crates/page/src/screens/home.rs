//! Home: games, challenges, ways to start, the lobby and history.

use benben_client::practice::Set;
use benben_client::screens::home::{self, Lists};
use benben_client::words::age;
use benben_client::{Controls, Verb, offers};
use benben_model::view::{GameBrief, OpenGame};
use benben_model::{TournamentView, game_title};
use benben_rules::About;
use yew::prelude::*;

use crate::address::Address;
use crate::boards;
use crate::files::FileKind;
use crate::modal::Modal;
use crate::ui::{Ui, Weight, card, group, label, link, paragraph};

/// How much of the history is in view before it is unfolded.
const RECENT: usize = 8;

pub(super) fn view(ui: Ui) -> Html {
    let lists = Lists::of(ui.state);
    let games =
        |briefs: &[&GameBrief]| briefs.iter().map(|brief| game(ui, brief)).collect::<Vec<_>>();
    let challenge = |listed| offer(ui, listed, "Challenges you", home::challenge_controls(listed));
    let listing = |listed: &&OpenGame| {
        offer(ui, listed, &home::vacancy(listed), home::listing_controls(listed))
    };
    let lobby = if lists.lobby.is_empty() {
        card("Lobby", [paragraph("soft", home::EMPTY_LOBBY)])
    } else {
        section("Lobby", lists.lobby.iter().map(listing).collect())
    };
    let (recent, older) = lists.history.split_at(lists.history.len().min(RECENT));
    let mut history = games(recent);
    if !older.is_empty() {
        history.push(html! {
            <li><details><summary>{format!("{} older", older.len())}</summary><ul class="rows">{for games(older)}</ul></details></li>
        });
    }
    let record = [
        paragraph(
            "soft",
            "Drop a record anywhere on this page. Every signature and move is checked here, and nothing is sent. Benben's own SGF opens too, as unsigned.",
        ),
        group("buttons", [ui.file_button("Open a record", FileKind::Record)]),
    ];
    let parts = [
        welcome(ui),
        section("Waiting on you", games(&lists.waiting)),
        section("Challenges", ui.state.challenges.iter().map(challenge).collect()),
        section("Events", ui.state.tournaments().map(tournament).collect()),
        section("Your games", games(&lists.current)),
        lobby,
        group("pair", benben_rules::games().map(|about| poster(ui, about))),
        section("History", history),
        card("Check a record", record),
    ];
    group("column", parts)
}

fn welcome(ui: Ui) -> Html {
    let greeting = match &ui.state.profile {
        Some(profile) if profile.chosen => {
            html! { <>{"Hello, "}<bdi>{profile.name.to_string()}</bdi></> }
        }
        _ => "Play with friends".into(),
    };
    let by_ticket =
        |label, watch| (Weight::Plain, String::from(label), offers::ticket_prompt(watch).into());
    let join = Modal::menu(
        "Use a ticket or a link",
        vec![by_ticket("To play", false), by_ticket("To watch", true)],
    );
    let buttons = [
        link(Weight::Main, "New game", &Address::NewGame),
        ui.button(Weight::Plain, "Use a ticket", join.into()),
        link(Weight::Plain, "Invite phones", &Address::Invite),
        link(Weight::Plain, "Friends", &Address::Friends),
    ];
    html! {
        <section class="welcome">
            <svg class="dunes" viewBox="0 0 300 160" aria-hidden="true">
                <circle class="sun" cx="212" cy="58" r="36" />
                <path class="lit" d="M60 84L4 160h66zM168 22L68 160h122z" />
                <path class="shaded" d="M60 84l10 76h46zM168 22l22 138h84z" />
                <path class="cap" d="M168 22l-21 29h43z" />
            </svg>
            <h1>{greeting}</h1>
            <p>{"Board games with no server, no account and nobody to trust."}</p>
            {group("buttons", buttons)}
        </section>
    }
}

fn poster(ui: Ui, about: &'static About) -> Html {
    let buttons = [
        ui.button(Weight::Plain, "Play the computer", home::play_computer(about).into()),
        link(Weight::Quiet, "Learn", &Address::Learn(about.id.to_owned(), Set::Lessons)),
        link(Weight::Quiet, "Puzzles", &Address::Courses),
    ];
    super::learn::poster(about, group("buttons", buttons))
}

fn section(title: &str, rows: Vec<Html>) -> Html {
    if rows.is_empty() {
        return Html::default();
    }
    card(title, [html! { <ul class="rows">{for rows}</ul> }])
}

fn game(ui: Ui, brief: &GameBrief) -> Html {
    let others = home::game_controls(brief).into_iter().filter(|(verb, _)| *verb != Verb::Open);
    let choices: Vec<_> = others
        .map(|(verb, action)| (Weight::Plain, label(verb).to_owned(), action.into()))
        .collect();
    let title = game_title(brief.game.as_str());
    let class = if brief.waiting_on_me && !brief.archived { "accent" } else { "soft" };
    html! {
        <li class="row">
            <a class="summary" href={Address::Game(brief.id).to_string()}>
                {boards::emblem(brief.game.as_str())}
                <strong><bdi>{brief.label.as_ref().map_or(title.to_owned(), ToString::to_string)}</bdi>{" · "}<bdi>{brief.names()}</bdi></strong>
                <span><span {class}>{home::standing(brief)}</span><span class="soft age">{age(ui.state.now.wall - brief.updated_ms)}</span></span>
            </a>
            if !choices.is_empty() { {ui.button(Weight::Quiet, "More…", Modal::menu(title, choices).into())} }
        </li>
    }
}

fn tournament(event: &TournamentView) -> Html {
    html! {
        <li class="row">
            <a class="summary" href={Address::Tournament(event.id).to_string()}>
                {boards::emblem(event.game.as_str())}
                <strong><bdi>{event.name.to_string()}</bdi></strong>
                <span class={if event.my_board().is_some() { "accent" } else { "soft" }}>{event.headline()}</span>
            </a>
        </li>
    }
}

fn offer(ui: Ui, listed: &OpenGame, standing: &str, controls: Controls) -> Html {
    let weights = [Weight::Main, Weight::Plain].into_iter();
    html! {
        <li class="row">
            <div class="summary">
                {boards::emblem(listed.game.as_str())}
                <strong>{game_title(listed.game.as_str())}{" · "}<bdi>{listed.name.to_string()}</bdi></strong>
                <span class="soft">{standing}{". "}<bdi>{listed.describe()}</bdi></span>
            </div>
            {group("buttons", weights.zip(controls).map(|(weight, control)| ui.control(weight, control)))}
        </li>
    }
}
