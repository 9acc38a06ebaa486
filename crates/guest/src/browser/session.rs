//! One run of the node: it gives it inputs and the time, and carries out its outputs.

use std::collections::VecDeque;
use std::rc::Rc;

use benben_driver::{Swarm, mailbox_config};
use benben_model::call::{self, Call};
use benben_model::documents::{Document, DocumentCall};
use benben_model::page::{FromPage, Number, Place, Question, ToPage};
use benben_model::{Code, Event, Failure, Reply};
use benben_network::Server;
use benben_node::{
    ClientId, Config, Input, JobId, NetworkCommand, Node, Output, Severity, WriteId,
};
use benben_protocol::mailbox::SocketEvent;
use benben_protocol::{Identity, Millis, Name};
use gloo_timers::callback::Timeout;
use web_sys::console;

use super::database::{Database, DatabaseError};
use super::messages::Start;
use super::relays::Relays;
use super::system;
use crate::backup;
use crate::clients::{Clients, Wait};
use crate::clock::Epoch;
use crate::election::{TabId, Term};
use crate::home::{Edit, Home, Mark};
use crate::jobs::{Job, Outcome};

/// A browser's timer wraps around after 24 days.
const LONGEST_SLEEP: Millis = Millis::seconds(3600);

/// Something for a session to deal with.
pub(super) enum Message {
    /// A tab wants the events, unless it has them already.
    TabJoined(TabId),
    TabClosed(TabId),
    Page(TabId, FromPage),
    Network(benben_network::Event),
    Relay(SocketEvent),
    Written(Purpose, Vec<Edit>, Result<(), DatabaseError>),
    JobDone(JobId, Outcome),
    Tick,
    Redial,
}

/// What a write is for.
pub(super) enum Purpose {
    Node(WriteId),
    ClearRestored,
    /// The key is marked as shared before it is handed out.
    Backup(TabId, Number),
    Document(TabId, Number, Document),
}

/// Something for the session's tab to do.
pub(super) enum Report {
    Tell(TabId, ToPage),
    Job(JobId, Job),
}

/// Why a session must be dropped.
pub(super) enum End {
    /// The device has slept, or has come to another network.
    Stale,
    Database(DatabaseError),
    /// The home is to be changed so, for this question.
    Restore(TabId, Number, Vec<Edit>),
}

pub(super) struct Session {
    node: Node<Home>,
    identity: Identity,
    epoch: Epoch,
    database: Database,
    term: Term,
    swarm: Swarm,
    relays: Relays,
    clients: Clients,
    place: Place,
    reports: VecDeque<Report>,
    inbox: Rc<dyn Fn(Message)>,
    alarm: Option<(Millis, Timeout)>,
}

impl Session {
    /// Starts a node on what was read when `term` was claimed. `inbox` queues a message for it.
    pub(super) fn start(
        Start { site, page_url, .. }: &Start,
        database: Database,
        term: Term,
        home: Home,
        inbox: Rc<dyn Fn(Message)>,
    ) -> Result<Self, Failure> {
        let identity = home.identity().ok_or_else(|| {
            let advice = "clear this site's data, and restore a backup";
            Failure::new(Code::STORAGE, format!("the stored key is damaged; {advice}"))
        })?;

        let server = site.peer_id.as_ref().and_then(|id| Server::at(id, &format!("{page_url}p2p")));
        let mut config = Config::new(Name::lossy("Guest"));
        if site.hub {
            config.hubs.extend(server.iter().map(|hub| (hub.key, hub.address.clone())));
        }
        config.discovery = server.is_some();
        let named = site.relays.as_ref().map(|all| all.iter().flat_map(|it| it.parse()).collect());
        config.mailbox = mailbox_config(named, site.relays.is_none());

        let epoch = Epoch::begin(u64::from_le_bytes(system::random()), system::read_clocks());
        let node = Node::start(identity.clone(), config, &system::random(), home, epoch.now())?;
        let sink = Rc::clone(&inbox);
        let network =
            benben_network::start_guest(&identity, server, move |it| sink(Message::Network(it)))
                .map_err(|error| Failure::new(Code::DAEMON, error))?;
        let sink = Rc::clone(&inbox);
        Ok(Self {
            node,
            identity,
            epoch,
            database,
            term,
            swarm: Swarm::new(network),
            relays: Relays::new(move |event| sink(Message::Relay(event))),
            clients: Clients::default(),
            place: Place { is_guest: true, guest_url: Some(page_url.clone()) },
            reports: VecDeque::new(),
            inbox,
            alarm: None,
        })
    }

