//! Homes that hold many finished games.

use benben_api::view::GameBrief;
use benben_api::{GameView, call};
use benben_protocol::table::Table;
use benben_protocol::{Millis, Status};
use benben_store::{Batch, Shelf, Store};
use benben_tests::Player;
use rayon::prelude::*;
use serde_json::json;

use crate::Result;
use crate::script::Script;

pub(crate) const GAMES: usize = 10_000;
const SCRIPTS: usize = 20;
const GAMES_AT_ONCE: usize = 100;

/// Writes the games into the stores of players whose daemons have yet to run. Playing them through
/// daemons would take half an hour.
pub(crate) fn fill(players: &[&Player]) -> Result<()> {
    let scripts = Script::assorted(SCRIPTS)?;
    let open = |player: &&Player| Ok(Store::open(&player.home().store_dir())?);
    let mut stores = players.iter().map(open).collect::<Result<Vec<_>>>()?;
    for first in (0..GAMES).step_by(GAMES_AT_ONCE) {
        let serials = (first..first + GAMES_AT_ONCE).into_par_iter();
        let tables = serials.map(|serial| scripts[serial % SCRIPTS].sign(serial));
        let mut batch = Batch::default();
        for table in tables.collect::<Result<Vec<_>>>()? {
            shelve(&table, &mut batch)?;
        }
        for store in &mut stores {
            store.commit(batch.clone())?;
            store.catch_up()?;
        }
    }
    Ok(stores.into_iter().try_for_each(Store::close)?)
}

/// Fails unless the daemon takes what [`fill`] wrote for its own.
pub(crate) fn confirm(player: &Player) -> Result<()> {
    let mut games = player.call(call::Games {});
    games.retain(|game| game.status == Status::Finished);
    let replays = |game: &GameBrief| player.game(&game.id.to_string()).position.ply == game.ply;
    if games.len() < GAMES || !games.last().is_some_and(replays) {
        return Err("the daemon cannot read the games that were stored for it".into());
    }
    Ok(())
}

/// Stores a game as the daemon does when it puts one away.
fn shelve(table: &Table, batch: &mut Batch) -> Result<()> {
    let (ledger, id) = (table.ledger(), table.ledger().id());
    let brief = GameBrief::of(&GameView::of(ledger), Millis::ZERO);
    let saved = json!({ "notes": table.notes(), "brief": brief });
    ledger.entries().for_each(|entry| batch.add_entry(entry));
    batch.put(Shelf::Past, &id.0, &serde_json::to_vec(&saved)?);
    if let Some(channel) = table.channel() {
        batch.put(Shelf::Topics, &channel.topic().0, &serde_json::to_vec(&id)?);
    }
    Ok(())
}
