//! Reads a board that is drawn in text.

use benben_rules::eye_of_ra::{Colour, Point, Stones};

use super::BoardError;

const SIDE: usize = Point::SIDE as usize;

type Row = Vec<Option<Colour>>;

pub(super) fn read(text: &str) -> Result<Stones, BoardError> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let mut rows = Vec::new();
    for (text, line) in lines {
        rows.extend(row(text, line)?);
    }
    match rows.len() {
        0 => return Err(BoardError::Unrecognised),
        SIDE => {}
        count => return Err(BoardError::RowCount(count)),
    }
    let mut stones = Stones::default();
    for (point, stone) in
        rows.into_iter().rev().zip(0..).flat_map(|(cells, row)| {
            (0..).map_while(move |column| Point::new(column, row)).zip(cells)
        })
    {
        stones.set(point, stone);
    }
    Ok(stones)
}

/// The points of a line, or `None` if it is prose, a frame or the names of the columns.
fn row(text: &str, line: usize) -> Result<Option<Row>, BoardError> {
    if text.trim_start().starts_with('#') {
        return Ok(None);
    }
    let is_frame = |c: char| c.is_whitespace() || "$|()[]\u{feff}".contains(c);
    let marks = text.chars().filter(|&c| !is_frame(c)).skip_while(char::is_ascii_digit);
    // After the number on the right, some programs go on to print the captures.
    let is_on_board = |(at, mark): &(usize, char)| *at < SIDE - 1 || !matches!(mark, '1'..='9');
    let marks: Vec<_> = marks.enumerate().take_while(is_on_board).map(|(_, mark)| mark).collect();
    let points = marks.iter().filter(|&&mark| cell(mark).is_some()).count();
    if points < 4 || points * 2 <= marks.len() {
        return Ok(None);
    }
    let read = |&found| cell(found).ok_or(BoardError::BadCell { line, found });
    match marks.iter().map(read).collect::<Result<Row, _>>()? {
        cells if cells.len() == SIDE => Ok(Some(cells)),
        cells => Err(BoardError::RowLength { line, count: cells.len() }),
    }
}

/// What a mark puts on its point, if it is a mark for a point at all.
fn cell(mark: char) -> Option<Option<Colour>> {
    match mark {
        'X' | 'x' | '●' => Some(Some(Colour::Black)),
        'O' | 'o' | '○' => Some(Some(Colour::White)),
        '.' | ',' | '+' | '*' | '·' => Some(None),
        _ => None,
    }
}
