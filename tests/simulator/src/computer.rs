//! One computer: its disk, its clocks and its daemon.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::{Failure, Reply};
use benben_node::{Change, ClientId, Config, Input, MemoryArchive, Node, Notification, WriteId};
use benben_protocol::{Identity, Millis, Name, Now, PlayerKey, Topic};

use crate::Dice;

const THOUSAND: u64 = 1000;
/// Some time in 2027, in milliseconds since 1970.
pub(crate) const WALL_ORIGIN: u64 = 1_800_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    On,
    /// Asleep or frozen. The daemon keeps its memory, and its clocks run on.
    Asleep,
    Off,
}

/// A write that the disk has yet to finish.
#[derive(Debug)]
pub(crate) struct Write {
    pub(crate) id: WriteId,
    pub(crate) changes: Vec<Change>,
    /// Whether the player had asked for a timeout, so that a vote in it is theirs.
    pub(crate) is_claim: bool,
    pub(crate) is_withheld: bool,
}

/// All that a crash loses.
pub(crate) struct Daemon {
    pub(crate) node: Node<MemoryArchive>,
    pub(crate) write: Option<Write>,
    pub(crate) topics: BTreeSet<Topic>,
    pub(crate) wanted: BTreeSet<usize>,
    /// What has come while it was asleep.
    pub(crate) backlog: Vec<Input>,
    pub(crate) calls: BTreeSet<ClientId>,
    pub(crate) claim: Option<ClientId>,
    pub(crate) alarm: Option<Millis>,
}

pub(crate) struct Computer {
    pub(crate) identity: Identity,
    pub(crate) key: PlayerKey,
    pub(crate) config: Config,
    pub(crate) daemon: Option<Daemon>,
    /// The disk while no daemon has it.
    pub(crate) idle_disk: MemoryArchive,
    /// The disk of the owner's other computer, which has the same key and is switched off.
    pub(crate) other_disk: Option<MemoryArchive>,
    /// The longest that a write takes.
    pub(crate) write_time: Millis,
    /// How many of the next writes fail.
    pub(crate) failing_writes: u64,
    pub(crate) power: Power,
    pub(crate) clocks: Clocks,
    /// Only computers on one island can reach each other.
    pub(crate) island: usize,
    /// Counts the daemon's starts, so that it gets nothing that was meant for an earlier one.
    pub(crate) life: u32,
    /// The daemon crashes after this many more outputs.
    pub(crate) fuse: Option<u64>,
    /// The daemon stops rather than let out an entry of this kind.
    pub(crate) withholds: Option<&'static str>,
    pub(crate) is_honest: bool,
    pub(crate) bots_resign: bool,
    pub(crate) replies: BTreeMap<ClientId, Result<Reply, Failure>>,
    pub(crate) notifications: Vec<Notification>,
    pub(crate) log: Vec<String>,
}

impl Computer {
    pub(crate) fn new(number: usize, dice: &mut Dice) -> Self {
        let identity = Identity::from_secret(&dice.bytes());
        Self {
            key: identity.key(),
            identity,
            config: Config::new(Name::lossy(&format!("Player {number}"))),
            daemon: None,
            idle_disk: MemoryArchive::default(),
            other_disk: None,
            write_time: Millis::ZERO,
            failing_writes: 0,
            power: Power::Off,
            clocks: Clocks {
                epoch: 0,
                booted: Millis::ZERO,
                pace: dice.within(THOUSAND - 3..THOUSAND + 4),
                wall_origin: WALL_ORIGIN + dice.within(0..86_400_000),
            },
            island: 0,
            life: 0,
            fuse: None,
            withholds: None,
            is_honest: true,
            bots_resign: false,
            replies: BTreeMap::new(),
            notifications: Vec::new(),
            log: Vec::new(),
        }
    }

    pub(crate) fn is_hub(&self) -> bool {
        self.config.quotas.is_some()
    }

    /// What would survive a crash.
    pub(crate) fn disk(&self) -> &MemoryArchive {
        self.daemon.as_ref().map_or(&self.idle_disk, |daemon| daemon.node.archive())
    }

    pub(crate) fn disk_mut(&mut self) -> &mut MemoryArchive {
        self.daemon.as_mut().map_or(&mut self.idle_disk, |daemon| daemon.node.archive_mut())
    }

    /// Counts down to the crash, and says whether it comes now.
    pub(crate) fn burn_fuse(&mut self) -> bool {
        let is_burnt = self.fuse == Some(0);
        self.fuse = self.fuse.and_then(|left| left.checked_sub(1));
        is_burnt
    }
}

#[derive(Debug)]
pub(crate) struct Clocks {
    epoch: u64,
    booted: Millis,
    /// How many milliseconds these clocks count in a true second.
    pace: u64,
    wall_origin: u64,
}

impl Clocks {
    pub(crate) fn read(&self, time: Millis) -> Now {
        Now {
            epoch: self.epoch,
            steady: Millis((time - self.booted).0 * self.pace / THOUSAND),
            wall: Millis(self.wall_origin + time.0 * self.pace / THOUSAND),
        }
    }

    /// The true time at which the steady clock reads `steady`.
    pub(crate) fn when(&self, steady: Millis) -> Millis {
        self.booted + Millis(steady.0.saturating_mul(THOUSAND).div_ceil(self.pace))
    }

    pub(crate) fn reboot(&mut self, time: Millis) {
        (self.epoch, self.booted) = (self.epoch + 1, time);
    }

    pub(crate) fn jump(&mut self, millis: i64) {
        self.wall_origin = self.wall_origin.saturating_add_signed(millis);
    }
}
