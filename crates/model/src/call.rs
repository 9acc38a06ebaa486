//! What a client can ask of the daemon, and the type of each reply.
//!
//! Wherever there is an `id`, it is a game's id or a prefix of it, or absent if only one game fits.
//! A `seat` is a number or the game's name for it. A `who` is a friend's or a player's name, a key,
//! or the start of a key.
//!
//! A call may gain fields, so end each literal with `..Default::default()`.

use std::collections::BTreeMap;

use benben_protocol::Millis;
use benben_protocol::entry::{Audience, Seating};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::view::{
    ChatLine, DaemonStatus, Finding, Friend, GameBrief, Imported, Knocked, Offered, OpenGame, Peer,
    Profile, WebView,
};
use crate::{Failure, GameView, MailboxView, ProposalKind};

/// The longest line that the daemon reads: a record, with room for JSON's escapes.
pub const MAX_LINE_BYTES: usize = 2 * benben_protocol::limits::RECORD_BYTES;

/// A call with a known type of reply.
pub trait Ask: Into<Call> {
    /// What the daemon answers with.
    type Reply: Serialize + DeserializeOwned;
}

/// The first line that a daemon sends on a connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Greeting {
    /// The highest version of the API that it serves.
    pub api: u32,
    /// Its release.
    pub version: String,
    /// Its process id.
    pub pid: u32,
}

/// A line from a client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The version of the API that the client was written for.
    pub version: u32,
    /// What it asks.
    #[serde(flatten)]
    pub call: Call,
}

/// The daemon's answer to a line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response<T> {
    /// It was done.
    Ok(T),
    /// It was not.
    Error(Failure),
}

macro_rules! calls {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* } -> $reply:ty;)*) => {
        /// Any call.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "call", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Call {
            $($(#[$doc])* $name($name),)*
        }
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Default, Serialize, Deserialize)]
            #[serde(default, deny_unknown_fields)]
            #[allow(missing_docs, reason = "the module explains the fields that recur")]
            pub struct $name {
                $($(#[$field_doc])* pub $field: $kind,)*
            }

            impl From<$name> for Call {
                fn from(call: $name) -> Self {
                    Self::$name(call)
                }
            }

            impl Ask for $name {
                type Reply = $reply;
            }
        )*
    };
}

