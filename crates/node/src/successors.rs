//! New games that follow from old ones: rematches, resumptions, and offers that replace others.

use benben_model::{Code, Failure, call};
use benben_protocol::entry::{Offer, Opening, Seating, Speech, Step};
use benben_protocol::table::{Applicant, Refused};
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Ledger, Player, PlayerKey, Status, Text};
use benben_rules::{Seat, SeatSet, Setup, Values};

use crate::draft::{Draft, Host, usage};
use crate::game::Game;
use crate::lookup::only_person;

/// A resumption is announced in the old game's chat. So it waits at a hub for those who are away,
/// and release 1 shows it too.
const RESUMED_AS: &str = "This game goes on as game ";
const NOT_RESUMED: &str = "This game goes on here after all.";

/// What to say in a game that has been resumed as another, or whose resumption was cancelled.
pub(crate) fn announcement(successor: Option<GameId>) -> Text {
    Text::lossy(&successor.map_or(NOT_RESUMED.to_owned(), |id| format!("{RESUMED_AS}{id}")))
}

/// The game that a player has said this one goes on as, unless anyone has moved since.
pub(crate) fn resumed_as(ledger: &Ledger) -> Option<GameId> {
    let ply = ledger.verdict().filter(|verdict| verdict.outcome.is_none())?.ply;
    for (entry, chat) in ledger.chat().into_iter().rev() {
        let Speech::Table(text) = &chat.speech else { continue };
        if chat.ply != ply || !is_at_table(ledger, entry.author) {
            continue;
        }
        if text.as_str() == NOT_RESUMED {
            return None;
        }
        if let Some(Ok(id)) = text.as_str().strip_prefix(RESUMED_AS).map(str::parse) {
            return Some(id);
        }
    }
    None
}

pub(crate) fn is_at_table(ledger: &Ledger, key: PlayerKey) -> bool {
    key == ledger.host() || ledger.seated().any(|(_, it)| it.key == key || it.daemon == key)
}

pub(crate) fn is_resumption(offer: &Offer) -> bool {
    offer.opening.as_ref().is_some_and(|opening| opening.continues.is_some())
}

/// The game that this one follows, unless it resumes it.
pub(crate) fn rematch_of(game: &Game) -> Option<GameId> {
    if is_resumption(game.ledger().offer()) { None } else { game.meta().follows }
}

/// The same game, with the seats moved on by one.
pub(crate) fn rematch(old: &Game, host: Host) -> Result<Draft, Failure> {
    let ledger = old.ledger();
    // An opening that the players chose is played again. One that resumed a game is not, and the
    // seats that it left empty close up if the options allow.
    let opening = ledger.offer().opening.clone().filter(|opening| opening.continues.is_none());
    let present = ledger.seated().map(|(seat, _)| seat).collect();
    let closed = if opening.is_none() { for_fewer(ledger.setup(), present) } else { None };
    let setup = closed.as_ref().unwrap_or(ledger.setup());
    let mut draft = Draft::after(old, setup, opening, host)?;
    for (rank, (seat, player)) in (0..).zip(ledger.seated()) {
        let place = if closed.is_some() { rank } else { seat.0 };
        bring_back(&mut draft, player, Seat((place + 1) % setup.players()))?;
    }
    Ok(draft)
}

