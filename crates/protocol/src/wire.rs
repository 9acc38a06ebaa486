//! What daemons ask of each other directly. The order of fields and variants is the wire format.

use serde::{Deserialize, Serialize};

use crate::entry::{Commitment, Secret};
use crate::{
    Blob, Channel, Clock, Contact, GameId, Label, Line, Malformed, Name, PlayerKey, Ticket, Topic,
    Word, codec, sync,
};

const VERSION: u8 = 1;

/// A request from one daemon to another. The connection has proved who sends it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// A question about a game's entries, in its channel. The reply is [`Response::Private`].
    Sync(Topic, Blob),
    /// The asker's [`Directory`] of a game, in its channel. The reply is the answerer's.
    Directory(Topic, Blob),
    /// Which games are open? The reply is [`Response::Lobby`].
    Lobby,
    /// Here are the asker's open games. It replaces what it said before.
    Announce(Vec<Listing>),
    /// Asks to be let into a private game. The reply is [`Response::Nonce`].
    Knock {
        /// The game.
        game: GameId,
        /// The asker's name.
        name: Name,
        /// Binds the asker to their half of the words before they see the host's.
        commitment: Commitment,
    },
    /// Reveals the asker's half, and asks for the host's decision. The reply is
    /// [`Response::Ticket`], [`Response::Wait`] or [`Response::Refused`].
    Knocking(GameId, Secret),
    /// Invites the answerer to a game.
    Challenge(Box<Listing>),
    /// Turns a challenge down.
    Decline(GameId),
    /// Asks a hub to keep a game.
    Keep(Box<Ticket>),
    /// A hub's or a host's word on a game, in its channel. Release 1 refuses it.
    Advice(Topic, Blob),
    /// Asks for the open games in order of id. The reply is [`Response::Lobby`], and is empty at
    /// the end. Release 1 refuses it.
    LobbyPage {
        /// The last id of the page before.
        after: Option<GameId>,
        /// Whether a hub should add what its peered hubs have told it.
        with_hearsay: bool,
    },
    /// Gives an envelope to a hub to hold, or to its recipient. Release 1 refuses it.
    #[doc(hidden)]
    Envelope(Box<crate::mailbox::Envelope>),
    /// What the leader of a review shows, in the game's channel. Release 1 refuses it.
    #[doc(hidden)]
    Slide(Topic, Blob),
}

/// The reply to a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Response {
    /// It is done.
    Done,
    /// It will not be done. A game that is not held and a wrong secret get the same words.
    Refused(Line<200>),
    /// A message in a game's channel.
    Private(Blob),
    /// The open games.
    Lobby(Vec<Listing>),
    /// The host's half of the words of a knock.
    Nonce(Secret),
    /// The host has not decided yet.
    Wait,
    /// The way in.
    Ticket(Box<Ticket>),
}

/// What a lobby says of an open game. It is hearsay until the signed offer is fetched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The game's id.
    pub id: GameId,
    /// The host.
    pub host: PlayerKey,
    /// The host's name.
    pub name: Name,
    /// Which game.
    pub game: Word,
    /// The number of seats.
    pub players: u8,
    /// The number still free.
    pub free: u8,
    /// The options that differ from the defaults.
    pub options: Vec<(Word, Line<200>)>,
    /// The time control.
    pub clock: Option<Clock>,
    /// The host's note.
    pub label: Option<Label>,
    /// The game that this one is a rematch or a resumption of.
    pub follows: Option<GameId>,
    /// The way in, unless the game is private.
    pub ticket: Option<Ticket>,
}

/// Where a game's daemons can be found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directory {
    /// The players' and witnesses' daemons.
    pub members: Vec<Contact>,
    /// The hubs.
    pub hubs: Vec<Contact>,
}

impl Directory {
    /// The directory as `sender` sends it.
    pub fn wrap(self, channel: &Channel, sender: PlayerKey) -> Blob {
        Blob(channel.wrap(sender, &sync::Message::Directory(self)))
    }

    /// Reads what `sender` sent.
    pub fn unwrap(channel: &Channel, sender: PlayerKey, bytes: &Blob) -> Result<Self, Malformed> {
        match channel.unwrap(sender, &bytes.0)? {
            sync::Message::Directory(directory) => Ok(directory),
            _ => Err(Malformed),
        }
    }
}

macro_rules! versioned {
    ($($name:ident),*) => {$(
        impl $name {
            /// The message as it travels.
            pub fn to_bytes(&self) -> Vec<u8> {
                codec::encode_versioned(VERSION, self)
            }

            /// Reads a message.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
                codec::decode_versioned(VERSION, bytes)
            }
        }
    )*};
}

versioned!(Request, Response);

const WORDS: [&str; 64] = [
    "amber", "anchor", "apple", "arrow", "basket", "beetle", "bridge", "bronze", "camel", "candle",
    "cedar", "chariot", "cobra", "copper", "cotton", "crane", "delta", "desert", "donkey", "drum",
    "eagle", "ember", "falcon", "feather", "fig", "flute", "garden", "granite", "harbour", "heron",
    "honey", "ibis", "island", "jackal", "jasmine", "kettle", "ladder", "lantern", "lemon", "lion",
    "lotus", "marble", "melon", "mirror", "needle", "oasis", "olive", "onion", "palm", "pebble",
    "pepper", "pillar", "quartz", "reed", "river", "saddle", "scarab", "scroll", "sphinx",
    "temple", "tiger", "valley", "willow", "zebra",
];

/// The words that both screens show for a knock. Each side fixed its half blind, so an impostor
/// matches them once in 262,144 tries.
pub fn knock_words(game: GameId, host: PlayerKey, guest: PlayerKey, halves: [Secret; 2]) -> String {
    let material = [game.0, host.0, guest.0, halves[0].0, halves[1].0].concat();
    let hash = blake3::derive_key("benben/knock/1", &material);
    hash[..3]
        .iter()
        .map(|&byte| WORDS[usize::from(byte) % WORDS.len()])
        .collect::<Vec<_>>()
        .join(" ")
}