calls! {
    /// Describes the daemon.
    Status {} -> DaemonStatus;
    /// Stops the daemon.
    Stop {} -> ();
    /// Gives the name that later games use. Release 1 does not serve this.
    Whoami {} -> Profile;
    /// Sets the name that later games use.
    SetName { name: String, } -> DaemonStatus;
    /// Turns the connection into a stream of [`crate::Event`]s, of one game or of all.
    Events {
        id: Option<String>,
        /// Whether to follow only the game that fits, even if `id` is absent.
        single: bool,
    } -> ();

    /// Offers a game.
    New {
        game: String,
        players: Option<usize>,
        options: Vec<(String, String)>,
        seating: Seating,
        seat: Option<String>,
        clock: Option<String>,
        public: bool,
        label: Option<String>,
        /// The level of each bot.
        bots: Vec<String>,
        /// The name of each other person at this keyboard.
        guests: Vec<String>,
        /// Seats that are kept, and for whom.
        reserve: Vec<(String, String)>,
        /// Friends who get a seat and an invitation.
        challenge: Vec<String>,
        witnesses: Vec<String>,
        /// Whether the host takes no seat.
        host_only: bool,
        waiting_room: bool,
        hints: bool,
        /// Moves to start from.
        opening: Vec<String>,
    } -> Offered;
    /// Offers the same game to the same players, with the seats moved on by one.
    Rematch { id: Option<String>, } -> Offered;
    /// Offers a new game that goes on from an old one.
    Resume {
        id: Option<String>,
        /// The number of moves to keep. By default it is all.
        ply: Option<u32>,
        /// Seats that leave.
        without: Vec<String>,
        /// Seats that anyone with the ticket may take.
        open: Vec<String>,
        /// Seats that bots take, and their levels.
        bots: BTreeMap<String, String>,
    } -> Offered;
    /// Gives a game's tickets, with today's addresses.
    Tickets { id: Option<String>, } -> Offered;
    /// Asks for a seat, or only follows a game.
    Join {
        /// A ticket, or the id of a game in the lobby, a challenge or an imported offer.
        ticket: String,
        seat: Option<String>,
        watch: bool,
        /// The names of other people at this keyboard, who join too.
        guests: Vec<String>,
    } -> GameView;
    /// Asks the host of a private game in the lobby for its ticket. Ask again until it comes.
    Knock { id: String, } -> Knocked;
    /// Knocks until the host lets this player in, and then asks for a seat. It gives up when the
    /// client hangs up. Release 1 does not serve this.
    Enter {
        id: String,
        seat: Option<String>,
        watch: bool,
        /// The names of other people at this keyboard, who join too.
        guests: Vec<String>,
        /// How long to wait for the host. By default it is five minutes.
        timeout_ms: Option<Millis>,
    } -> GameView;
    /// Brings a bot, or a guest at this keyboard, to an open game.
    AddPlayer { id: Option<String>, bot: Option<String>, guest: Option<String>, seat: Option<String>, } -> GameView;
    /// As the host, admits someone who waits or knocks, or turns them away.
    Admit { id: Option<String>, who: Option<String>, seat: Option<String>, refuse: bool, } -> GameView;
    /// As the host, starts with those admitted.
    Start { id: Option<String>, } -> GameView;
    /// Cancels an offer, or takes back a join.
    Leave { id: Option<String>, } -> GameView;

    /// Lists every game, those waiting on this computer first.
    Games {} -> Vec<GameBrief>;
    /// Describes a game.
    Show { id: Option<String>, } -> GameView;
    /// Plays a move.
    Move {
        id: Option<String>,
        text: String,
        /// The number of moves that must stand before it.
        ply: Option<u32>,
        /// Whether a pass that loses is meant.
        yes: bool,
        /// Whether to wait a moment for a connected peer's receipt.
        receipt: bool,
    } -> GameView;
    /// Takes the player's word that a restored home has signed nothing that it lacks.
    Trust { id: Option<String>, } -> GameView;
    /// Resigns.
    Resign { id: Option<String>, seat: Option<String>, } -> GameView;
    /// Proposes a draw, a pause or a takeback, which is to `ply` or to before one's last move.
    Propose { id: Option<String>, kind: Option<ProposalKind>, ply: Option<u32>, } -> GameView;
    /// Answers the proposal that is waiting, or the one of a kind.
    Answer { id: Option<String>, kind: Option<ProposalKind>, agree: bool, } -> GameView;
    /// Calls the mover late on this computer's clock alone.
    Claim { id: Option<String>, } -> GameView;
    /// Says something, if there is `text`, and gives all that has been said.
    Chat { id: Option<String>, text: Option<String>, audience: Audience, } -> Vec<ChatLine>;
    /// Suggests a move.
    Hint { id: Option<String>, } -> String;
    /// Leads a review of a game that is over, or shows those who follow it another place. Release 1
    /// does not serve this.
    Lead {
        id: Option<String>,
        /// How many of the game's moves and departures are on the board.
        steps: u32,
        /// The moves that are tried from there.
        tried: Vec<String>,
        comment: Option<String>,
        /// Whether to end the review instead.
        stop: bool,
    } -> ();
    /// Puts a game away, or with `undo` brings it back.
    Archive { id: Option<String>, undo: bool, } -> GameView;
    /// Gives a game's record.
    Export { id: Option<String>, no_chat: bool, } -> String;
    /// Adds a record's entries.
    Import { record: String, } -> Imported;
    /// Checks the store against the journal, and every signature in it.
    Check {} -> Vec<Finding>;

    /// Opens a club's event, for which `Join` signs up. Release 1 serves none of this group.
    NewTournament {
        name: String,
        game: String,
        /// The number of players to a table.
        players: Option<usize>,
        options: Vec<(String, String)>,
        clock: Option<String>,
        format: crate::TournamentFormat,
        /// By default it follows from the format and the number of players.
        rounds: Option<u8>,
        public: bool,
        /// Whether the organiser signs up too.
        play: bool,
    } -> Offered;
    /// Lists the events that this daemon runs or follows, the unfinished first.
    Tournaments {} -> Vec<crate::TournamentView>;
    /// Describes an event.
    Tournament { id: Option<String>, } -> crate::TournamentView;
    /// As the organiser, pairs the next round and offers its games.
    StartRound { id: Option<String>, } -> crate::TournamentView;
    /// As the organiser, records that players lose their games of this round.
    Forfeit { id: Option<String>, who: Vec<String>, } -> crate::TournamentView;
    /// Leaves an event or, as its organiser, takes `who` out of it.
    Withdraw { id: Option<String>, who: Option<String>, } -> crate::TournamentView;
    /// As the organiser, ends an event before its last round.
    EndTournament { id: Option<String>, } -> crate::TournamentView;
    /// Gives an event's signed document.
    ExportTournament { id: Option<String>, } -> String;

    /// Lists the open games nearby and on this daemon's hubs.
    Lobby {} -> Vec<OpenGame>;
    /// Lists the connected daemons.
    Peers {} -> Vec<Peer>;
    /// Lists friends and blocked keys.
    Friends {} -> Vec<Friend>;
    /// Names a key or blocks it, or with `forget` undoes both.
    SetFriend { who: String, name: Option<String>, blocked: bool, forget: bool, } -> Vec<Friend>;
    /// Forgets a key that is blocked.
    Unblock { who: String, } -> Vec<Friend>;
    /// Lists the challenges that wait for an answer.
    Challenges {} -> Vec<OpenGame>;
    /// Turns a challenge down.
    Decline { id: String, } -> Vec<OpenGame>;
    /// Lists the hubs in use.
    Hubs {} -> Vec<Peer>;
    /// Uses a hub for new and running games, or with `forget` stops using it for new ones.
    SetHub { address: String, forget: bool, } -> Vec<Peer>;
    /// Describes the mailbox, after turning it on or off if `enabled` is given. Release 1 does not
    /// serve this.
    Mailbox {
        enabled: Option<bool>,
        /// A ticket that is about to be joined. Consent is then needed only if it names relays.
        ticket: Option<String>,
    } -> MailboxView;
    /// Says where the daemon serves the page, after starting or stopping each listener that is
    /// given. Release 1 does not serve this.
    Web {
        /// Whether to serve the owner's own page, on loopback.
        own: Option<bool>,
        /// Whether to serve guests.
        guests: Option<bool>,
    } -> WebView;
    /// Says who cannot be reached, and why.
    Doctor {} -> Vec<Finding>;
}
