//! A game, a number of players and options, validated once.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use crate::{About, Position, Seat, SeatSet, registry};

/// The options that release 1 does not know, by game and key.
const LATER_OPTIONS: [(&str, &str); 1] = [("eye-of-ra", "turns")];

/// A value for every option of a game, each in its one spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options(BTreeMap<&'static str, String>);

impl Options {
    /// The value of an option, or an empty string if the game has no such option.
    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    /// Every key and value, in key order.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.as_str()))
    }
}

/// All that is needed to start a game. It is always playable.
#[derive(Clone, Debug)]
pub struct Setup {
    players: u8,
    options: Options,
    first: Arc<Position>,
}

/// Why a game cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum SetupError {
    #[error("there is no game called {name:?}; the games are {known}")]
    UnknownGame { name: String, known: String },
    #[error("{game} is for {min} to {max} players, not {players}")]
    Players { game: &'static str, min: u8, max: u8, players: usize },
    #[error("{game} has no option {key:?}; its options are {known}")]
    UnknownOption { game: &'static str, key: String, known: String },
    #[error("{key} cannot be {value:?}; it takes {allowed}")]
    BadValue { key: &'static str, value: String, allowed: String },
    #[error("{key} is set to both {first} and {second}; give it once")]
    SetTwice { key: &'static str, first: String, second: String },
    #[error("{key}={value} does not fit: {why}")]
    Unfit { key: &'static str, value: String, why: String },
    #[error("there is no seat {name:?}; the seats are {known}")]
    UnknownSeat { name: String, known: String },
}

impl Setup {
    /// Validates a game's name, a number of players and options as a person typed them.
    pub fn new<K: AsRef<str>, V: AsRef<str>>(
        game: &str,
        players: usize,
        options: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, SetupError> {
        let registered = registry::find(game).ok_or_else(|| SetupError::UnknownGame {
            name: game.to_owned(),
            known: list(registry::games().map(|about| about.id)),
        })?;
        let about = registered.about;
        let players = u8::try_from(players).ok().filter(|n| about.players.contains(n)).ok_or(
            SetupError::Players {
                game: about.title,
                min: *about.players.start(),
                max: *about.players.end(),
                players,
            },
        )?;
        let mut values = BTreeMap::new();
        for (key, value) in options {
            let (key, value) = normalize(about, key.as_ref(), value.as_ref())?;
            if let Some(first) = values.insert(key, value.clone()).filter(|first| *first != value) {
                return Err(SetupError::SetTwice { key, first, second: value });
            }
        }
        for spec in about.options {
            values.entry(spec.key).or_insert_with(|| spec.values.default_for(players));
        }
        let options = Options(values);
        let first = Arc::new((registered.start)(players, &options)?);
        Ok(Self { players, options, first })
    }

    /// A game with its default options.
    pub fn standard(game: &str, players: usize) -> Result<Self, SetupError> {
        Self::new(game, players, std::iter::empty::<(&str, &str)>())
    }

    /// The game.
    pub fn about(&self) -> &'static About {
        self.first.about()
    }

    /// The number of seats.
    pub fn players(&self) -> u8 {
        self.players
    }

    /// Every seat.
    pub fn seats(&self) -> SeatSet {
        SeatSet::first(self.players)
    }

    /// Every option, defaults included.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The keys and values of the options that differ from their defaults, in the game's order.
    pub fn changed_options(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.about().options.iter().filter_map(|spec| {
            let value = self.options.get(spec.key);
            (value != spec.values.default_for(self.players)).then_some((spec.key, value))
        })
    }

    /// The options to tell another program of: all but the unchanged ones that release 1 would
    /// refuse as unknown.
    #[doc(hidden)]
    pub fn stated_options(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.options.iter().filter(|&(key, _)| {
            !LATER_OPTIONS.contains(&(self.about().id, key))
                || self.changed_options().any(|(changed, _)| changed == key)
        })
    }

    /// [`Self::changed_options`] as people type them: `key=value`.
    pub fn settings(&self) -> Vec<String> {
        self.changed_options().map(|(key, value)| format!("{key}={value}")).collect()
    }

    /// The first position.
    pub fn start(&self) -> Position {
        Position::clone(&self.first)
    }

    /// The game's own name for a seat.
    pub fn seat_name(&self, seat: Seat) -> &'static str {
        self.first.seat_name(seat)
    }

    /// Reads a seat given by its number or by the game's own name for it.
    pub fn parse_seat(&self, text: &str) -> Result<Seat, SetupError> {
        let text = text.trim();
        let named = |&seat: &Seat| {
            u8::from_str(text) == Ok(seat.0) || self.seat_name(seat).eq_ignore_ascii_case(text)
        };
        self.seats().iter().find(named).ok_or_else(|| SetupError::UnknownSeat {
            name: text.to_owned(),
            known: list(
                self.seats().iter().map(|seat| format!("{seat} or {}", self.seat_name(seat))),
            ),
        })
    }
}

fn normalize(about: &About, key: &str, value: &str) -> Result<(&'static str, String), SetupError> {
    let spec = about.options.iter().find(|spec| spec.key.eq_ignore_ascii_case(key.trim()));
    let spec = spec.ok_or_else(|| SetupError::UnknownOption {
        game: about.title,
        key: key.to_owned(),
        known: list(about.options.iter().map(|spec| spec.key)),
    })?;
    let normalized = spec.values.normalize(value).ok_or_else(|| SetupError::BadValue {
        key: spec.key,
        value: value.to_owned(),
        allowed: spec.values.describe(),
    })?;
    Ok((spec.key, normalized))
}

fn list(items: impl Iterator<Item = impl Into<String>>) -> String {
    items.map(Into::into).collect::<Vec<_>>().join(", ")
}