    /// Stops the node, and gives back what it wrote to.
    pub(super) fn into_database(self) -> Database {
        self.database
    }

    /// Several messages may be given before polling, and then share one write.
    pub(super) fn handle(&mut self, message: Message) -> Result<(), End> {
        self.epoch.advance(system::read_clocks()).ok_or(End::Stale)?;
        match message {
            Message::TabJoined(tab) => self.join(tab),
            Message::TabClosed(tab) => {
                self.clients.of(tab).into_iter().for_each(|client| self.forget(client));
            }
            Message::Page(tab, FromPage::Ask(number, question)) => {
                self.ask(tab, number, question)?
            }
            Message::Page(tab, FromPage::Withdraw(number)) => {
                if let Some(client) = self.clients.find(tab, Wait::Answer(number)) {
                    self.forget(client);
                }
            }
            Message::Network(event) => {
                if let Some(event) = self.swarm.translate(event) {
                    self.give(Input::Network(event));
                }
            }
            Message::Relay(event) => {
                self.relays.note(&event);
                self.give(Input::Relay(event));
            }
            Message::Written(purpose, edits, result) => self.end_write(purpose, edits, result)?,
            Message::JobDone(job, outcome) => self.give(Input::JobDone(job, outcome.into_done())),
            Message::Tick => {
                self.alarm = None;
                self.give(Input::Tick);
            }
            Message::Redial => self.swarm.send(NetworkCommand::Redial),
        }
        Ok(())
    }

    /// Carries out the node's outputs, up to the next that is the tab's business.
    pub(super) fn poll(&mut self) -> Option<Report> {
        while self.reports.is_empty() {
            let Some(output) = self.node.poll() else {
                self.set_alarm();
                break;
            };
            self.carry_out(output);
        }
        self.reports.pop_front()
    }

    fn give(&mut self, input: Input) {
        self.node.handle(self.epoch.now(), input);
    }

    fn tell(&mut self, tab: TabId, message: ToPage) {
        self.reports.push_back(Report::Tell(tab, message));
    }

    fn join(&mut self, tab: TabId) {
        if self.clients.find(tab, Wait::Events).is_none() {
            self.tell(tab, ToPage::Here(self.place.clone()));
            let client = self.clients.add(tab, Wait::Events);
            self.give(Input::Call(client, Box::new(call::Events::default().into())));
        }
    }

    fn forget(&mut self, client: ClientId) {
        self.clients.remove(client);
        self.give(Input::ClientGone(client));
    }

    fn ask(&mut self, tab: TabId, number: Number, question: Question) -> Result<(), End> {
        match question {
            Question::Call(call) if matches!(*call, Call::Events(_)) => {
                let failure = Failure::new(Code::BAD_REQUEST, "every event comes unasked");
                self.tell(tab, ToPage::Failure(number, failure));
            }
            Question::Call(call) => {
                let client = self.clients.add(tab, Wait::Answer(number));
                self.give(Input::Call(client, call));
            }
            Question::Documents(call) => match call.check().map(|()| call) {
                Ok(DocumentCall::Read(prefix)) => {
                    let found = self.node.archive_mut().documents(&prefix);
                    self.tell(tab, answer(number, Ok(found.into())));
                }
                Ok(DocumentCall::Write(name, text)) => {
                    let document = (name, text);
                    let edits = vec![Edit::set_document(&document)];
                    self.write(Purpose::Document(tab, number, document), edits);
                }
                Err(failure) => self.tell(tab, ToPage::Failure(number, failure)),
            },
            Question::Backup => {
                self.write(Purpose::Backup(tab, number), vec![Mark::KeyShared.set()])
            }
            Question::Restore { base64, replace } => {
                match backup::restore(self.node.archive_mut(), &base64, replace) {
                    Ok(edits) => return Err(End::Restore(tab, number, edits)),
                    Err(failure) => self.tell(tab, ToPage::Failure(number, failure)),
                }
            }
        }
        Ok(())
    }

