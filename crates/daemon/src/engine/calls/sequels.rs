//! New games that follow from old ones: rematches, and resuming without those who went home.

use benben_api::view::Offered;
use benben_api::{Code, Failure, call};
use benben_protocol::entry::{Opening, Step};
use benben_protocol::table::{Applicant, Refused};
use benben_protocol::{GameId, Ledger, Player, Status};
use benben_rules::{Seat, SeatSet, Setup};

use super::offering::Draft;
use super::usage;
use crate::engine::Engine;
use crate::engine::game::Game;
use crate::engine::waiting::Outcome;

impl Engine {
    /// Asking for a rematch that another player has offered accepts it.
    pub(super) fn rematch(&mut self, call: call::Rematch) -> Outcome<Offered> {
        let id = self.find(call.id.as_deref(), &[Game::is_over])?;
        let old = self.started_game(id)?;
        if old.status() != Status::Finished {
            let message = "that game is still being played; finish it first, or `resume` it";
            return Err(Failure::new(Code::REFUSED, message));
        }
        if old.host() != self.me.key() && old.seat_of(self.me.key()).is_none() {
            return Err(Refused::NotSeated.into());
        }
        let is_pending = |game: &&Game| {
            game.extras.follows == Some(id)
                && game.is_seating()
                && game.table.ledger().offer().opening.iter().all(|it| it.continues.is_none())
        };
        let pending = self.games.live().find(is_pending).map(Game::id);
        if let Some(offered) = pending {
            return self.share(offered);
        }
        let is_from_table = |host| host == old.host() || old.seat_of(host).is_some();
        let challenge = self
            .friends
            .challenges()
            .find(|listing| listing.follows == Some(id) && is_from_table(listing.host));
        if let Some(ticket) = challenge.map(|listing| listing.id.to_string()) {
            let joining = self.join(call::Join { ticket, ..Default::default() })?;
            return joining.then(self, |engine, view| engine.offered(view.id).map(Into::into));
        }

        // An opening that the players chose is played again. One that resumed a game is not, and
        // the seats that it left empty close up if the options allow.
        let opening = old.offer().opening.clone().filter(|opening| opening.continues.is_none());
        let (whole, present) = (old.setup(), old.seated().count());
        let closed = Setup::new(whole.about().id, present, whole.changed_options()).ok();
        let setup = closed.as_ref().filter(|_| opening.is_none()).unwrap_or(whole);
        let mut draft = self.draft_like(&old, setup)?;
        draft.offer.opening = opening;
        for (rank, (seat, player)) in (0..).zip(old.seated()) {
            let place = if setup.players() < whole.players() { rank } else { seat.0 };
            self.seat_again(&mut draft, &old, player, Seat((place + 1) % setup.players()))?;
        }
        self.make_offer(draft)
    }

    pub(super) fn resume(&mut self, call: call::Resume) -> Outcome<Offered> {
        let id = self.find(call.id.as_deref(), &[])?;
        let old = self.started_game(id)?;
        let seats = |names: &[String]| {
            names.iter().map(|name| seat_or_player(&old, name)).collect::<Result<SeatSet, _>>()
        };
        let (leaving, mut replaced) = (seats(&call.without)?, seats(&call.open)?);

        let mut draft = self.draft_like(&old, old.setup())?;
        for (name, level) in &call.bots {
            let seat = seat_or_player(&old, name)?;
            replaced = replaced.with(seat);
            draft.add_bot(level, Some(seat))?;
        }
        let mut steps = steps_until(&old, call.ply, replaced)?;
        let leavers = leaving.iter().map(Step::Leave).filter(|step| !steps.contains(step));
        steps.extend(leavers.collect::<Vec<_>>());
        if let Some(seat) = replaced.iter().find(|&seat| steps.contains(&Step::Leave(seat))) {
            return Err(usage(format!(
                "seat {seat} has left the game, so nobody can take it; go back with --ply"
            )));
        }
        for (seat, player) in old.seated() {
            if !replaced.contains(seat) && !steps.contains(&Step::Leave(seat)) {
                self.seat_again(&mut draft, &old, player, seat)?;
            }
        }
        draft.offer.opening = Some(Opening { continues: Some(id), steps });
        self.make_offer(draft)
    }

    fn started_game(&mut self, id: GameId) -> Result<Ledger, Failure> {
        let ledger = self.open(id)?.table.ledger();
        ledger.verdict().map(|_| ledger.clone()).ok_or_else(|| Refused::NotStarted.into())
    }

    fn draft_like(&self, old: &Ledger, setup: &Setup) -> Result<Draft, Failure> {
        let mut draft = Draft::new(setup, self.name.clone())?;
        let (offer, terms) = (&mut draft.offer, old.offer());
        (offer.clock, offer.hints) = (terms.clock, terms.hints);
        (offer.label, offer.witnesses) = (terms.label.clone(), terms.witnesses.clone());
        draft.extras.follows = Some(old.id());
        Ok(draft)
    }

    /// A guest's key is made for one game, so another computer's guest gets an open seat.
    fn seat_again(
        &self,
        draft: &mut Draft,
        old: &Ledger,
        player: &Player,
        seat: Seat,
    ) -> Result<(), Failure> {
        let me = self.me.key();
        if let Some(level) = player.bot {
            draft.add_bot(level.as_str(), Some(seat))?;
        } else if player.key == me {
            draft.locals.push((Applicant::Me(self.name.clone()), Some(seat)));
        } else if player.daemon == me {
            draft.locals.push((Applicant::Guest(player.name.clone()), Some(seat)));
        } else {
            draft.extras.invited.insert(player.daemon);
            if old.seat_of(player.daemon) == old.seat_of(player.key) {
                draft.offer.kept_for.insert(seat, player.key);
            }
        }
        Ok(())
    }
}

fn seat_or_player(ledger: &Ledger, text: &str) -> Result<Seat, Failure> {
    ledger.setup().parse_seat(text).or_else(|unknown| {
        let people: Vec<_> =
            ledger.seated().map(|(_, player)| (player.key, player.name.clone())).collect();
        let key = crate::engine::lookup::only_person(text, &people).transpose()?;
        key.and_then(|key| ledger.seat_of(key)).ok_or_else(|| unknown.into())
    })
}

/// The steps up to a ply. Departures after the last of those moves are left out where someone
/// takes the seat, or where they would leave nothing to play.
fn steps_until(ledger: &Ledger, ply: Option<u32>, replaced: SeatSet) -> Result<Vec<Step>, Failure> {
    let played = ledger.moves().len();
    let wanted = ply.map_or(played, |ply| ply as usize);
    if wanted > played {
        return Err(Failure::new(Code::REFUSED, format!("the game has only {played} moves")));
    }
    let (mut position, mut moves, mut steps) = (ledger.setup().start(), 0, Vec::new());
    for step in ledger.steps() {
        let mut next = position.clone();
        step.apply(&mut next)?;
        match step {
            Step::Move(_) if moves == wanted => break,
            Step::Move(_) => moves += 1,
            Step::Leave(seat)
                if moves == wanted && (replaced.contains(seat) || next.to_move().is_none()) =>
            {
                continue;
            }
            Step::Leave(_) => {}
        }
        position = next;
        steps.push(step);
    }
    Ok(steps)
}
