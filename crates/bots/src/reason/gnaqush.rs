//! Reasons in Gnaqush: wins, locks and ascensions.

use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Game, Seat};

use super::{Choice, within};
use crate::puzzle::{Aim, after, prisoners};

/// The weightiest reason comes first.
pub(super) fn reason(choice: &Choice) -> Option<String> {
    let (before, now) = (choice.before.downcast::<Gnaqush>()?, choice.after.downcast()?);
    let rivals = || before.active().without(choice.seat).iter();
    let allowed = |aim, most, what: &str| {
        rivals().find_map(|rival| {
            let how = choice.allows(aim, before.side(rival), most)?.how();
            Some(format!("It lets the player from {} {what} {how}.", before.seat_name(rival)))
        })
    };
    let missed = |aim, what: &str| {
        choice.misses(aim, 1).map(|moves| format!("It misses {what} {}.", within(moves)))
    };
    choice
        .missed_win(3)
        .or_else(|| allowed(Aim::Win, 2, "win"))
        .or_else(|| rivals().find_map(|rival| gets_locked(choice, before, rival)))
        .or_else(|| lets_go(before, now, choice.seat))
        .or_else(|| missed(Aim::Lock, "a lock"))
        .or_else(|| missed(Aim::Ascend, "an ascension"))
        .or_else(|| allowed(Aim::Ascend, 1, "ascend"))
}

fn gets_locked(choice: &Choice, before: &Gnaqush, rival: Seat) -> Option<String> {
    let reply = choice.allows(Aim::Lock, before.side(rival), 1)?.first?;
    let then = after(&choice.after, &reply)?;
    let is_new = |held: &_| prisoners(before, rival).all(|old| old != *held);
    let (square, piece) = prisoners(then.downcast()?, rival)
        .filter(is_new)
        .find(|(_, piece)| piece.seat == choice.seat)?;
    Some(format!("The {} on {square} gets locked by {reply}.", piece.pips))
}

fn lets_go(before: &Gnaqush, now: &Gnaqush, seat: Seat) -> Option<String> {
    let (square, piece) = prisoners(before, seat).find(|&(square, piece)| {
        let mut levels = (1..).zip(now.stack(square).iter());
        levels.any(|(level, there)| there == piece && !now.stack(square).is_locked(level))
    })?;
    let is_looser = prisoners(now, seat).count() < prisoners(before, seat).count();
    is_looser.then(|| format!("It frees the {} that was locked on {square}.", piece.pips))
}
