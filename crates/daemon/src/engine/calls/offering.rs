//! Offering a game, and giving out its tickets.

use benben_api::view::Offered;
use benben_api::{Code, Failure, call};
use benben_bots::Level;
use benben_network::address;
use benben_protocol::entry::{Offer, Opening, Seating, Secret, Step};
use benben_protocol::table::{Applicant, Table};
use benben_protocol::{Access, GameId, Millis, Name, PlayerKey};
use benben_rules::{Seat, Setup};

use super::{parse_text, random_secret, usage};
use crate::engine::Engine;
use crate::engine::game::Game;
use crate::engine::waiting::{Outcome, wait};
use crate::shelves::Extras;

const HUB_PATIENCE: Millis = Millis::seconds(4);

/// An offer that has yet to be signed, and who joins it from this computer.
pub(super) struct Draft {
    pub(super) offer: Offer,
    pub(super) secret: Secret,
    pub(super) locals: Vec<(Applicant, Option<Seat>)>,
    pub(super) extras: Extras,
}

impl Draft {
    pub(super) fn new(setup: &Setup, host: Name) -> Result<Self, Failure> {
        let secret = random_secret()?;
        let offer = Offer::new(setup, host, secret).map_err(usage)?;
        Ok(Self { offer, secret, locals: Vec::new(), extras: Extras::default() })
    }

    pub(super) fn add_bot(&mut self, level: &str, seat: Option<Seat>) -> Result<(), Failure> {
        let others = self.locals.iter().filter(|(other, _)| matches!(other, Applicant::Bot(..)));
        self.locals.push((bot(level, others.count())?, seat));
        Ok(())
    }

    /// Invites a key. Unless seats are drawn, it gets the first that nobody has a claim to.
    fn invite(&mut self, key: PlayerKey, setup: &Setup) {
        self.extras.invited.insert(key);
        let is_free = |seat: &Seat| {
            !self.offer.kept_for.contains_key(seat)
                && self.locals.iter().all(|(_, wish)| *wish != Some(*seat))
        };
        let in_front = self.locals.iter().filter(|(_, wish)| wish.is_none()).count();
        let seat = setup.seats().iter().filter(is_free).nth(in_front);
        let has_seat = self.offer.kept_for.values().any(|&kept| kept == key);
        if let Some(seat) = seat.filter(|_| self.offer.seating == Seating::InOrder && !has_seat) {
            self.offer.kept_for.insert(seat, key);
        }
    }
}

/// A bot, named so that it can be told from the `others` at its table.
pub(super) fn bot(level: &str, others: usize) -> Result<Applicant, Failure> {
    let level: Level = level.parse().map_err(usage)?;
    let number = if others == 0 { String::new() } else { format!(" {}", others + 1) };
    Ok(Applicant::Bot(
        Name::lossy(&format!("{level} bot{number}")),
        parse_text(level.name(), "that level")?,
    ))
}

pub(super) fn guest(name: &str) -> Result<Applicant, Failure> {
    parse_text(name, "a guest's name").map(Applicant::Guest)
}

fn opening(setup: &Setup, moves: &[String]) -> Result<Option<Opening>, Failure> {
    let (mut position, mut steps) = (setup.start(), Vec::new());
    for (ply, text) in (1..).zip(moves) {
        let refused = |refusal| {
            Failure::from(refusal).at_ply(ply).about(format_args!("move {ply} of the opening"))
        };
        steps.push(Step::Move(parse_text(&position.play(text).map_err(refused)?, "that move")?));
    }
    Ok((!steps.is_empty()).then_some(Opening { continues: None, steps }))
}

