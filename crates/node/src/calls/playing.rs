//! What a player does during a game.

use benben_bots::{Decision, Level};
use benben_model::{Code, Failure, ProposalKind, ProposalView, call};
use benben_protocol::table::{ProposalRequest, Refused};
use benben_protocol::{GameId, Millis, Status};

use super::history::job_failure;
use super::reply;
use crate::barrier::Scope;
use crate::draft::{parse_text, usage};
use crate::game::Game;
use crate::waiting::{Act, Condition, Next, Outcome, Step};
use crate::work::{Done, Thought, Work};
use crate::{Archive, JobId, Node};

const HINT_TIMEOUT: Millis = Millis::seconds(30);

/// A game that has gone on elsewhere is not the one that a player means.
fn is_my_move(game: &Game) -> bool {
    game.table().is_my_turn() && game.successor().is_none()
}

fn is_mine_to_play(game: &Game) -> bool {
    let is_open_to_moves = game.ledger().verdict().is_some_and(|verdict| verdict.to_move.is_some());
    game.table().my_seat().is_some() && (is_open_to_moves || game.table().contestable().is_some())
}

fn is_mine_and_current(game: &Game) -> bool {
    is_mine_to_play(game) && game.successor().is_none()
}

impl<A: Archive> Node<A> {
    pub(super) fn play(&mut self, call: call::Move) -> Outcome {
        // A retry must find the game that the first try found, whoever is on turn by then.
        let id = match call.ply {
            Some(_) => self.find_mine(call.id.as_deref())?,
            None => {
                self.find(call.id.as_deref(), &[is_my_move, is_mine_and_current, is_mine_to_play])?
            }
        };
        let then = if call.receipt { Step::AwaitReceipts(id) } else { Step::Show(id) };
        self.act(id, Act::Play { text: call.text, ply: call.ply, confirmed: call.yes }, then)
    }

    pub(super) fn trust(&mut self, call: &call::Trust) -> Outcome {
        let needs_trust =
            |game: &Game| game.table().notes().doubtful || game.table().is_withholding();
        let id = self.find(call.id.as_deref(), &[needs_trust])?;
        self.act(id, Act::Trust, Step::Show(id))
    }

    pub(super) fn resign(&mut self, call: &call::Resign) -> Outcome {
        let id = self.find_mine(call.id.as_deref())?;
        let seat = self.parse_seat(id, call.seat.as_deref())?;
        self.act_and_show(id, Act::Resign(seat))
    }

    pub(super) fn propose(&mut self, call: &call::Propose) -> Outcome {
        let wish = match call.kind {
            Some(ProposalKind::Draw) => ProposalRequest::Draw,
            Some(ProposalKind::Pause) => ProposalRequest::Pause,
            Some(ProposalKind::Takeback) => ProposalRequest::Takeback(call.ply),
            None => return Err(usage("say what is proposed: a draw, a pause or a takeback")),
        };
        let id = self.find_mine(call.id.as_deref())?;
        self.act_and_show(id, Act::Propose(wish))
    }

    pub(super) fn answer_proposal(&mut self, call: &call::Answer) -> Outcome {
        let id = self.find(call.id.as_deref(), &[|game| !game.table().unanswered().is_empty()])?;
        let mut waiting = self.open(id)?.table().unanswered();
        waiting.retain(|&it| call.kind.is_none_or(|kind| kind == ProposalView::from(it).kind));
        match waiting[..] {
            [] => Err(Refused::NothingProposed.into()),
            [_, _, ..] if call.kind.is_none() => Err(Failure::new(
                Code::AMBIGUOUS,
                "several things are proposed; say which you answer",
            )),
            [first, ..] => self.act_and_show(id, Act::Answer(first.proposal, call.agree)),
        }
    }

    pub(super) fn claim(&mut self, call: &call::Claim) -> Outcome {
        let id = self.find_mine(call.id.as_deref())?;
        self.act_and_show(id, Act::Claim)
    }

    pub(super) fn chat(&mut self, call: &call::Chat) -> Outcome {
        let id = self.find(call.id.as_deref(), &[])?;
        let Some(text) = &call.text else { return self.show_chat(id) };
        let act = Act::Say(self.profile.name(), call.audience, parse_text(text, "that message")?);
        self.act(id, act, Step::ShowChat(id))
    }

    pub(super) fn show_chat(&mut self, id: GameId) -> Outcome {
        let game = self.open(id)?;
        let lines = game.ledger().chat().into_iter().filter_map(|(entry, _)| game.chat_line(entry));
        reply(Scope::Game(id), Vec::from_iter(lines))
    }

    pub(super) fn hint(&mut self, call: &call::Hint) -> Outcome {
        let refuse = |why| Err(Failure::new(Code::REFUSED, why));
        let (id, seed) = (self.find(call.id.as_deref(), &[is_my_move])?, self.secrets.number());
        let game = self.open(id)?;
        let position = match (game.table().my_turn(), game.status()) {
            (Some(position), _) => position,
            (None, Status::Open) => return Err(Refused::NotStarted.into()),
            (None, Status::Cancelled) => return Err(Refused::Cancelled.into()),
            (None, Status::Finished) => return Err(Refused::Over.into()),
            (None, Status::Playing) => return refuse("a hint is for your own turn"),
        };
        if !game.table().allows_hints() {
            return refuse("this game was offered without hints; `new --hints` allows them");
        }
        if position.forbids_hint() {
            return refuse("a hint would do the judging that this game leaves to the players");
        }
        let thought = Thought::new(game.ledger(), position, Level::Hard, seed);
        let job = self.jobs.start_for_call(Work::Think(thought))?;
        Ok(Next::Wait(Condition::JobDone(job), HINT_TIMEOUT, Step::GiveHint(job)))
    }

    pub(super) fn give_hint(&mut self, job: JobId) -> Outcome {
        match self.jobs.end_call(job) {
            Some(Done::Decided(Some(Decision::Move(text)))) => reply(Scope::Nothing, text),
            Some(Done::Decided(_)) => {
                Err(Failure::new(Code::REFUSED, "the computer finds no move that could still win"))
            }
            other => Err(job_failure(other)),
        }
    }

    fn find_mine(&mut self, id: Option<&str>) -> Result<GameId, Failure> {
        self.find(id, &[is_mine_and_current, is_mine_to_play])
    }
}
