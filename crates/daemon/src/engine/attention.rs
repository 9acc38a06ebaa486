//! Noticing when a game starts to wait on the person at this computer.

use benben_api::{span, titled};
use benben_protocol::{GameId, Status};
use benben_rules::Seat;

use super::Engine;
use super::game::Game;
use crate::notify::Notification;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Move,
    Answer,
    Contest,
}

impl Game {
    pub(super) fn is_my_move(&self) -> bool {
        let to_move = self.table.ledger().verdict().and_then(|verdict| verdict.to_move);
        to_move.is_some() && to_move == self.table.my_seat()
    }

    fn present_need(&self) -> Option<Need> {
        match self.status() {
            _ if !self.is_live() => None,
            _ if self.table.contestable().is_some() => Some(Need::Contest),
            Status::Playing if !self.table.unanswered().is_empty() => Some(Need::Answer),
            Status::Playing if self.is_my_move() => Some(Need::Move),
            _ => None,
        }
    }
}

impl Engine {
    pub(super) fn review_need(&mut self, id: GameId) {
        let Some(game) = self.games.note(id) else { return };
        let need = game.present_need();
        let is_new = std::mem::replace(&mut game.need, need) != need;
        match need.filter(|_| is_new) {
            Some(Need::Contest) => self.alert(
                id,
                "turn",
                "You were called late while your own clock has time. Moving contests it."
                    .to_owned(),
            ),
            Some(need) if self.notifier.is_active() => {
                let view = game.view(self.now);
                let asked = view.proposals.iter().find(|proposal| !proposal.waiting_on.is_empty());
                match asked.filter(|_| need == Need::Answer) {
                    Some(proposal) => self.notify(id, "answer", &view.proposal_line(proposal)),
                    None => {
                        let seats = view.players.iter().filter(|seated| seated.name.is_some());
                        let others = seats
                            .map(|seated| seated.seat)
                            .filter(|&seat| Some(seat) != view.my_seat);
                        self.notify(
                            id,
                            "turn",
                            &format!("Your move, with {}.", view.names(others.collect())),
                        );
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn warn_of_time(&mut self, id: GameId, seat: Seat) {
        let clocks = self
            .games
            .get(id)
            .filter(|game| game.is_live())
            .map(|game| game.table.clocks(self.now).0);
        if let Some(&left) = clocks.as_ref().and_then(|clocks| clocks.get(seat.index())) {
            self.alert(id, "time", format!("You have {} left to move.", span(left)));
        }
    }

    /// Tells both the clients and the person.
    pub(super) fn alert(&mut self, id: GameId, event: &'static str, message: String) {
        self.notify(id, event, &message);
        self.notice(id, message);
    }

    pub(super) fn notify(&self, id: GameId, event: &'static str, message: &str) {
        let game = self.games.get(id);
        let message = match game.map(|game| game.table.ledger().offer().game) {
            Some(name) => format!("{} {}: {message}", titled(name.as_str()), id.short()),
            None => message.to_owned(),
        };
        // Someone who plays a bot, or a friend at one keyboard, is looking already.
        if !game.is_some_and(Game::is_all_local) {
            self.notifier.show_on_desktop(&message);
        }
        self.notifier.run_command(&Notification { event, id, message });
    }
}
