//! What clients ask for. A call is served at once, or waits as a [`Step`] for a [`Condition`].

mod conditions;
mod history;
mod joining;
mod leading;
mod mailbox;
mod offering;
mod organising;
mod people;
mod playing;
mod seating;
mod tournaments;

use benben_model::call::{self, Call};
use benben_model::view::{DaemonStatus, GameBrief};
use benben_model::{Code, Event, Failure, Remedy, Reply};
use benben_protocol::{GameId, Millis, address};
use benben_rules::Seat;

use crate::barrier::{Parcel, Scope};
use crate::draft::{parse_text, usage};
use crate::game::{Game, Subject};
use crate::history::History;
use crate::lookup::{self, Preference};
use crate::mailbox::RELAY_TIME;
use crate::requests::RequestKind;
use crate::waiting::{Act, CallId, Condition, FOR_EVER, Next, Order, Outcome, Step, Waiter};
use crate::{Archive, ClientId, Node, Output, Priority};

/// Longer than a table ever asks its peers before it signs.
const SIGNING_TIMEOUT: Millis = Millis::seconds(10);
const RECEIPT_TIMEOUT: Millis = Millis::seconds(1);

fn reply(scope: Scope, value: impl Into<Reply>) -> Outcome {
    Ok(Next::Reply(scope, value.into()))
}

fn serve(call: impl Into<Call>) -> Step {
    Step::Serve(Box::new(call.into()))
}

impl<A: Archive> Node<A> {
    /// The daemon, as its `status` call describes it.
    pub fn status(&self) -> DaemonStatus {
        let key = self.me.key();
        let addresses = self.own_addresses.all();
        DaemonStatus {
            running: true,
            pid: self.config.pid,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            peer_id: address::peer_id(key).map(|id| id.to_string()).unwrap_or_default(),
            addresses: addresses
                .iter()
                .map(|own| address::with_key(own, key).to_string())
                .collect(),
            key,
            name: self.profile.name(),
            hub: self.config.quotas.is_some(),
            live_games: self.games.live().count(),
            peers: self.peers.connected().len(),
        }
    }

    pub(crate) fn handle_call(&mut self, client: ClientId, call: Call) {
        // A client sees every game, if the disk allows.
        self.reload();
        let outcome = match call {
            Call::Events(call) => match self.listen(client, &call) {
                Ok(()) => return,
                Err(failure) => Err(failure),
            },
            _ if self.out.barrier().is_full()
                && !matches!(call, Call::Status(_) | Call::Stop(_)) =>
            {
                let message = "the disk is not keeping up; try again in a moment";
                Err(Failure::new(Code::STORAGE, message).with_remedy(Remedy::Retry))
            }
            _ => self.serve(call, None),
        };
        self.proceed(Some(client), outcome);
    }

    pub(crate) fn forget_client(&mut self, client: ClientId) {
        self.listeners.remove(client);
        if let Some(Waiter { until: Condition::JobDone(job), .. }) =
            self.waiting.forget_client(client)
        {
            self.jobs.end_call(job);
        }
    }

    /// Takes the next step of each call that is ready for it, and says whether any was.
    pub(crate) fn resume_calls(&mut self) -> bool {
        let mut ready = self.out.barrier().take_released_calls();
        ready.extend(self.waiting.ready(self.now.steady, |condition| self.holds(condition)));
        for &id in &ready {
            if let Some(Waiter { client, then, .. }) = self.waiting.take(id) {
                let outcome = self.take_step(then);
                self.proceed(client, outcome);
            }
        }
        !ready.is_empty()
    }

    pub(crate) fn fail_calls(&mut self, calls: Vec<CallId>, failure: &Failure) {
        for id in calls {
            let client = self.waiting.take(id).and_then(|waiter| waiter.client);
            self.proceed(client, Err(failure.clone()));
        }
    }

    fn proceed(&mut self, client: Option<ClientId>, outcome: Outcome) {
        let (scope, result) = match outcome {
            Ok(Next::Reply(scope, reply)) => (scope, Ok(reply)),
            Err(failure) => (Scope::Nothing, Err(failure)),
            Ok(Next::AfterWrite(scope, then)) => {
                let id = self.waiting.add(Waiter {
                    client,
                    until: Condition::Never,
                    deadline: FOR_EVER,
                    then,
                });
                return self.out.barrier().hold(scope, Parcel::Call(id));
            }
            Ok(Next::Wait(until, timeout, then)) => {
                self.waiting.add(Waiter {
                    client,
                    until,
                    deadline: self.now.steady + timeout,
                    then,
                });
                return;
            }
        };
        if let Some(client) = client {
            self.out.emit(scope, Output::Reply(client, result));
        }
    }