    fn carry_out(&mut self, output: Output) {
        match output {
            Output::Write(write, changes) => {
                self.write(Purpose::Node(write), changes.into_iter().map(Edit::of).collect());
            }
            Output::ClearRestored => {
                // The node looks again at once. A mark that outlives a crash only costs a question.
                self.node.archive_mut().apply([Mark::Restored.clear()]);
                self.write(Purpose::ClearRestored, vec![Mark::Restored.clear()]);
            }
            Output::Network(command) => self.swarm.send(command),
            Output::Relay(command) => self.relays.command(command),
            Output::Reply(client, result) => self.reply(client, result),
            Output::Event(clients, event) => {
                for client in clients {
                    if let Some((tab, _)) = self.clients.get(client) {
                        self.tell(tab, ToPage::Event(event.clone()));
                    }
                }
            }
            Output::Notify(_) => {}
            Output::StartJob(job, work) => {
                self.reports.push_back(Report::Job(job, Job::of(work, self.node.archive_mut())));
            }
            Output::Log(Severity::Warning, message) => console::warn_1(&message.into()),
            Output::Log(Severity::Error, message) => console::error_1(&message.into()),
        }
    }

    fn reply(&mut self, client: ClientId, result: Result<Reply, Failure>) {
        match (self.clients.get(client), result) {
            (Some((tab, Wait::Answer(number))), result) => {
                self.clients.remove(client);
                self.tell(tab, answer(number, result));
            }
            (Some((tab, Wait::Events)), Err(Failure { message, .. })) => {
                self.tell(tab, ToPage::Event(Event::Notice { id: None, message }));
            }
            (Some((_, Wait::Events)), Ok(_)) | (None, _) => {}
        }
    }

    fn write(&self, purpose: Purpose, edits: Vec<Edit>) {
        let (written, inbox) = (self.database.write(self.term, &edits), Rc::clone(&self.inbox));
        wasm_bindgen_futures::spawn_local(async move {
            let result = written.await;
            inbox(Message::Written(purpose, edits, result));
        });
    }

    fn end_write(
        &mut self,
        purpose: Purpose,
        edits: Vec<Edit>,
        result: Result<(), DatabaseError>,
    ) -> Result<(), End> {
        match &result {
            Ok(()) => self.node.archive_mut().apply(edits),
            Err(DatabaseError::Full) => {}
            Err(error) => return Err(End::Database(error.clone())),
        }
        match purpose {
            Purpose::Node(write) => self.give(Input::Written(write, result.map_err(Failure::from))),
            Purpose::ClearRestored => {}
            Purpose::Document(tab, number, document) => {
                let written = result.map(|()| vec![document].into()).map_err(Failure::from);
                self.tell(tab, answer(number, written));
            }
            Purpose::Backup(tab, number) => {
                // A browser that is full needs its backup most of all, so it goes out even then.
                let home = self.node.archive_mut();
                home.apply([Mark::KeyShared.set()]);
                let backup = backup::write(home, &self.identity);
                self.tell(tab, answer(number, backup.map(Reply::Text)));
            }
        }
        Ok(())
    }

    fn set_alarm(&mut self) {
        let Some(wake) = self.node.next_wake() else { return };
        if self.alarm.as_ref().is_some_and(|(set, _)| *set == wake) {
            return;
        }
        let (sleep, inbox) = (wake - self.epoch.now().steady, Rc::clone(&self.inbox));
        let timeout = Timeout::new(sleep.min(LONGEST_SLEEP).0 as u32, move || inbox(Message::Tick));
        self.alarm = Some((wake, timeout));
    }
}

pub(super) fn answer(number: Number, result: Result<Reply, Failure>) -> ToPage {
    let json = result.and_then(|reply| {
        serde_json::value::to_raw_value(&reply).map_err(|error| Failure::new(Code::DAEMON, error))
    });
    json.map_or_else(|failure| ToPage::Failure(number, failure), |it| ToPage::Answer(number, it))
}
