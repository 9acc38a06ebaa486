//! An offer that has yet to be signed, and who joins it from this computer.

use std::collections::BTreeSet;
use std::str::FromStr;

use benben_bots::Level;
use benben_event::Charter;
use benben_model::{Code, Failure, call, defaults};
use benben_protocol::entry::{Offer, Opening, Seating, Secret, Step};
use benben_protocol::table::{Applicant, Table};
use benben_protocol::{Identity, Name, Now, Player, PlayerKey, TextError};
use benben_rules::{Seat, Setup};

use crate::game::Game;
use crate::schema::GameMeta;

pub(crate) fn usage(message: impl std::fmt::Display) -> Failure {
    Failure::new(Code::USAGE, message)
}

pub(crate) fn parse_text<T: FromStr<Err = TextError>>(
    text: &str,
    what: &str,
) -> Result<T, Failure> {
    text.parse().map_err(|error| {
        let code = if matches!(error, TextError::TooLong(_)) { Code::LIMIT } else { Code::USAGE };
        Failure::new(code, format!("cannot use {what}: {error}"))
    })
}

/// A bot, named so that it can be told from the `others` at its table.
pub(crate) fn bot(level: &str, others: usize) -> Result<Applicant, Failure> {
    let level: Level = level.parse().map_err(usage)?;
    let number = if others == 0 { String::new() } else { format!(" {}", others + 1) };
    let name = Name::lossy(&format!("{level} bot{number}"));
    Ok(Applicant::Bot(name, parse_text(level.name(), "that level")?))
}

pub(crate) fn guest(name: &str) -> Result<Applicant, Failure> {
    parse_text(name, "a guest's name").map(Applicant::Guest)
}

/// The person who offers a game, and the secret of its tickets.
pub(crate) struct Host {
    pub(crate) me: Identity,
    pub(crate) name: Name,
    pub(crate) secret: Secret,
}

pub(crate) struct Draft {
    host: Host,
    offer: Offer,
    locals: Vec<(Applicant, Option<Seat>)>,
    hubs: BTreeSet<PlayerKey>,
    meta: GameMeta,
}

impl Draft {
    /// The offer that a call asks for. `find` gives the key of a person whom it names.
    pub(crate) fn of_call(
        call: &call::New,
        host: Host,
        find: impl Fn(&str) -> Result<PlayerKey, Failure>,
    ) -> Result<Self, Failure> {
        let me = host.me.key();
        let challenged: Vec<_> =
            call.challenge.iter().map(|who| find(who)).collect::<Result<_, _>>()?;
        let reserved: Vec<_> =
            call.reserve.iter().map(|(_, who)| find(who)).collect::<Result<_, _>>()?;
        let others: BTreeSet<_> =
            challenged.iter().chain(&reserved).filter(|&&key| key != me).collect();
        let named =
            usize::from(!call.host_only) + call.guests.len() + call.bots.len() + others.len();
        let players = call.players.unwrap_or(named.max(defaults::DEFAULT_PLAYERS));
        let setup =
            Setup::new(&call.game, players, call.options.iter().map(|(key, value)| (key, value)))?;
        if named > players {
            return Err(usage(format!(
                "that makes {named} players for {players} seats; raise --players"
            )));
        }

        let mut draft = Self::new(&setup, host)?;
        let offer = &mut draft.offer;
        offer.label =
            call.label.as_deref().map(|label| parse_text(label, "that label")).transpose()?;
        offer.clock = call.clock.as_deref().map(str::parse).transpose().map_err(usage)?;
        offer.opening = opening(&setup, &call.opening)?;
        offer.witnesses = call.witnesses.iter().map(|who| find(who)).collect::<Result<_, _>>()?;
        offer.seating = call.seating;
        offer.public = call.public;
        offer.waiting_room = call.waiting_room;
        offer.hints = call.hints;
        for ((seat, _), &key) in call.reserve.iter().zip(&reserved) {
            if offer.kept_for.insert(setup.parse_seat(seat)?, key).is_some() {
                return Err(usage(format!("seat {seat} is kept twice; keep it for one key")));
            }
        }

        let seat = call.seat.as_deref().map(|seat| setup.parse_seat(seat)).transpose()?;
        if !call.host_only {
            draft.locals.push((Applicant::Me(draft.host.name.clone()), seat));
        } else if seat.is_some() {
            return Err(usage("a host who does not play has no seat"));
        }
        for name in &call.guests {
            draft.locals.push((guest(name)?, None));
        }
        for key in challenged.into_iter().filter(|&key| key != me) {
            draft.invite(key, &setup);
        }
        call.bots.iter().try_for_each(|level| draft.add_bot(level, None))?;
        Ok(draft)
    }

    /// The hall of an event.
    pub(crate) fn of_hall(call: call::NewTournament, host: Host) -> Result<Self, Failure> {
        let call::NewTournament { name, game, players, options, clock, public, .. } = call;
        let host_only = !call.play;
        let new =
            call::New { game, players, options, clock, public, host_only, ..Default::default() };
        let mut draft = Self::of_call(&new, host, |_| Err(usage("an event names nobody")))?;
        let name = parse_text(&name, "that name")?;
        Charter::draft(&mut draft.offer, &name, call.format, call.rounds).map_err(usage)?;
        Ok(draft)
    }