    /// `history` is every game, once it has been read for a call that needs it.
    fn serve(&mut self, call: Call, history: Option<Vec<GameBrief>>) -> Outcome {
        if history.is_none() {
            if let Some((condition, timeout)) = self.first_sync(&call) {
                return Ok(Next::Wait(condition, timeout, serve(call)));
            }
            if self.awaits_boxes(&call) {
                return Ok(Next::Wait(Condition::Looked, RELAY_TIME, serve(call)));
            }
            if self.needs_history(&call) {
                return self.read_history(History::default(), Box::new(call));
            }
        }
        let mut history = history.unwrap_or_default();
        match call {
            Call::Status(_) => reply(Scope::Nothing, self.status()),
            // The driver sees to the stopping.
            Call::Stop(_) => reply(Scope::Nothing, ()),
            Call::Whoami(_) => reply(Scope::Settings, self.profile.view()),
            Call::SetName(call) => {
                self.profile.set_name(parse_text(&call.name, "that name")?, &mut self.out)?;
                reply(Scope::Settings, self.status())
            }
            Call::New(call) => self.new_game(&call, &history),
            Call::Rematch(call) => self.rematch(&call),
            Call::Resume(call) => self.resume(&call),
            Call::Tickets(call) => self.tickets(&call),
            Call::Join(call) => self.join(call),
            Call::Knock(call) => self.knock(&call.id, None),
            Call::Enter(call) => self.enter(call),
            Call::AddPlayer(call) => self.add_player(&call),
            Call::Admit(call) => self.admit(&call),
            Call::Start(call) => self.start_game(&call),
            Call::Leave(call) => self.leave(&call),
            Call::Games(_) => {
                history.retain(|brief| !tournaments::is_hall(brief));
                reply(Scope::Everything, history)
            }
            Call::Show(call) => {
                let id = self.find(call.id.as_deref(), &[])?;
                self.show(id)
            }
            Call::Move(call) => self.play(call),
            Call::Trust(call) => self.trust(&call),
            Call::Resign(call) => self.resign(&call),
            Call::Propose(call) => self.propose(&call),
            Call::Answer(call) => self.answer_proposal(&call),
            Call::Claim(call) => self.claim(&call),
            Call::Chat(call) => self.chat(&call),
            Call::Hint(call) => self.hint(&call),
            Call::Lead(call) => self.lead(&call),
            Call::Archive(call) => self.archive_game(&call),
            Call::Export(call) => self.export(&call),
            Call::Import(call) => self.start_import(call),
            Call::Check(_) => self.start_check(),
            Call::NewTournament(call) => self.new_tournament(call),
            Call::Tournaments(_) => self.list_tournaments(&history),
            Call::Tournament(call) => {
                let id = self.find_tournament(call.id.as_deref(), &history)?;
                self.show_tournament(id)
            }
            Call::StartRound(call) => self.give_order(call.id.as_deref(), Order::StartRound),
            Call::Forfeit(call) => self.give_order(call.id.as_deref(), Order::Forfeit(call.who)),
            Call::Withdraw(call) => self.withdraw(call),
            Call::EndTournament(call) => self.give_order(call.id.as_deref(), Order::End),
            Call::ExportTournament(call) => {
                let id = self.find_tournament(call.id.as_deref(), &history)?;
                self.export_tournament(id)
            }
            Call::Lobby(_) => Ok(self.refresh_lobby(Step::ListLobby)),
            Call::Peers(_) => reply(Scope::Nothing, self.describe(self.peers.connected())),
            Call::Friends(_) => self.list_friends(),
            Call::SetFriend(call) => self.set_friend(&call, &history),
            Call::Unblock(call) => self.unblock(&call, &history),
            Call::Challenges(_) => self.list_challenges(),
            Call::Decline(call) => self.decline(&call),
            Call::Hubs(_) => reply(Scope::Settings, self.describe(self.peers.own_hubs())),
            Call::SetHub(call) => self.set_hub(&call, &history),
            Call::Mailbox(call) => self.set_mailbox(&call),
            Call::Doctor(_) => Ok(self.start_doctor()),
            _ => Err(usage("this daemon does not serve that call")),
        }
    }

    fn take_step(&mut self, step: Step) -> Outcome {
        match step {
            Step::Serve(call) => self.serve(*call, None),
            Step::ReadHistory(history, call) => self.read_history(history, call),
            Step::Act(id, act, then) => self.act_now(id, act, *then),
            Step::Show(id) => self.show(id),
            Step::ShowChat(id) => self.show_chat(id),
            Step::AwaitLeaving(id, then) => self.await_leaving(id, *then),
            Step::AwaitReceipts(id) => {
                self.open(id)?.table_mut().request_receipts();
                Ok(Next::Wait(Condition::Delivered(id), RECEIPT_TIMEOUT, Step::Show(id)))
            }
            Step::AwaitHubs(id) => Ok(self.await_hubs(id)),
            Step::GiveTickets(id) => self.give_tickets(id),
            Step::AwaitStart(id) => Ok(self.await_start(id, Step::Show(id))),
            Step::AskHubs(then) => Ok(self.ask_hubs(*then)),
            Step::ListLobby => self.list_lobby(),
            Step::FindOpenGame(id, joining) => self.find_open_game(&id, joining),
            Step::CatchUp(id, held, joining) => self.catch_up(id, held, joining),
            Step::AwaitHost(id, joining) => self.await_host(id, joining),
            Step::ConfirmJoin(id, joining) => self.confirm_join(id, joining),
            Step::Knock(entering) => self.knock(&entering.id.clone(), Some(entering)),
            Step::ReadKnock(id, entering) => self.read_knock(id, entering),
            Step::SettleRematch(old) => self.settle_rematch(old),
            Step::AddHub(key) => self.add_hub(key),
            Step::AwaitHub(key) => Ok(self.await_hub(key)),
            Step::Diagnose => self.diagnose(),
            Step::GiveHint(job) => self.give_hint(job),
            Step::Import(job) => self.import(job),
            Step::AwaitSigning(imported) => Ok(Next::Wait(
                Condition::MaySign(imported.id),
                SIGNING_TIMEOUT,
                Step::ReportImport(imported),
            )),
            Step::ReportImport(imported) => self.report_import(imported),
            Step::ReportCheck(job) => self.report_check(job),
            Step::Obey(id, order) => self.obey(id, order),
            Step::ShowTournament(id) => self.show_tournament(id),
        }
    }

