//! Fitting words into columns.

use ratatui::style::Style;
use ratatui::text::Line;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The columns that text takes.
pub(crate) fn width(text: &str) -> u16 {
    u16::try_from(text.width()).unwrap_or(u16::MAX)
}

/// Text in exactly `columns`, padded or cut short.
pub(crate) fn fit(text: &str, columns: u16) -> String {
    let mut fitted = text.to_owned();
    if width(text) > columns {
        let mut used = 0_u16;
        let fits = |grapheme: &&str| {
            used = used.saturating_add(width(grapheme));
            used < columns
        };
        fitted = text.graphemes(true).take_while(fits).collect();
        fitted.extend((columns > 0).then_some('…'));
    }
    let padding = " ".repeat(columns.saturating_sub(width(&fitted)).into());
    fitted + &padding
}

/// A paragraph, as lines of at most `columns`.
pub(crate) fn wrap(text: &str, columns: u16, style: Style) -> Vec<Line<'static>> {
    wrap_indented(text, columns, style, "")
}

/// A paragraph whose later lines are indented.
pub(crate) fn hang(text: &str, columns: u16, style: Style) -> Vec<Line<'static>> {
    wrap_indented(text, columns, style, "  ")
}

fn wrap_indented(text: &str, columns: u16, style: Style, indent: &str) -> Vec<Line<'static>> {
    let options = textwrap::Options::new(columns.max(1).into())
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(text, options);
    lines.into_iter().map(|line| Line::styled(line.into_owned(), style)).collect()
}

/// The first of `count` rows to show in `room`, so that `selected` is in view.
pub(crate) fn first_in_view(selected: usize, count: usize, room: u16) -> usize {
    let room = usize::from(room);
    selected.saturating_sub(room / 2).min(count.saturating_sub(room))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitted_text_has_exactly_the_width() {
        for text in ["", "Ann", "本因坊秀策", "e\u{301}e\u{301}e\u{301}", "a👩‍👩‍👧b"]
        {
            for columns in 0..12 {
                assert_eq!(width(&fit(text, columns)), columns, "{text} in {columns}");
            }
        }
        assert_eq!(fit("本因坊秀策", 6), "本因… ");
    }
}