/// The same position, without those who have gone home.
pub(crate) fn resumption(old: &Game, call: &call::Resume, host: Host) -> Result<Draft, Failure> {
    let ledger = old.ledger();
    ledger.verdict().ok_or(Refused::NotStarted)?;
    let (leaving, mut replaced) = (seats(ledger, &call.without)?, seats(ledger, &call.open)?);
    let mut bots = Vec::new();
    for (name, level) in &call.bots {
        let seat = seat_or_player(ledger, name)?;
        replaced = replaced.with(seat);
        bots.push((seat, level));
    }
    let mut steps = steps_until(ledger, call.ply, replaced)?;
    for step in leaving.iter().map(Step::Leave) {
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    let gone: SeatSet =
        ledger.setup().seats().iter().filter(|&it| steps.contains(&Step::Leave(it))).collect();
    if let Some(seat) = replaced.iter().find(|&seat| gone.contains(seat)) {
        return Err(usage(format!(
            "seat {seat} has left the game, so nobody can take it; go back with --ply"
        )));
    }
    let opening = Opening { continues: Some(old.id()), steps };
    let mut draft = Draft::after(old, ledger.setup(), Some(opening), host)?;
    bots.into_iter().try_for_each(|(seat, level)| draft.add_bot(level, Some(seat)))?;
    for (seat, player) in ledger.seated() {
        if !replaced.contains(seat) && !gone.contains(seat) {
            bring_back(&mut draft, player, seat)?;
        }
    }
    Ok(draft)
}

/// A waiting room's offer made again for those who came, if an option lists more seats than that.
/// A signed offer's options cannot change, and no peer would accept a start that they do not fit.
pub(crate) fn for_those_who_came(old: &Game, host: Host) -> Result<Option<Draft>, Failure> {
    let (offer, whole) = (old.ledger().offer(), old.ledger().setup());
    if !old.is_offered_here() || !offer.waiting_room || offer.opening.is_some() {
        return Ok(None);
    }
    let plan = whole.seats().iter().zip(old.table().seating_plan());
    let present: Vec<_> = plan.filter_map(|(seat, player)| Some((seat, player?))).collect();
    let fits_as_it_is =
        Setup::new(whole.about().id, present.len(), whole.changed_options()).is_ok();
    let setup = for_fewer(whole, present.iter().map(|&(seat, _)| seat).collect());
    let (Some(setup), false) = (setup, fits_as_it_is) else { return Ok(None) };
    let mut draft = Draft::after(old, &setup, None, host)?;
    let is_drawn = offer.seating == Seating::Random;
    if is_drawn {
        draft.draw_seats();
    }
    for (seat, (_, player)) in setup.seats().iter().zip(present) {
        draft.seat_again(player, (!is_drawn).then_some(seat))?;
    }
    Ok(Some(draft))
}

/// Whether a challenge may take the place of an open game that this computer waits in. Either its
/// host has made that offer again, or two players offered the same successor and the lower id wins.
pub(crate) fn may_replace(listing: &Listing, old: &Game) -> bool {
    let (ledger, meta) = (old.ledger(), old.meta());
    let was_cancelled = ledger.status() == Status::Cancelled && !old.is_hosted_here();
    let still_waits = old.table().takes_part() && meta.replaced_by.is_none() && !meta.archived;
    if !still_waits || !(old.is_seating() || was_cancelled) {
        return false;
    }
    let offer = ledger.offer();
    let is_party = listing.host == ledger.host()
        || meta.invited.contains(&listing.host)
        || offer.kept_for.values().any(|&key| key == listing.host);
    let is_made_again = listing.follows == Some(old.id()) && listing.host == ledger.host();
    let is_crossed = meta.follows.is_some()
        && listing.follows == meta.follows
        && listing.id < old.id()
        && listing.players == offer.players;
    (is_made_again || (is_crossed && is_party))
        && (listing.game, listing.clock) == (offer.game, offer.clock)
}

/// Who moves from an open game to the one that replaces it. It is nobody if the signed terms
/// differ, since the player has agreed only to the old ones.
pub(crate) fn movers(old: &Game, new: &Game, me: PlayerKey) -> Vec<Applicant> {
    let (before, after) = (old.ledger(), new.ledger());
    let (was, is) = (before.offer(), after.offer());
    let is_made_again = new.meta().follows == Some(old.id());
    let has_same_options = before.setup().about().options.iter().all(|spec| {
        (is_made_again && matches!(spec.values, Values::List { .. }))
            || before.setup().options().get(spec.key) == after.setup().options().get(spec.key)
    });
    let has_same_terms = (was.game, was.clock, was.hints, &was.witnesses, &was.opening)
        == (is.game, is.clock, is.hints, &is.witnesses, &is.opening);
    let has_same_size = is_made_again || was.players == is.players;
    if !(has_same_options && has_same_terms && has_same_size) {
        return Vec::new();
    }
    let has_my_seat = is.seating == Seating::Random || is.kept_for.values().any(|&key| key == me);
    let mover = |player: &Player| match player.bot {
        // The host of a successor brings all its bots.
        Some(level) => is_made_again.then(|| Applicant::Bot(player.name.clone(), level)),
        None if player.key == me => has_my_seat.then(|| Applicant::Me(player.name.clone())),
        None => Some(Applicant::Guest(player.name.clone())),
    };
    before
        .applicants()
        .filter(|player| old.table().is_local(player.key))
        .filter_map(mover)
        .collect()
}

/// The game for some of its seats. An option that lists a value for each seat keeps theirs.
fn for_fewer(whole: &Setup, seats: SeatSet) -> Option<Setup> {
    let missing = usize::from(whole.players()).checked_sub(seats.len()).filter(|&it| it > 0)?;
    let options = whole.changed_options().map(|(key, value)| {
        let items: Vec<_> = value.split(',').collect();
        if items.len() == 1 {
            return (key, value.to_owned());
        }
        // A list may stop short of the last seat, and then does so for fewer players too.
        let theirs = seats.iter().filter_map(|seat| items.get(seat.index()).copied());
        (key, Vec::from_iter(theirs.take(items.len().saturating_sub(missing))).join(","))
    });
    Setup::new(whole.about().id, seats.len(), options).ok()
}

/// Whoever offers a successor brings every bot, so that it needs no other computer.
fn bring_back(draft: &mut Draft, player: &Player, seat: Seat) -> Result<(), Failure> {
    match player.bot {
        Some(level) => draft.add_bot(level.as_str(), Some(seat)),
        None => draft.seat_again(player, Some(seat)),
    }
}

fn seats(ledger: &Ledger, names: &[String]) -> Result<SeatSet, Failure> {
    names.iter().map(|name| seat_or_player(ledger, name)).collect()
}

fn seat_or_player(ledger: &Ledger, text: &str) -> Result<Seat, Failure> {
    ledger.setup().parse_seat(text).or_else(|unknown| {
        let people: Vec<_> = ledger.seated().map(|(_, it)| (it.key, it.name.clone())).collect();
        let key = only_person(text, &people).transpose()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_the_values_of_the_seats_that_remain() {
        let options = [("handicap", "2,0,1,0"), ("faces", "west,north,east,south")];
        let whole = Setup::new("eye-of-ra", 5, options).unwrap();
        let settings = |seats: &[u8]| {
            for_fewer(&whole, seats.iter().map(|&seat| Seat(seat)).collect()).unwrap().settings()
        };
        assert_eq!(settings(&[0, 2, 4]), ["faces=west,east", "handicap=2,1"]);
        assert_eq!(settings(&[0, 1, 2]), ["faces=west,north", "handicap=2,0"]);
    }
}
