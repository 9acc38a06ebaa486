//! An event's terms.
//!
//! They are signed as the offer of a game that can never start, the *hall*. So an event has a
//! ticket, a sign-up is a join, and hubs and relays carry it with no knowledge of events.

use std::fmt;

use benben_protocol::entry::{Offer, Seating, Secret, Verified};
use benben_protocol::{GameId, Label, Ledger, Line, PlayerKey};
use benben_rules::{Seat, Setup};
use serde::{Deserialize, Serialize};

use crate::{MAX_ROUNDS, Place};

/// The hall's first seat is kept for a key that starts with this, and that nobody can hold.
const MARK: &[u8] = b"benben/event/";
const VERSION: u8 = 1;
/// The digits of the event's id by which each game's label names it.
const LABEL_DIGITS: usize = 16;

/// How the players are paired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Everybody meets everybody.
    #[default]
    RoundRobin,
    /// Players meet others with as many points.
    Swiss,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RoundRobin => "round robin",
            Self::Swiss => "Swiss",
        })
    }
}

/// Why an offer is not an event's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum CharterError {
    #[error("that is a game, and not an event")]
    NotAnEvent,
    #[error("that event was made by a newer version of Benben; upgrade to follow it")]
    Newer,
    #[error("an event has from 1 to {MAX_ROUNDS} rounds")]
    Rounds,
}

/// An event's terms, as its organiser signed them.
#[derive(Clone, Debug)]
pub struct Charter {
    entry: Verified,
    offer: Offer,
    setup: Setup,
    name: Label,
    format: Format,
    rounds: Option<u8>,
}

impl Charter {
    /// Makes an offer into that of an event's hall.
    pub fn draft(
        offer: &mut Offer,
        name: &Line<40>,
        format: Format,
        rounds: Option<u8>,
    ) -> Result<(), CharterError> {
        if rounds.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
            return Err(CharterError::Rounds);
        }
        let bytes = [MARK, &[VERSION, format as u8, rounds.unwrap_or(0)]].concat();
        let key = PlayerKey(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)));
        offer.kept_for = [(Seat(0), key)].into();
        offer.label = Some(Label::lossy(name.as_str()));
        offer.waiting_room = true;
        Ok(())
    }

    /// Whether a kept seat marks an offer as a hall, of this version or a later one.
    pub fn is_mark(key: &PlayerKey) -> bool {
        key.0.starts_with(MARK)
    }

    /// Whether an offer is a hall.
    pub fn is_hall(offer: &Offer) -> bool {
        offer.kept_for.get(&Seat(0)).is_some_and(Self::is_mark)
    }

    /// Reads the terms from a hall.
    pub fn of(hall: &Ledger) -> Result<Self, CharterError> {
        let offer = hall.offer().clone();
        let mark = offer.kept_for.get(&Seat(0)).and_then(|key| key.0.strip_prefix(MARK));
        let (Some(mark), Some(name), Some(entry)) =
            (mark, offer.label.clone(), hall.entries().next().cloned())
        else {
            return Err(CharterError::NotAnEvent);
        };
        let (format, rounds) = match *mark {
            [VERSION, 0, rounds, ..] => (Format::RoundRobin, rounds),
            [VERSION, 1, rounds, ..] => (Format::Swiss, rounds),
            _ => return Err(CharterError::Newer),
        };
        if rounds > MAX_ROUNDS {
            return Err(CharterError::Rounds);
        }
        let (setup, rounds) = (hall.setup().clone(), (rounds > 0).then_some(rounds));
        Ok(Self { entry, offer, setup, name, format, rounds })
    }

    /// The event's id.
    pub fn id(&self) -> GameId {
        self.entry.game_id()
    }

    /// Who signs its statements and hosts its games.
    pub fn organiser(&self) -> PlayerKey {
        self.entry.author
    }

    /// What it is called.
    pub fn name(&self) -> &Label {
        &self.name
    }

    /// How its players are paired.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The hall's offer, whose game, options and clock are those of every table.
    pub fn offer(&self) -> &Offer {
        &self.offer
    }

    /// The game at every table.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The secret of a board's tickets, which all who hold the event's can work out.
    pub fn game_secret(hall: Secret, place: Place) -> Secret {
        let material = [&hall.0[..], &[place.round, place.board]].concat();
        Secret(blake3::derive_key("benben/event/game/1", &material))
    }

    /// The label of a board's game. It binds the game to its place, so that it counts nowhere else.
    pub fn game_label(&self, place: Place) -> Label {
        let (name, id) = (Line::<40>::lossy(self.name.as_str()), self.id().to_string());
        Label::lossy(&format!("{name}: {place} (event {})", &id[..LABEL_DIGITS]))
    }

    /// The one offer that a board's game can have, given the `door` and `lock` of `tickets`.
    pub(crate) fn game_offer(&self, place: Place, seats: &[PlayerKey], tickets: &Offer) -> Offer {
        // A player who has run out of time signs nothing, so only a witness can make that certain.
        let is_witness = self.offer.clock.is_some() && !seats.contains(&self.organiser());
        Offer {
            label: Some(self.game_label(place)),
            seating: Seating::InOrder,
            kept_for: (0..).map(Seat).zip(seats.iter().copied()).collect(),
            waiting_room: false,
            witnesses: Vec::from_iter(is_witness.then(|| self.organiser())),
            public: false,
            door: tickets.door,
            lock: tickets.lock,
            ..self.offer.clone()
        }
    }

    pub(crate) fn entry(&self) -> &Verified {
        &self.entry
    }

    /// The number of rounds, unless that is left to the format.
    pub(crate) fn rounds(&self) -> Option<u8> {
        self.rounds
    }

    pub(crate) fn table_size(&self) -> usize {
        self.offer.players.into()
    }
}
