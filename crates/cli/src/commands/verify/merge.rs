//! Comparing the records of one game.

use std::collections::BTreeMap;
use std::path::Path;

use benben_api::{Failure, GameView};
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::{GameId, Grade, Ledger};
use rayon::prelude::*;

use super::Item;
use crate::files;
use crate::records::Source;

/// Marks duplicates and conflicts, and writes each game's merged record if there is a place for it.
pub(super) fn compare(items: &mut [Item], directory: Option<&Path>) -> Result<(), Failure> {
    if let Some(directory) = directory {
        std::fs::create_dir_all(directory).map_err(files::unwritable(directory))?;
    }
    let mut games: BTreeMap<GameId, Vec<&mut Item>> = BTreeMap::new();
    for item in items {
        if let Some(game) = &item.game {
            games.entry(game.id).or_default().push(item);
        }
    }
    games.into_par_iter().try_for_each(|(_, mut copies)| {
        let entries =
            copies.iter_mut().flat_map(|copy| std::mem::take(&mut copy.entries)).collect();
        if copies.len() == 1 && directory.is_none() {
            return Ok(());
        }
        let merged = Ledger::from_entries(entries, None)?;
        if let [first, others @ ..] = &mut copies[..]
            && !others.is_empty()
        {
            others.iter_mut().for_each(|copy| copy.duplicate_of = Some(first.file.clone()));
            mark(&mut copies, &GameView::of(&merged));
        }
        directory.map_or(Ok(()), |directory| keep(merged, directory))
    })
}

fn mark(copies: &mut [&mut Item], merged: &GameView) {
    let games = || copies.iter().filter_map(|copy| copy.game.as_ref());
    let shows_every_fork = |game: &GameView| {
        game.signed_twice.covers(merged.signed_twice) && game.started_twice == merged.started_twice
    };
    let conflict =
        games().any(|game| is_overturned(game, merged)) || !games().any(shows_every_fork);
    for copy in copies {
        copy.conflict = conflict;
        copy.merged = Some(merged.clone());
    }
}

/// Whether a record has a result that the other records take away. An early copy has none.
fn is_overturned(game: &GameView, merged: &GameView) -> bool {
    let result = |game: &GameView| {
        game.grade.filter(|&grade| grade != Grade::Disputed).map(|_| game.position.winners)
    };
    result(game).is_some() && result(game) != result(merged)
}

/// A record from an earlier run is merged in too, so that writing over it loses nothing.
fn keep(mut ledger: Ledger, directory: &Path) -> Result<(), Failure> {
    let path = directory.join(format!("{}.json", ledger.id()));
    if path.exists() {
        let earlier = record::read(&Source::at(&path).read()?, Signatures::All);
        let earlier = earlier.map_err(|error| Failure::from(error).about(path.display()))?;
        ledger.extend(earlier.entries().cloned());
    }
    files::write(&path, record::write(&ledger, Chat::Keep))
}
