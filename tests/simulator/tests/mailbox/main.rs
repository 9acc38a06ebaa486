//! Whole nodes that play through relays, one situation at a time.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "helpers fail so")]

mod batch;
mod challenges;
mod consent;
mod games;
mod relays;
mod stored;
mod world;

use benben_model::view::Offered;
use benben_model::{GameView, call};
use benben_node::HubQuotas;
use benben_protocol::mailbox::RelayUrl;
use benben_protocol::{GameId, Millis, Status};

use world::{ANN, BOB, HUB, World, key};

fn new_game() -> call::New {
    call::New { game: "gnaqush".into(), ..Default::default() }
}

fn join(ticket: &str) -> call::Join {
    call::Join { ticket: ticket.into(), ..Default::default() }
}

fn relays_in(offered: &Offered) -> Vec<RelayUrl> {
    RelayUrl::all_in(&offered.ticket.parse().unwrap())
}

impl World {
    /// Ann and Bob are running, and have begun a game.
    fn begin(&mut self) -> Offered {
        self.start(ANN);
        self.start(BOB);
        self.offer_and_join()
    }

    fn offer_and_join(&mut self) -> Offered {
        let offered = self.call(ANN, new_game());
        self.call(BOB, join(&offered.ticket));
        self.await_view(ANN, offered.id, |view| view.position.status == Status::Playing);
        self.await_view(BOB, offered.id, |view| view.position.status == Status::Playing);
        offered
    }

    #[track_caller]
    fn await_view(
        &mut self,
        who: usize,
        id: GameId,
        is_it: impl Fn(&GameView) -> bool,
    ) -> GameView {
        for _ in 0..100 {
            self.wait(0);
            let view = self.show(who, id);
            if is_it(&view) {
                return view;
            }
            self.wait(1);
        }
        panic!("{:#?}", self.show(who, id));
    }

    /// Makes a move, if it is this player's turn as far as they can see.
    #[track_caller]
    fn play(&mut self, who: usize, id: GameId) -> Option<GameView> {
        let view = Some(self.show(who, id)).filter(|view| view.waiting_on_me)?;
        let legal = &view.position.legal;
        let text = legal[view.moves.len() * 7 % legal.len()].to_string();
        let id = Some(id.to_string());
        Some(self.call(who, call::Move { id, text, yes: true, ..Default::default() }))
    }

    /// Ann and Bob make this many more moves, each as soon as they see the last.
    #[track_caller]
    fn rally(&mut self, id: GameId, moves: usize) {
        let first = self.show(ANN, id).moves.len();
        for ply in first..first + moves {
            self.play(ANN, id).or_else(|| self.play(BOB, id)).unwrap();
            self.await_view(ANN, id, |view| view.moves.len() == ply + 1);
            self.await_view(BOB, id, |view| view.moves.len() == ply + 1);
        }
    }

    /// Bob resigns, and both seal that.
    #[track_caller]
    fn finish(&mut self, id: GameId) {
        self.call(BOB, call::Resign { id: Some(id.to_string()), seat: None });
        self.await_view(ANN, id, |view| view.sealed_by.len() == 2);
        self.await_view(BOB, id, |view| view.sealed_by.len() == 2);
    }

    /// Starts a hub, which these players' configs name.
    fn start_hub(&mut self, users: &[usize]) {
        self.homes[HUB].config.mailbox = Default::default();
        self.homes[HUB].config.quotas = Some(HubQuotas {
            max_games: 9,
            max_games_per_peer: 9,
            max_bytes: 1 << 20,
            keep: Millis::seconds(86_400),
            allowed: Default::default(),
        });
        for &user in users {
            self.homes[user].config.hubs =
                vec![(key(HUB), "/ip4/203.0.113.9/tcp/1".parse().unwrap())];
        }
        self.start(HUB);
    }
}
