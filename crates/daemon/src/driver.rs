//! The thread that runs the node: it gives it inputs and the time, and carries out its outputs.

use std::sync::mpsc::Receiver;

use benben_api::view::DaemonStatus;
use benben_api::{Code, Failure};
use benben_driver::Swarm;
use benben_network::Network;
use benben_node::work::{self, Work};
use benben_node::{Change, Input, Node, Output, Severity, WriteId};
use benben_protocol::Millis;
use benben_relay::Sockets;

use crate::clients::Clients;
use crate::clock::Epoch;
use crate::disk::Disk;
use crate::inbox::{Inbox, Message};
use crate::metrics::Metrics;
use crate::notify::Notifier;
use crate::upkeep::Upkeep;
use crate::workers;

/// Messages that have queued up share one write to disk, up to this many.
const MESSAGES_PER_WRITE: usize = 256;
/// How long a daemon that is stopping waits for its last letters to be posted.
const LAST_LETTERS: Millis = Millis::seconds(3);

pub(crate) struct Driver {
    node: Node<Disk>,
    epoch: Epoch,
    swarm: Swarm,
    relays: Sockets,
    clients: Clients,
    upkeep: Upkeep,
    notifier: Notifier,
    metrics: Metrics,
    inbox: Inbox,
}

impl Driver {
    pub(crate) fn new(
        node: Node<Disk>,
        epoch: Epoch,
        network: Network,
        relays: Sockets,
        notifier: Notifier,
        metrics: Metrics,
        inbox: Inbox,
    ) -> Self {
        let (swarm, upkeep) = (Swarm::new(network), Upkeep::new(inbox.clone()));
        let clients = Clients::default();
        let mut driver =
            Self { node, epoch, swarm, relays, clients, upkeep, notifier, metrics, inbox };
        driver.carry_out();
        driver
    }

    pub(crate) fn status(&self) -> DaemonStatus {
        self.node.status()
    }

    /// Returns when it is told to stop, or when the network has failed.
    pub(crate) fn run(&mut self, messages: &Receiver<Message>) -> Result<(), Failure> {
        loop {
            let node_wake = self.node.next_wake();
            let wake = node_wake.into_iter().fold(self.upkeep.next_wake(), Ord::min);
            let first = messages.recv_timeout((wake - self.epoch.now().steady).into());
            for message in first.into_iter().chain(messages.try_iter()).take(MESSAGES_PER_WRITE) {
                match message {
                    Message::Stop => return Ok(()),
                    Message::Network(benben_network::Event::Crashed) => {
                        let message = "the network failed; start the daemon again";
                        return Err(Failure::new(Code::DAEMON, message));
                    }
                    other => self.take(other),
                }
            }
            self.carry_out();
            // Only now, so that nothing that is merely due comes between a move and its peers.
            let now = self.epoch.now();
            if node_wake.is_some_and(|wake| wake <= now.steady) {
                self.node.handle(now, Input::Tick);
                self.carry_out();
            }
            self.upkeep.handle_time(&mut self.node.archive_mut().0, now.steady);
        }
    }

    /// Closes the store, and hands back the network and the relays to be stopped.
    pub(crate) fn close(mut self, messages: &Receiver<Message>) -> (Network, Sockets) {
        self.carry_out();
        self.node.handle(self.epoch.now(), Input::Stop);
        self.carry_out();
        self.finish_sending(messages);
        if let Err(error) = self.node.into_archive().0.close() {
            tracing::warn!("the next start will check the store: {error}");
        }
        (self.swarm.into_network(), self.relays)
    }

    /// Goes on hearing relays and peers, but no client, while a letter is about to leave.
    fn finish_sending(&mut self, messages: &Receiver<Message>) {
        let deadline = self.epoch.now().steady + LAST_LETTERS;
        while self.node.is_sending() && self.epoch.now().steady < deadline {
            let wake = self.node.next_wake().map_or(deadline, |wake| wake.min(deadline));
            let message = messages.recv_timeout((wake - self.epoch.now().steady).into());
            if let Ok(message @ (Message::Relay(_) | Message::Network(_))) = message {
                self.take(message);
            }
            self.node.handle(self.epoch.now(), Input::Tick);
            self.carry_out();
        }
    }

    fn take(&mut self, message: Message) {
        let input = match message {
            Message::Call(client, call, sink) => {
                self.clients.add(client, sink);
                Input::Call(client, call)
            }
            Message::ClientGone(client) => {
                self.clients.remove(client);
                Input::ClientGone(client)
            }
            Message::Network(event) => {
                let Some(event) = self.swarm.translate(event) else { return };
                Input::Network(event)
            }
            Message::Relay(arrival) => Input::Relay(arrival.take()),
            Message::JobDone(job, done) => {
                self.upkeep.note_job_done(job);
                Input::JobDone(job, done)
            }
            Message::Audited(output) => {
                return self.upkeep.continue_audit(&mut self.node.archive_mut().0, output);
            }
            Message::Stop => Input::Stop,
        };
        self.node.handle(self.epoch.now(), input);
    }

    fn carry_out(&mut self) {
        while let Some(output) = self.node.poll() {
            let store = &mut self.node.archive_mut().0;
            match output {
                Output::Write(write, changes) => self.write(write, &changes),
                Output::ClearRestored => {
                    store.clear_doubt().unwrap_or_else(|error| tracing::error!("{error}"));
                }
                Output::Network(command) => self.swarm.send(command),
                Output::Relay(command) => self.relays.command(command),
                Output::Reply(client, result) => self.clients.reply(client, result),
                Output::Event(clients, event) => self.clients.tell(&clients, &event),
                Output::Notify(notification) => self.notifier.notify(&notification),
                Output::StartJob(job, Work::Think(thought)) => {
                    workers::spawn_job(&self.inbox, job, || workers::think(thought));
                }
                Output::StartJob(job, Work::ReadRecord(text)) => {
                    workers::spawn_background_job(&self.inbox, job, move || {
                        work::read_record(&text)
                    });
                }
                Output::StartJob(job, Work::Check) => self.upkeep.check(store, job),
                Output::Log(Severity::Warning, message) => tracing::warn!("{message}"),
                Output::Log(Severity::Error, message) => tracing::error!("{message}"),
            }
        }
        self.metrics.follow(self.node.stats());
    }

    /// The sync is made here, so that a move costs no change of thread.
    fn write(&mut self, write: WriteId, changes: &[Change]) {
        let result = self.node.archive_mut().write(changes);
        self.metrics.count_write(changes, result.is_ok());
        let now = self.epoch.now();
        self.upkeep.note_write(now.steady);
        self.node.handle(now, Input::Written(write, result));
    }
}
