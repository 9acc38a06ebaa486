//! The terms of a game.

use std::collections::BTreeMap;

use benben_rules::{Position, Refusal, Seat, Setup, SetupError};
use serde::{Deserialize, Serialize};

use super::{Commitment, Secret};
use crate::{Access, Clock, GameId, Label, Line, Name, PlayerKey, Word, access};

/// The terms that every player accepts by joining.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    /// Which game.
    pub game: Word,
    /// The version of its rules.
    pub rules: u32,
    /// The number of seats.
    pub players: u8,
    /// Only the options that differ from their defaults, so that a release with a new option can
    /// still play with one that lacks it.
    #[serde(deserialize_with = "crate::unique_keys::deserialize")]
    pub options: BTreeMap<Word, Line<200>>,
    /// The host's name.
    pub host: Name,
    /// A free note.
    pub label: Option<Label>,
    /// How seats are given out.
    pub seating: Seating,
    /// Seats that only one key can take.
    #[serde(deserialize_with = "crate::unique_keys::deserialize")]
    pub kept_for: BTreeMap<Seat, PlayerKey>,
    /// Whether the host admits each player, and may start with fewer than `players`.
    pub waiting_room: bool,
    /// The time control.
    pub clock: Option<Clock>,
    /// Who judges timeouts in place of the players.
    pub witnesses: Vec<PlayerKey>,
    /// Whether players may ask the computer for a move.
    pub hints: bool,
    /// Whether the lobby gives out the ticket.
    pub public: bool,
    /// The key that signs the pass in a join. Its secret comes from a player's ticket.
    pub door: PlayerKey,
    /// The hash of the secret in a watcher's ticket.
    pub lock: Commitment,
    /// What is replayed before play.
    pub opening: Option<Opening>,
}

impl Offer {
    /// A private game with no clock, seated in order. `secret` goes into its tickets.
    pub fn new(setup: &Setup, host: Name, secret: Secret) -> Result<Self, crate::TextError> {
        let about = setup.about();
        let mut options = BTreeMap::new();
        for (key, value) in setup.changed_options() {
            options.insert(key.parse()?, value.parse()?);
        }
        Ok(Self {
            game: about.id.parse()?,
            rules: about.version.into(),
            players: setup.players(),
            options,
            host,
            label: None,
            seating: Seating::InOrder,
            kept_for: BTreeMap::new(),
            waiting_room: false,
            clock: None,
            witnesses: Vec::new(),
            hints: false,
            public: false,
            door: access::door(secret).key(),
            lock: Access::Player(secret).lock(),
            opening: None,
        })
    }

    /// The same terms, with another secret in the tickets.
    #[doc(hidden)]
    #[must_use]
    pub fn with_secret(self, secret: Secret) -> Self {
        Self { door: access::door(secret).key(), lock: Access::Player(secret).lock(), ..self }
    }

    /// The game as it is set up for this many players.
    pub(crate) fn setup(&self, players: usize) -> Result<Setup, SetupError> {
        let options = self.options.iter().map(|(key, value)| (key, value.as_str()));
        Setup::new(self.game.as_str(), players, options)
    }
}

/// How the seats that are kept for nobody are given out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Seating {
    /// By wish, and then in the order of joining.
    #[default]
    InOrder,
    /// By a draw that no player controls.
    Random,
}

/// A position to start from, given as the way to reach it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    /// The game that this one carries on, on the word of those who join.
    pub continues: Option<GameId>,
    /// The moves and departures.
    pub steps: Vec<Step>,
}

/// One change to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// A move in notation.
    Move(Word),
    /// A seat leaves.
    Leave(Seat),
}

impl Step {
    /// The move, unless this is a departure.
    pub fn as_move(self) -> Option<Word> {
        match self {
            Self::Move(word) => Some(word),
            Self::Leave(_) => None,
        }
    }

    /// Applies the step. A refused move changes nothing.
    pub fn apply(self, position: &mut Position) -> Result<(), Refusal> {
        match self {
            Self::Move(word) => position.play(word.as_str()).map(drop),
            Self::Leave(seat) => {
                position.leave(seat);
                Ok(())
            }
        }
    }
}
