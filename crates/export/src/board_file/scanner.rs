//! Finds the properties on an SGF file's main line.
//!
//! The main line takes the first branch at every fork, so it is all that comes before the first
//! closing parenthesis. No tree is built, so a server that nests every move costs no stack.

use super::BoardError;

/// One value of a property.
pub(super) struct Property<'a> {
    /// The capitals of its name: old files spell `AB` as `AddBlack`.
    pub(super) name: String,
    /// The text between the brackets, still escaped.
    pub(super) value: &'a str,
    pub(super) line: usize,
}

/// Where the first game begins, past any mail header or web page before it.
pub(super) fn start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|&at| {
        let rest = skip_space(&text[at + 1..]);
        match rest.strip_prefix(';') {
            Some(node) => is_structure(node),
            None => begins_property(rest),
        }
    })
}

pub(super) fn main_line(text: &str) -> Result<Vec<Property<'_>>, BoardError> {
    let mut rest = &text[start(text).ok_or(BoardError::Unrecognised)?..];
    let (mut properties, mut name) = (Vec::new(), String::new());
    let (mut line, mut counted) = (1, 0);
    loop {
        rest = skip_space(rest);
        let offset = text.len() - rest.len();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        match rest.chars().next().ok_or(BoardError::Truncated)? {
            ')' => return Ok(properties),
            '(' | ';' => {
                name.clear();
                rest = &rest[1..];
            }
            '[' if !name.is_empty() => {
                let value;
                (value, rest) = split_value(&rest[1..]).ok_or(BoardError::Truncated)?;
                properties.push(Property { name: name.clone(), value, line });
            }
            found if found.is_ascii_alphabetic() => {
                let word;
                (word, rest) = split_name(rest);
                name = word.chars().filter(char::is_ascii_uppercase).take(3).collect();
                if name.is_empty() {
                    name = word.chars().take(3).collect::<String>().to_ascii_uppercase();
                }
                if !skip_space(rest).starts_with('[') && !skip_space(rest).is_empty() {
                    return Err(BoardError::Syntax { line, found });
                }
            }
            found => return Err(BoardError::Syntax { line, found }),
        }
    }
}

/// Splits at the bracket that closes a value. Some servers leave a rank in a comment unescaped, as
/// in `C[kim [3d]: hi]`, so a bracket that pairs with one inside closes it only if SGF follows.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let (mut bytes, mut is_nested) = (text.bytes().enumerate(), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => is_nested &= bytes.next()?.1 != b']',
            b'[' => is_nested = true,
            b']' if is_nested && !is_structure(&text[at + 1..]) => is_nested = false,
            b']' => return Some((&text[..at], &text[at + 1..])),
            _ => {}
        }
    }
    None
}

fn is_structure(text: &str) -> bool {
    let text = skip_space(text);
    text.is_empty() || text.starts_with(['(', ')', ';', '[']) || begins_property(text)
}

fn begins_property(text: &str) -> bool {
    let (name, rest) = split_name(text);
    !name.is_empty() && skip_space(rest).starts_with('[')
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

/// A file that was copied out of JSON has its line breaks spelled `\r\n`.
fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.strip_prefix("\\r").or_else(|| text.strip_prefix("\\n")) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
