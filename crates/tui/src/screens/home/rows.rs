//! What Home lists, and what can be done with each row.

use benben_api::view::{GameBrief, OpenGame};
use benben_api::{TournamentView, game_title};
use benben_client::screens::Route;
use benben_client::screens::home::{self, Lists};
use benben_client::words::age;
use benben_client::{Controls, State, Verb, offers};
use benben_protocol::GameId;
use benben_rules::About;

use crate::controls;
use crate::keys::{Binding, bind, enter};

pub(super) struct Row<'a> {
    pub(super) section: &'static str,
    /// What tells it from the others, wherever it stands.
    pub(super) key: String,
    /// One label, or else the game, who plays, how it stands and its age.
    pub(super) columns: Vec<String>,
    pub(super) detail: String,
    pub(super) is_urgent: bool,
    subject: Subject<'a>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Game(&'a GameBrief),
    Challenge(&'a OpenGame),
    Listing(&'a OpenGame),
    Tournament(GameId),
    Bots(&'static About),
    Learn,
    NewGame,
    Join,
    Nothing,
}

pub(super) fn all(state: &State) -> Vec<Row<'_>> {
    let lists = Lists::of(state);
    let mut rows: Vec<_> =
        lists.waiting.iter().map(|brief| game("Waiting on you", brief, state)).collect();
    let challenge =
        |listed| offer("Challenges", listed, "Challenges you", Subject::Challenge(listed));
    rows.extend(state.challenges.iter().map(challenge));
    rows.extend(state.tournaments().map(tournament));
    rows.extend(lists.current.iter().map(|brief| game("Your games", brief, state)));
    rows.append(&mut starts());
    let listing = |listed| offer("Lobby", listed, &home::vacancy(listed), Subject::Listing(listed));
    rows.extend(lists.lobby.iter().copied().map(listing));
    if lists.lobby.is_empty() {
        rows.push(label("Lobby", "No open games nearby", home::EMPTY_LOBBY, Subject::Nothing));
    }
    rows.extend(lists.history.iter().map(|brief| game("History", brief, state)));
    rows
}

fn starts<'a>() -> Vec<Row<'a>> {
    let bots = |about: &'static About| {
        label(
            "Start",
            &format!("Play {} against the computer", about.title),
            about.summary,
            Subject::Bots(about),
        )
    };
    let others = [
        (
            "Learn to play, or solve puzzles",
            "A short course and puzzles for each game, on the real board.",
            Subject::Learn,
        ),
        (
            "New game",
            "With friends over the network, with people at this keyboard, or with bots.",
            Subject::NewGame,
        ),
        (
            "Join with a ticket",
            "A ticket is the word that a host sends you. You can paste it right here.",
            Subject::Join,
        ),
    ];
    let others = others.map(|(text, detail, subject)| label("Start", text, detail, subject));
    benben_rules::games().map(bots).chain(others).collect()
}

fn label<'a>(section: &'static str, text: &str, detail: &str, subject: Subject<'a>) -> Row<'a> {
    let (key, columns) = (text.to_owned(), vec![text.to_owned()]);
    Row { section, key, columns, detail: detail.to_owned(), is_urgent: false, subject }
}

fn game<'a>(section: &'static str, brief: &'a GameBrief, state: &State) -> Row<'a> {
    let note = brief.label.as_ref().map(|label| format!(" {label}")).unwrap_or_default();
    Row {
        section,
        key: brief.id.to_string(),
        detail: format!("{} Game {}, move {}.{note}", brief.headline, brief.id.short(), brief.ply),
        columns: vec![
            game_title(brief.game.as_str()).to_owned(),
            brief.names(),
            home::standing(brief).to_owned(),
            age(state.now.wall - brief.updated_ms),
        ],
        is_urgent: brief.waiting_on_me && !brief.archived,
        subject: Subject::Game(brief),
    }
}

fn tournament<'a>(event: &TournamentView) -> Row<'a> {
    let game = game_title(event.game.as_str()).to_owned();
    Row {
        section: "Events",
        key: event.id.to_string(),
        columns: vec![game, event.name.to_string(), event.headline(), String::new()],
        detail: event.terms(),
        is_urgent: event.my_board().is_some(),
        subject: Subject::Tournament(event.id),
    }
}

fn offer<'a>(
    section: &'static str,
    listed: &OpenGame,
    standing: &str,
    subject: Subject<'a>,
) -> Row<'a> {
    let host = format!("{} #{}", listed.name, listed.host.fingerprint());
    Row {
        section,
        key: format!("{section} {}", listed.id),
        columns: vec![
            game_title(listed.game.as_str()).to_owned(),
            host,
            standing.to_owned(),
            String::new(),
        ],
        detail: listed.describe(),
        is_urgent: matches!(subject, Subject::Challenge(_)),
        subject,
    }
}

impl Row<'_> {
    /// Its keys. The first is what a click does.
    pub(super) fn keys(&self) -> Vec<Binding> {
        match self.subject {
            Subject::Game(brief) => keys(home::game_controls(brief)),
            Subject::Challenge(listed) => keys(home::challenge_controls(listed)),
            Subject::Listing(listed) => keys(home::listing_controls(listed)),
            Subject::Tournament(id) => vec![enter("open", Route::Tournament(id))],
            Subject::Bots(about) => vec![enter("play", home::play_computer(about))],
            Subject::Learn => vec![enter("learn", Route::Courses)],
            Subject::NewGame => vec![enter("set it up", Route::NewGame)],
            Subject::Join => vec![enter("join", offers::ticket_prompt(false))],
            Subject::Nothing => Vec::new(),
        }
    }
}

fn keys(controls: Controls) -> Vec<Binding> {
    let key = |(verb, action)| match verb {
        // Here `t` takes a ticket.
        Verb::ShareTicket => bind('c', "copy ticket", action),
        verb => controls::key((verb, action)),
    };
    controls.into_iter().map(key).collect()
}
