//! The findings of `verify`, for a spreadsheet.

use benben_api::{GameView, Seated};
use benben_rules::SeatSet;

use super::Item;
use crate::render::{joined, or_blank};
use crate::sheet::{Column, cells, titles};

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
    ("winner_names", winner_names),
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

pub(super) fn rows(items: &[Item]) -> Vec<Vec<String>> {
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
    [header].into_iter().chain(rows).collect()
}

fn winner_names(game: &GameView) -> String {
    let name = |seat| {
        let remark = if game.resigning.contains(seat) { " (had resigned)" } else { "" };
        format!("{}{remark}", game.name(seat))
    };
    joined(game.position.winners.iter().map(name), " & ")
}

fn seats(seats: SeatSet) -> String {
    joined(seats.iter(), " ")
}
