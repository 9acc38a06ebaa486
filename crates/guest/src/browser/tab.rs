//! A tab's first worker. It runs the node while this tab leads, and otherwise follows the leader.

use std::error::Error;
use std::rc::Rc;

use benben_model::page::{Absence, Number, ToPage};
use benben_model::{Failure, Reply};
use benben_node::JobId;
use benben_protocol::Identity;
use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures::{FutureExt, StreamExt};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::BroadcastChannel;
use zeroize::Zeroizing;

use super::database::{Database, DatabaseError};
use super::messages::{Broadcast, CHANNEL, FromWorker, JobName, Start, ToWorker, listen, to_json};
use super::session::{self, End, Report, Session};
use super::system;
use crate::election::{BEAT_MS, Election, TabId, Term};
use crate::home::{Edit, Home};

enum Message {
    Page(ToWorker),
    Tabs(Broadcast),
    /// It is dropped unless that term's session still runs.
    Session(Term, session::Message),
    Beat,
}

/// Starts to hear the page, for as long as the listener is kept.
pub(super) fn start() -> EventListener {
    let (inbox, messages) = mpsc::unbounded();
    wasm_bindgen_futures::spawn_local(run(inbox.clone(), messages));
    listen(&system::worker(), move |message| _ = inbox.unbounded_send(Message::Page(message)))
}

async fn run(inbox: UnboundedSender<Message>, mut messages: UnboundedReceiver<Message>) {
    let Some(Message::Page(ToWorker::Start(start))) = messages.next().await else { return };
    let channel = BroadcastChannel::new(CHANNEL).expect_throw("the page has opened one too");
    let sender = inbox.clone();
    let _others = listen(&channel, move |it| _ = sender.unbounded_send(Message::Tabs(it)));
    let election = Election::new();
    let mut tab = Tab { start, election, session: None, channel, inbox, beat: None };
    tab.claim(None).await;
    loop {
        // Messages that have queued up share one write.
        let mut message = messages.next().now_or_never().flatten();
        if message.is_none() {
            tab.flush();
            message = messages.next().await;
        }
        let Some(message) = message else { return };
        if let Err(end) = tab.handle(message).await {
            tab.end_session(end).await;
        }
    }
}

struct Tab {
    start: Start,
    election: Election,
    /// The node, while this tab leads.
    session: Option<Session>,
    channel: BroadcastChannel,
    inbox: UnboundedSender<Message>,
    beat: Option<Timeout>,
}

