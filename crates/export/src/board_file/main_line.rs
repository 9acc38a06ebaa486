//! Plays an SGF file's main line.

use benben_rules::eye_of_ra::{Colour, Point, Points, Stones};

use super::BoardError;
use super::scanner::Property;

const QUOTED_CHARS: usize = 20;

pub(super) fn play(properties: &[Property<'_>]) -> Result<Stones, BoardError> {
    check_board(properties)?;
    let mut stones = Stones::default();
    for point in implied_handicap(properties)?.iter().filter_map(|value| point(value)) {
        stones.set(point, Some(Colour::Black));
    }
    let mut number = 0;
    for property in properties {
        let (stone, is_move) = match property.name.as_str() {
            "B" => (Some(Colour::Black), true),
            "W" => (Some(Colour::White), true),
            "AB" => (Some(Colour::Black), false),
            "AW" => (Some(Colour::White), false),
            "AE" => (None, false),
            _ => continue,
        };
        number += usize::from(is_move);
        let (value, line) = (bare(property), property.line);
        if is_pass(&value) {
            continue;
        }
        let bad_point = || BoardError::BadPoint { line, value: value.clone() };
        match stone {
            Some(colour) if is_move => {
                let point = point(&value).ok_or_else(bad_point)?;
                if stones.at(point).is_some() {
                    return Err(BoardError::Occupied { line, number, point });
                }
                place(&mut stones, colour, point);
            }
            _ => {
                let points = rectangle(&value).ok_or_else(bad_point)?;
                points.iter().for_each(|point| stones.set(point, stone));
            }
        }
    }
    Ok(stones)
}

/// The handicap stones that a file counts in `HA` and does not place, as some servers save a game.
fn implied_handicap(properties: &[Property<'_>]) -> Result<&'static [&'static str], BoardError> {
    let stated = properties.iter().find(|property| property.name == "HA");
    let Some(count @ 2..) = stated.and_then(|property| bare(property).parse::<usize>().ok()) else {
        return Ok(&[]);
    };
    let mut black_moves = 0;
    let mut has_white_moved = false;
    for property in properties.iter().filter(|property| !is_pass(&bare(property))) {
        match property.name.as_str() {
            "AB" => return Ok(&[]),
            "B" => black_moves += 1,
            "W" => {
                has_white_moved = true;
                break;
            }
            _ => {}
        }
    }
    // Under free placement, Black plays the stones as moves.
    if black_moves >= count || (black_moves > 0 && !has_white_moved) {
        return Ok(&[]);
    }
    match (black_moves, count) {
        (0, 2) => Ok(&["pd", "dp"]),
        (0, 4) => Ok(&["pd", "dp", "pp", "dd"]),
        (0, 5) => Ok(&["pd", "dp", "pp", "dd", "jj"]),
        (0, 6) => Ok(&["pd", "dp", "pp", "dd", "dj", "pj"]),
        (0, 7) => Ok(&["pd", "dp", "pp", "dd", "dj", "pj", "jj"]),
        (0, 8) => Ok(&["pd", "dp", "pp", "dd", "dj", "pj", "jd", "jp"]),
        (0, 9) => Ok(&["pd", "dp", "pp", "dd", "dj", "pj", "jd", "jp", "jj"]),
        // Servers disagree on the corner that three stones leave empty.
        _ => Err(BoardError::UnplacedHandicap(count)),
    }
}

fn is_pass(value: &str) -> bool {
    matches!(value, "" | "tt" | "pass")
}

fn check_board(properties: &[Property<'_>]) -> Result<(), BoardError> {
    let value = |name| properties.iter().find(|property| property.name == name).map(bare);
    match (value("GM"), value("SZ")) {
        (Some(game), _) if !matches!(game.as_str(), "1" | "") => Err(BoardError::NotGo(game)),
        (_, Some(size)) if !matches!(size.as_str(), "19" | "19:19" | "") => {
            Err(BoardError::Size(size))
        }
        _ => Ok(()),
    }
}

/// A short value, less the spaces and wrapped lines that may have got into it.
fn bare(property: &Property<'_>) -> String {
    let kept = property.value.chars().filter(|&c| !c.is_whitespace() && c != '\\');
    kept.take(QUOTED_CHARS).map(|c| c.to_ascii_lowercase()).collect()
}

/// Some rule sets allow suicide, which takes the mover's own chain off the board.
fn place(stones: &mut Stones, colour: Colour, point: Point) {
    if stones.place(colour, point).is_none() {
        let chain = Points::only(point).flood(stones.of(colour).with(point));
        chain.iter().for_each(|point| stones.set(point, None));
    }
}

fn point(value: &str) -> Option<Point> {
    let &[column, row] = value.as_bytes() else { return None };
    let from_north = row.checked_sub(b'a')?;
    Point::new(column.checked_sub(b'a')?, (Point::SIDE - 1).checked_sub(from_north)?)
}

/// One point, or all those between two corners, as in `aa:cc`.
fn rectangle(value: &str) -> Option<Points> {
    let (first, second) = value.split_once(':').unwrap_or((value, value));
    let (first, second) = (point(first)?, point(second)?);
    let between =
        |axis: fn(Point) -> u8| axis(first).min(axis(second))..=axis(first).max(axis(second));
    let row = |row| between(Point::column).filter_map(move |column| Point::new(column, row));
    Some(between(Point::row).flat_map(row).collect())
}
