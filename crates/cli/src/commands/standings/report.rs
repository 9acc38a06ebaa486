//! The standings, for a person and for a spreadsheet.

use benben_api::game_title;
use benben_protocol::{PlayerKey, printable};

use super::history::{Against, History};
use super::table::{Row, Tally};
use super::{LeftOut, Standings};
use crate::render::{counted, joined, or_blank, paragraphs, table, wrapped};
use crate::sheet::{Column, cells, titles};

const SHARED_NAME: &str = "! Another key goes by this name or one like it. They are counted apart: \
                           `benben name` shows a player their own key.";

const TALLY_COLUMNS: [Column<Tally>; 5] = [
    ("played", |tally| tally.played.to_string()),
    ("won", |tally| tally.won.to_string()),
    ("drawn", |tally| tally.drawn.to_string()),
    ("lost", |tally| tally.lost.to_string()),
    ("points", |tally| tally.points.to_string()),
];

const PLAYER_COLUMNS: [Column<Row>; 3] = [
    ("rank", |row| row.rank.to_string()),
    ("key", |row| row.key.to_string()),
    ("name", |row| row.name.to_string()),
];

const DETAIL_COLUMNS: [Column<Row>; 4] = [
    ("rating", |row| row.rating.rating.to_string()),
    ("rating_deviation", |row| row.rating.deviation.to_string()),
    ("bot", |row| or_blank(row.bot)),
    ("shares_name", |row| row.shares_name.to_string()),
];

const OPPONENT_COLUMNS: [Column<Against>; 3] = [
    ("key", |against| or_blank(against.key)),
    ("name", |against| against.name.to_string()),
    ("shares_name", |against| against.shares_name.to_string()),
];

pub(super) fn write(standings: &Standings) -> String {
    let (tables, has_namesakes) = match &standings.history {
        _ if standings.counted == 0 => (String::new(), false),
        Some(history) => (own(history), history.by_opponent.iter().any(|it| it.shares_name)),
        None => (players(&standings.players), standings.players.iter().any(|it| it.shares_name)),
    };
    let warning = if has_namesakes { wrapped(SHARED_NAME, "") } else { String::new() };
    let total = match standings.counted {
        0 if standings.history.is_some() && standings.left_out.is_empty() => {
            "You have no finished games yet. `benben standings FILE...` adds up records.".to_owned()
        }
        count => format!("{} counted.", counted(count, "game")),
    };
    paragraphs([tables, warning, left_out(standings), total])
}

pub(super) fn left_out(standings: &Standings) -> String {
    if standings.left_out.is_empty() {
        return String::new();
    }
    let line = |LeftOut { file, id, reason, .. }: &LeftOut| {
        let place = file.clone().or(id.map(|id| format!("game {}", id.short())));
        format!("  {}: {reason}", printable(&or_blank(place)))
    };
    format!("Left out:\n{}", joined(standings.left_out.iter().map(line), "\n"))
}

fn players(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let [played, won, drawn, lost, points] = figures(&row.tally);
        let bot = or_blank(row.bot.map(|level| format!(" ({level} bot)")));
        let (key, name) =
            (fingerprint(Some(row.key), row.shares_name), format!("{}{bot}", row.name));
        let rating = format!("{} +/-{}", row.rating.rating, 2 * row.rating.deviation);
        [row.rank.to_string(), name, key, played, won, drawn, lost, points, rating]
    };
    let header = ["", "PLAYER", "KEY", "PLAYED", "WON", "DRAWN", "LOST", "POINTS", "RATING"];
    table(header, rows.iter().map(line))
}

fn own(history: &History) -> String {
    let games = history.by_game.iter().map(|row| {
        let [played, won, drawn, lost, points] = figures(&row.tally);
        [game_title(row.game.as_str()).to_owned(), played, won, drawn, lost, points]
    });
    let opponents = history.by_opponent.iter().map(|row| {
        let [played, won, drawn, lost, points] = figures(&row.tally);
        let key = fingerprint(row.key, row.shares_name);
        [row.name.to_string(), key, played, won, drawn, lost, points]
    });
    paragraphs([
        table(["GAME", "PLAYED", "WON", "DRAWN", "LOST", "POINTS"], games),
        table(["AGAINST", "KEY", "PLAYED", "WON", "DRAWN", "LOST", "POINTS"], opponents),
    ])
}

fn figures(tally: &Tally) -> [String; 5] {
    TALLY_COLUMNS.map(|(_, cell)| cell(tally))
}

fn fingerprint(key: Option<PlayerKey>, shares_name: bool) -> String {
    let flag = if shares_name { " !" } else { "" };
    or_blank(key.map(|key| format!("#{}{flag}", key.fingerprint())))
}

/// A row for each player, or for each game and each opponent of your own.
pub(super) fn rows(standings: &Standings) -> Vec<Vec<String>> {
    let tally_titles = titles(&TALLY_COLUMNS, "");
    let Some(history) = &standings.history else {
        let header = [titles(&PLAYER_COLUMNS, ""), tally_titles, titles(&DETAIL_COLUMNS, "")];
        let rows = standings.players.iter().map(|row| {
            let tally = figures(&row.tally).into();
            [cells(&PLAYER_COLUMNS, Some(row)), tally, cells(&DETAIL_COLUMNS, Some(row))]
        });
        return [header].into_iter().chain(rows).map(|parts| parts.concat()).collect();
    };
    let header = [vec!["game".to_owned()], titles(&OPPONENT_COLUMNS, "opponent_"), tally_titles];
    let line = |game: String, against, tally| {
        [vec![game], cells(&OPPONENT_COLUMNS, against), figures(tally).into()]
    };
    let games = history.by_game.iter().map(|row| line(row.game.to_string(), None, &row.tally));
    let opponents =
        history.by_opponent.iter().map(|row| line(String::new(), Some(row), &row.tally));
    [header].into_iter().chain(games).chain(opponents).map(|parts| parts.concat()).collect()
}
