//! The findings of `verify`, for a person.

use std::collections::BTreeSet;

use benben_api::{GameView, game_title};
use benben_protocol::printable;
use console::style;

use super::Item;
use crate::records;
use crate::render::{counted, joined, mark, or_blank, paragraphs, wrapped};

/// With more files than this, each gets only its result and anything irregular.
const MOST_IN_FULL: usize = 5;
const MOST_NAMESAKES: usize = 10;
const INDENT: &str = "      ";

pub(super) fn write(items: &[Item]) -> String {
    let in_full = items.len() <= MOST_IN_FULL;
    let between = if in_full { "\n\n" } else { "\n" };
    let mut parts = vec![joined(items.iter().map(|item| file(item, in_full)), between)];
    parts.extend(items.iter().filter_map(|item| merged(item, items, in_full)));
    parts.push(namesakes(items));
    parts.extend((items.len() > 1).then(|| totals(items)));
    paragraphs(parts)
}

fn file(item: &Item, in_full: bool) -> String {
    let mut head = format!("{}  {}", mark(item.valid), style(printable(&item.file)).bold());
    let mut details = Vec::from_iter(item.error.as_ref().map(ToString::to_string));
    match &item.game {
        Some(game) if in_full => {
            details.push(terms(game));
            details.push(game.headline());
            details.extend(game.basis());
        }
        Some(game) => head += &format!("  {}", gist(game, item)),
        None => {}
    }
    with_details(head, &details)
}

fn terms(game: &GameView) -> String {
    let players = game.players.iter().filter_map(|seated| {
        let bot = or_blank(seated.bot.map(|level| format!(", {level} bot")));
        let (name, key) = (seated.name.as_ref()?, seated.key?);
        Some(format!("{name} #{} ({}{bot})", key.fingerprint(), seated.seat_name))
    });
    let label = or_blank(game.label.as_ref().map(|label| format!(", \"{label}\"")));
    let (title, moves) = (game_title(game.game.as_str()), counted(game.moves.len(), "move"));
    let mut parts = vec![format!("{title} {}{label}, {moves}", game.id.short())];
    parts.extend(Some(joined(players, ", ")).filter(|players| !players.is_empty()));
    parts.join(": ") + "."
}

fn gist(game: &GameView, item: &Item) -> String {
    let mut tags = Vec::from_iter(game.grade.map(|grade| grade.to_string()));
    if !game.signed_twice.is_empty() {
        tags.push(format!("{} signed twice", game.names(game.signed_twice)));
    }
    if game.started_twice {
        tags.push("the host signed several starts".to_owned());
    }
    tags.extend(
        item.duplicate_of.as_ref().map(|first| format!("same game as {}", printable(first))),
    );
    let tags = if tags.is_empty() { String::new() } else { format!(" ({})", tags.join(", ")) };
    format!("{}{}", game.headline(), style(tags).dim())
}

/// What the files of one game say together, under the first of them.
fn merged(first: &Item, items: &[Item], in_full: bool) -> Option<String> {
    let (Some(game), None) = (&first.merged, &first.duplicate_of) else { return None };
    let copies =
        items.iter().filter(|item| item.game.as_ref().is_some_and(|copy| copy.id == game.id));
    let files = joined(copies.map(|item| printable(&item.file)), ", ");
    let relation = if first.conflict {
        "conflict"
    } else if in_full {
        "agree"
    } else {
        return None;
    };
    let head = format!(
        "{}  The records of game {} {relation}: {files}",
        mark(!first.conflict),
        game.id.short()
    );
    let mut details = vec![format!(
        "Merged, they have {}. {}",
        counted(game.moves.len(), "move"),
        game.headline()
    )];
    details.extend(game.basis());
    Some(with_details(head, &details))
}

/// Whoever plays under another's name shows only by their key.
fn namesakes(items: &[Item]) -> String {
    let games = || items.iter().filter_map(|item| item.game.as_ref());
    let keys = records::namesakes(games());
    let people: BTreeSet<_> = games()
        .flat_map(records::people)
        .filter(|(key, _)| keys.contains(key))
        .map(|(key, name)| format!("{name} #{}", key.fingerprint()))
        .collect();
    if people.is_empty() {
        return String::new();
    }
    let more = if people.len() > MOST_NAMESAKES { ", ..." } else { "" };
    let people = joined(people.iter().take(MOST_NAMESAKES), ", ");
    wrapped(
        &format!(
            "Different keys go by alike names: {people}{more}. `--require player=KEY` tells them apart."
        ),
        "",
    )
}

fn totals(items: &[Item]) -> String {
    let games = |only_conflicts: bool| {
        let items = items.iter().filter(|item| item.conflict || !only_conflicts);
        items.filter_map(|item| Some(item.game.as_ref()?.id)).collect::<BTreeSet<_>>().len()
    };
    let valid = items.iter().filter(|item| item.valid).count();
    format!(
        "{}: {valid} passed, {} failed. {}, {}.",
        counted(items.len(), "file"),
        items.len() - valid,
        counted(games(false), "game"),
        counted(games(true), "conflict"),
    )
}

fn with_details(head: String, details: &[String]) -> String {
    joined([head].into_iter().chain(details.iter().map(|line| wrapped(line, INDENT))), "\n")
}
