//! What goes wrong with honest computers.

use benben_node::{Change, Input};
use benben_protocol::Millis;
use benben_protocol::table::Table;

use crate::World;
use crate::computer::Power;
use crate::network::Weather;

const DAY_MILLIS: i64 = 86_400_000;

impl World {
    /// Kills a daemon. Only its disk is left, which may or may not have the write under way.
    pub fn crash(&mut self, who: usize) {
        if self.dice.percent(50) {
            self.end_write(who);
        }
        let computer = &mut self.computers[who];
        if let Some(daemon) = computer.daemon.take() {
            computer.idle_disk = daemon.node.into_archive();
        }
        computer.power = Power::Off;
        computer.fuse = None;
        computer.life += 1;
        self.hang_up(who);
        self.reconnect();
    }

    /// Stops a daemon as its owner would.
    pub fn stop(&mut self, who: usize) {
        self.give(who, Input::Stop);
        while let Some(input) = self.end_write(who) {
            self.give(who, input);
        }
        self.crash(who);
    }

    /// Closes a laptop, or freezes a process.
    pub fn sleep(&mut self, who: usize) {
        if self.computers[who].power == Power::On {
            self.computers[who].power = Power::Asleep;
            self.reconnect();
        }
    }

    /// Opens a laptop, or starts a daemon from its disk.
    pub fn revive(&mut self, who: usize) {
        if self.computers[who].daemon.is_none() {
            self.drop_stale_links(who);
        }
        let computer = &mut self.computers[who];
        computer.power = Power::On;
        match computer.daemon.as_mut().map(|daemon| std::mem::take(&mut daemon.backlog)) {
            Some(backlog) => backlog.into_iter().for_each(|input| self.give(who, input)),
            None => self.start_daemon(who),
        }
        self.reconnect();
        self.wait(Millis::ZERO);
    }

    /// Boots a computer, which starts its steady clock again.
    pub fn reboot(&mut self, who: usize) {
        self.crash(who);
        self.computers[who].clocks.reboot(self.time);
        self.revive(who);
    }

    /// Sets a computer's system clock forward or back.
    pub fn jump_clock(&mut self, who: usize, millis: i64) {
        self.computers[who].clocks.jump(millis);
    }

    /// Moves a computer to an island. All begin on island 0.
    pub fn strand(&mut self, who: usize, island: usize) {
        self.computers[who].island = island;
        self.reconnect();
        self.wait(Millis::ZERO);
    }

    /// Has a computer's next writes fail.
    pub fn fill_disk(&mut self, who: usize, writes: u64) {
        self.computers[who].failing_writes = writes;
    }

    /// Starts a daemon from a disk that holds only the first entries that it stored.
    pub fn restore(&mut self, who: usize, entries: usize) {
        self.crash(who);
        let kept: Vec<_> =
            self.stored(who).iter().take(entries).cloned().map(Change::AddEntry).collect();
        let disk = &mut self.computers[who].idle_disk;
        disk.apply(self.game.map(Change::Forget).into_iter().chain(kept));
        disk.is_restored = true;
        self.revive(who);
    }

    /// Takes a player to their other computer. The first time, that is restored from a backup.
    pub fn change_computer(&mut self, who: usize) {
        self.stop(who);
        let computer = &mut self.computers[who];
        computer.idle_disk.is_key_shared = true;
        let other = computer.other_disk.take().unwrap_or_else(|| {
            let mut copy = computer.idle_disk.clone();
            copy.is_restored = true;
            copy
        });
        computer.other_disk = Some(std::mem::replace(&mut computer.idle_disk, other));
        self.reboot(who);
    }

    /// Makes one thing go wrong, or right again, and names it.
    pub(crate) fn strike(&mut self, may_restore: bool) -> Option<&'static str> {
        let who = self.dice.below(self.computers.len());
        let nobody_travels = self.computers.iter().all(|computer| computer.other_disk.is_none());
        Some(match self.dice.below(13) {
            0 => {
                self.network.weather = Weather {
                    loss_percent: self.dice.within(0..60),
                    repeat_percent: self.dice.within(0..20),
                    longest_delay: Millis(self.dice.within(10..1500)),
                    lag: Millis(self.dice.within(0..5000)),
                    ..self.network.weather
                };
                "bad weather"
            }
            1 | 2 => {
                for who in 0..self.computers.len() {
                    self.computers[who].island = self.dice.below(2);
                }
                self.reconnect();
                "partition"
            }
            3 | 4 => {
                self.computers[who].fuse = Some(self.dice.within(0..25));
                "crash"
            }
            5 => {
                self.sleep(who);
                "sleep or freeze"
            }
            6 => {
                let days = self.dice.within(0..5) as i64 - 2;
                self.jump_clock(who, days * DAY_MILLIS + 30_000);
                "clock jump"
            }
            7 => {
                self.reboot(who);
                "reboot"
            }
            8 => {
                let writes = self.dice.within(1..4);
                self.fill_disk(who, writes);
                "failed write"
            }
            9 => {
                self.throttle(64);
                "slow link"
            }
            10 if may_restore && nobody_travels && self.is_backed_up_by_all(who) => {
                // A host who does not play, and has forgotten who does, is looked for by nobody.
                let least = self.stored(who).iter().position(|it| it.author != self.key(who))?;
                let entries = 1 + self.dice.below(self.stored(who).len()).max(least);
                self.computers[who].failing_writes = self.dice.within(0..2);
                self.restore(who, entries);
                "restore"
            }
            11 | 12 if may_restore => self.try_other_computer().map(|_| "other computer")?,
            _ => return None,
        })
    }

    /// Ends every fault, and stops the cheats' daemons.
    pub(crate) fn heal(&mut self) {
        self.network.weather = Weather::CALM;
        self.network.relay = None;
        for computer in &mut self.computers {
            computer.island = 0;
            computer.fuse = None;
            computer.failing_writes = 0;
        }
        for who in 0..self.computers.len() {
            if self.computers[who].is_honest { self.revive(who) } else { self.crash(who) }
        }
    }

    /// Takes a player to their other computer if that is safe, and says who.
    /// One player at most has two computers, since each must find the other's moves at a peer.
    pub(crate) fn try_other_computer(&mut self) -> Option<usize> {
        let traveller = self.computers.iter().position(|computer| computer.other_disk.is_some());
        let who = traveller.unwrap_or_else(|| self.dice.below(self.computers.len()));
        let plays = self
            .table(who)
            .is_some_and(|it| it.ledger().verdict().is_some() && it.my_seat().is_some());
        (plays && self.is_backed_up_by_all(who)).then(|| {
            self.change_computer(who);
            who
        })
    }

    /// A home learns what its key has signed from whoever answers first. No protocol can save it
    /// if that peer never saw the entry, so only this case carries a promise.
    fn is_backed_up_by_all(&self, who: usize) -> bool {
        let is_at_rest = self.computers[who].daemon.as_ref().is_some_and(|it| it.write.is_none());
        let has_friend = self.honest_ledgers().any(|(peer, _)| peer != who);
        let is_withholding = self.table(who).is_some_and(Table::is_withholding);
        let peers = || (0..self.computers.len()).filter(|&peer| peer != who);
        let signed = self.audit.signed.iter().filter(|(signer, _)| *signer == who);
        is_at_rest
            && has_friend
            && !self.stored(who).is_empty()
            && (is_withholding || !self.audit.has_withheld(who, self.stored(who)))
            && signed
                .clone()
                .all(|(_, entry)| peers().all(|peer| self.stored(peer).contains(entry)))
    }
}
