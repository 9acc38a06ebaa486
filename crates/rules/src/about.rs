//! What a game says about itself. Help, validation and the new-game form all read this.

use std::ops::RangeInclusive;

/// A game's name, rules and options.
#[derive(Debug)]
pub struct About {
    /// The name in commands and signed offers, such as `eye-of-ra`.
    pub id: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// Who made the game.
    pub credit: &'static str,
    /// The rules in brief, one paragraph to an item.
    pub rules: &'static [&'static str],
    /// The version of the rules that offers name. A released one must stay playable.
    pub version: u16,
    /// How many can play.
    pub players: RangeInclusive<u8>,
    /// Every option.
    pub options: &'static [OptionSpec],
    /// Settings that make a close game, for each number of players.
    pub recommended: &'static [Recommendation],
}

/// One option of a game.
#[derive(Debug)]
pub struct OptionSpec {
    /// The key in `-o KEY=VALUE`.
    pub key: &'static str,
    /// What it does, in a sentence.
    pub help: &'static str,
    /// The values that it takes.
    pub values: Values,
    /// Whether it is our addition and not the authors'.
    pub house_rule: bool,
}

/// The values that an option takes.
#[derive(Debug)]
pub enum Values {
    /// One of a few words. The first is the default.
    Choice(&'static [Choice]),
    /// A whole number.
    Number {
        /// The allowed numbers.
        range: RangeInclusive<u16>,
        /// The number when none is given.
        default: u16,
    },
    /// A comma-separated list, whose length and order the game checks.
    List {
        /// The words that may be in it.
        items: &'static [&'static str],
        /// The list for a number of players, when none is given.
        default: fn(players: u8) -> String,
    },
}

/// One word that an option can be set to.
#[derive(Debug)]
pub struct Choice {
    /// The word.
    pub value: &'static str,
    /// What it means.
    pub help: &'static str,
}

/// Settings that make a close game.
#[derive(Debug)]
pub struct Recommendation {
    /// The number of players that they suit.
    pub players: u8,
    /// The options that differ from the defaults.
    pub options: &'static [(&'static str, &'static str)],
    /// Why, in a sentence.
    pub reason: &'static str,
}

impl Values {
    /// The value when none is given.
    pub fn default_for(&self, players: u8) -> String {
        match self {
            Self::Choice(choices) => choices.first().map_or("", |choice| choice.value).to_owned(),
            Self::Number { default, .. } => default.to_string(),
            Self::List { default, .. } => default(players),
        }
    }

    /// The allowed values, as a phrase.
    pub fn describe(&self) -> String {
        match self {
            Self::Choice(choices) => {
                choices.iter().map(|choice| choice.value).collect::<Vec<_>>().join(", ")
            }
            Self::Number { range, .. } => format!("{} to {}", range.start(), range.end()),
            Self::List { items, .. } => format!("a comma-separated list of {}", items.join(", ")),
        }
    }

    /// The one spelling of what a person typed, if it is allowed.
    pub(crate) fn normalize(&self, typed: &str) -> Option<String> {
        let typed = typed.trim().to_lowercase();
        match self {
            Self::Choice(choices) => {
                choices.iter().any(|choice| choice.value == typed).then_some(typed)
            }
            Self::Number { range, .. } => {
                typed.parse().ok().filter(|n| range.contains(n)).map(|n: u16| n.to_string())
            }
            Self::List { items, .. } => {
                let words: Vec<_> = typed.split(',').map(str::trim).collect();
                words.iter().all(|word| items.contains(word)).then(|| words.join(","))
            }
        }
    }
}
