//! What clients ask for. Each call has one method, whose type is that of its reply.

mod history;
mod joining;
mod offering;
mod playing;
mod seating;
mod sequels;

use std::str::FromStr;

use benben_api::call::{self, Ask, Call};
use benben_api::view::DaemonStatus;
use benben_api::{Code, Failure, GameView};
use benben_network::address;
use benben_protocol::entry::Secret;
use benben_protocol::table::{Refused, Table};
use benben_protocol::{GameId, Millis, Now, TextError};
use benben_store::{Batch, Shelf};
use tokio::sync::oneshot;

use super::Engine;
use super::game::Game;
use super::waiting::{Outcome, Reply, wait};
use crate::shelves::{self, setting};

/// Longer than a table ever asks its peers before it signs.
const CAUTION_PATIENCE: Millis = Millis::seconds(10);

impl Engine {
    pub(super) fn handle_call(&mut self, call: Call, client: oneshot::Sender<String>) {
        self.prepare_for_client();
        let outcome = match call {
            Call::Status(call) => self.serve(call, |engine, _| Ok(engine.status())),
            // The control socket sees to the stopping, and takes `Events` another way.
            Call::Stop(call) => self.serve(call, |_, _| Ok(())),
            Call::Events(call) => self.serve(call, |_, _| Ok(())),
            Call::SetName(call) => self.serve(call, Self::set_name),
            Call::New(call) => self.serve(call, Self::new_game),
            Call::Rematch(call) => self.serve(call, Self::rematch),
            Call::Resume(call) => self.serve(call, Self::resume),
            Call::Tickets(call) => self.serve(call, Self::tickets),
            Call::Join(call) => self.serve(call, Self::join),
            Call::Knock(call) => self.serve(call, Self::knock),
            Call::AddPlayer(call) => self.serve(call, Self::add_player),
            Call::Admit(call) => self.serve(call, Self::admit),
            Call::Start(call) => self.serve(call, Self::start_game),
            Call::Leave(call) => self.serve(call, Self::leave),
            Call::Games(call) => self.serve(call, |engine, _| engine.list_games()),
            Call::Show(call) => self.serve(call, Self::show),
            Call::Move(call) => self.serve(call, Self::play),
            Call::Trust(call) => self.serve(call, Self::trust),
            Call::Resign(call) => self.serve(call, Self::resign),
            Call::Propose(call) => self.serve(call, Self::propose),
            Call::Answer(call) => self.serve(call, Self::answer),
            Call::Claim(call) => self.serve(call, Self::claim),
            Call::Chat(call) => self.serve(call, Self::chat),
            Call::Hint(call) => self.serve(call, Self::hint),
            Call::Archive(call) => self.serve(call, Self::archive),
            Call::Export(call) => self.serve(call, Self::export),
            Call::Import(call) => self.serve(call, Self::import),
            Call::Check(call) => self.serve(call, |engine, _| engine.check()),
            Call::Lobby(call) => self.serve(call, |engine, _| engine.list_lobby()),
            Call::Peers(call) => self.serve(call, |engine, _| Ok(engine.list_peers())),
            Call::Friends(call) => self.serve(call, |engine, _| Ok(engine.list_friends())),
            Call::SetFriend(call) => self.serve(call, Self::set_friend),
            Call::Unblock(call) => self.serve(call, Self::unblock),
            Call::Challenges(call) => self.serve(call, |engine, _| Ok(engine.list_challenges())),
            Call::Decline(call) => self.serve(call, Self::decline),
            Call::Hubs(call) => self.serve(call, |engine, _| Ok(engine.list_hubs())),
            Call::SetHub(call) => self.serve(call, Self::set_hub),
            Call::Doctor(call) => self.serve(call, |engine, _| engine.doctor()),
            _ => Err(usage("this daemon does not serve that call")),
        };
        self.reply(outcome, client);
    }

    /// A client sees only what is durable, and sees every game.
    pub(super) fn prepare_for_client(&mut self) {
        self.settle();
        self.reload_stalled_games();
    }

