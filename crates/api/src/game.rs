//! A game as clients see it.

use std::collections::BTreeMap;

use benben_protocol::entry::{Proposal, Step};
use benben_protocol::table::{Delivery, Pending, Table};
use benben_protocol::{
    EndedBy, GameId, Grade, Label, Ledger, Millis, Name, Now, Player, PlayerKey, Status, Word,
};
use benben_rules::{Seat, SeatSet, Setup, SetupError};
use serde::{Deserialize, Serialize};

use crate::PositionView;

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
    /// Those who want a seat and have none yet.
    pub waiting: Vec<Waiting>,
    /// What the player should know.
    pub warnings: Vec<String>,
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

impl From<Pending> for ProposalView {
    fn from(pending: Pending) -> Self {
        let kind = match pending.proposal {
            Proposal::Takeback(_) => ProposalKind::Takeback,
            Proposal::Pause => ProposalKind::Pause,
            _ => ProposalKind::Draw,
        };
        let Pending { ply, agreed, declined, waiting_on, .. } = pending;
        Self { kind, ply, agreed, declined, waiting_on }
    }
}

impl Seated {
    /// Every seat of a game, with the players that its start names.
    pub fn all(ledger: &Ledger) -> Vec<Self> {
        let seat = |seat| Self::new(ledger, seat, ledger.player(seat));
        ledger.setup().seats().iter().map(seat).collect()
    }

    fn new(ledger: &Ledger, seat: Seat, player: Option<&Player>) -> Self {
        Self {
            seat,
            seat_name: ledger.setup().seat_name(seat).to_owned(),
            name: player.map(|player| player.name.clone()),
            key: player.map(|player| player.key).or(ledger.offer().kept_for.get(&seat).copied()),
            bot: player.and_then(|player| player.bot),
            connected: false,
        }
    }
}

impl GameView {
    /// What the entries say, to anyone.
    pub fn of(ledger: &Ledger) -> Self {
        let (offer, verdict) = (ledger.offer(), ledger.verdict());
        let outcome = verdict.and_then(|verdict| verdict.outcome);
        let moves = ledger.moves();
        let mut position = PositionView::of(ledger.position(), moves.len() as u32);
        position.status = ledger.status();
        position.to_move = verdict.and_then(|verdict| verdict.to_move);
        if position.to_move.is_none() {
            position.legal.clear();
        }
        let (opening_moves, departures) = departures(ledger);
        let seats =
            |pick: fn(&benben_protocol::Verdict) -> SeatSet| verdict.map(pick).unwrap_or_default();
        Self {
            id: ledger.id(),
            game: offer.game,
            options: ledger
                .setup()
                .options()
                .iter()
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            players: Seated::all(ledger),
            position,
            moves,
            departures,
            resigning: seats(|verdict| verdict.resigning),
            clocks: offer.clock.map(|clock| ClockView {
                spec: clock.to_string(),
                remaining_ms: ledger.banks(),
                running: None,
                paused: verdict.is_some_and(|verdict| verdict.paused),
            }),
            ended_by: outcome.map(|outcome| outcome.ended_by),
            grade: outcome.map(|outcome| outcome.grade),
            sealed_by: seats(|verdict| verdict.sealed_by),
            signed_twice: seats(|verdict| verdict.signed_twice),
            started_twice: ledger.starts() > 1,
            witnesses: offer.witnesses.clone(),
            witnessed_by: ledger.sealing_witnesses(),
            host: ledger.host(),
            label: offer.label.clone(),
            continues: offer.opening.as_ref().and_then(|opening| opening.continues),
            opening_moves,
            my_seat: None,
            my_seats: SeatSet::EMPTY,
            hosting: false,
            waiting_on_me: false,
            contestable: false,
            hints: offer.hints,
            proposals: Vec::new(),
            delivery: None,
            hubs: Vec::new(),
            waiting: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The game as one daemon sees it.
    pub fn at(table: &Table, now: Now) -> Self {
        let ledger = table.ledger();
        let mut view = Self::of(ledger);
        let is_connected =
            |daemon| table.is_local(daemon) || table.peers().any(|peer| peer == daemon);
        let plan = if ledger.start().is_none() { table.seating_plan() } else { Vec::new() };
        for seated in &mut view.players {
            let player =
                ledger.player(seated.seat).or(plan.get(seated.seat.index()).copied().flatten());
            *seated = Seated::new(ledger, seated.seat, player);
            seated.connected = player.is_some_and(|player| is_connected(player.daemon));
            if player.is_some_and(|player| player.bot.is_none() && table.is_local(player.key)) {
                view.my_seats = view.my_seats.with(seated.seat);
            }
        }
        view.my_seat = table.my_seat().or(view.my_seats.iter().next());
        view.hosting = table.is_local(ledger.host());
        if let Some(clocks) = &mut view.clocks {
            (clocks.remaining_ms, clocks.running) = table.clocks(now);
        }
        view.contestable = table.contestable().is_some();
        view.proposals = table.proposals().into_iter().map(Into::into).collect();
        let is_my_move = view.position.status == Status::Playing && table.my_turn().is_some();
        view.waiting_on_me = is_my_move || view.contestable || !table.unanswered().is_empty();
        view.hints |= ledger.seated().all(|(_, player)| table.is_local(player.key));
        view.delivery = table.delivery();
        view.hubs = table
            .notes()
            .hubs
            .iter()
            .map(|&key| Presence { key, connected: is_connected(key) })
            .collect();
        if view.position.status == Status::Open && ledger.start().is_none() {
            let unseated = ledger.applicants().filter(|player| !plan.contains(&Some(player)));
            let waiting = |player: &Player| Waiting {
                key: player.key,
                name: player.name.clone(),
                wish: player.wish,
                words: None,
            };
            view.waiting = unseated.map(waiting).collect();
        }
        view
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

/// The number of moves in the opening, and every departure that stands.
fn departures(ledger: &Ledger) -> (u32, Vec<DepartureView>) {
    let (mut ply, mut views) = (0, Vec::new());
    for step in ledger.offer().opening.iter().flat_map(|opening| &opening.steps) {
        match *step {
            Step::Move(_) => ply += 1,
            Step::Leave(seat) => {
                views.push(DepartureView {
                    seat,
                    ply,
                    by: None,
                    called_by: SeatSet::EMPTY,
                    accepted: false,
                });
            }
        }
    }
    let played = ledger.verdict().into_iter().flat_map(|verdict| &verdict.departures);
    views.extend(played.map(|departure| DepartureView {
        seat: departure.seat,
        ply: departure.ply,
        by: Some(departure.timeout.map_or(EndedBy::Resignation, |_| EndedBy::Timeout)),
        called_by: departure.timeout.map(|timeout| timeout.voters).unwrap_or_default(),
        accepted: departure.timeout.is_some_and(|timeout| timeout.accepted),
    }));
    (ply, views)
}
