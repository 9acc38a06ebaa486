//! The page's end: it keeps the two workers running, and tells them what happens to the page.

use std::collections::VecDeque;
use std::rc::Rc;

use benben_model::page::{Absence, FromPage, Site, ToPage};
use benben_model::{Code, Failure, Remedy};
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedSender};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{BroadcastChannel, EventTarget, Window, WorkerOptions, WorkerType};

use super::messages::{Broadcast, CHANNEL, FromWorker, JobName, Start, ToWorker, listen, to_json};
use super::{JOBS_WORKER, NODE_WORKER, system};
use crate::election::TabId;
use crate::jobs::Outcome;

const SCRIPT: &str = "worker.js";
/// How long a worker that has crashed, or could not be fetched, is left alone.
const PAUSE_MS: u32 = 2000;

enum Message {
    Page(FromPage),
    FromNode(FromWorker),
    FromJobs(ToWorker),
    NodeCrashed,
    JobsCrashed,
    Opened,
    Closed,
    VisibilityChanged,
    Online,
}

/// Starts a guest. `deliver` hears its node, and the result speaks to it.
pub fn connect(
    window: Window,
    site: Site,
    page_url: String,
    deliver: Rc<dyn Fn(ToPage)>,
) -> Rc<dyn Fn(FromPage)> {
    let (inbox, mut messages) = mpsc::unbounded();
    // A page that is left may be kept, and shown again by the Back button.
    on(&window, "pagehide", &inbox, || Message::Closed).forget();
    on(&window, "pageshow", &inbox, || Message::Opened).forget();
    on(&window, "visibilitychange", &inbox, || Message::VisibilityChanged).forget();
    on(&window, "online", &inbox, || Message::Online).forget();
    let mut guest = Guest {
        window,
        start: Start { tab: TabId(0), site, page_url },
        deliver,
        inbox: inbox.clone(),
        channel: BroadcastChannel::new(CHANNEL).expect_throw("page.js has looked for it"),
        node: None,
        jobs: None,
        running: VecDeque::new(),
        is_here: false,
    };
    guest.open();
    wasm_bindgen_futures::spawn_local(async move {
        while let Some(message) = messages.next().await {
            guest.handle(message);
        }
    });
    Rc::new(move |message| _ = inbox.unbounded_send(Message::Page(message)))
}

struct Guest {
    window: Window,
    start: Start,
    deliver: Rc<dyn Fn(ToPage)>,
    inbox: UnboundedSender<Message>,
    channel: BroadcastChannel,
    node: Option<Worker>,
    jobs: Option<Worker>,
    /// The jobs that the second worker has been given, and does in order.
    running: VecDeque<JobName>,
    is_here: bool,
}

impl Guest {
    fn handle(&mut self, message: Message) {
        match message {
            Message::Page(message) if self.is_here => self.tell_node(&ToWorker::Page(message)),
            Message::Page(message) => refuse(message).into_iter().for_each(&*self.deliver),
            Message::FromNode(FromWorker::Page(message)) => self.tell_page(message),
            Message::FromNode(job @ FromWorker::Job(name, _)) => {
                self.running.push_back(name);
                self.jobs().post(&job);
            }
            Message::FromJobs(outcome) => {
                self.running.pop_front();
                self.tell_node(&outcome);
            }
            Message::NodeCrashed => {
                self.close();
                let inbox = self.inbox.clone();
                Timeout::new(PAUSE_MS, move || _ = inbox.unbounded_send(Message::Opened)).forget();
            }
            Message::JobsCrashed => self.fail_jobs(),
            Message::Opened => self.open(),
            Message::Closed => self.close(),
            Message::VisibilityChanged => {
                if self.window.document().is_some_and(|document| !document.hidden()) {
                    self.tell_node(&ToWorker::Shown);
                }
            }
            Message::Online => self.tell_node(&ToWorker::Online),
        }
    }

    fn open(&mut self) {
        if self.node.is_none() {
            self.start.tab = TabId(u64::from_le_bytes(system::random()));
            let crashed = || Message::NodeCrashed;
            self.node = Some(Worker::start(NODE_WORKER, &self.inbox, Message::FromNode, crashed));
            self.tell_node(&ToWorker::Start(self.start.clone()));
        }
    }

    fn close(&mut self) {
        (self.node, self.jobs) = (None, None);
        self.running.clear();
        let _ = self.channel.post_message(&to_json(&Broadcast::Closed(self.start.tab)));
        self.tell_page(ToPage::Away(Absence::Reconnecting));
    }

    fn jobs(&mut self) -> &Worker {
        self.jobs.get_or_insert_with(|| {
            Worker::start(JOBS_WORKER, &self.inbox, Message::FromJobs, || Message::JobsCrashed)
        })
    }

    /// The node tries a bot again later, which starts another worker.
    fn fail_jobs(&mut self) {
        self.jobs = None;
        while let Some(name) = self.running.pop_front() {
            let message = "the work could not be done; the browser's console says why";
            let failure = Failure::new(Code::DAEMON, message).with_remedy(Remedy::Retry);
            self.tell_node(&ToWorker::JobDone(name, Outcome::Failed(failure)));
        }
    }

    fn tell_node(&self, message: &ToWorker) {
        if let Some(node) = &self.node {
            node.post(message);
        }
    }

    fn tell_page(&mut self, message: ToPage) {
        match message {
            ToPage::Here(_) => {
                self.is_here = true;
                // It is fetched now, since the server may be gone by the time a bot must think.
                self.jobs();
            }
            // It is no news, and must not hide a reason that the page is showing.
            ToPage::Away(Absence::Reconnecting) if !self.is_here => return,
            ToPage::Away(_) => self.is_here = false,
            _ => {}
        }
        (self.deliver)(message);
    }
}

/// The answer to a message for a node that is away.
pub fn refuse(message: FromPage) -> Option<ToPage> {
    let FromPage::Ask(number, _) = message else { return None };
    let failure = Failure::new(Code::DAEMON, "the page is reconnecting; try again in a moment");
    Some(ToPage::Failure(number, failure.with_remedy(Remedy::Retry)))
}

/// A worker that runs the page's own module. Dropping it ends it.
struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    fn start<T: DeserializeOwned + 'static>(
        name: &str,
        inbox: &UnboundedSender<Message>,
        heard: fn(T) -> Message,
        crashed: fn() -> Message,
    ) -> Self {
        let options = WorkerOptions::new();
        options.set_name(name);
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(SCRIPT, &options)
            .expect_throw("a script that cannot be run is reported as an event");
        // It is compiled already, so nothing is downloaded twice.
        let _ = worker.post_message(&wasm_bindgen::module());
        let sender = inbox.clone();
        let _listeners = [
            listen(&worker, move |message| _ = sender.unbounded_send(heard(message))),
            on(&worker, "error", inbox, crashed),
        ];
        Self { worker, _listeners }
    }

    fn post(&self, message: &impl Serialize) {
        let _ = self.worker.post_message(&to_json(message));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn on(
    target: &EventTarget,
    event: &'static str,
    inbox: &UnboundedSender<Message>,
    message: fn() -> Message,
) -> EventListener {
    let inbox = inbox.clone();
    EventListener::new(target, event, move |_| _ = inbox.unbounded_send(message()))
}
