//! Records and tickets, after mail, chat and editors have had them.

use benben_protocol::Ticket;
use benben_protocol::record::{self, Chat, Signatures};
use serde_json::Value;

const RECORD: &str = include_str!("../../samples/gnaqush.json");
const TICKET: &str = include_str!("../../samples/ticket.txt");

fn by_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn fold(text: &str, width: usize) -> String {
    by_line(text, |line| {
        let characters: Vec<_> = line.chars().collect();
        characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
    })
}

/// Breaks at spaces only, so that a long word overflows.
fn wrap(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(
        text,
        options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false),
    )
}

/// Every way that a text is mangled, wrapped to `width` where it is wrapped.
fn mangled(text: &str, width: usize) -> Vec<String> {
    let quote = |text: &str| by_line(text, |line| format!("> {line}"));
    let mut is_open = false;
    let curl = |c| {
        is_open ^= c == '"';
        if c != '"' {
            c
        } else if is_open {
            '\u{201c}'
        } else {
            '\u{201d}'
        }
    };
    vec![
        fold(text, width),
        wrap(text, width),
        quote(&quote(&fold(text, width))),
        format!("On Monday, Ann wrote:\n{}\nThanks!", quote(&wrap(text, width))),
        format!("Here it is:\n```json\n{text}```\n"),
        text.replace("\n  ", "\n\u{a0}\u{a0}"),
        text.chars().map(curl).collect(),
    ]
}

/// Saves a text in each encoding and with each line end, and reads it as a command does.
fn saved(text: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let read = |bytes: Vec<u8>| {
        std::fs::write(&file, bytes).unwrap();
        benben_api::read_text(file.path(), u64::MAX).unwrap()
    };
    [marked.clone().into(), little, big].map(read).into_iter().chain([marked]).collect()
}

fn shout_hex(value: &mut Value) {
    match value {
        Value::String(text) if text.len() >= 64 && !text.contains(' ') => {
            text.make_ascii_uppercase()
        }
        Value::Array(items) => items.iter_mut().for_each(shout_hex),
        Value::Object(members) => members.values_mut().for_each(shout_hex),
        _ => {}
    }
}

#[test]
fn a_record_survives() {
    let mut tree: Value = serde_json::from_str(RECORD).unwrap();
    shout_hex(&mut tree);
    let reordered = serde_json::to_string_pretty(&tree).unwrap();
    let mangled = [40, 64, 72, 76, 80, 998].into_iter().flat_map(|width| mangled(RECORD, width));
    let others = [wrap(&reordered, 72), reordered.replace("  ", "\t"), tree.to_string()];
    for text in mangled.chain(saved(RECORD)).chain(others) {
        let ledger =
            record::read(&text, Signatures::All).unwrap_or_else(|why| panic!("{why}\n{text}"));
        assert_eq!(record::write(&ledger, Chat::Keep), RECORD);
    }
}

#[test]
fn a_change_is_still_named_in_a_mangled_record() {
    let changed = RECORD.replacen(r#"{"move":"c1-c2"}"#, r#"{"move":"c1-d1"}"#, 1);
    let error = record::read(&fold(&changed, 72), Signatures::All).unwrap_err();
    assert_eq!((error.ply, error.cause.code()), (Some(1), "bad_signature"));
}

#[test]
fn a_ticket_survives() {
    let ticket: Ticket = TICKET.parse().unwrap();
    let mangled = (20..100).flat_map(|width| mangled(TICKET, width));
    for text in mangled.chain(saved(TICKET)).chain([TICKET.to_uppercase()]) {
        assert_eq!(text.parse().as_ref(), Ok(&ticket), "{text}");
    }
}

#[test]
fn a_ticket_with_any_character_wrong_or_missing_is_refused() {
    let word = TICKET.trim();
    for at in 0..word.len() {
        let other = if &word[at..=at] == "a" { "b" } else { "a" };
        for middle in ["", other] {
            let text = [&word[..at], middle, &word[at + 1..]].concat();
            assert!(text.parse::<Ticket>().is_err(), "{text}");
        }
    }
}