    fn serve<C: Ask<Reply: 'static>, R: Into<Reply<C::Reply>>>(
        &mut self,
        call: C,
        method: fn(&mut Self, C) -> Result<R, Failure>,
    ) -> Outcome<String> {
        let reply = method(self, call)?.into();
        self.encode(reply)
    }

    pub(super) fn view(&mut self, id: GameId) -> Result<GameView, Failure> {
        let now = self.now;
        let mut view = self.open(id)?.view(now);
        // Otherwise a full disk would look like an opponent who does not move.
        if self.write_failure.is_some() {
            let warning = "This computer cannot store new moves. `benben doctor` says why.";
            view.warnings.push(warning.to_owned());
        }
        Ok(view)
    }

    /// Has a table do something, and makes it durable.
    fn act(
        &mut self,
        id: GameId,
        action: impl FnOnce(&mut Table, Now) -> Result<(), Refused> + 'static,
    ) -> Outcome<()> {
        self.once_free_to_sign(id)?.then(self, move |engine, ()| {
            let now = engine.now;
            let game = engine.open(id)?;
            if game.extras.archived {
                let undo = format!("`benben archive {} --undo` brings it back", id.short());
                return Err(Failure::new(Code::REFUSED, format!("that game is archived; {undo}")));
            }
            let acted = action(&mut game.table, now);
            engine.commit()?;
            Ok(acted?.into())
        })
    }

    /// Gives a table that is asking its peers what it has signed time to hear from them.
    fn once_free_to_sign(&mut self, id: GameId) -> Outcome<()> {
        let is_asking = |game: &Game| game.table.check_caution() == Err(Refused::Asking);
        if !is_asking(self.open(id)?) {
            return Ok(().into());
        }
        wait(
            CAUTION_PATIENCE,
            move |engine| !engine.games.get(id).is_some_and(is_asking),
            |_| Ok(()),
        )
    }

    fn act_and_show(
        &mut self,
        id: GameId,
        action: impl FnOnce(&mut Table, Now) -> Result<(), Refused> + 'static,
    ) -> Outcome<GameView> {
        self.act(id, action)?.then(self, move |engine, ()| engine.show_once_delivered(id))
    }

    pub(crate) fn status(&self) -> DaemonStatus {
        let (key, reach) = (self.me.key(), &self.peers.reach);
        let mut addresses = self.own_addresses();
        let loopback: Vec<_> =
            reach.listening.iter().filter(|own| !addresses.contains(own)).cloned().collect();
        addresses.extend(loopback.into_iter().chain(reach.relayed.iter().cloned()));
        DaemonStatus {
            running: true,
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            peer_id: address::peer_id(key).map(|id| id.to_string()).unwrap_or_default(),
            addresses: addresses
                .iter()
                .map(|own| address::with_key(own, key).to_string())
                .collect(),
            key,
            name: self.name.clone(),
            hub: self.kept.is_some(),
            live_games: self.games.live().count(),
            peers: self.peers.connected().count(),
        }
    }

    fn set_name(&mut self, call: call::SetName) -> Result<DaemonStatus, Failure> {
        if self.config.name.is_some() {
            return Err(Failure::new(
                Code::REFUSED,
                "the config file sets your name; change it there",
            ));
        }
        let name = parse_text(&call.name, "that name")?;
        let mut batch = Batch::default();
        shelves::put(&mut batch, Shelf::Settings, setting::NAME, &name);
        self.write(batch)?;
        self.name = name;
        Ok(self.status())
    }
}

pub(super) fn parse_text<T: FromStr<Err = TextError>>(
    text: &str,
    what: &str,
) -> Result<T, Failure> {
    text.parse().map_err(|error| {
        let code = if matches!(error, TextError::TooLong(_)) { Code::LIMIT } else { Code::USAGE };
        Failure::new(code, format!("cannot use {what}: {error}"))
    })
}

pub(super) fn random_secret() -> Result<Secret, Failure> {
    let mut bytes = [0; 32];
    let no_randomness =
        |error| Failure::new(Code::DAEMON, format!("the system gives no random numbers: {error}"));
    getrandom::fill(&mut bytes).map_err(no_randomness)?;
    Ok(Secret(bytes))
}

fn usage(message: impl std::fmt::Display) -> Failure {
    Failure::new(Code::USAGE, message)
}
