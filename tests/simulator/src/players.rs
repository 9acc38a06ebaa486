//! What the people at the computers do.

use benben_protocol::entry::Audience;
use benben_protocol::table::{Applicant, Move, Table, Wish};
use benben_protocol::{Name, Status, Text};
use benben_rules::Position;

use crate::cast::{Cast, Role};
use crate::{Dice, World};

/// Any legal move. Passing and following a known game make games end by the rules.
pub(crate) fn choose(position: &Position, known: Option<&str>, dice: &mut Dice) -> Option<String> {
    let wanted = known.filter(|_| dice.percent(95)).or_else(|| dice.percent(12).then_some("pass"));
    let legal = wanted.and_then(|wanted| position.clone().play(wanted).ok());
    legal.or_else(|| dice.pick(&position.legal_moves()).cloned())
}

impl World {
    /// Does what the game is waiting for at this computer: joins, admits, answers or moves.
    pub(crate) fn attend(&mut self, who: usize, cast: &Cast) -> Option<()> {
        let table = self.table(who)?;
        if table.ledger().status() == Status::Open {
            return self.gather(who, cast);
        }
        if let Some(pending) = table.unanswered().first() {
            let (proposal, agrees) = (pending.proposal, self.dice.percent(85));
            return self.act(who, |table, now| table.answer(now, proposal, agrees))?.ok();
        }
        let known = cast.ending.get(table.ledger().verdict()?.ply as usize).copied();
        if let Some((head, _)) = table.bot_to_move() {
            let choice = choose(&table.ledger().position().clone(), known, &mut self.dice);
            return self
                .act(who, |table, now| table.play_for_bot(now, head, choice.as_deref()))?
                .ok();
        }
        let is_haggling = table.proposals().iter().any(|pending| pending.declined.is_empty());
        let position = table.my_turn()?;
        (!is_haggling || self.dice.percent(30)).then_some(())?;
        let text = choose(&position, known, &mut self.dice)?;
        self.act(who, |table, now| {
            table.play(now, Move { text: &text, ply: None, confirmed: true })
        })?
        .ok()
    }

    /// Does something that nobody was waiting for, and names it if it was allowed.
    pub(crate) fn indulge(&mut self, who: usize) -> Option<&'static str> {
        let (name, wish) = match self.dice.below(6) {
            0 => ("draw proposed", Wish::Draw),
            1 => ("pause proposed", Wish::Pause),
            2 | 3 => ("takeback proposed", Wish::Takeback(None)),
            4 => return self.resign(who).map(|()| "resignation"),
            _ => {
                let audience = if self.dice.percent(50) { Audience::Team } else { Audience::Table };
                let (name, text) = (Name::lossy("Someone"), Text::lossy("Good luck"));
                self.act(who, |table, now| table.say(now, name, audience, text))?.ok()?;
                return Some("chat");
            }
        };
        self.act(who, |table, now| table.propose(now, wish))?.ok().map(|()| name)
    }

    /// Resigns a person's seat, or that of a bot on turn.
    pub(crate) fn resign(&mut self, who: usize) -> Option<()> {
        let resign = |table: &mut Table, now| match table.bot_to_move() {
            Some((head, _)) => table.play_for_bot(now, head, None),
            None => table.resign(now, None),
        };
        self.act(who, resign)?.ok()
    }

    /// Calls the mover late, if this computer's own clock says so.
    pub(crate) fn claim(&mut self, who: usize) -> Option<()> {
        let before = self.audit.signed.len();
        let answer = self.act(who, Table::claim);
        let claims = self.audit.signed[before..].iter().map(|(_, entry)| entry.id());
        self.audit.claims.extend(claims);
        answer?.ok()
    }

    fn gather(&mut self, who: usize, cast: &Cast) -> Option<()> {
        let name = Name::lossy(&format!("Player {who}"));
        let applicant = match cast.roles[who] {
            Role::Player => Some(Applicant::Me(name)),
            Role::BotKeeper => Some(Applicant::Bot(name, "random".parse().ok()?)),
            _ => None,
        };
        self.act(who, |table, now| {
            let keys: Vec<_> = table.ledger().applicants().map(|player| player.key).collect();
            if let Some(applicant) =
                applicant.filter(|_| !keys.iter().any(|&key| table.is_local(key)))
            {
                return table.join(now, applicant, None).ok();
            }
            let offer = table.ledger().offer();
            let guests = table.ledger().applicants().filter(|player| player.has_pass);
            let guests: Vec<_> = guests.map(|player| player.key).collect();
            (offer.waiting_room && guests.len() == usize::from(offer.players)).then_some(())?;
            guests.into_iter().try_for_each(|key| table.admit(now, key, None)).ok()?;
            table.start(now).ok()
        })?
    }
}
