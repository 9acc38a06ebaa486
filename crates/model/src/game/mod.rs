//! A game as clients see it.

mod build;

use std::collections::BTreeMap;

use benben_protocol::entry::Step;
use benben_protocol::score::{Ending, Uncounted};
use benben_protocol::table::Delivery;
use benben_protocol::{EndedBy, GameId, Grade, Label, Millis, Name, PlayerKey, Status, Word};
use benben_rules::{Seat, SeatSet, Setup, SetupError};
use serde::{Deserialize, Serialize};

use crate::{GameMailbox, LedReview, PositionView};

/// A game. The fields from `my_seat` on are one daemon's own knowledge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameView {
    /// The game's id.
    pub id: GameId,
    /// Which game it is.
    pub game: Word,
    /// Every option, defaults included.
    pub options: BTreeMap<String, String>,
    /// One item for each seat.
    pub players: Vec<Seated>,
    /// The position at the verdict.
    #[serde(flatten)]
    pub position: PositionView,
    /// The moves that stand.
    pub moves: Vec<Word>,
    /// The seats that have left, in order.
    pub departures: Vec<DepartureView>,
    /// The seats that have resigned and leave on their turn.
    pub resigning: SeatSet,
    /// The time control, and the time left.
    pub clocks: Option<ClockView>,
    /// What ended the game.
    pub ended_by: Option<EndedBy>,
    /// What the result rests on.
    pub grade: Option<Grade>,
    /// The seats that sealed the result.
    pub sealed_by: SeatSet,
    /// The seats that signed two options at one head.
    pub signed_twice: SeatSet,
    /// Whether the host signed more than one start.
    pub started_twice: bool,
    /// Who judges timeouts in place of the players.
    pub witnesses: Vec<PlayerKey>,
    /// The witnesses who sealed the result.
    pub witnessed_by: Vec<PlayerKey>,
    /// Who made the offer.
    pub host: PlayerKey,
    /// The host's note.
    pub label: Option<Label>,
    /// The game that this one carries on.
    pub continues: Option<GameId>,
    /// How many of the moves were the offer's opening, and not played here.
    pub opening_moves: u32,
    /// The seat of the person at this computer: the one on turn, if there are several.
    pub my_seat: Option<Seat>,
    /// The seats of all the people at this computer.
    pub my_seats: SeatSet,
    /// Whether this daemon made the offer.
    pub hosting: bool,
    /// Whether a move or an answer is due from this computer.
    pub waiting_on_me: bool,
    /// Whether a timeout against this computer can still be contested by moving.
    pub contestable: bool,
    /// Whether `hint` is allowed.
    pub hints: bool,
    /// Draws, pauses and takebacks proposed since the last move.
    pub proposals: Vec<ProposalView>,
    /// Where this computer's last move is.
    pub delivery: Option<Delivery>,
    /// The hubs that keep the game.
    pub hubs: Vec<Presence>,
    /// Whether the host chooses who plays. Otherwise the game starts when enough have joined.
    pub waiting_room: bool,
    /// Those who want a seat and have none yet. Only the host knows the seats before the start.
    pub waiting: Vec<Waiting>,
    /// What the player should know.
    pub warnings: Vec<String>,
    /// What is due from this computer. Read it through [`Self::action`].
    #[serde(default)]
    pub my_action: Option<Action>,
    /// Whether this computer may sign.
    #[serde(default)]
    pub signing: Signing,
    /// Whether no player or hub has been heard from since the daemon started or woke.
    #[serde(default)]
    pub stale: bool,
    /// Whether this computer asked for a seat and has none. For it, the game is then cancelled.
    #[serde(default)]
    pub left_out: bool,
    /// The game in which play has gone on.
    #[serde(default)]
    pub successor: Option<GameId>,
    /// How the game uses relays, if it does or could.
    #[serde(default)]
    pub mailbox: Option<GameMailbox>,
    /// While the game starts, the players who are away and whose daemons must sign next.
    #[serde(default)]
    pub awaited: Vec<Name>,
    /// Whether this is no game, but the hall in which players sign up for the event with its id.
    #[serde(default)]
    pub is_tournament: bool,
    /// Whether this computer could lead a review of the game.
    #[serde(default)]
    pub may_lead: bool,
    /// The review that someone leads now.
    #[serde(default)]
    pub led_review: Option<LedReview>,
}

/// What a game waits for from the people at one computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A move.
    Move,
    /// An answer to a proposal.
    Answer,
    /// A move that contests a timeout.
    Contest,
    /// Something from a later release.
    #[serde(other)]
    Unknown,
}

/// Whether a computer may sign in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signing {
    /// It may.
    #[default]
    Allowed,
    /// It is asking its peers what it signed before. A call waits for that by itself.
    AskingPeers,
    /// It may have signed elsewhere, and needs a peer's answer or its player's word.
    NeedsTrust,
    /// Something from a later release.
    #[serde(other)]
    Unknown,
}

