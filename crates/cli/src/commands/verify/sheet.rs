//! The findings of `verify`, for a spreadsheet.

use benben_api::{Code, Failure, GameView, Seated};
use benben_protocol::printable;
use benben_rules::SeatSet;

use super::Item;
use crate::render::{joined, or_blank};

/// What a spreadsheet reads as the start of a formula, in ASCII and at full width.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Column<T> = (&'static str, fn(&T) -> String);

const FILE_COLUMNS: [Column<Item>; 8] = [
    ("file", |item| item.file.clone()),
    ("valid", |item| item.valid.to_string()),
    ("duplicate_of", |item| or_blank(item.duplicate_of.as_ref())),
    ("conflict", |item| item.conflict.to_string()),
    ("merged_result", |item| or_blank(item.merged.as_ref().map(GameView::headline))),
    ("error_code", |item| or_blank(item.error.as_ref().map(|error| &error.code))),
    ("error_ply", |item| or_blank(item.error.as_ref().and_then(|error| error.ply))),
    ("error", |item| or_blank(item.error.as_ref())),
];

const GAME_COLUMNS: [Column<GameView>; 14] = [
    ("id", |game| game.id.to_string()),
    ("game", |game| game.game.to_string()),
    ("label", |game| or_blank(game.label.as_ref())),
    ("status", |game| game.position.status.to_string()),
    ("winners", |game| seats(game.position.winners)),
    ("winner_names", |game| {
        joined(game.position.winners.iter().map(|seat| game.name(seat)), " & ")
    }),
    ("ended_by", |game| or_blank(game.ended_by)),
    ("grade", |game| or_blank(game.grade)),
    ("ply", |game| game.position.ply.to_string()),
    ("sealed_by", |game| seats(game.sealed_by)),
    ("witnessed_by", |game| joined(&game.witnessed_by, " ")),
    ("signed_twice", |game| seats(game.signed_twice)),
    ("clock", |game| or_blank(game.clocks.as_ref().map(|clocks| &clocks.spec))),
    ("options", |game| {
        joined(game.options.iter().map(|(key, value)| format!("{key}={value}")), " ")
    }),
];

const SEAT_COLUMNS: [Column<Seated>; 3] = [
    ("name", |seated| or_blank(seated.name.as_ref())),
    ("key", |seated| or_blank(seated.name.as_ref().and(seated.key))),
    ("bot", |seated| or_blank(seated.bot)),
];

pub(super) fn write(items: &[Item]) -> Result<String, Failure> {
    let seats = benben_rules::games().map(|about| usize::from(*about.players.end())).max();
    let seats = 0..seats.unwrap_or_default();
    let mut header = titles(&FILE_COLUMNS, "");
    header.extend(titles(&GAME_COLUMNS, ""));
    header.extend(seats.clone().flat_map(|seat| titles(&SEAT_COLUMNS, &format!("seat_{seat}_"))));
    let rows =
        items.iter().map(|item| {
            let game = item.game.as_ref();
            let mut row = cells(&FILE_COLUMNS, Some(item));
            row.extend(cells(&GAME_COLUMNS, game));
            row.extend(seats.clone().flat_map(|seat| {
                cells(&SEAT_COLUMNS, game.and_then(|game| game.players.get(seat)))
            }));
            row
        });
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    let written = [header].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
    written.map_err(|error| Failure::new(Code::BAD_FILE, error))?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn titles<T>(columns: &[Column<T>], prefix: &str) -> Vec<String> {
    columns.iter().map(|(title, _)| format!("{prefix}{title}")).collect()
}

fn cells<T>(columns: &[Column<T>], subject: Option<&T>) -> Vec<String> {
    columns.iter().map(|(_, cell)| inert(&subject.map(cell).unwrap_or_default())).collect()
}

fn seats(seats: SeatSet) -> String {
    joined(seats.iter(), " ")
}

/// Text that no spreadsheet runs, not even one that splits cells at semicolons.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(FORMULA_STARTS) { format!("'{part}") } else { part.to_owned() }
    };
    joined(printable(text).split(';').map(guard), ";")
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn a_formula_stays_text_wherever_a_cell_could_begin() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("Ann;-2+3", "Ann;'-2+3"),
            ("＝1", "'＝1"),
            ("Anne-Marie", "Anne-Marie"),
        ] {
            assert_eq!(inert(text), cell);
        }
    }
}
