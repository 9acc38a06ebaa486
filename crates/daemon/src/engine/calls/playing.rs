//! What a player does during a game.

use benben_api::view::ChatLine;
use benben_api::{Code, Failure, GameView, ProposalKind, ProposalView, call};
use benben_protocol::table::{Move, Refused, Wish};
use benben_protocol::{GameId, Millis, Text};

use super::{parse_text, usage};
use crate::engine::Engine;
use crate::engine::game::Game;
use crate::engine::waiting::{Outcome, wait};

const RECEIPT_PATIENCE: Millis = Millis::seconds(1);

fn is_mine_to_play(game: &Game) -> bool {
    let is_open_to_moves =
        game.table.ledger().verdict().is_some_and(|verdict| verdict.to_move.is_some());
    game.table.my_seat().is_some() && (is_open_to_moves || game.table.contestable().is_some())
}

impl Engine {
    fn find_mine(&mut self, id: Option<&str>) -> Result<GameId, Failure> {
        self.find(id, &[is_mine_to_play])
    }

    pub(super) fn play(&mut self, call: call::Move) -> Outcome<GameView> {
        // A retry must find the game that the first try found, whoever is on turn by then.
        let id = match call.ply {
            Some(_) => self.find_mine(call.id.as_deref())?,
            None => self.find(call.id.as_deref(), &[Game::is_my_move, is_mine_to_play])?,
        };
        let call::Move { text, ply, yes, receipt, .. } = call;
        let playing = self.act(id, move |table, now| {
            table.play(now, Move { text: &text, ply, confirmed: yes })
        })?;
        playing.then(self, move |engine, ()| match receipt {
            true => engine.show_once_delivered(id),
            false => engine.view(id).map(Into::into),
        })
    }

    /// Gives connected players and hubs a moment to say that they hold what was just signed.
    pub(super) fn show_once_delivered(&mut self, id: GameId) -> Outcome<GameView> {
        self.open(id)?.table.hurry();
        let is_delivered = move |engine: &Self| {
            engine.games.get(id).is_none_or(|game| {
                let mut members =
                    game.table.members().into_iter().filter(|&key| game.has_peer(key));
                members.all(|key| game.table.is_in_step_with(key))
            })
        };
        wait(RECEIPT_PATIENCE, is_delivered, move |engine| engine.view(id))
    }

    pub(super) fn trust(&mut self, call: call::Trust) -> Outcome<GameView> {
        let id = self.find(call.id.as_deref(), &[|game| game.table.notes().doubtful])?;
        let trusting = self.act(id, |table, now| {
            table.trust();
            table.handle_time(now);
            Ok(())
        })?;
        trusting.then(self, move |engine, ()| engine.view(id).map(Into::into))
    }

    pub(super) fn resign(&mut self, call: call::Resign) -> Outcome<GameView> {
        let id = self.find_mine(call.id.as_deref())?;
        let seat = self.parse_seat(id, call.seat.as_deref())?;
        self.act_and_show(id, move |table, now| table.resign(now, seat))
    }

    pub(super) fn propose(&mut self, call: call::Propose) -> Outcome<GameView> {
        let wish = match call
            .kind
            .ok_or_else(|| usage("say what is proposed: a draw, a pause or a takeback"))?
        {
            ProposalKind::Draw => Wish::Draw,
            ProposalKind::Pause => Wish::Pause,
            ProposalKind::Takeback => Wish::Takeback(call.ply),
        };
        let id = self.find_mine(call.id.as_deref())?;
        self.act_and_show(id, move |table, now| table.propose(now, wish))
    }

    pub(super) fn answer(&mut self, call: call::Answer) -> Outcome<GameView> {
        let id = self.find(call.id.as_deref(), &[|game| !game.table.unanswered().is_empty()])?;
        let mut waiting = self.open(id)?.table.unanswered();
        waiting.retain(|&pending| {
            call.kind.is_none_or(|kind| kind == ProposalView::from(pending).kind)
        });
        let proposal = match waiting[..] {
            [] => return Err(Refused::NothingProposed.into()),
            [_, _, ..] if call.kind.is_none() => {
                return Err(Failure::new(
                    Code::AMBIGUOUS,
                    "several things are proposed; say which you answer",
                ));
            }
            [first, ..] => first.proposal,
        };
        self.act_and_show(id, move |table, now| table.answer(now, proposal, call.agree))
    }

    pub(super) fn claim(&mut self, call: call::Claim) -> Outcome<GameView> {
        let id = self.find_mine(call.id.as_deref())?;
        self.act_and_show(id, |table, now| table.claim(now))
    }

    pub(super) fn chat(&mut self, call: call::Chat) -> Outcome<Vec<ChatLine>> {
        let id = self.find(call.id.as_deref(), &[])?;
        let saying = match &call.text {
            None => ().into(),
            Some(text) => {
                let (name, text) = (self.name.clone(), parse_text::<Text>(text, "that message")?);
                self.act(id, move |table, now| table.say(now, name, call.audience, text))?
            }
        };
        saying.then(self, move |engine, ()| {
            let game = engine.open(id)?;
            let chat = game.table.ledger().chat().into_iter();
            Ok(chat.filter_map(|(entry, _)| game.chat_line(entry)).collect::<Vec<_>>().into())
        })
    }
}