/// A seat, and who has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seated {
    /// The seat.
    pub seat: Seat,
    /// The game's own name for it.
    pub seat_name: String,
    /// The player's name, unless the seat is empty.
    pub name: Option<Name>,
    /// The player's key, or the key that the seat is kept for.
    pub key: Option<PlayerKey>,
    /// The level, if the player is a bot.
    pub bot: Option<Word>,
    /// Whether their daemon is this one or is connected to it.
    pub connected: bool,
}

/// A seat's leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DepartureView {
    /// The seat.
    pub seat: Seat,
    /// The number of moves that stood.
    pub ply: u32,
    /// A resignation or a timeout, or `None` if it is part of the opening.
    pub by: Option<EndedBy>,
    /// The seats that called the timeout. There are none if the witnesses did.
    pub called_by: SeatSet,
    /// Whether the seat sealed its own timeout.
    pub accepted: bool,
}

/// The clocks of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClockView {
    /// The time control, as `--clock` takes it.
    pub spec: String,
    /// Each seat's time for its next move.
    pub remaining_ms: Vec<Millis>,
    /// The seat whose time is running.
    pub running: Option<Seat>,
    /// Whether the clock is stopped until the next move.
    pub paused: bool,
    /// The running seat's time is low, and its player is warned, once this much or less is left.
    #[serde(default)]
    pub low_ms: Millis,
}

/// What players can agree to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are named as in the manual")]
pub enum ProposalKind {
    Draw,
    Pause,
    Takeback,
}

/// A proposal. It lapses with the next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProposalView {
    /// What is proposed.
    pub kind: ProposalKind,
    /// For a takeback, the number of moves that would stand.
    pub ply: Option<u32>,
    /// Who agrees.
    pub agreed: SeatSet,
    /// Who has said no.
    pub declined: SeatSet,
    /// Who has yet to answer.
    pub waiting_on: SeatSet,
}

/// A daemon, and whether it can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Presence {
    /// Its key.
    pub key: PlayerKey,
    /// Whether it is connected.
    pub connected: bool,
}

/// Someone who wants a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiting {
    /// Their key.
    pub key: PlayerKey,
    /// Their name.
    pub name: Name,
    /// The seat that they asked for.
    pub wish: Option<Seat>,
    /// If they knocked, the words that their screen shows too.
    pub words: Option<String>,
}

impl GameView {
    /// What is due from this computer. Release 1 says only that something is.
    pub fn action(&self) -> Option<Action> {
        if self.my_action.is_some() || !self.waiting_on_me {
            self.my_action
        } else if self.contestable {
            Some(Action::Contest)
        } else if self.unanswered().next().is_some() {
            Some(Action::Answer)
        } else {
            Some(Action::Move)
        }
    }

    /// The proposals that someone at this computer has yet to answer.
    pub fn unanswered(&self) -> impl Iterator<Item = &ProposalView> {
        let waits_on_me = |proposal: &&ProposalView| {
            proposal.waiting_on.iter().any(|seat| self.my_seats.contains(seat))
        };
        self.proposals.iter().filter(waits_on_me)
    }

    /// What [`Ending::of`] gives for the game's ledger.
    #[doc(hidden)]
    pub fn ending(&self) -> Result<Ending, Uncounted> {
        match self.grade {
            None if self.position.status == Status::Cancelled => return Err(Uncounted::Cancelled),
            None => return Err(Uncounted::Unfinished),
            Some(Grade::Disputed) => return Err(Uncounted::Disputed),
            Some(_) => {}
        }
        let seated = self.players.iter().filter(|seated| seated.name.is_some());
        let left_in_play = self.departures.iter().filter(|departure| departure.by.is_some());
        let departed = left_in_play.map(|departure| departure.seat);
        Ok(Ending {
            seated: seated.map(|seated| seated.seat).collect(),
            winners: self.position.winners,
            gone: departed.chain(self.resigning.iter()).collect(),
            sealed_by: self.sealed_by,
            is_witnessed: !self.witnesses.is_empty() && self.witnessed_by == self.witnesses,
        })
    }

    /// The game and its options.
    pub fn setup(&self) -> Result<Setup, SetupError> {
        Setup::new(self.game.as_str(), self.players.len(), &self.options)
    }

    /// The moves and departures that lead from the first position to this one.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::with_capacity(self.moves.len());
        for ply in 0..=self.moves.len() {
            let leavers = self.departures.iter().filter(|departure| departure.ply as usize == ply);
            steps.extend(leavers.map(|departure| Step::Leave(departure.seat)));
            steps.extend(self.moves.get(ply).copied().map(Step::Move));
        }
        steps
    }

    /// The position, worked out again by the rules.
    pub fn replay(&self) -> Result<benben_rules::Position, crate::Failure> {
        let mut position = self.setup()?.start();
        self.steps().into_iter().try_for_each(|step| step.apply(&mut position))?;
        Ok(position)
    }
}