impl Tab {
    async fn handle(&mut self, message: Message) -> Result<(), End> {
        let (me, term) = (self.start.tab, self.election.term());
        if let Message::Tabs(Broadcast::Leading(term, leader)) = message {
            if self.election.hear(term, leader) {
                self.stop(Absence::Reconnecting);
                self.broadcast(&Broadcast::Following(term, me));
            }
            return Ok(());
        }
        if self.session.is_some() {
            return self.lead(message);
        }
        match message {
            Message::Page(ToWorker::Page(it)) => self.broadcast(&Broadcast::FromPage(term, me, it)),
            Message::Page(ToWorker::Shown) => self.election.hurry(),
            Message::Tabs(Broadcast::ToPage(of, to, it)) if (of, to) == (term, me) => {
                post(&FromWorker::Page(it));
            }
            Message::Tabs(Broadcast::Closed(tab)) if self.election.is_leader(tab) => {
                self.claim(Some(term)).await;
            }
            Message::Beat => {
                self.beat = None;
                if self.election.beat() {
                    self.claim(Some(term)).await;
                } else {
                    self.broadcast(&Broadcast::Following(term, me));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn lead(&mut self, message: Message) -> Result<(), End> {
        let (me, term) = (self.start.tab, self.election.term());
        let message = match message {
            Message::Session(of, message) if of == term => message,
            Message::Page(ToWorker::Page(message)) => session::Message::Page(me, message),
            Message::Page(ToWorker::Shown) => session::Message::Redial,
            // A browser cannot ping a relay, so no socket from the old network can be trusted.
            Message::Page(ToWorker::Online) => return Err(End::Stale),
            Message::Page(ToWorker::JobDone(JobName(of, job), outcome)) if of == term => {
                session::Message::JobDone(JobId(job), outcome)
            }
            Message::Tabs(Broadcast::Following(of, tab)) => {
                self.broadcast(&Broadcast::Leading(term, me));
                if of != term {
                    return Ok(());
                }
                session::Message::TabJoined(tab)
            }
            Message::Tabs(Broadcast::FromPage(of, tab, message)) if of == term => {
                session::Message::Page(tab, message)
            }
            Message::Tabs(Broadcast::Closed(tab)) => session::Message::TabClosed(tab),
            _ => return Ok(()),
        };
        self.session.as_mut().map_or(Ok(()), |session| session.handle(message))
    }

    /// Does all that the messages so far call for.
    fn flush(&mut self) {
        while let Some(report) = self.session.as_mut().and_then(Session::poll) {
            match report {
                Report::Tell(tab, message) => self.tell(tab, message),
                Report::Job(JobId(id), job) => {
                    post(&FromWorker::Job(JobName(self.election.term(), id), Box::new(job)));
                }
            }
        }
        if self.session.is_some() {
            self.beat = None;
        } else if self.beat.is_none() {
            let inbox = self.inbox.clone();
            self.beat =
                Some(Timeout::new(BEAT_MS, move || _ = inbox.unbounded_send(Message::Beat)));
        }
    }

    async fn end_session(&mut self, end: End) {
        match end {
            // If another tab has the next term, the claim finds that out.
            End::Stale | End::Database(DatabaseError::Deposed) => {}
            // The beats bring another try.
            End::Database(error) => return self.stop(Absence::NoStorage(error.to_string())),
            End::Restore(tab, number, edits) => self.restore(tab, number, &edits).await,
        }
        self.claim(Some(self.election.term())).await;
    }

    /// The node stops first, so that it can write nothing into the new home.
    async fn restore(&mut self, tab: TabId, number: Number, edits: &[Edit]) {
        let Some(database) = self.session.take().map(Session::into_database) else { return };
        let written = database.write(self.election.term(), edits).await;
        self.tell(tab, session::answer(number, written.map(Reply::Done).map_err(Failure::from)));
    }

    /// Claims the next term, unless there has been one since that which this tab has `seen` end.
    async fn claim(&mut self, seen: Option<Term>) {
        if seen.is_some() {
            self.stop(Absence::Reconnecting);
        }
        if let Err(cause) = self.try_claim(seen).await {
            self.stop(Absence::NoStorage(cause.to_string()));
        }
    }

    async fn try_claim(&mut self, seen: Option<Term>) -> Result<(), Box<dyn Error>> {
        let database = Database::open().await?;
        let latest = database.latest_term().await?;
        if seen.is_some_and(|seen| seen < latest) {
            self.election.settle(latest, None);
            return Ok(());
        }
        let (me, term) = (self.start.tab, latest.next());
        let home = match open_home(&database, term).await {
            Err(DatabaseError::Deposed) => {
                self.election.settle(term, None);
                return Ok(());
            }
            claimed => claimed?,
        };
        self.election.settle(term, Some(me));
        self.broadcast(&Broadcast::Leading(term, me));
        let inbox = self.inbox.clone();
        let inbox = Rc::new(move |it| _ = inbox.unbounded_send(Message::Session(term, it)));
        inbox(session::Message::TabJoined(me));
        self.session = Some(Session::start(&self.start, database, term, home, inbox)?);
        Ok(())
    }

    fn stop(&mut self, why: Absence) {
        self.session = None;
        post(&FromWorker::Page(ToPage::Away(why)));
    }

    fn tell(&self, tab: TabId, message: ToPage) {
        if tab == self.start.tab {
            post(&FromWorker::Page(message));
        } else {
            self.broadcast(&Broadcast::ToPage(self.election.term(), tab, message));
        }
    }

    fn broadcast(&self, message: &Broadcast) {
        let _ = self.channel.post_message(&to_json(message));
    }
}

fn post(message: &FromWorker) {
    let _ = system::worker().post_message(&to_json(message));
}

/// Claims a term, and makes a key on a first visit.
async fn open_home(database: &Database, term: Term) -> Result<Home, DatabaseError> {
    let mut home = database.claim(term).await?;
    if home.is_empty() {
        let key = [Edit::set_key(&Identity::from_secret(&Zeroizing::new(system::random())))];
        database.write(term, &key).await?;
        home.apply(key);
    }
    Ok(home)
}
