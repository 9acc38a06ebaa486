//! Making a game's view from its ledger or its table.

use benben_protocol::entry::{Proposal, Step};
use benben_protocol::table::{Pending, Refused, Table};
use benben_protocol::{
    EndedBy, GameId, Ledger, Millis, Name, Now, Player, PlayerKey, Status, Word,
};
use benben_rules::{Seat, SeatSet, Setup};

use super::{
    Action, ClockView, DepartureView, GameView, Presence, ProposalKind, ProposalView, Seated,
    Signing, Waiting,
};
use crate::{Code, Failure, PositionView};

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

impl Action {
    /// What a table waits for from the people at its computer.
    #[doc(hidden)]
    pub fn due_at(table: &Table) -> Option<Self> {
        if table.contestable().is_some() {
            Some(Self::Contest)
        } else if !table.unanswered().is_empty() {
            Some(Self::Answer)
        } else if table.ledger().status() == Status::Playing && table.is_my_turn() {
            Some(Self::Move)
        } else {
            None
        }
    }
}

impl Signing {
    /// Whether a table may sign.
    #[doc(hidden)]
    pub fn of(table: &Table) -> Self {
        match table.may_sign() {
            Ok(()) => Self::Allowed,
            Err(Refused::Asking) => Self::AskingPeers,
            Err(_) => Self::NeedsTrust,
        }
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
            is_tournament: benben_event::Charter::is_hall(offer),
            players: Seated::all(ledger),
            moves,
            departures,
            resigning: seats(|verdict| verdict.resigning),
            clocks: offer.clock.map(|clock| ClockView {
                spec: clock.to_string(),
                remaining_ms: ledger.banks(),
                running: None,
                paused: verdict.is_some_and(|verdict| verdict.paused),
                low_ms: Millis::ZERO,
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
            hints: offer.hints,
            waiting_room: offer.waiting_room,
            ..Self::bare(ledger.id(), offer.game, ledger.setup(), position)
        }
    }

    /// A game that is known only by its steps. It has no keys and no result.
    #[doc(hidden)]
    pub fn unsigned(
        id: GameId,
        setup: &Setup,
        names: &[Option<Name>],
        steps: &[Step],
    ) -> Result<Self, Failure> {
        let mut end = setup.start();
        steps.iter().try_for_each(|step| step.apply(&mut end))?;
        let (plies, departures) = opening_departures(steps);
        let seated = |(seat, name): (Seat, &Option<Name>)| Seated {
            seat,
            seat_name: setup.seat_name(seat).to_owned(),
            name: name.clone(),
            key: None,
            bot: None,
            connected: false,
        };
        let game = setup.about().id.parse().map_err(|error| Failure::new(Code::BAD_FILE, error))?;
        Ok(Self {
            players: setup.seats().iter().zip(names).map(seated).collect(),
            moves: steps.iter().filter_map(|step| step.as_move()).collect(),
            departures,
            ..Self::bare(id, game, setup, PositionView::of(&end, plies))
        })
    }

    /// A position, of which nothing else is known.
    fn bare(id: GameId, game: Word, setup: &Setup, position: PositionView) -> Self {
        Self {
            id,
            game,
            options: setup.stated_options().map(|(key, it)| (key.into(), it.into())).collect(),
            players: Vec::new(),
            position,
            moves: Vec::new(),
            departures: Vec::new(),
            resigning: SeatSet::EMPTY,
            clocks: None,
            ended_by: None,
            grade: None,
            sealed_by: SeatSet::EMPTY,
            signed_twice: SeatSet::EMPTY,
            started_twice: false,
            witnesses: Vec::new(),
            witnessed_by: Vec::new(),
            host: PlayerKey([0; 32]),
            label: None,
            continues: None,
            opening_moves: 0,
            is_tournament: false,
            my_seat: None,
            my_seats: SeatSet::EMPTY,
            hosting: false,
            waiting_on_me: false,
            contestable: false,
            hints: false,
            proposals: Vec::new(),
            delivery: None,
            hubs: Vec::new(),
            waiting_room: false,
            waiting: Vec::new(),
            warnings: Vec::new(),
            my_action: None,
            signing: Signing::Allowed,
            stale: false,
            left_out: false,
            successor: None,
            mailbox: None,
            awaited: Vec::new(),
            may_lead: false,
            led_review: None,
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
            clocks.low_ms = table.low_time();
        }
        view.contestable = table.contestable().is_some();
        view.proposals = table.proposals().into_iter().map(Into::into).collect();
        view.my_action = Action::due_at(table);
        view.waiting_on_me = view.my_action.is_some();
        view.signing = Signing::of(table);
        view.hints = table.allows_hints();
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
        let absent = next_to_sign(ledger).into_iter().filter(|&(daemon, _)| !is_connected(daemon));
        view.awaited = absent.map(|(_, name)| name.clone()).collect();
        view
    }
}

/// Before play, those whose daemons must sign before the game can go on.
fn next_to_sign(ledger: &Ledger) -> Vec<(PlayerKey, &Name)> {
    if ledger.status() != Status::Open {
        return Vec::new();
    }
    if ledger.start().is_some() {
        let unready = ledger.seated().filter(|(_, player)| !ledger.is_ready(player.key));
        return unready.map(|(_, player)| (player.daemon, &player.name)).collect();
    }
    let is_full = ledger.applicants().count() >= ledger.position().active().len();
    let is_hosts_turn = is_full || ledger.offer().waiting_room;
    Vec::from_iter(is_hosts_turn.then_some((ledger.host(), &ledger.offer().host)))
}

/// The number of moves among steps that nobody signed one by one, and the departures.
fn opening_departures(steps: &[Step]) -> (u32, Vec<DepartureView>) {
    let (mut ply, mut views) = (0, Vec::new());
    for step in steps {
        match *step {
            Step::Move(_) => ply += 1,
            Step::Leave(seat) => {
                let called_by = SeatSet::EMPTY;
                views.push(DepartureView { seat, ply, by: None, called_by, accepted: false });
            }
        }
    }
    (ply, views)
}

/// The number of moves in the opening, and every departure that stands.
fn departures(ledger: &Ledger) -> (u32, Vec<DepartureView>) {
    let opening = ledger.offer().opening.as_ref();
    let (ply, mut views) = opening_departures(opening.map_or(&[], |opening| &opening.steps));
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
