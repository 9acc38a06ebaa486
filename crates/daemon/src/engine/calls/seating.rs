//! Filling the seats of an open game.

use benben_api::{Code, Failure, GameView, call};
use benben_protocol::table::Refused;

use super::offering::{bot, guest};
use super::usage;
use crate::engine::Engine;
use crate::engine::game::Game;
use crate::engine::knocks::Ruling;
use crate::engine::lookup::only_person;
use crate::engine::waiting::Outcome;

impl Engine {
    pub(super) fn add_player(&mut self, call: call::AddPlayer) -> Outcome<GameView> {
        let id = self.find(call.id.as_deref(), &[Game::is_seating])?;
        let wish = self.parse_seat(id, call.seat.as_deref())?;
        let bots = self
            .open(id)?
            .table
            .ledger()
            .applicants()
            .filter(|player| player.bot.is_some())
            .count();
        let applicant = match (&call.bot, &call.guest) {
            (Some(level), None) => bot(level, bots)?,
            (None, Some(name)) => guest(name)?,
            _ => return Err(usage("give either a bot's level or a guest's name")),
        };
        self.act_and_show(id, move |table, now| table.join(now, applicant, wish))
    }

    pub(super) fn admit(&mut self, call: call::Admit) -> Outcome<GameView> {
        let id =
            self.find(call.id.as_deref(), &[|game| game.is_seating() && game.is_hosted_here()])?;
        let seat = self.parse_seat(id, call.seat.as_deref())?;
        let view = self.view(id)?;
        if !view.hosting {
            return Err(Refused::NotHost.into());
        }
        let key = match (&call.who, &view.waiting[..]) {
            (None, [only]) => only.key,
            (None, []) => return Err(Failure::new(Code::NOT_FOUND, "nobody is waiting")),
            (None, waiting) => {
                let names: Vec<_> = waiting.iter().map(|waiting| waiting.name.as_str()).collect();
                let message = format!("several are waiting; say who: {}", names.join(", "));
                return Err(Failure::new(Code::AMBIGUOUS, message));
            }
            (Some(who), waiting) => {
                let by_words =
                    waiting.iter().find(|waiting| waiting.words.as_deref() == Some(who.trim()));
                let admitted =
                    view.players.iter().filter_map(|seated| seated.key.zip(seated.name.clone()));
                let people: Vec<_> = waiting
                    .iter()
                    .map(|waiting| (waiting.key, waiting.name.clone()))
                    .chain(admitted)
                    .collect();
                by_words
                    .map(|waiting| Ok(waiting.key))
                    .or_else(|| only_person(who, &people))
                    .ok_or(Refused::NoSuchApplicant)??
            }
        };
        let Some(game) = self.games.change(id).filter(|game| !game.has_applicant(key)) else {
            return self.act_and_show(id, move |table, now| match call.refuse {
                true => table.turn_away(now, key),
                false => table.admit(now, key, seat),
            });
        };
        if seat.is_some() && !game.table.ledger().offer().waiting_room {
            return Err(usage(
                "with no waiting room, they choose a seat as they join; leave out --seat",
            ));
        }
        let ruling = if call.refuse { Ruling::Refuse } else { Ruling::Admit(seat) };
        game.knocks.entry(key).and_modify(|knock| knock.ruling = Some(ruling));
        self.view(id).map(Into::into)
    }

    pub(super) fn start_game(&mut self, call: call::Start) -> Outcome<GameView> {
        let id =
            self.find(call.id.as_deref(), &[|game| game.is_seating() && game.is_hosted_here()])?;
        self.act_and_show(id, |table, now| table.start(now))
    }
}
