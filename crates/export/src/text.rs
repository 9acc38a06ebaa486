//! A board as plain ASCII.

use benben_rules::{Cell, Diagram, Ground, Layout, Token};

/// Draws a board, north at the top, with its notes beneath.
///
/// On a Go board `X` is Black, `O` is White, `+` is a ridge and `*` is the Eye. On squares, `A2`
/// is seat 0's piece of two pips, a stack reads from the bottom up, `##` is a blocker, `()` is an
/// empty home and `**` is an empty goal.
pub fn text_board(diagram: &Diagram) -> String {
    let glyphs = |row: &Vec<Cell>| row.iter().map(|cell| glyph(cell, diagram.layout)).collect();
    let rows: Vec<Vec<String>> = diagram.cells.iter().map(glyphs).collect();
    let (narrowest, gap) = match diagram.layout {
        Layout::Points => (1, " "),
        Layout::Squares => (2, "  "),
    };
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(String::len).fold(narrowest, usize::max)
    };
    let margin = diagram.rows.iter().map(String::len).max().unwrap_or_default();
    let line = |label: &str, cells: &[String]| {
        let padded = cells.iter().enumerate().map(|(at, cell)| format!("{cell:0$}", width(at)));
        let cells = padded.collect::<Vec<_>>().join(gap);
        format!("{label:>margin$}{gap}{cells}{gap}{label}").trim_end().to_owned()
    };

    let mut lines = vec![line("", &diagram.columns)];
    lines.extend(diagram.rows.iter().zip(&rows).map(|(label, cells)| line(label, cells)));
    lines.push(line("", &diagram.columns));
    lines.extend(diagram.notes.iter().cloned());
    lines.join("\n") + "\n"
}

fn glyph(cell: &Cell, layout: Layout) -> String {
    if !cell.tokens.is_empty() {
        return cell.tokens.iter().map(|&token| label(token)).collect();
    }
    String::from(match (cell.ground, layout) {
        (Ground::Plain | Ground::Idle, _) => ".",
        (Ground::Border, _) => "+",
        (Ground::Target, Layout::Points) => "*",
        (Ground::Target, Layout::Squares) => "**",
        (Ground::Blocked, _) => "##",
        (Ground::Home(_), _) => "()",
    })
}

pub(crate) fn label(token: Token) -> String {
    match token {
        Token::Black => "X".to_owned(),
        Token::White => "O".to_owned(),
        Token::Piece { seat, size } => format!("{}{size}", char::from(b'A'.saturating_add(seat.0))),
    }
}
