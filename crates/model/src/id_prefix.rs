//! The start of a game's id or of a key, as a person types it.

use std::fmt::{self, Display};

use benben_protocol::printable;

const MOST_DIGITS: usize = 64;

/// Enough hexadecimal digits to stand for an id or a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdPrefix(String);

impl IdPrefix {
    /// With fewer digits than this, an id could be taken for a square.
    pub const FEWEST_DIGITS: usize = 4;

    /// Reads digits of either case. Space around them, and a fingerprint's `#`, are skipped.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = printable(text).trim().trim_start_matches('#').to_ascii_lowercase();
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let fits = (Self::FEWEST_DIGITS..=MOST_DIGITS).contains(&digits.len());
        (is_hex && fits).then_some(Self(digits))
    }

    /// The digits, in lower case.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether an id or a key starts so.
    pub fn fits(&self, whole: &impl Display) -> bool {
        whole.to_string().starts_with(&self.0)
    }

    /// The bytes that the digits give in full, to begin a scan with.
    pub fn whole_bytes(&self) -> Vec<u8> {
        let pairs = (0..self.0.len() / 2).map(|index| &self.0[2 * index..2 * index + 2]);
        pairs.flat_map(|pair| u8::from_str_radix(pair, 16)).collect()
    }
}

impl Display for IdPrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_is_read_as_it_is_pasted() {
        let prefix = IdPrefix::parse("\u{200e} #3F9A0\n").unwrap();
        assert_eq!((prefix.as_str(), prefix.whole_bytes()), ("3f9a0", vec![0x3f, 0x9a]));
        assert!(prefix.fits(&"3f9a01") && !prefix.fits(&"3f9a11"));
        for text in ["", "b2c", "pass", "3f 9a", "ａｂｃｄ", &"a".repeat(65)] {
            assert_eq!(IdPrefix::parse(text), None, "{text}");
        }
    }
}
