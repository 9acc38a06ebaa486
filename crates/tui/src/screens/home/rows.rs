//! What Home lists, and what can be done with each row.

use benben_api::view::{GameBrief, OpenGame};
use benben_api::{call, game_title};
use benben_model::defaults;
use benben_model::standing::is_current;
use benben_protocol::{Millis, Status};
use benben_rules::About;

use crate::action::{Action, Request};
use crate::dialog::Dialog;
use crate::keys::{Binding, bind, enter};
use crate::offers;
use crate::screens::Route;
use crate::state::{DaemonState, Update};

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
    Bots(&'static About),
    Learn,
    NewGame,
    Join,
    Nothing,
}

pub(super) fn all(state: &DaemonState) -> Vec<Row<'_>> {
    let quiet = || state.briefs.iter().filter(|brief| brief.archived || !brief.waiting_on_me);
    let mut rows: Vec<_> =
        state.waiting().map(|brief| game("Waiting on you", brief, state)).collect();
    let challenge =
        |listed| offer("Challenges", listed, "Challenges you", Subject::Challenge(listed));
    rows.extend(state.challenges.iter().map(challenge));
    rows.extend(
        quiet().filter(|brief| is_current(brief)).map(|brief| game("Your games", brief, state)),
    );
    rows.append(&mut starts());

    let is_new = |listed: &&OpenGame| state.briefs.iter().all(|brief| brief.id != listed.id);
    let before = rows.len();
    rows.extend(state.lobby.iter().filter(is_new).map(|listed| {
        let door = if listed.public { "open" } else { "private" };
        let standing = format!("{} of {} seats free, {door}", listed.free, listed.players);
        offer("Lobby", listed, &standing, Subject::Listing(listed))
    }));
    if rows.len() == before {
        let detail =
            "Games offered on your network, or on a hub that you use, appear here by themselves.";
        rows.push(label("Lobby", "No open games nearby", detail, Subject::Nothing));
    }
    rows.extend(
        quiet().filter(|brief| !is_current(brief)).map(|brief| game("History", brief, state)),
    );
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
        ("Learn to play", "A short course for each game, on the real board.", Subject::Learn),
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

fn game<'a>(section: &'static str, brief: &'a GameBrief, state: &DaemonState) -> Row<'a> {
    let standing = if brief.archived { "Put away.".to_owned() } else { brief.headline.clone() };
    let note = brief.label.as_ref().map(|label| format!(" {label}")).unwrap_or_default();
    Row {
        section,
        key: brief.id.to_string(),
        detail: format!("{} Game {}, move {}.{note}", brief.headline, brief.id.short(), brief.ply),
        columns: vec![
            game_title(brief.game.as_str()).to_owned(),
            brief.names(),
            standing,
            age(state.now.wall - brief.updated_ms),
        ],
        is_urgent: brief.waiting_on_me && !brief.archived,
        subject: Subject::Game(brief),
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

fn age(time: Millis) -> String {
    match time.0 / 60_000 {
        0 => "now".to_owned(),
        minutes @ ..60 => format!("{minutes}m"),
        minutes @ ..1440 => format!("{}h", minutes / 60),
        minutes => format!("{}d", minutes / 1440),
    }
}

impl Row<'_> {
    /// Its keys. The first is what a click does.
    pub(super) fn keys(&self) -> Vec<Binding> {
        let join = |listed: &OpenGame, watch| {
            Action::inform("Reaching the host…").then(offers::join(
                listed.id.to_string(),
                watch,
                Action::Open,
            ))
        };
        match self.subject {
            Subject::Game(brief) => game_keys(brief),
            Subject::Challenge(listed) => {
                let answers = [
                    ("Accept".to_owned(), join(listed, false)),
                    ("Decline".to_owned(), offers::decline(listed.id)),
                ];
                vec![enter("answer", Dialog::choose("A challenge", &listed.describe(), answers))]
            }
            Subject::Listing(listed) if listed.public => {
                vec![enter("join", join(listed, false)), bind('w', "watch", join(listed, true))]
            }
            Subject::Listing(listed) => {
                vec![enter("knock", Route::Knock(Box::new(listed.clone())))]
            }
            Subject::Bots(about) => {
                vec![enter("play", offers::level_menu("", &defaults::first_game(about)))]
            }
            Subject::Learn => vec![enter("learn", Route::Courses)],
            Subject::NewGame => vec![enter("set it up", Route::NewGame)],
            Subject::Join => vec![enter("join", offers::ticket_prompt(false))],
            Subject::Nothing => Vec::new(),
        }
    }
}

fn game_keys(brief: &GameBrief) -> Vec<Binding> {
    let id = Some(brief.id.to_string());
    let mut keys = vec![enter("open", Route::Game(brief.id))];
    if brief.ply > 0 {
        let review = Request::new(call::Show { id: id.clone() }, |view| {
            Route::Review(Box::new(view)).into()
        });
        keys.push(bind('v', "review", review));
    }
    if !brief.status.is_over() {
        let watch_only = brief.status == Status::Playing;
        keys.push(bind('c', "copy ticket", offers::copy_ticket(brief.id, watch_only)));
        let archive = Request::new(call::Archive { id, undo: brief.archived }, |_| {
            Action::fetch(call::Games {}, Update::Games)
        });
        keys.push(bind('x', if brief.archived { "bring back" } else { "put away" }, archive));
    }
    keys
}
