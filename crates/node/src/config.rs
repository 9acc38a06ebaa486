//! What a driver tells a node about its owner and its role.

use std::collections::BTreeSet;

use benben_protocol::address::Multiaddr;
use benben_protocol::{Millis, Name, PlayerKey};

use crate::MailboxConfig;

/// A node's settings.
#[derive(Clone, Debug)]
pub struct Config {
    /// The name that the config file sets, which no call can change.
    pub name: Option<Name>,
    /// The name to use until one is chosen.
    pub default_name: Name,
    /// The hubs that the config file names.
    pub hubs: Vec<(PlayerKey, Multiaddr)>,
    /// Set if the node is a hub.
    pub quotas: Option<HubQuotas>,
    /// Whether the network looks for neighbours.
    pub discovery: bool,
    /// Whether relays are used, and which.
    pub mailbox: MailboxConfig,
    /// Whether anything is done with [`crate::Output::Notify`].
    pub notifies: bool,
    /// The process id to report.
    pub pid: u32,
}

impl Config {
    /// A player who has set nothing.
    pub fn new(default_name: Name) -> Self {
        Self {
            name: None,
            default_name,
            hubs: Vec::new(),
            quotas: None,
            discovery: false,
            mailbox: MailboxConfig::default(),
            notifies: false,
            pid: 0,
        }
    }
}

/// How much a hub keeps, and for whom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HubQuotas {
    /// Games in all.
    pub max_games: usize,
    /// Unfinished games for one key.
    pub max_games_per_peer: usize,
    /// Bytes of entries in all.
    pub max_bytes: u64,
    /// How long a game is kept after its last entry, by the time for which the hub has run.
    pub keep: Millis,
    /// The only keys that may ask for a game to be kept, unless it is empty.
    pub allowed: BTreeSet<PlayerKey>,
}