impl Engine {
    pub(super) fn new_game(&mut self, call: call::New) -> Outcome<Offered> {
        let me = self.me.key();
        let challenged: Vec<_> =
            call.challenge.iter().map(|who| self.find_person(who)).collect::<Result<_, _>>()?;
        if let Some(&key) = challenged.iter().find(|&&key| self.friends.is_blocked(key)) {
            let message = format!("{} is blocked; `benben unblock` lifts that", self.label(key));
            return Err(Failure::new(Code::REFUSED, message));
        }
        let reserved: Vec<_> =
            call.reserve.iter().map(|(_, who)| self.find_person(who)).collect::<Result<_, _>>()?;
        let others: std::collections::BTreeSet<_> =
            challenged.iter().chain(&reserved).filter(|&&key| key != me).collect();
        let named =
            usize::from(!call.host_only) + call.guests.len() + call.bots.len() + others.len();
        let players = call.players.unwrap_or(named.max(2));
        let setup =
            Setup::new(&call.game, players, call.options.iter().map(|(key, value)| (key, value)))?;
        if named > players {
            return Err(usage(format!(
                "that makes {named} players for {players} seats; raise --players"
            )));
        }

        let mut draft = Draft::new(&setup, self.name.clone())?;
        let offer = &mut draft.offer;
        offer.label =
            call.label.as_deref().map(|label| parse_text(label, "that label")).transpose()?;
        offer.clock = call.clock.as_deref().map(str::parse).transpose().map_err(usage)?;
        offer.opening = opening(&setup, &call.opening)?;
        offer.witnesses =
            call.witnesses.iter().map(|who| self.find_person(who)).collect::<Result<_, _>>()?;
        (offer.seating, offer.public) = (call.seating, call.public);
        (offer.waiting_room, offer.hints) = (call.waiting_room, call.hints);
        for ((seat, _), &key) in call.reserve.iter().zip(&reserved) {
            if offer.kept_for.insert(setup.parse_seat(seat)?, key).is_some() {
                return Err(usage(format!("seat {seat} is kept twice; keep it for one key")));
            }
        }

        let seat = call.seat.as_deref().map(|seat| setup.parse_seat(seat)).transpose()?;
        match call.host_only {
            true if seat.is_some() => return Err(usage("a host who does not play has no seat")),
            true => {}
            false => draft.locals.push((Applicant::Me(self.name.clone()), seat)),
        }
        for name in &call.guests {
            draft.locals.push((guest(name)?, None));
        }
        challenged.into_iter().filter(|&key| key != me).for_each(|key| draft.invite(key, &setup));
        call.bots.iter().try_for_each(|level| draft.add_bot(level, None))?;
        self.make_offer(draft)
    }

    /// Nothing is stored or sent unless every local player can join.
    pub(super) fn make_offer(&mut self, draft: Draft) -> Outcome<Offered> {
        let mut table = Table::host(self.me.clone(), draft.offer, draft.secret, self.now)?;
        for (applicant, wish) in draft.locals {
            table.join(self.now, applicant, wish)?;
        }
        let id = self.adopt(table, draft.extras)?;
        match self.games.get(id).is_some_and(Game::is_all_local) {
            true => self.commit().and_then(|()| self.offered(id)).map(Into::into),
            false => self.share(id),
        }
    }

    pub(super) fn tickets(&mut self, call: call::Tickets) -> Outcome<Offered> {
        let id = self.find(call.id.as_deref(), &[Game::is_seating])?;
        self.open(id)?;
        self.share(id)
    }

    /// Gives the tickets once the hubs hold the game, so that the host may go offline at once.
    pub(super) fn share(&mut self, id: GameId) -> Outcome<Offered> {
        self.bring_hubs(id);
        self.commit()?;
        wait(
            HUB_PATIENCE,
            move |engine| engine.hubs_are_in_step(id),
            move |engine| engine.offered(id),
        )
    }

    pub(super) fn hubs_are_in_step(&self, id: GameId) -> bool {
        self.games.get(id).is_none_or(|game| {
            let mut hubs = game.contacts.iter().filter(|(_, is_hub)| **is_hub);
            hubs.all(|(&hub, _)| game.table.is_in_step_with(hub) || !self.peers.is_in_reach(hub))
        })
    }

    pub(super) fn offered(&mut self, id: GameId) -> Result<Offered, Failure> {
        self.open(id)?;
        let game = self.games.get(id).ok_or_else(|| crate::engine::shelving::not_held(id))?;
        let access = game.table.notes().access.ok_or_else(|| {
            Failure::new(
                Code::REFUSED,
                "this game came from a file, so there is no ticket to give; export it instead",
            )
        })?;
        let ticket = |access: Access| self.ticket(game, access).to_string();
        let mut warnings: Vec<_> = game.warnings().collect();
        warnings
            .extend(self.reach_warning(game).filter(|_| !game.is_all_local()).map(str::to_owned));
        Ok(Offered {
            id,
            ticket: ticket(access),
            watch_ticket: ticket(access.to_watcher()),
            warnings,
        })
    }

    fn reach_warning(&self, game: &Game) -> Option<&'static str> {
        let hubs = &game.table.notes().hubs;
        let routes = || hubs.iter().filter_map(|&hub| self.peers.get(hub)?.route.as_ref());
        match routes().any(|route| !address::is_private(&route.address)) {
            true => None,
            false if !hubs.is_empty() && routes().next().is_none() => Some(
                "No hub can be reached now. Until one is back, this ticket may work only on your \
                 local network.",
            ),
            false if self.has_public_address() => None,
            false => Some(
                "This ticket may work only on your local network. To play over the internet, use \
                 a public hub (`benben hub add ADDRESS`) or forward a port.",
            ),
        }
    }
}
