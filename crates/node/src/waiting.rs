//! Calls whose reply waits for something, so that the node itself never does.

use std::collections::BTreeMap;

use benben_model::call::{self, Call};
use benben_model::view::Imported;
use benben_model::{Failure, Reply};
use benben_protocol::entry::{Audience, Proposal};
use benben_protocol::table::{Applicant, Move, ProposalRequest, Refused, Table};
use benben_protocol::{GameId, Millis, Name, Now, PlayerKey, Text};
use benben_rules::Seat;

use crate::barrier::Scope;
use crate::history::History;
use crate::{ClientId, JobId};

pub(crate) const FOR_EVER: Millis = Millis(u64::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallId(u64);

pub(crate) type Outcome = Result<Next, Failure>;

/// What becomes of a call after one step.
#[derive(Debug)]
pub(crate) enum Next {
    /// It is answered, once all in this scope is durable.
    Reply(Scope, Reply),
    /// It goes on once its change is durable, and fails if the write does.
    AfterWrite(Scope, Step),
    /// It goes on once the condition holds or this much time has passed.
    Wait(Condition, Millis, Step),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// Only the time or the barrier ends the wait.
    Never,
    /// Other inputs have had their turn since this one.
    NextTurn(u64),
    /// A game, or every game, has been compared with the peers in reach.
    FirstSync(Option<GameId>),
    /// The peers in reach have had their chance to send a challenge.
    FirstContact,
    MaySign(GameId),
    Delivered(GameId),
    /// What was signed in a game has left, by libp2p or to a relay, or has no chance to.
    Left(GameId),
    /// The friends' boxes have been looked into.
    Looked,
    HubsInStep(GameId),
    Fetched(GameId),
    CaughtUp(GameId),
    HeardFromHost(GameId),
    /// Nobody here is on their way from an open game to one that replaces it.
    MovedOver,
    /// A game is no longer open.
    Begun(GameId),
    HubsDialled,
    LobbyFetched,
    KnockAnswered(GameId),
    HubKnown(PlayerKey),
    HubHasGames(PlayerKey),
    EveryoneTried,
    JobDone(JobId),
}

/// What a call does next.
#[derive(Debug)]
pub(crate) enum Step {
    Serve(Box<Call>),
    /// Lists more of the games, and then serves a call that needs them all.
    ReadHistory(History, Box<Call>),
    Act(GameId, Act, Box<Step>),
    Show(GameId),
    ShowChat(GameId),
    AwaitLeaving(GameId, Box<Step>),
    AwaitReceipts(GameId),
    AwaitHubs(GameId),
    GiveTickets(GameId),
    AwaitStart(GameId),
    AskHubs(Box<Step>),
    ListLobby,
    FindOpenGame(String, Joining),
    /// Waits for as long as the game grows past this many entries.
    CatchUp(GameId, usize, Joining),
    AwaitHost(GameId, Joining),
    ConfirmJoin(GameId, Joining),
    Knock(Entering),
    ReadKnock(GameId, Option<Entering>),
    /// Accepts another's offer of a rematch, if one's own has not begun.
    SettleRematch(GameId),
    AddHub(PlayerKey),
    AwaitHub(PlayerKey),
    Diagnose,
    GiveHint(JobId),
    Import(JobId),
    AwaitSigning(Imported),
    ReportImport(Imported),
    ReportCheck(JobId),
    Obey(GameId, Order),
    ShowTournament(GameId),
}

/// Something that an organiser has their event do.
#[derive(Debug)]
pub(crate) enum Order {
    StartRound,
    Forfeit(Vec<String>),
    Withdraw(PlayerKey),
    End,
}

impl Step {
    fn is_moving_over(&self) -> bool {
        match self {
            Self::CatchUp(.., joining) | Self::AwaitHost(_, joining) => joining.is_unasked,
            Self::Act(.., then) | Self::AwaitLeaving(_, then) => then.is_moving_over(),
            _ => false,
        }
    }

    /// Whether it is done only for a client that waits. Other steps finish what has been begun.
    fn is_for_client(&self) -> bool {
        matches!(
            self,
            Self::ReadHistory(..)
                | Self::Knock(_)
                | Self::ReadKnock(..)
                | Self::GiveHint(_)
                | Self::ReportCheck(_)
        )
    }
}

/// Who joins a game from this computer, and why.
#[derive(Clone, Debug, Default)]
pub(crate) struct Joining {
    pub(crate) seat: Option<String>,
    pub(crate) watch: bool,
    pub(crate) guests: Vec<String>,
    /// Whether it only moves the players of an open game to one with the same terms.
    pub(crate) is_unasked: bool,
    /// The game whose `rematch` asked for it. The reply is then the new game's tickets.
    pub(crate) rematch_of: Option<GameId>,
}

impl From<call::Join> for Joining {
    fn from(call: call::Join) -> Self {
        Self { seat: call.seat, watch: call.watch, guests: call.guests, ..Self::default() }
    }
}

/// A knock that is repeated until the host answers.
#[derive(Clone, Debug)]
pub(crate) struct Entering {
    pub(crate) id: String,
    pub(crate) until: Millis,
    pub(crate) joining: Joining,
}

/// Something that a person has a table do, which may sign.
#[derive(Debug)]
pub(crate) enum Act {
    Play {
        text: String,
        ply: Option<u32>,
        confirmed: bool,
    },
    Trust,
    Resign(Option<Seat>),
    Propose(ProposalRequest),
    Answer(Proposal, bool),
    Claim,
    Say(Name, Audience, Text),
    Join(Vec<(Applicant, Option<Seat>)>),
    /// Adds a bot or a guest, whether or not the owner plays.
    Bring(Applicant, Option<Seat>),
    Leave,
    Admit(PlayerKey, Option<Seat>),
    TurnAway(PlayerKey),
    Start,
}

impl Act {
    pub(crate) fn apply(self, table: &mut Table, now: Now) -> Result<(), Refused> {
        match self {
            Self::Play { text, ply, confirmed } => {
                table.play(now, Move { text: &text, ply, confirmed })
            }
            Self::Trust => {
                table.trust();
                table.handle_time(now);
                Ok(())
            }
            Self::Resign(seat) => table.resign(now, seat),
            Self::Propose(wish) => table.propose(now, wish),
            Self::Answer(proposal, agrees) => table.answer(now, proposal, agrees),
            Self::Claim => table.claim(now),
            Self::Say(name, audience, text) => table.say(now, name, audience, text),
            Self::Join(applicants) => {
                applicants.into_iter().try_for_each(|(who, wish)| table.join(now, who, wish))
            }
            Self::Bring(applicant, wish) => table.join(now, applicant, wish),
            Self::Leave => table.leave(now),
            Self::Admit(key, seat) => table.admit(now, key, seat),
            Self::TurnAway(key) => table.turn_away(now, key),
            Self::Start => table.start(now),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Waiter {
    /// There is none for what the node does by itself.
    pub(crate) client: Option<ClientId>,
    pub(crate) until: Condition,
    pub(crate) deadline: Millis,
    pub(crate) then: Step,
}

#[derive(Debug, Default)]
pub(crate) struct Waiting {
    made: u64,
    waiters: BTreeMap<CallId, Waiter>,
}

impl Waiting {
    pub(crate) fn add(&mut self, waiter: Waiter) -> CallId {
        self.made += 1;
        self.waiters.insert(CallId(self.made), waiter);
        CallId(self.made)
    }

    pub(crate) fn take(&mut self, id: CallId) -> Option<Waiter> {
        self.waiters.remove(&id)
    }

    /// The calls that are past their deadline, or whose condition `holds`.
    pub(crate) fn ready(&self, now: Millis, holds: impl Fn(Condition) -> bool) -> Vec<CallId> {
        let ready = self.waiters.iter().filter(|(_, it)| it.deadline <= now || holds(it.until));
        ready.map(|(&id, _)| id).collect()
    }

    pub(crate) fn waiting_for(&self, condition: Condition) -> Vec<CallId> {
        self.waiters.iter().filter(|(_, it)| it.until == condition).map(|(&id, _)| id).collect()
    }

    /// Whether a game is on its way to being joined.
    pub(crate) fn is_joining(&self, game: GameId) -> bool {
        self.waiters.values().any(|waiter| match waiter.then {
            Step::CatchUp(id, ..) | Step::Act(id, Act::Join(_), _) => id == game,
            _ => false,
        })
    }

    /// Whether the players of an open game are on their way to one that replaces it.
    pub(crate) fn is_moving_over(&self) -> bool {
        self.waiters.values().any(|waiter| waiter.then.is_moving_over())
    }

    /// Gives back a call that was only for that client.
    pub(crate) fn forget_client(&mut self, client: ClientId) -> Option<Waiter> {
        let (&id, waiter) = self.waiters.iter_mut().find(|(_, it)| it.client == Some(client))?;
        waiter.client = None;
        if waiter.then.is_for_client() { self.take(id) } else { None }
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        let wake = |waiter: &Waiter| match waiter.until {
            Condition::NextTurn(_) => Millis::ZERO,
            _ => waiter.deadline,
        };
        self.waiters.values().map(wake).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: GameId = GameId([1; 32]);

    fn waiter(client: u64, then: Step) -> Waiter {
        let until = Condition::Fetched(GAME);
        Waiter { client: Some(ClientId(client)), until, deadline: Millis(10), then }
    }

    #[test]
    fn a_call_goes_on_at_its_condition_or_its_deadline() {
        let mut waiting = Waiting::default();
        let id = waiting.add(waiter(1, Step::Show(GAME)));
        assert_eq!(waiting.ready(Millis(9), |_| false), []);
        assert_eq!(waiting.ready(Millis(9), |it| it == Condition::Fetched(GAME)), [id]);
        assert_eq!(waiting.ready(waiting.next_wake().unwrap(), |_| false), [id]);
    }

    #[test]
    fn a_join_outlives_its_client_and_a_knock_does_not() {
        let mut waiting = Waiting::default();
        waiting.add(waiter(1, Step::CatchUp(GAME, 0, Joining::default())));
        waiting.add(waiter(2, Step::ReadKnock(GAME, None)));
        assert!(waiting.forget_client(ClientId(1)).is_none() && waiting.is_joining(GAME));
        assert!(waiting.forget_client(ClientId(2)).is_some());
    }
}
