//! What Home lists, and what can be done with each item.

use benben_model::standing::is_current;
use benben_model::view::{GameBrief, OpenGame};
use benben_model::{call, defaults};
use benben_protocol::Status;
use benben_rules::About;

use super::Route;
use crate::{Action, Controls, Dialog, Request, State, Update, Verb, offers};

/// What to say of a lobby with nothing in it.
pub const EMPTY_LOBBY: &str =
    "Games offered on your network, or on a hub that you use, appear here by themselves.";

/// The player's games and the lobby, sorted.
pub struct Lists<'a> {
    /// The games that wait on the player.
    pub waiting: Vec<&'a GameBrief>,
    /// The others that are in play.
    pub current: Vec<&'a GameBrief>,
    /// Those that are over or put away.
    pub history: Vec<&'a GameBrief>,
    /// The open games that the player is not in yet.
    pub lobby: Vec<&'a OpenGame>,
}

impl<'a> Lists<'a> {
    /// Sorts what the node has said.
    pub fn of(state: &'a State) -> Self {
        let quiet = state.briefs.iter().filter(|brief| brief.archived || !brief.waiting_on_me);
        let (current, history) = quiet.partition(|brief| is_current(brief));
        let is_new = |listed: &&OpenGame| {
            state.briefs.iter().all(|brief| brief.id != listed.id)
                && state.tournament(listed.id).is_none()
        };
        let lobby = state.lobby.iter().filter(is_new).collect();
        Self { waiting: state.waiting().collect(), current, history, lobby }
    }
}

/// Where one of the player's games stands.
pub fn standing(brief: &GameBrief) -> &str {
    if brief.archived { "Put away." } else { &brief.headline }
}

/// How much room an open game has, and who may come in.
pub fn vacancy(listed: &OpenGame) -> String {
    if listed.is_tournament() {
        return "An event, open for signing up".to_owned();
    }
    let door = if listed.public { "open" } else { "private" };
    format!("{} of {} seats free, {door}", listed.free, listed.players)
}

/// Asks for a level, and starts a first game against the computer.
pub fn play_computer(about: &About) -> Action {
    offers::level_menu("", &defaults::first_game(about)).into()
}

/// What can be done with one of the player's games. The first is the usual thing.
pub fn game_controls(brief: &GameBrief) -> Controls {
    let (id, mut controls) = (Some(brief.id.to_string()), Controls::default());
    controls.add(Verb::Open, Route::Game(brief.id));
    if brief.ply > 0 {
        let review = Request::new(call::Show { id: id.clone() }, |view| {
            Route::Review(Box::new(view)).into()
        });
        controls.add(Verb::Review, review);
    }
    if !brief.status.is_over() {
        let watch_only = brief.status == Status::Playing;
        controls.add(Verb::ShareTicket, offers::share_ticket(brief.id, watch_only));
        let archive = Request::new(call::Archive { id, undo: brief.archived }, |_| {
            Action::fetch(call::Games {}, Update::Games)
        });
        controls.add(if brief.archived { Verb::Unarchive } else { Verb::Archive }, archive);
    }
    controls
}

/// What can be done with a challenge.
pub fn challenge_controls(listed: &OpenGame) -> Controls {
    let answers = [
        ("Accept".to_owned(), join(listed, false)),
        ("Decline".to_owned(), offers::decline(listed.id)),
    ];
    let mut controls = Controls::default();
    controls.add(Verb::Answer, Dialog::choose("A challenge", &listed.describe(), answers));
    controls
}

/// What can be done with a game in the lobby. The first is the usual thing.
pub fn listing_controls(listed: &OpenGame) -> Controls {
    let mut controls = Controls::default();
    if listed.public {
        controls.add(Verb::Join, join(listed, false));
        controls.add(Verb::Watch, join(listed, true));
    } else {
        controls.add(Verb::Knock, Route::Knock(Box::new(listed.clone())));
    }
    controls
}

fn join(listed: &OpenGame, watch: bool) -> Action {
    offers::join(&listed.id.to_string(), watch, Action::Open, Action::Nothing)
}
