//! What the people at the computers do. They look at their table, and then make a client's calls.

use benben_model::{ProposalKind, call};
use benben_protocol::Status;
use benben_protocol::entry::Audience;
use benben_rules::Position;

use crate::cast::{Cast, Role, WayIn};
use crate::{Dice, World};

/// Any legal move. Passing and following a known game make games end by the rules.
pub(crate) fn choose(position: &Position, known: Option<&str>, dice: &mut Dice) -> Option<String> {
    let wanted = known.filter(|_| dice.percent(95)).or_else(|| dice.percent(12).then_some("pass"));
    let legal = wanted.and_then(|wanted| position.clone().play(wanted).ok());
    legal.or_else(|| dice.pick(&position.legal_moves()).cloned())
}

impl World {
    /// The watched game, as a call names it.
    pub fn id(&self) -> Option<String> {
        self.game.map(|game| game.to_string())
    }

    /// Does what the game is waiting for at this computer: joins, admits, answers or moves.
    pub(crate) fn attend(&mut self, who: usize, cast: &Cast) -> Option<()> {
        if !self.computers[who].daemon.as_ref()?.calls.is_empty() {
            return None;
        }
        let Some(table) = self.table(who).filter(|it| it.ledger().status() != Status::Open) else {
            return self.gather(who, cast);
        };
        let id = self.id();
        if let Some(&pending) = table.unanswered().first() {
            let (kind, agree) =
                (Some(benben_model::ProposalView::from(pending).kind), self.dice.percent(85));
            return self.start_call(who, call::Answer { id, kind, agree }).map(drop);
        }
        let ply = table.ledger().verdict()?.ply;
        let is_haggling = table.proposals().iter().any(|pending| pending.declined.is_empty());
        let position = table.my_turn()?;
        if is_haggling && !self.dice.percent(30) {
            return None;
        }
        let text = choose(&position, self.script.get(ply as usize).copied(), &mut self.dice)?;
        self.start_call(who, call::Move { id, text, ply: Some(ply), yes: true, receipt: false })
            .map(drop)
    }

    /// Does something that nobody was waiting for, and names it.
    pub(crate) fn indulge(&mut self, who: usize) -> Option<&'static str> {
        self.table(who)?.my_seat()?;
        let id = self.id();
        let propose = |kind| call::Propose { id: id.clone(), kind: Some(kind), ply: None }.into();
        let (name, call): (_, call::Call) = match self.dice.below(7) {
            0 => ("draw proposed", propose(ProposalKind::Draw)),
            1 => ("pause proposed", propose(ProposalKind::Pause)),
            2 | 3 => ("takeback proposed", propose(ProposalKind::Takeback)),
            4 => ("resignation", call::Resign { id, seat: None }.into()),
            5 => ("list of games", call::Games {}.into()),
            _ => {
                let audience = if self.dice.percent(50) { Audience::Team } else { Audience::Table };
                ("chat", call::Chat { id, text: Some("Good luck".to_owned()), audience }.into())
            }
        };
        self.start_call(who, call).map(|_| name)
    }

    /// Calls the mover late, if this computer shows that their time is up.
    pub(crate) fn claim(&mut self, who: usize) -> Option<()> {
        let (left, running) = self.table(who)?.clocks(self.now(who));
        let is_claiming = self.computers[who].daemon.as_ref()?.claim.is_some();
        if left.get(running?.index())?.0 > 0 || is_claiming {
            return None;
        }
        self.start_call(who, call::Claim { id: self.id() }).map(drop)
    }

    fn gather(&mut self, who: usize, cast: &Cast) -> Option<()> {
        let (id, role) = (self.id()?, cast.roles[who]);
        let table = self.table(who);
        let has_joined =
            table.is_some_and(|it| it.ledger().applicants().any(|them| it.is_local(them.key)));
        let join = |ticket: &str, watch| call::Join {
            ticket: ticket.to_owned(),
            watch,
            ..Default::default()
        };
        let call: call::Call = match (role, cast.way_in, table) {
            (Role::Hub, ..) => return None,
            (Role::Player, WayIn::Knock, None) => call::Enter { id, ..Default::default() }.into(),
            (Role::Player, WayIn::Lobby | WayIn::Challenge, None) => join(&id, false).into(),
            (Role::Player, ..) if !has_joined => join(&cast.ticket, false).into(),
            (Role::BotKeeper, _, None) => join(&cast.ticket, true).into(),
            (Role::BotKeeper, ..) if !has_joined => call::AddPlayer {
                id: Some(id),
                bot: Some("random".to_owned()),
                ..Default::default()
            }
            .into(),
            (_, _, None) => join(&cast.watch_ticket, true).into(),
            _ if who == 0 => return self.admit(cast),
            _ => return None,
        };
        self.start_call(who, call).map(drop)
    }

    /// As the host, lets in those who knock or wait, and starts when all have a seat.
    fn admit(&mut self, cast: &Cast) -> Option<()> {
        let table = self.table(0)?;
        let (offer, plan) = (table.ledger().offer(), table.seating_plan());
        let is_seated = |key| plan.iter().flatten().any(|player| player.key == key);
        let mut guests = Vec::new();
        if offer.waiting_room {
            guests.extend(table.ledger().applicants().filter(|it| it.has_pass).map(|it| it.key));
        }
        if cast.way_in == WayIn::Knock {
            guests.extend(cast.with_role(Role::Player).map(|who| self.key(who)));
        }
        guests.retain(|&key| !is_seated(key));
        if offer.waiting_room && plan.iter().all(Option::is_some) {
            return self.start_call(0, call::Start { id: self.id() }).map(drop);
        }
        for key in guests {
            self.start_call(
                0,
                call::Admit { id: self.id(), who: Some(key.to_string()), ..Default::default() },
            );
        }
        Some(())
    }
}
