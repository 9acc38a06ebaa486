//! Listing games, putting them away, and moving them in and out as records.

use std::cmp::Reverse;

use benben_api::view::{Finding, GameBrief, Imported};
use benben_api::{Code, Failure, GameView, call};
use benben_protocol::entry::{Signed, Verified};
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::table::Table;
use benben_protocol::{GameId, Ledger, Status};

use crate::engine::Engine;
use crate::engine::waiting::Outcome;
use crate::shelves::{Extras, storage_failure};

impl Engine {
    pub(super) fn list_games(&mut self) -> Result<Vec<GameBrief>, Failure> {
        let mut briefs: Vec<_> =
            self.past_games()?.into_iter().filter_map(|(_, saved)| saved.brief).collect();
        briefs.extend(self.games.live().map(|game| game.brief(self.now)));
        briefs.sort_by_key(|brief| {
            let is_over =
                brief.archived || matches!(brief.status, Status::Finished | Status::Cancelled);
            (!brief.waiting_on_me, is_over, Reverse(brief.updated_ms))
        });
        Ok(briefs)
    }

    pub(super) fn show(&mut self, call: call::Show) -> Result<GameView, Failure> {
        let id = self.find(call.id.as_deref(), &[])?;
        self.view(id)
    }

    pub(super) fn archive(&mut self, call: call::Archive) -> Result<GameView, Failure> {
        let id = self.find(call.id.as_deref(), &[])?;
        self.set_archived(id, !call.undo)?;
        self.view(id)
    }

    pub(super) fn export(&mut self, call: call::Export) -> Result<String, Failure> {
        let id = self.find(call.id.as_deref(), &[])?;
        self.open(id)?;
        // Opening a game can sign a seal, which must not get out before it is stored.
        self.commit()?;
        let chat = if call.no_chat { Chat::Omit } else { Chat::Keep };
        Ok(record::write(self.open(id)?.table.ledger(), chat))
    }

    pub(super) fn import(&mut self, call: call::Import) -> Outcome<Imported> {
        let ledger = record::read(&call.record, Signatures::All)?;
        let (id, now) = (ledger.id(), self.now);
        let entries: Vec<_> = ledger.entries().cloned().collect();
        let added = match self.try_open(id)? {
            Some(game) => game.table.import(now, entries),
            None => self.import_new(&ledger, entries)?,
        };
        self.commit()?;
        // The next export must hold what these entries call for, such as a Ready or a seal.
        let may_sign = added > 0 && self.open(id)?.table.takes_part();
        let signing = if may_sign { self.once_free_to_sign(id)? } else { ().into() };
        signing.then(self, move |engine, ()| {
            Ok(Imported { id, added, status: engine.open(id)?.status() }.into())
        })
    }

    fn import_new(&mut self, ledger: &Ledger, entries: Vec<Verified>) -> Result<usize, Failure> {
        let (me, count) = (self.me.key(), entries.len());
        let Some(offer) = entries.first().cloned() else { return Ok(0) };
        let mut table = Table::open(self.me.clone(), offer, None, self.now)?;
        // This key has played here from another home, which may have signed more since.
        if ledger.status() != Status::Finished && entries.iter().any(|entry| entry.author == me) {
            table.doubt();
        }
        table.import(self.now, entries);
        self.adopt(table, Extras::default())?;
        Ok(count)
    }

    pub(super) fn check(&mut self) -> Result<Vec<Finding>, Failure> {
        let audit = self.store.audit().map_err(storage_failure)?;
        let agreed =
            format!("The index agrees with the journal, which has {} bytes.", audit.journal_bytes);
        let mut findings = vec![Finding::good("journal", agreed)];
        findings.extend(audit.repairs.into_iter().map(|repair| Finding::good("repaired", repair)));
        let (mut games, mut entries) = (0, 0);
        for id in self.stored_ids(&[])? {
            match self.check_game(id) {
                Ok(count) => (games, entries) = (games + 1, entries + count),
                Err(failure) => findings.push(Finding::bad(
                    "game",
                    format!("Game {}: {failure}.", id.short()),
                    "Restore a backup, or import the game's record from another player.",
                )),
            }
        }
        let sound = format!("Games that replay: {games}. Signatures that hold: {entries}.");
        findings.push(Finding::good("games", sound));
        Ok(findings)
    }

    fn check_game(&mut self, id: GameId) -> Result<usize, Failure> {
        let damaged = |why: &dyn std::fmt::Display| {
            Failure::new(Code::STORAGE, format!("a stored entry is bad: {why}"))
        };
        let entries = self.store.entries(id).map_err(storage_failure)?;
        let checked = entries
            .iter()
            .map(|entry| Signed::clone(entry).verify().map_err(|error| damaged(&error)));
        let ledger = Ledger::from_entries(checked.collect::<Result<_, _>>()?, Some(self.me.key()))?;
        Ok(ledger.entries().len())
    }
}
