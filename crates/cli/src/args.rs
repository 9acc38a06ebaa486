//! Arguments that several commands share.

use std::time::Duration;

use benben_bots::Level;
use benben_model::IdPrefix;
use benben_model::defaults::DEFAULT_PLAYERS;
use benben_rules::{Setup, SetupError};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

#[derive(Debug, clap::Args)]
pub(crate) struct GameId {
    /// The game's id, or 4 or more of its first characters. Leave it out if only one game fits
    pub(crate) id: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct SetupFlags {
    /// The number of seats [default: 2]
    #[arg(long, value_name = "N")]
    pub(crate) players: Option<usize>,
    /// Set an option of the game. `benben rules GAME` lists them
    #[arg(short, long = "option", value_name = "KEY=VALUE", value_parser = pair)]
    pub(crate) options: Vec<(String, String)>,
}

impl SetupFlags {
    pub(crate) fn of(&self, game: &str) -> Result<Setup, SetupError> {
        Setup::new(game, self.players.unwrap_or(DEFAULT_PLAYERS), self.options.iter().cloned())
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct NetworkFlags {
    /// Listen here in place of the default addresses. It can be repeated
    #[arg(long, value_name = "MULTIADDR")]
    pub(crate) listen: Vec<String>,
    /// Use neither mDNS, UPnP nor the built-in relays
    #[arg(long)]
    pub(crate) no_discovery: bool,
}

impl NetworkFlags {
    /// The flags as they were given, to pass on.
    pub(crate) fn words(&self) -> Vec<String> {
        let listen = self.listen.iter().map(|address| format!("--listen={address}"));
        listen.chain(self.no_discovery.then(|| "--no-discovery".to_owned())).collect()
    }
}

/// Offers the games to help and completion, and leaves it to the rules to read other spellings.
#[derive(Clone, Debug)]
pub(crate) struct GameName;

impl TypedValueParser for GameName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        let read = |name: &str| {
            Setup::standard(name, DEFAULT_PLAYERS).map(|setup| setup.about().id.to_owned())
        };
        read.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(benben_rules::games().map(|about| PossibleValue::new(about.id))))
    }
}

pub(crate) fn level() -> impl TypedValueParser<Value = Level> {
    let names = Level::ALL.iter().map(|level| level.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Level>())
}

pub(crate) fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it needs an = between its two parts")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

/// Reads `30`, `0.5` or `5m`.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let span = match text.trim().parse() {
        Ok(number) => Duration::try_from_secs_f64(number).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    span.ok_or("give a number of seconds, such as 30 or 0.5, or a time such as 5m")
}

pub(crate) fn looks_like_id(word: &str) -> bool {
    // With a `#`, it is a fingerprint or a word of chat.
    !word.contains('#') && IdPrefix::parse(word).is_some()
}

/// Splits `[ID] [WORD]...` into the id and the rest.
pub(crate) fn split_id(words: &[String]) -> (Option<String>, Option<String>) {
    let (id, rest) = match words {
        [first, rest @ ..] if looks_like_id(first.trim()) => (Some(first.trim().to_owned()), rest),
        _ => (None, words),
    };
    (id, (!rest.is_empty()).then(|| rest.join(" ")))
}
