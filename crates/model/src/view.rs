//! What the daemon reports about everything but a whole game.
//!
//! A view may gain fields, so read them by name and end each pattern with `..`.

use std::collections::BTreeMap;

use benben_protocol::entry::Audience;
use benben_protocol::wire::Listing;
use benben_protocol::{
    EndedBy, EntryId, GameId, Grade, Label, Millis, Name, PlayerKey, Status, Text, Word,
};
use benben_rules::{Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::{GameView, Seated};

/// A running daemon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DaemonStatus {
    /// Always true from a daemon.
    pub running: bool,
    /// Its process id.
    pub pid: u32,
    /// Its release.
    pub version: String,
    /// Its name on the network.
    pub peer_id: String,
    /// Where it can be reached, each ending in its peer id.
    pub addresses: Vec<String>,
    /// Its owner's key.
    pub key: PlayerKey,
    /// Its owner's name.
    pub name: Name,
    /// Whether it serves as a hub.
    pub hub: bool,
    /// The games that it follows now.
    pub live_games: usize,
    /// The daemons connected to it.
    pub peers: usize,
}

/// Who plays at a daemon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// The name that new games use.
    pub name: Name,
    /// Whether they chose it. Otherwise it is their login name, and a face should ask.
    pub chosen: bool,
}

impl Profile {
    /// A name, and whether its owner chose it.
    #[doc(hidden)]
    pub fn new(name: Name, chosen: bool) -> Self {
        Self { name, chosen }
    }
}

/// A game that has been offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offered {
    /// The game.
    pub id: GameId,
    /// The ticket to play, or to watch if that is all that this daemon holds.
    pub ticket: String,
    /// A ticket that cannot take a seat.
    pub watch_ticket: String,
    /// What the host should know before sending the ticket.
    pub warnings: Vec<String>,
}

/// A line in the list of games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields that share a name with GameView's are the same")]
pub struct GameBrief {
    pub id: GameId,
    pub game: Word,
    pub status: Status,
    pub ply: u32,
    pub to_move: Option<Seat>,
    pub players: Vec<Seated>,
    pub my_seat: Option<Seat>,
    pub waiting_on_me: bool,
    pub winners: SeatSet,
    pub ended_by: Option<EndedBy>,
    pub grade: Option<Grade>,
    pub label: Option<Label>,
    /// Where the game stands and what waits in it, in one line.
    pub headline: String,
    /// Whether it was put away unfinished.
    pub archived: bool,
    /// When it last changed here, in milliseconds since 1970.
    pub updated_ms: Millis,
}

impl GameBrief {
    /// The line for a game.
    pub fn of(view: &GameView, updated_ms: Millis) -> Self {
        Self {
            id: view.id,
            game: view.game,
            status: view.position.status,
            ply: view.position.ply,
            to_move: view.position.to_move,
            players: view.players.clone(),
            my_seat: view.my_seat,
            waiting_on_me: view.waiting_on_me,
            winners: view.position.winners,
            ended_by: view.ended_by,
            grade: view.grade,
            label: view.label.clone(),
            headline: view.summary_line(),
            archived: false,
            updated_ms,
        }
    }

    /// Who plays, as a list.
    pub fn names(&self) -> String {
        let seated = self.players.iter().filter(|seated| seated.name.is_some());
        seated.map(|seated| seated.label(&self.players)).collect::<Vec<_>>().join(", ")
    }
}

/// An open game in the lobby, or a challenge. It is the host's word until it is joined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenGame {
    /// The game's id.
    pub id: GameId,
    /// Which game.
    pub game: Word,
    /// The host's key.
    pub host: PlayerKey,
    /// The host's name.
    pub name: Name,
    /// The number of seats.
    pub players: u8,
    /// The number still free.
    pub free: u8,
    /// The options that differ from the defaults.
    pub options: BTreeMap<Word, String>,
    /// The time control.
    pub clock: Option<String>,
    /// The host's note.
    pub label: Option<Label>,
    /// The game that this is a rematch or a resumption of.
    pub follows: Option<GameId>,
    /// Whether it can be joined without knocking.
    pub public: bool,
    /// The ticket, if it can.
    pub ticket: Option<String>,
}

