//! Undoing what mail and chat do to a record. A wrong guess is harmless: it fails to verify.

const CURLY_QUOTES: [char; 2] = ['\u{201c}', '\u{201d}'];

/// What a text that is not JSON may have been before it was quoted, wrapped or put in a letter.
pub(super) fn guesses(text: &str) -> impl Iterator<Item = String> {
    let text = text.trim_start_matches('\u{feff}');
    let start = text.find('{').unwrap_or_default();
    let margin = text[..start].rsplit('\n').next().unwrap_or_default();
    let end = text.rfind('}').filter(|&end| end > start).map_or(start, |end| end + 1);
    let lines = move || text[start..end].lines().map(move |line| unquote(line, margin));
    let straighten = move |guess: String| {
        if guess.contains("\"format\"") { guess } else { guess.replace(CURLY_QUOTES, "\"") }
    };
    // A line is broken either between any two characters, or in place of a space.
    let at_any_character = move || lines().collect();
    let at_spaces = move || {
        let width = lines().map(|line| line.chars().count()).max();
        let mut guess = String::new();
        for line in lines() {
            guess.push_str(line.trim());
            if Some(line.chars().count()) != width {
                guess.push(' ');
            }
        }
        guess
    };
    std::iter::once_with(at_any_character).chain(std::iter::once_with(at_spaces)).map(straighten)
}

fn unquote<'a>(line: &'a str, margin: &str) -> &'a str {
    line.strip_prefix(margin).unwrap_or(line)
}