    /// Replies, and then sends the games as they stand.
    fn listen(&mut self, client: ClientId, call: &call::Events) -> Result<(), Failure> {
        let is_single = call.single || call.id.is_some();
        let only = if is_single { Some(self.find(call.id.as_deref(), &[])?) } else { None };
        let is_current = |game: &Game| game.is_live() && game.meta().replaced_by.is_none();
        let mut views = Vec::new();
        for id in only.map_or_else(|| self.games.ids(is_current), |id| vec![id]) {
            let (node, game) = self.load(id)?;
            if !game.is_hall() {
                views.push(node.view(game));
            }
        }
        self.proceed(Some(client), reply(Scope::Nothing, ()));
        for view in views {
            self.out.emit(Scope::Game(view.id), Output::Event(vec![client], Event::Game(view)));
        }
        for view in self.live_tournaments(only) {
            let event = Event::Tournament(Box::new(view));
            self.out.emit(Scope::Everything, Output::Event(vec![client], event));
        }
        self.out.emit(Scope::Nothing, Output::Event(vec![client], Event::Ready));
        self.listeners.add(client, only);
        Ok(())
    }

    /// The game that a call means.
    fn find(&mut self, id: Option<&str>, preferences: &[Preference]) -> Result<GameId, Failure> {
        let mut id = lookup::find_game(id, preferences, &self.games, &mut self.archive)?;
        while let Some(successor) = self.open(id)?.meta().replaced_by {
            if self.try_open(successor)?.is_none() {
                break;
            }
            id = successor;
        }
        self.attend(id);
        Ok(id)
    }

    /// A person now waits for a game, so its requests go first.
    fn attend(&mut self, id: GameId) {
        let Some(game) = self.games.get_mut(id) else { return };
        if game.priority(self.now.steady) == Priority::Background {
            self.out.hurry(RequestKind::Sync(id));
        }
        game.attend(self.now.steady);
        self.mailbox.nudge(id, self.now.steady);
    }

    fn parse_seat(&mut self, id: GameId, text: Option<&str>) -> Result<Option<Seat>, Failure> {
        let setup = self.open(id)?.ledger().setup();
        Ok(text.map(|text| setup.parse_seat(text)).transpose()?)
    }

    fn show(&mut self, id: GameId) -> Outcome {
        let (node, game) = self.load(id)?;
        reply(Scope::Game(id), node.view(game))
    }

    /// Has a table do something, once it has heard from its peers what it signed before.
    fn act(&mut self, id: GameId, act: Act, then: Step) -> Outcome {
        self.games.review_home(&mut self.archive, &mut self.out);
        self.open(id)?;
        if self.holds(Condition::MaySign(id)) {
            return self.act_now(id, act, then);
        }
        Ok(Next::Wait(Condition::MaySign(id), SIGNING_TIMEOUT, Step::Act(id, act, Box::new(then))))
    }

    fn act_now(&mut self, id: GameId, act: Act, then: Step) -> Outcome {
        let now = self.now;
        let game = self.open(id)?;
        if game.meta().archived {
            let undo = format!("`benben archive {} --undo` brings it back", id.short());
            let failure = Failure::new(Code::REFUSED, format!("that game is archived; {undo}"));
            return Err(failure.with_remedy(Remedy::Unarchive));
        }
        if matches!(act, Act::Leave) && game.is_hall() && game.is_hosted_here() {
            return Err(usage("that is an event; `benben event end` ends it"));
        }
        // Whether or not it works, someone who asks for a seat or gives one up is no watcher.
        let gives_up_seat = matches!(act, Act::Leave) && game.is_seating();
        if gives_up_seat || (matches!(act, Act::Join(_)) && !game.may_have_seat()) {
            game.meta_mut().wants_seat = true;
        }
        game.clear_warning(Subject::Signing);
        act.apply(game.table_mut(), now)?;
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitLeaving(id, Box::new(then))))
    }

    /// The same, and then gives connected players and hubs a moment to say that they hold it.
    fn act_and_show(&mut self, id: GameId, act: Act) -> Outcome {
        self.act(id, act, Step::AwaitReceipts(id))
    }
}
