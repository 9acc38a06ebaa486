//! Moving for this daemon's bots, and suggesting moves to its people.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use benben_api::{Code, Failure, call};
use benben_bots::{Decision, Level};
use benben_protocol::entry::Head;
use benben_protocol::{GameId, Millis};

use super::game::Game;
use super::waiting::{Outcome, wait};
use super::{Engine, Input};
use crate::thinking::{LONGEST_THOUGHT, think};

/// Under a clock, a bot spends this share of the time that it has left.
const SHARES_OF_CLOCK: u32 = 10;
const HINT_PATIENCE: Millis = Millis::seconds(30);

impl Engine {
    pub(super) fn review_bot(&mut self, id: GameId) {
        let Some(game) = self.games.note(id).filter(|game| game.is_live()) else { return };
        let Some((head, level)) = game.table.bot_to_move() else { return };
        if game.thinking.replace(head) == Some(head) {
            return;
        }
        let (clocks, running) = game.table.clocks(self.now);
        let left = running.and_then(|seat| clocks.get(seat.index()));
        let share = left.map(|&left| Duration::from(left) / SHARES_OF_CLOCK);
        let budget = share.map_or(LONGEST_THOUGHT, |share| share.min(LONGEST_THOUGHT));
        let level = level.as_str().parse().unwrap_or(Level::Normal);
        let inbox = self.inbox.clone();
        think(game.table.ledger().position().clone(), level, budget, move |decision| {
            inbox.send(Input::Decided(id, head, decision));
        });
    }

    pub(super) fn handle_decision(&mut self, id: GameId, head: Head, decision: Option<Decision>) {
        let Some(game) = self.games.touch(id).filter(|game| game.is_live()) else { return };
        let choice = match &decision {
            Some(Decision::Move(text)) => Some(text.as_str()),
            Some(Decision::Resign) => None,
            None => return,
        };
        // After a refusal the head stays marked, or the bot would think about it for ever.
        match game.table.play_for_bot(self.now, head, choice) {
            Ok(()) => game.thinking = game.thinking.filter(|&thinking| thinking != head),
            Err(refused) => self.warn(id, format!("A bot cannot move: {refused}.")),
        }
    }

    pub(super) fn hint(&mut self, call: call::Hint) -> Outcome<String> {
        let refuse = |why| Failure::new(Code::REFUSED, why);
        let id = self.find(call.id.as_deref(), &[Game::is_my_move])?;
        let table = &self.open(id)?.table;
        let position = table.my_turn().ok_or_else(|| refuse("a hint is for your own turn"))?;
        if !table.allows_hints() {
            return Err(refuse("this game was offered without hints; `new --hints` allows them"));
        }
        if position.forbids_hint() {
            return Err(refuse("a hint would do the judging that this game leaves to the players"));
        }
        let answer = Arc::new(OnceLock::new());
        let (written, awaited, inbox) = (answer.clone(), answer.clone(), self.inbox.clone());
        think(position, Level::Hard, LONGEST_THOUGHT, move |decision| {
            written.get_or_init(|| decision);
            inbox.send(Input::Wake);
        });
        wait(
            HINT_PATIENCE,
            move |_| awaited.get().is_some(),
            move |_| match answer.get() {
                Some(Some(Decision::Move(text))) => Ok(text.clone()),
                _ => Err(refuse("the computer finds no move that could still win")),
            },
        )
    }
}
