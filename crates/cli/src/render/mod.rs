//! Text for people.

pub(crate) mod game;
pub(crate) mod lists;
pub(crate) mod qr;
pub(crate) mod tournament;

use benben_rules::Position;
use console::{Alignment, measure_text_width, pad_str, style};

const WIDEST_PROSE: usize = 88;

pub(crate) fn board(position: &Position) -> String {
    benben_export::text_board(&position.diagram())
}

/// Rows in aligned columns, under a header unless that is empty.
pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let has_header = header.iter().any(|title| !title.is_empty());
    let header = has_header.then(|| header.map(|title| style(title).dim().to_string()));
    let rows: Vec<_> = header.into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or_default()
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        let padded = cells.map(|(cell, width)| pad_str(cell, width, Alignment::Left, None));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A paragraph that fits the terminal.
pub(crate) fn wrapped(text: &str, indent: &str) -> String {
    let columns = console::Term::stdout().size().1;
    let options = textwrap::Options::new(usize::from(columns).min(WIDEST_PROSE))
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(indent).subsequent_indent(indent))
}

/// The parts that are not empty, with a blank line between them.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// `1 move` or `2 moves`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ries"),
        (_, None) => format!("{count} {noun}s"),
    }
}

pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A word that says whether all is well, so that colour is not the only cue.
pub(crate) fn mark(is_good: bool) -> String {
    if is_good { style("ok  ").green() } else { style("FAIL").red().bold() }.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_align_around_wide_characters_and_empty_ones_vanish() {
        let rows = [["碁石", "", "a"], ["Ann", "", "b"]].map(|row| row.map(String::from));
        assert_eq!(table(["", "", ""], rows), "碁石  a\nAnn   b");
    }
}
