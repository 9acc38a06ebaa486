//! Reading this computer's clocks.

use std::time::SystemTime;

use benben_node::{Archive, Change, Keyspace};
use benben_platform::clock::{self, boot_id};
use benben_protocol::{Millis, Now};
use serde::{Deserialize, Serialize};

use crate::disk::Disk;

const SETTING: &[u8] = b"epoch";

/// One run of the steady clock. It lasts through restarts of the daemon, until the next boot.
///
/// It counts from when a home first ran in this boot, and not from the boot itself. Otherwise a
/// home that moved to another computer would take all of that one's uptime as time gone by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Epoch {
    boot: Option<String>,
    number: u64,
    origin: Millis,
}

impl Epoch {
    /// A disk that cannot be read or written costs only certainty: the next start is a new epoch.
    pub(crate) fn of(disk: &mut Disk) -> Self {
        let bytes = disk.get(Keyspace::Settings, SETTING).unwrap_or_default();
        let stored = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let epoch = Self::resume(stored.clone());
        if stored.as_ref() != Some(&epoch)
            && let Ok(bytes) = serde_json::to_vec(&epoch)
        {
            let _ = disk.write(&[Change::Put(Keyspace::Settings, SETTING.to_vec(), bytes)]);
        }
        epoch
    }

    /// Goes on with the epoch that was stored, if it belongs to this boot.
    fn resume(stored: Option<Self>) -> Self {
        let (boot, origin) = (boot_id(), uptime());
        let is_running = |old: &Self| boot.is_some() && old.boot == boot && old.origin <= origin;
        let number = getrandom::u64().unwrap_or(wall().0);
        stored.filter(is_running).unwrap_or(Self { boot, number, origin })
    }

    pub(crate) fn now(&self) -> Now {
        Now { epoch: self.number, steady: uptime() - self.origin, wall: wall() }
    }
}

fn uptime() -> Millis {
    clock::uptime().into()
}

fn wall() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_epoch_outlasts_the_daemon_but_not_the_boot() {
        let first = Epoch::resume(None);
        assert_eq!(Epoch::resume(Some(first.clone())), first);

        let elsewhere = Epoch { boot: Some("another".into()), origin: Millis::ZERO, ..first };
        let next = Epoch::resume(Some(elsewhere));
        assert_ne!(next.number, first.number);
        assert!(next.origin >= first.origin);
    }
}
