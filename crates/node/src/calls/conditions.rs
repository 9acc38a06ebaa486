//! Whether what a call waits for has come.

use benben_model::Signing;
use benben_model::call::Call;
use benben_protocol::{GameId, Millis, PlayerKey, Status};

use super::mailbox::is_about_to_sign;
use crate::game::Game;
use crate::peers::{Peer, Role};
use crate::requests::RequestKind;
use crate::waiting::Condition;
use crate::{Archive, Node, lookup};

/// How long after a start or a sleep a call waits for peers that are being dialled.
const FIRST_DIAL: Millis = Millis::seconds(3);
/// How long it waits for those that have connected.
const FIRST_SYNC: Millis = Millis::seconds(8);

impl<A: Archive> Node<A> {
    pub(super) fn holds(&self, condition: Condition) -> bool {
        // A game that has left memory will bring nothing more.
        let of_game =
            |id: GameId, test: &dyn Fn(&Game) -> bool| self.games.get(id).is_none_or(test);
        match condition {
            Condition::Never => false,
            Condition::NextTurn(turn) => self.turn > turn,
            Condition::FirstSync(Some(id)) => of_game(id, &|game| self.has_first_sync(game)),
            Condition::FirstSync(None) => self.games.live().all(|game| self.has_first_sync(game)),
            Condition::FirstContact => self.peers.iter().all(|(key, _)| {
                !self.peers.is_being_dialled(key) && !self.lobby.is_announcing_to(key)
            }),
            Condition::MaySign(id) => {
                of_game(id, &|game| Signing::of(game.table()) != Signing::AskingPeers)
                    && self.mailbox.is_current(id)
            }
            Condition::Delivered(id) => of_game(id, &|game| {
                let mut connected =
                    game.table().members().into_iter().filter(|&key| game.has_peer(key));
                connected.all(|key| game.table().is_in_step_with(key))
            }),
            Condition::Left(id) => self.mailbox.has_left(id, self.now.steady),
            Condition::Looked => !self.mailbox.is_looking(self.now.steady),
            Condition::HubsInStep(id) => {
                of_game(id, &|game| self.hubs_are_in_step(game) && self.is_offer_posted(game))
            }
            Condition::Fetched(id) => !self.fetches.contains(id),
            Condition::CaughtUp(id) => of_game(id, &|game| {
                let has_only_relays =
                    game.table().peers().next().is_none() && self.mailbox.has_read(id);
                game.table().has_caught_up() || game.contacts().is_empty() || has_only_relays
            }),
            Condition::HeardFromHost(id) => {
                of_game(id, &|game| has_heard_from_host(game) && self.hubs_are_in_step(game))
            }
            Condition::MovedOver => !self.waiting.is_moving_over(),
            Condition::Begun(id) => of_game(id, &|game| game.status() != Status::Open),
            Condition::HubsDialled => {
                !self.peers.own_hubs().into_iter().any(|hub| self.peers.is_being_dialled(hub))
            }
            Condition::LobbyFetched => ![RequestKind::Lobby, RequestKind::LobbyPage]
                .iter()
                .any(|&it| self.out.is_asking_anyone(it)),
            Condition::KnockAnswered(id) => !self.out.is_asking_anyone(RequestKind::Knock(id)),
            Condition::HubKnown(key) => {
                !self.peers.is_in_reach(key) || self.peers.get(key).and_then(Peer::is_hub).is_some()
            }
            Condition::HubHasGames(key) => {
                let lacks = |game: &Game| game.has_hub(key) && !self.hub_is_in_step(game, key);
                !self.games.live().any(lacks)
            }
            Condition::EveryoneTried => {
                self.doctor().has_tried_everyone() && !self.mailbox.is_probing()
            }
            Condition::JobDone(job) => self.jobs.is_done(job),
        }
    }

    /// What a call must wait for, and for how long, if it comes so soon after a start or a sleep
    /// that its answer would be stale.
    pub(super) fn first_sync(&mut self, call: &Call) -> Option<(Condition, Millis)> {
        let awake = self.heartbeat.awake_for(self.now.steady);
        if awake >= FIRST_SYNC {
            return None;
        }
        let id = match call {
            Call::Challenges(_) if awake < FIRST_DIAL && !self.holds(Condition::FirstContact) => {
                return Some((Condition::FirstContact, FIRST_DIAL - awake));
            }
            Call::Games(_)
            | Call::Tournaments(_)
            | Call::Tournament(_)
            | Call::StartRound(_)
            | Call::Forfeit(_)
            | Call::ExportTournament(_) => &None,
            Call::Show(call) => &call.id,
            Call::Move(call) => &call.id,
            Call::Resign(call) => &call.id,
            Call::Propose(call) => &call.id,
            Call::Answer(call) => &call.id,
            Call::Claim(call) => &call.id,
            Call::Chat(call) => &call.id,
            Call::Hint(call) => &call.id,
            Call::Resume(call) => &call.id,
            Call::Rematch(call) => &call.id,
            _ => return None,
        };
        let id = match id {
            Some(id) => {
                Some(lookup::find_game(Some(id), &[], &self.games, &mut self.archive).ok()?)
            }
            None => None,
        };
        if self.holds(Condition::FirstSync(id)) {
            return None;
        }
        if let Some(id) = id {
            self.attend(id);
        }
        let end = if awake < FIRST_DIAL { FIRST_DIAL } else { FIRST_SYNC };
        Some((Condition::FirstSync(id), end - awake))
    }

    /// A hub holds it all. Without one, any player may be the only one who has the last move.
    fn has_first_sync(&self, game: &Game) -> bool {
        let may_dial = self.heartbeat.awake_for(self.now.steady) < FIRST_DIAL;
        let is_awaited = |key| {
            !game.table().has_heard_from(key)
                && (self.peers.is_connected(key) || (may_dial && self.peers.is_being_dialled(key)))
        };
        let contacts = game.contacts();
        let has_hub = contacts
            .iter()
            .any(|(&key, &role)| role == Role::Hub && game.table().has_heard_from(key));
        self.mailbox.is_current(game.id())
            && !is_about_to_sign(game)
            && (game.is_over() || has_hub || !contacts.into_keys().any(is_awaited))
    }

    fn hubs_are_in_step(&self, game: &Game) -> bool {
        game.table().notes().hubs.iter().all(|&hub| self.hub_is_in_step(game, hub))
    }

    /// Whether a hub holds the game, or will not for now.
    fn hub_is_in_step(&self, game: &Game, hub: PlayerKey) -> bool {
        game.table().is_in_step_with(hub) || !self.peers.is_in_reach(hub) || game.is_refused_by(hub)
    }
}

/// Joining in turn gives seats in turn only if each join has arrived before the next is made.
fn has_heard_from_host(game: &Game) -> bool {
    let host = game.ledger().host();
    let is_full = game.ledger().applicants().count() >= game.ledger().position().active().len();
    match game.status() {
        // Through relays there is no receipt, but a host who is there starts a full game at once.
        Status::Open if is_full && game.mail().has_read && !game.has_peer(host) => false,
        // The host's receipt can overtake its word on the seats.
        Status::Open if game.is_seating() => {
            let table = game.table();
            (table.is_in_step_with(host) && !table.awaits_seat()) || !game.has_peer(host)
        }
        Status::Open => false,
        _ => true,
    }
}