impl From<&Listing> for OpenGame {
    fn from(listing: &Listing) -> Self {
        Self {
            id: listing.id,
            game: listing.game,
            host: listing.host,
            name: listing.name.clone(),
            players: listing.players,
            free: listing.free,
            options: listing.options.iter().map(|(key, value)| (*key, value.to_string())).collect(),
            clock: listing.clock.map(|clock| clock.to_string()),
            label: listing.label.clone(),
            follows: listing.follows,
            public: listing.ticket.is_some(),
            ticket: listing.ticket.as_ref().map(ToString::to_string),
        }
    }
}

impl OpenGame {
    /// The option by which the lobby marks an event. Its value is the format.
    #[doc(hidden)]
    pub const EVENT_OPTION: &str = "event";

    /// Whether this is an event, which joining signs up for. Its label is its name.
    pub fn is_tournament(&self) -> bool {
        self.options.keys().any(|key| key.as_str() == Self::EVENT_OPTION)
    }

    /// The host and the terms, in one line.
    pub fn describe(&self) -> String {
        let seats = if self.is_tournament() { "to a table" } else { "players" };
        let mut parts = vec![
            format!("{} #{}", self.name, self.host.fingerprint()),
            format!("{} {seats}", self.players),
        ];
        parts.extend(self.options.iter().map(|(key, value)| format!("{key}={value}")));
        parts.extend(self.clock.clone());
        parts.extend(self.label.as_ref().map(ToString::to_string));
        parts.extend(self.follows.map(|game| format!("rematch or resumption of {}", game.short())));
        parts.extend((!self.public).then(|| "private".to_owned()));
        parts.join(", ")
    }
}

/// How a knock stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Knocked {
    /// The words that the host's screen shows too.
    pub words: String,
    /// The ticket, once the host has agreed.
    pub ticket: Option<String>,
}

/// Another daemon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peer {
    /// Its key.
    pub key: PlayerKey,
    /// Its name on the network.
    pub peer_id: String,
    /// What its owner is called, if that is known.
    pub name: Option<Name>,
    /// Whether it is connected.
    pub connected: bool,
    /// Whether the connection goes through a hub.
    pub relayed: bool,
    /// The address of the connection or, for a hub that is away, the first that is known.
    pub address: Option<String>,
    /// Whether it was found on the local network.
    pub nearby: bool,
    /// Whether it is used as a hub.
    pub hub: bool,
}

/// A key that has been given a name, or blocked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friend {
    /// The key.
    pub key: PlayerKey,
    /// Your name for it.
    pub name: Name,
    /// Whether its connections are refused.
    pub blocked: bool,
    /// Whether it is connected.
    #[serde(default)]
    pub connected: bool,
}

/// A chat message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    /// The game.
    pub id: GameId,
    /// The entry that holds the message.
    pub entry: EntryId,
    /// How many moves stood.
    pub ply: u32,
    /// The author's key.
    pub key: PlayerKey,
    /// The author's seat, unless they only watch.
    pub seat: Option<Seat>,
    /// What to call the author. A watcher's name always carries a fingerprint.
    pub name: String,
    /// Whom it is for.
    pub audience: Audience,
    /// What was said.
    pub text: Text,
}

/// What an import did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    /// The game.
    pub id: GameId,
    /// How many entries were new.
    pub added: usize,
    /// How far the game has come now.
    pub status: Status,
}

/// One thing that `doctor` or `check` looked at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A stable name for the kind of finding.
    pub code: String,
    /// Whether all is well.
    pub ok: bool,
    /// What was found.
    pub message: String,
    /// What to do about it.
    pub advice: Option<String>,
}

impl Finding {
    /// Something that works.
    pub fn good(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), ok: true, message: message.into(), advice: None }
    }

    /// Something that does not.
    pub fn bad(code: &str, message: impl Into<String>, advice: &str) -> Self {
        Self { ok: false, advice: Some(advice.to_owned()), ..Self::good(code, message) }
    }
}

/// Where a daemon serves the page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WebView {
    /// The owner's own page, if it is served. It holds the secret that lets a browser act as them.
    pub url: Option<String>,
    /// The page for guests, if it is served.
    pub lan_url: Option<String>,
    /// The page that links lead to: `lan_url`, or else one that the config names.
    pub guest_url: Option<String>,
}
