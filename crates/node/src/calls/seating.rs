//! Filling the seats of an open game, and giving one up.

use benben_model::{Code, Failure, GameView, call};
use benben_protocol::table::Refused;
use benben_protocol::{PlayerKey, Status};

use crate::barrier::Scope;
use crate::draft::{bot, guest, usage};
use crate::game::Game;
use crate::knocks::Ruling;
use crate::lookup::only_person;
use crate::waiting::{Act, Next, Outcome, Step};
use crate::{Archive, Node, successors};

impl<A: Archive> Node<A> {
    pub(super) fn add_player(&mut self, call: &call::AddPlayer) -> Outcome {
        let id = self.find(call.id.as_deref(), &[Game::is_seating])?;
        let wish = self.parse_seat(id, call.seat.as_deref())?;
        let bots = self.open(id)?.ledger().applicants().filter(|it| it.bot.is_some()).count();
        let applicant = match (&call.bot, &call.guest) {
            (Some(level), None) => bot(level, bots)?,
            (None, Some(name)) => guest(name)?,
            _ => return Err(usage("give either a bot's level or a guest's name")),
        };
        self.act_and_show(id, Act::Bring(applicant, wish))
    }

    pub(super) fn admit(&mut self, call: &call::Admit) -> Outcome {
        let id = self.find(call.id.as_deref(), &[Game::is_offered_here])?;
        let seat = self.parse_seat(id, call.seat.as_deref())?;
        let (node, game) = self.load(id)?;
        if !game.is_hosted_here() {
            return Err(Refused::NotHost.into());
        }
        let key = who_is_meant(call.who.as_deref(), &node.view(game))?;
        if game.has_applicant(key) {
            let act = if call.refuse { Act::TurnAway(key) } else { Act::Admit(key, seat) };
            return self.act_and_show(id, act);
        }
        if seat.is_some() && !game.ledger().offer().waiting_room {
            return Err(usage(
                "with no waiting room, they choose a seat as they join; leave out --seat",
            ));
        }
        self.knocks.rule(id, key, if call.refuse { Ruling::Refuse } else { Ruling::Admit(seat) });
        self.mark_changed(id);
        self.show(id)
    }

    pub(super) fn start_game(&mut self, call: &call::Start) -> Outcome {
        let (id, host) = (self.find(call.id.as_deref(), &[Game::is_offered_here])?, self.host());
        let Some(draft) = successors::for_those_who_came(self.open(id)?, host)? else {
            return self.act_and_show(id, Act::Start);
        };
        let new = self.offer(draft)?;
        self.replace(id, new);
        Ok(Next::AfterWrite(Scope::Game(new), Step::AwaitStart(new)))
    }

    pub(super) fn leave(&mut self, call: &call::Leave) -> Outcome {
        let id = self.find(call.id.as_deref(), &[|game| game.status() == Status::Open])?;
        self.act_and_show(id, Act::Leave)
    }
}

/// Someone who waits or has been admitted, by name, by fingerprint or by the words of their knock.
fn who_is_meant(who: Option<&str>, view: &GameView) -> Result<PlayerKey, Failure> {
    let Some(who) = who else {
        return match &view.waiting[..] {
            [only] => Ok(only.key),
            [] => Err(Failure::new(Code::NOT_FOUND, "nobody is waiting")),
            waiting => {
                let names: Vec<_> = waiting.iter().map(|waiting| waiting.name.as_str()).collect();
                let message = format!("several are waiting; say who: {}", names.join(", "));
                Err(Failure::new(Code::AMBIGUOUS, message))
            }
        };
    };
    if let Some(knock) = view.waiting.iter().find(|it| it.words.as_deref() == Some(who.trim())) {
        return Ok(knock.key);
    }
    let waiting = view.waiting.iter().map(|waiting| (waiting.key, waiting.name.clone()));
    let admitted = view.players.iter().filter_map(|seated| seated.key.zip(seated.name.clone()));
    only_person(who, &Vec::from_iter(waiting.chain(admitted))).ok_or(Refused::NoSuchApplicant)?
}
