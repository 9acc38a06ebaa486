//! Telling the person at this computer, once, that something waits for them.

use std::collections::BTreeMap;

use benben_model::view::OpenGame;
use benben_model::{Action, format_duration, game_title};
use benben_protocol::{GameId, Millis, Now};
use benben_rules::Seat;

use crate::barrier::Scope;
use crate::game::Game;
use crate::listeners::Listeners;
use crate::outbox::Outbox;
use crate::rate::{Allowance, Rate};
use crate::{Notification, Output};

/// Anyone can challenge or knock, so past this rate they are told of together.
const CALLERS: Rate = Rate { burst: 5, interval: Millis::seconds(60) };

#[derive(Debug, Default)]
pub(crate) struct Notifications {
    is_on: bool,
    /// What each game was last said to need.
    told: BTreeMap<GameId, Action>,
    callers: Allowance,
    /// The last that was held back, and how many were before it.
    held_back: Option<(Notification, usize)>,
}

impl Notifications {
    pub(crate) fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    pub(crate) fn notify_if_due(
        &mut self,
        game: &Game,
        listeners: &Listeners,
        out: &mut Outbox,
        now: Now,
    ) {
        let due = if game.is_live() { game.action() } else { None };
        let Some(action) = due else {
            return self.forget(game.id());
        };
        if self.told.insert(game.id(), action) == Some(action) {
            return;
        }
        if action == Action::Contest {
            let message = "You were called late while your own clock has time. Moving contests it.";
            self.send(about(game, "turn", message), out);
            listeners.notice(Some(game.id()), message.to_owned(), out);
        } else if self.is_on {
            let view = game.view(now);
            let notification = match view.unanswered().next() {
                Some(proposal) => about(game, "answer", &view.proposal_line(proposal)),
                None => {
                    let seats =
                        view.players.iter().filter(|it| it.name.is_some()).map(|it| it.seat);
                    let others = seats.filter(|&seat| Some(seat) != view.my_seat).collect();
                    about(game, "turn", &format!("Your move, with {}.", view.names(others)))
                }
            };
            self.send(notification, out);
        }
    }

    pub(crate) fn warn_of_time(
        &self,
        game: &Game,
        seat: Seat,
        listeners: &Listeners,
        out: &mut Outbox,
        now: Now,
    ) {
        if let Some(&left) = game.table().clocks(now).0.get(seat.index())
            && game.is_live()
        {
            let message = format!("You have {} left to move.", format_duration(left));
            self.send(about(game, "time", &message), out);
            listeners.notice(Some(game.id()), message, out);
        }
    }

    pub(crate) fn tell_of_knock(
        &mut self,
        game: &Game,
        message: &str,
        out: &mut Outbox,
        now: Millis,
    ) {
        self.tell_of_caller(about(game, "knock", message), out, now);
    }

    pub(crate) fn tell_of_challenge(&mut self, offer: &OpenGame, out: &mut Outbox, now: Millis) {
        let (host, title) = (offer.host.fingerprint(), game_title(offer.game.as_str()));
        let message = format!("{} #{host} challenges you to {title}.", offer.name);
        let notification =
            Notification { event: "challenge", id: offer.id, message, is_for_desktop: true };
        self.tell_of_caller(notification, out, now);
    }

    pub(crate) fn forget(&mut self, id: GameId) {
        self.told.remove(&id);
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.held_back.as_ref().map(|_| self.callers.next_room(CALLERS))
    }

    pub(crate) fn handle_time(&mut self, out: &mut Outbox, now: Millis) {
        if self.held_back.is_some()
            && self.callers.take(CALLERS, now)
            && let Some((mut last, others)) = self.held_back.take()
        {
            if others > 0 {
                last.message += &format!(" {others} more challenges or knocks came before it.");
            }
            self.send(last, out);
        }
    }

    fn tell_of_caller(&mut self, notification: Notification, out: &mut Outbox, now: Millis) {
        let others = self.held_back.take().map_or(0, |(_, others)| others + 1);
        self.held_back = Some((notification, others));
        self.handle_time(out, now);
    }

    fn send(&self, notification: Notification, out: &mut Outbox) {
        if self.is_on {
            out.emit(Scope::Everything, Output::Notify(notification));
        }
    }
}

fn about(game: &Game, event: &'static str, message: &str) -> Notification {
    let (id, title) = (game.id(), game_title(game.ledger().offer().game.as_str()));
    let message = format!("{title} {}: {message}", id.short());
    // Someone who plays a bot, or a friend at one keyboard, is looking already.
    Notification { event, id, message, is_for_desktop: !game.is_all_local() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{commit, listing};

    #[test]
    fn a_run_of_challenges_is_told_as_a_few_and_a_count() {
        let (mut notifications, mut out) = (Notifications::new(true), Outbox::default());
        for serial in 0..30 {
            notifications.tell_of_challenge(&(&listing(2, serial)).into(), &mut out, Millis::ZERO);
        }
        assert_eq!(commit(&mut out, &mut Default::default()).len(), 5);
        notifications.handle_time(&mut out, notifications.next_wake().unwrap());
        let told = commit(&mut out, &mut Default::default());
        assert!(matches!(&told[..], [Output::Notify(it)] if it.message.contains("24 more")));
        assert_eq!(notifications.next_wake(), None);
    }
}
