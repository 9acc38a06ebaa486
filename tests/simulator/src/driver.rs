//! Driving each node: giving it inputs, and carrying out its outputs on a fake disk and network.

use benben_bots::Decision;
use benben_model::{Code, Failure};
use benben_node::work::{self, Done, Work};
use benben_node::{Change, Input, Node, Output, WriteId};
use benben_protocol::Millis;
use benben_protocol::entry::Verified;
use benben_protocol::table::Table;

use crate::computer::{Daemon, Power, Write};
use crate::players::choose;
use crate::world::Event;
use crate::{Violation, World};

const LONGEST_JOB_MS: u64 = 300;

impl World {
    pub(crate) fn start_daemon(&mut self, who: usize) {
        let (now, seed) = (self.now(who), self.dice.bytes());
        let computer = &mut self.computers[who];
        let disk = std::mem::take(&mut computer.idle_disk);
        match Node::start(computer.identity.clone(), computer.config.clone(), &seed, disk, now) {
            Ok(node) => {
                let (topics, wanted, backlog, calls) = Default::default();
                let (write, claim, alarm) = (None, None, None);
                computer.daemon =
                    Some(Daemon { node, write, topics, wanted, backlog, calls, claim, alarm });
                self.carry_out(who);
            }
            Err(failure) => self.audit.report(Violation::Unloadable(who, failure.message)),
        }
    }

    pub(crate) fn give(&mut self, who: usize, input: Input) {
        let (now, computer) = (self.now(who), &mut self.computers[who]);
        let Some(daemon) = &mut computer.daemon else { return };
        if computer.power == Power::On {
            daemon.node.handle(now, input);
            self.carry_out(who);
        } else {
            daemon.backlog.push(input);
        }
    }

    /// Gives a daemon an input a little later, unless it has stopped by then.
    pub(crate) fn give_later(&mut self, who: usize, delay: Millis, input: Input) {
        self.schedule(delay, Event::Input { who, life: self.computers[who].life, input });
    }

    pub(crate) fn carry_out(&mut self, who: usize) {
        loop {
            let computer = &mut self.computers[who];
            let Some(daemon) = &mut computer.daemon else { return };
            let Some(output) = daemon.node.poll() else {
                let alarm = daemon.node.next_wake().map(|steady| computer.clocks.when(steady));
                daemon.alarm = alarm.map(|alarm| alarm.max(self.time + Millis(1)));
                return;
            };
            match output {
                Output::Write(id, changes) => self.begin_write(who, id, changes),
                Output::ClearRestored => daemon.node.archive_mut().is_restored = false,
                Output::Network(command) => self.send(who, command),
                Output::Relay(command) => self.use_socket(who, command),
                Output::Reply(client, reply) => {
                    daemon.claim.take_if(|claim| *claim == client);
                    if !daemon.calls.remove(&client) {
                        self.audit.report(Violation::AnsweredTwice(who));
                    }
                    computer.replies.insert(client, reply);
                }
                Output::Event(..) => {}
                Output::Notify(notification) => computer.notifications.push(notification),
                Output::StartJob(job, work) => {
                    let (done, delay) = (self.work(who, work), self.dice.within(1..LONGEST_JOB_MS));
                    self.give_later(who, Millis(delay), Input::JobDone(job, done));
                }
                Output::Log(_, message) => computer.log.push(message),
            }
            if self.computers[who].burn_fuse() {
                return self.crash(who);
            }
        }
    }

    /// Ends the write that is under way, and gives what the node is to be told.
    pub(crate) fn end_write(&mut self, who: usize) -> Option<Input> {
        let computer = &mut self.computers[who];
        let write = computer.daemon.as_mut()?.write.take()?;
        if computer.failing_writes > 0 {
            computer.failing_writes -= 1;
            return Some(Input::Written(
                write.id,
                Err(Failure::new(Code::STORAGE, "the disk is full")),
            ));
        }
        let table = self.game.and_then(|game| computer.daemon.as_ref()?.node.table(game));
        if let Some(table) = table {
            let entries =
                entries(&write.changes).filter(|entry| entry.game_id() == table.ledger().id());
            let signer = computer.is_honest.then_some(who);
            self.audit.note_durable(signer, table, entries, &write, self.time);
        }
        computer.disk_mut().apply(write.changes);
        let computer = &self.computers[who];
        if let Some(table) = self.game.and_then(|game| computer.daemon.as_ref()?.node.table(game))
            && computer.is_honest
            && table.ledger().status().is_over()
            && !table.is_withholding()
            && table.ledger().entries().all(|entry| self.stored(who).contains(entry))
        {
            self.audit.watch_result(table.ledger(), &self.computers);
        }
        Some(Input::Written(write.id, Ok(())))
    }

    fn begin_write(&mut self, who: usize, id: WriteId, changes: Vec<Change>) {
        let computer = &self.computers[who];
        let is_withheld =
            |it: &Verified| it.author == computer.key && Some(it.body.kind()) == computer.withholds;
        if entries(&changes).any(is_withheld) {
            return self.crash(who);
        }
        let mut is_watched = false;
        for entry in entries(&changes).filter(|entry| Some(entry.game_id()) == self.game) {
            self.audit.note_held(who, entry, &self.computers, self.time);
            is_watched = true;
        }
        if let (true, Some(game)) = (is_watched, self.game) {
            self.audit.watch(who, game, &self.computers);
        }
        let is_withheld = self.table(who).is_some_and(Table::is_withholding);
        let (now, computer) = (self.now(who), &mut self.computers[who]);
        let Some(daemon) = &mut computer.daemon else { return };
        daemon.write = Some(Write { id, changes, is_claim: daemon.claim.is_some(), is_withheld });
        if computer.write_time > Millis::ZERO {
            let (delay, life) = (self.dice.within(0..computer.write_time.0), computer.life);
            self.schedule(Millis(delay), Event::WriteEnds { who, life });
        } else if let Some(input) = self.end_write(who)
            && let Some(daemon) = &mut self.computers[who].daemon
        {
            daemon.node.handle(now, input);
        }
    }

    fn work(&mut self, who: usize, work: Work) -> Done {
        match work {
            Work::Think(_) if self.computers[who].bots_resign => {
                Done::Decided(Some(Decision::Resign))
            }
            Work::Think(thought) => {
                Done::Decided(choose(&thought.position, None, &mut self.dice).map(Decision::Move))
            }
            Work::ReadRecord(text) => work::read_record(&text),
            Work::Check => {
                let games = self.game.map(|game| (game, Ok(self.stored(who).to_vec())));
                Done::Checked(work::check_games(games))
            }
        }
    }
}

fn entries(changes: &[Change]) -> impl Iterator<Item = &Verified> {
    changes.iter().filter_map(|change| match change {
        Change::AddEntry(entry) => Some(entry),
        _ => None,
    })
}
