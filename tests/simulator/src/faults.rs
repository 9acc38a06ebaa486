//! What goes wrong with honest computers.

use benben_protocol::Millis;
use benben_protocol::table::{Notes, Table};

use crate::computer::Power;
use crate::network::Weather;
use crate::{Violation, World};

const DAY_MILLIS: i64 = 86_400_000;

impl World {
    /// Kills a daemon. Only its disk is left.
    pub fn crash(&mut self, who: usize) {
        let computer = &mut self.computers[who];
        (computer.table, computer.power, computer.fuse) = (None, Power::Off, None);
        computer.life += 1;
        self.reconnect();
    }

    /// Closes a laptop.
    pub fn sleep(&mut self, who: usize) {
        if self.computers[who].power == Power::On {
            self.computers[who].power = Power::Asleep;
            self.reconnect();
        }
    }

    /// Opens a laptop, or starts a daemon from its disk.
    pub fn revive(&mut self, who: usize) {
        let now = self.now(who);
        let computer = &mut self.computers[who];
        computer.power = Power::On;
        let disk = computer.disk.clone();
        let table = match computer.table.take() {
            Some(table) => Ok(table),
            None => Table::load(computer.identity.clone(), disk.entries, disk.notes, now),
        };
        match table {
            Ok(table) => self.install(who, table),
            Err(error) => self.audit.report(Violation::Unloadable(who, error)),
        }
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
    }

    /// Starts a daemon from a backup that holds only the first entries that it stored.
    pub fn restore(&mut self, who: usize, entries: usize) {
        self.crash(who);
        let disk = &mut self.computers[who].disk;
        disk.entries.truncate(entries);
        let mut notes = Notes::new(disk.notes.access);
        (notes.hubs, notes.doubtful) = (disk.notes.hubs.clone(), true);
        disk.notes = notes;
        self.revive(who);
    }

    /// Makes one thing go wrong, or right again, and names it.
    pub(crate) fn strike(&mut self, may_restore: bool) -> Option<&'static str> {
        let who = self.dice.below(self.computers.len());
        Some(match self.dice.below(9) {
            0 => {
                self.weather = Weather {
                    loss_percent: self.dice.within(0..60),
                    repeat_percent: self.dice.within(0..20),
                    longest_delay: Millis(self.dice.within(10..1500)),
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
                "sleep"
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
            _ if may_restore && self.is_backed_up_by_all(who) => {
                let entries = 1 + self.dice.below(self.computers[who].disk.entries.len());
                self.restore(who, entries);
                "restore"
            }
            _ => return None,
        })
    }

    /// Ends every fault, and stops the cheats' daemons.
    pub(crate) fn heal(&mut self) {
        self.weather = Weather::CALM;
        for computer in &mut self.computers {
            (computer.island, computer.fuse) = (0, None);
        }
        for who in 0..self.computers.len() {
            if self.computers[who].is_honest { self.revive(who) } else { self.crash(who) }
        }
    }

    /// A restored home learns what it signed from whoever answers first. No protocol can save it
    /// if that peer never saw the entry, so only this case carries a promise.
    fn is_backed_up_by_all(&self, who: usize) -> bool {
        let mut signed = self.audit.signed.iter().filter(|(signer, _)| *signer == who);
        let has_friend = self.honest_ledgers().any(|(peer, _)| peer != who);
        has_friend
            && signed.all(|(_, entry)| {
                self.computers.iter().all(|peer| peer.disk.entries.contains(entry))
            })
    }
}
