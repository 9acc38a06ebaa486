//! Other people's text. A value of these types is safe to print.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A player's name.
pub type Name = Line<32>;
/// A host's note on a game, such as an event and a round.
pub type Label = Line<100>;
/// A chat message.
pub type Text = Line<500>;

/// One line of 1 to `MAX` characters, with nothing that a terminal would act on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Line<const MAX: usize>(String);

/// Why text cannot be a [`Line`] or a [`Word`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// There is nothing to show.
    #[error("it is empty")]
    Empty,
    /// It has more characters than this.
    #[error("it is longer than {0} characters")]
    TooLong(usize),
    /// It holds this character.
    #[error("it holds the character {}, which is not allowed here", .0.escape_unicode())]
    Forbidden(char),
}

/// Controls, line breaks and direction overrides. The ranges are spelled out because validity
/// must not change with the version of Unicode.
fn is_forbidden(c: char) -> bool {
    matches!(c,
        '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}'
        | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The invisible marks that keyboards and chat programs put around Hebrew and Arabic, and the byte
/// order mark. The right-to-left override is not among them: it disguises text, so it should show.
fn is_invisible_mark(c: char) -> bool {
    matches!(c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202d}' | '\u{2066}'..='\u{2069}'
        | '\u{feff}')
}

/// Any text, with what a terminal would act on replaced. Line breaks become spaces, and direction
/// marks are left out.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        c if !is_forbidden(c) => c,
        c if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().filter(|&c| !is_invisible_mark(c)).map(replace).collect()
}

impl<const MAX: usize> Line<MAX> {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As much of `text` as fits, or a question mark if it is empty.
    pub fn lossy(text: &str) -> Self {
        let fitted: String = printable(text).trim().chars().take(MAX).collect();
        fitted.parse().unwrap_or_else(|_| Self("?".to_owned()))
    }
}

impl<const MAX: usize> TryFrom<String> for Line<MAX> {
    type Error = TextError;

    fn try_from(text: String) -> Result<Self, TextError> {
        if text.is_empty() {
            Err(TextError::Empty)
        } else if text.chars().nth(MAX).is_some() {
            Err(TextError::TooLong(MAX))
        } else if let Some(c) = text.chars().find(|&c| is_forbidden(c)) {
            Err(TextError::Forbidden(c))
        } else {
            Ok(Self(text))
        }
    }
}

/// Reads text as a person typed or pasted it.
impl<const MAX: usize> FromStr for Line<MAX> {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        printable(text).trim().to_owned().try_into()
    }
}

impl<const MAX: usize> fmt::Display for Line<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

const WORD_BYTES: usize = 32;

/// Up to 32 visible ASCII characters: a move in notation, or the name of a game or option.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(ArrayString<WORD_BYTES>);

impl Word {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Word {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let word = ArrayString::from(text).map_err(|_| TextError::TooLong(WORD_BYTES))?;
        match text.chars().find(|c| !c.is_ascii_graphic()) {
            Some(c) => Err(TextError::Forbidden(c)),
            None if text.is_empty() => Err(TextError::Empty),
            None => Ok(Self(word)),
        }
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(WordVisitor)
    }
}

struct WordVisitor;

impl de::Visitor<'_> for WordVisitor {
    type Value = Word;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a short word")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Word, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_text_is_made_safe() {
        let name: Name = "\u{feff} A\u{1b}[2J\u{202e}b\r\n".parse().unwrap();
        assert_eq!(name.as_str(), "A\u{fffd}[2J\u{fffd}b");
        assert_eq!("  ".parse::<Name>(), Err(TextError::Empty));
    }

    #[test]
    fn direction_marks_are_left_out_when_typed_and_refused_when_received() {
        for mark in
            "\u{61c}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{2066}\u{2069}".chars()
        {
            let typed = format!("{mark} שלום{mark}!{mark}");
            assert_eq!(typed.parse::<Name>().unwrap().as_str(), "שלום!");
            assert_eq!(Line::<4>::lossy(&typed).as_str(), "שלום");
            assert_eq!(Name::try_from(typed), Err(TextError::Forbidden(mark)));
            assert_eq!(mark.to_string().parse::<Name>(), Err(TextError::Empty));
        }
        // These join or part letters, and so change the spelling.
        assert_eq!(printable("a\u{200c}b\u{200d}"), "a\u{200c}b\u{200d}");
    }

    #[test]
    fn received_text_is_refused_rather_than_changed() {
        let refused = serde_json::from_str::<Name>(r#""a\u001bb""#).unwrap_err();
        assert!(refused.to_string().contains(r"\u{1b}"), "{refused}");
    }

    #[test]
    fn length_counts_characters() {
        assert!("碁".repeat(32).parse::<Name>().is_ok());
        assert_eq!("碁".repeat(33).parse::<Name>(), Err(TextError::TooLong(32)));
    }
}
