//! Several records of one game, taken together.

use benben_protocol::entry::{Body, Verified};
use benben_protocol::{Grade, Ledger};

use crate::{Failure, GameView};

/// What the records of one game say together.
#[derive(Debug)]
pub struct Merged {
    /// The entries of them all.
    pub ledger: Ledger,
    /// The game that those make.
    pub game: GameView,
    /// Whether the records tell different stories. One that only stops early does not.
    pub has_conflict: bool,
}

impl Merged {
    /// Merges records of one game. Each is given as the game that it shows alone, and its entries.
    pub fn of<'a>(
        records: impl IntoIterator<Item = (&'a GameView, Vec<Verified>)>,
    ) -> Result<Self, Failure> {
        let (copies, entries): (Vec<_>, Vec<_>) = records.into_iter().unzip();
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        let is_two_games = follow_several_starts(&entries);
        let ledger = Ledger::from_entries(entries, None)?;
        let game = GameView::of(&ledger);
        let has_conflict = is_two_games
            || copies.iter().any(|copy| is_overturned(copy, &game))
            || !copies.iter().any(|copy| shows_every_fork(copy, &game));
        Ok(Self { ledger, game, has_conflict })
    }
}

/// Each start makes a game of its own under the one id, perhaps with the same names and result.
fn follow_several_starts(entries: &[Verified]) -> bool {
    let mut accepted = entries.iter().filter_map(|entry| match &entry.body {
        Body::Ready(ready) => Some(ready.start),
        _ => None,
    });
    accepted.next().is_some_and(|first| accepted.any(|start| start != first))
}

/// Whether a record has a result that the other records take away. An early copy has none.
fn is_overturned(copy: &GameView, merged: &GameView) -> bool {
    let result = |game: &GameView| {
        game.grade.filter(|&grade| grade != Grade::Disputed).map(|_| game.position.winners)
    };
    result(copy).is_some() && result(copy) != result(merged)
}

fn shows_every_fork(copy: &GameView, merged: &GameView) -> bool {
    copy.signed_twice.covers(merged.signed_twice) && copy.started_twice == merged.started_twice
}
