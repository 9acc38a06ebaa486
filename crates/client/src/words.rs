//! Phrases made into sentences.

use benben_protocol::Millis;

/// Text with a capital letter, unless it starts with a square such as `c3`.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if !second.is_ascii_digit() => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

/// A phrase as a sentence.
pub fn sentence(phrase: &str) -> String {
    let stop = if phrase.ends_with(['.', '?', '!', '…']) { "" } else { "." };
    capitalised(phrase) + stop
}

/// A chance from 0 to 1, as a whole percentage.
pub fn percent(chance: f32) -> String {
    format!("{}%", (100.0 * chance).round() as u8)
}

/// How long ago something was, in a few letters.
pub fn age(time: Millis) -> String {
    match time.0 / 60_000 {
        0 => "now".to_owned(),
        minutes @ ..60 => format!("{minutes}m"),
        minutes @ ..1440 => format!("{}h", minutes / 60),
        minutes => format!("{}d", minutes / 1440),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_keeps_its_case() {
        assert_eq!(sentence("d1 is a blocker"), "d1 is a blocker.");
        assert_eq!(sentence("your 3 is locked"), "Your 3 is locked.");
    }
}
