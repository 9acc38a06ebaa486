//! Comparing the records of one game.

use std::collections::BTreeMap;
use std::path::Path;

use benben_api::{Code, Failure};
use benben_model::Merged;
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::{GameId, Ledger};
use rayon::prelude::*;

use super::Item;
use crate::files;
use crate::records::{CONFLICT, Source};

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
        if copies.len() == 1 && directory.is_none() {
            return Ok(());
        }
        let records = copies
            .iter_mut()
            .filter_map(|copy| Some((copy.game.as_ref()?, std::mem::take(&mut copy.entries))));
        let merged = Merged::of(records)?;
        if copies.len() > 1 {
            mark(&mut copies, &merged);
        }
        directory.map_or(Ok(()), |directory| keep(merged.ledger, directory))
    })
}

fn mark(copies: &mut [&mut Item], merged: &Merged) {
    let mut first = None;
    for copy in copies {
        copy.duplicate_of.clone_from(&first);
        copy.conflict = merged.has_conflict;
        if copy.conflict {
            copy.valid = false;
            copy.error.get_or_insert_with(|| Failure::new(Code::CONFLICT, CONFLICT));
        }
        copy.merged = Some(merged.game.clone());
        first.get_or_insert_with(|| copy.file.clone());
    }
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