    /// A game of the event in `hall`. It challenges its players, and has the hall's hubs and relays.
    pub(crate) fn of_board(hall: &Game, offer: Offer, secret: Secret, me: Identity) -> Self {
        let mut meta = GameMeta::default();
        meta.invited.extend(offer.kept_for.values());
        meta.roster.learn(hall.meta().roster.own_relays());
        let is_playing = meta.invited.remove(&me.key());
        let locals = Vec::from_iter(is_playing.then(|| (Applicant::Me(offer.host.clone()), None)));
        let host = Host { me, name: offer.host.clone(), secret };
        Self { host, offer, locals, hubs: hall.table().notes().hubs.clone(), meta }
    }

    /// An offer that follows from a game, with its clock, witnesses and hubs.
    pub(crate) fn after(
        old: &Game,
        setup: &Setup,
        opening: Option<Opening>,
        host: Host,
    ) -> Result<Self, Failure> {
        let mut draft = Self::new(setup, host)?;
        let (offer, terms) = (&mut draft.offer, old.ledger().offer());
        offer.clock = terms.clock;
        offer.hints = terms.hints;
        offer.label = terms.label.clone();
        offer.witnesses = terms.witnesses.clone();
        offer.opening = opening;
        draft.hubs = old.table().notes().hubs.clone();
        draft.meta.follows = Some(old.id());
        Ok(draft)
    }

    pub(crate) fn invited(&self) -> impl Iterator<Item = PlayerKey> {
        self.meta.invited.iter().copied()
    }

    pub(crate) fn draw_seats(&mut self) {
        self.offer.seating = Seating::Random;
    }

    pub(crate) fn add_bot(&mut self, level: &str, seat: Option<Seat>) -> Result<(), Failure> {
        let others = self.locals.iter().filter(|(other, _)| matches!(other, Applicant::Bot(..)));
        self.locals.push((bot(level, others.count())?, seat));
        Ok(())
    }

    /// Brings a player over from another game. A bot's or a guest's key is made for one game, so
    /// another computer's gets an open seat.
    pub(crate) fn seat_again(
        &mut self,
        player: &Player,
        seat: Option<Seat>,
    ) -> Result<(), Failure> {
        let me = self.host.me.key();
        if player.daemon != me {
            self.meta.invited.insert(player.daemon);
            if let Some(seat) = seat
                && player.key == player.daemon
            {
                self.offer.kept_for.insert(seat, player.key);
            }
        } else if let Some(level) = player.bot {
            self.add_bot(level.as_str(), seat)?;
        } else if player.key == me {
            self.locals.push((Applicant::Me(self.host.name.clone()), seat));
        } else {
            self.locals.push((Applicant::Guest(player.name.clone()), seat));
        }
        Ok(())
    }

    /// Signs the offer. Nothing is stored or sent unless every local player can join.
    pub(crate) fn sign(self, now: Now) -> Result<Game, Failure> {
        let mut table = Table::host(self.host.me, self.offer, self.host.secret, now)?;
        for (applicant, wish) in self.locals {
            table.join(now, applicant, wish)?;
        }
        let mut game = Game::new(table, self.meta);
        if !game.is_all_local() {
            for hub in self.hubs {
                game.table_mut().add_hub(hub);
            }
        }
        Ok(game)
    }

    fn new(setup: &Setup, host: Host) -> Result<Self, Failure> {
        let offer = Offer::new(setup, host.name.clone(), host.secret).map_err(usage)?;
        Ok(Self {
            host,
            offer,
            locals: Vec::new(),
            hubs: BTreeSet::new(),
            meta: GameMeta::default(),
        })
    }

    /// Invites a key. Unless seats are drawn, it gets the first that nobody has a claim to.
    fn invite(&mut self, key: PlayerKey, setup: &Setup) {
        self.meta.invited.insert(key);
        let has_seat = self.offer.kept_for.values().any(|&kept| kept == key);
        if has_seat || self.offer.seating != Seating::InOrder {
            return;
        }
        let is_free = |seat: &Seat| {
            !self.offer.kept_for.contains_key(seat)
                && self.locals.iter().all(|(_, wish)| *wish != Some(*seat))
        };
        let in_front = self.locals.iter().filter(|(_, wish)| wish.is_none()).count();
        let seat = setup.seats().iter().filter(is_free).nth(in_front);
        self.offer.kept_for.extend(seat.map(|seat| (seat, key)));
    }
}

fn opening(setup: &Setup, moves: &[String]) -> Result<Option<Opening>, Failure> {
    let (mut position, mut steps) = (setup.start(), Vec::new());
    for (ply, text) in (1..).zip(moves) {
        let played = position.play(text).map_err(|refusal| {
            Failure::from(refusal).at_ply(ply).about(format_args!("move {ply} of the opening"))
        })?;
        steps.push(Step::Move(parse_text(&played, "that move")?));
    }
    Ok((!steps.is_empty()).then_some(Opening { continues: None, steps }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{at, host, key, offered_game};

    #[test]
    fn a_challenge_keeps_the_next_seat_and_sets_the_number_of_players() {
        let call = call::New {
            game: "gnaqush".into(),
            challenge: vec!["Bo".into()],
            bots: vec!["easy".into()],
            ..Default::default()
        };
        let game = Draft::of_call(&call, host(), |_| Ok(key(2))).unwrap().sign(at(0)).unwrap();
        let offer = game.ledger().offer();
        assert_eq!((offer.players, offer.kept_for.clone()), (3, [(Seat(1), key(2))].into()));
    }

    #[test]
    fn a_sequel_keeps_the_hubs() {
        let mut old = offered_game();
        old.table_mut().add_hub(key(7));
        let draft = Draft::after(&old, old.ledger().setup(), None, host()).unwrap();
        assert!(draft.sign(at(0)).unwrap().has_hub(key(7)));
    }
}
