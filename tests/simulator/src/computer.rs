//! One computer: its disk, its clocks and its daemon.

use benben_protocol::entry::Verified;
use benben_protocol::table::{Effect, Notes, Table};
use benben_protocol::{Identity, Millis, Now, PlayerKey};

use crate::Dice;

const THOUSAND: u64 = 1000;
/// Some time in 2027, in milliseconds since 1970.
const WALL_ORIGIN: u64 = 1_800_000_000_000;

/// What survives a crash.
#[derive(Clone, Debug, Default)]
pub(crate) struct Disk {
    pub(crate) entries: Vec<Verified>,
    pub(crate) notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    On,
    /// The daemon keeps its memory, and its clocks run on.
    Asleep,
    Off,
}

#[derive(Debug)]
pub(crate) struct Computer {
    pub(crate) identity: Identity,
    pub(crate) key: PlayerKey,
    pub(crate) table: Option<Table>,
    pub(crate) disk: Disk,
    pub(crate) power: Power,
    pub(crate) clocks: Clocks,
    /// Only computers on one island can reach each other.
    pub(crate) island: usize,
    /// Counts the daemon's starts, so that it gets no answer to what an earlier one asked.
    pub(crate) life: u32,
    /// The daemon crashes after this many more effects.
    pub(crate) fuse: Option<u64>,
    /// The daemon stops for good rather than let out an entry of this kind.
    pub(crate) withholds: Option<&'static str>,
    pub(crate) is_honest: bool,
    /// The warnings and the blame that the daemon has given out.
    pub(crate) notices: Vec<Effect>,
}

impl Computer {
    pub(crate) fn new(dice: &mut Dice) -> Self {
        let identity = Identity::from_secret(&dice.bytes());
        Self {
            key: identity.key(),
            identity,
            table: None,
            disk: Disk::default(),
            power: Power::On,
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
            notices: Vec::new(),
        }
    }

    /// Whether the daemon runs, and has a game that is not played by file.
    pub(crate) fn is_online(&self) -> bool {
        self.power == Power::On && self.table.as_ref().and_then(Table::channel).is_some()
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
