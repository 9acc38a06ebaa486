//! Fills a stopped hub's store with open offers, for the NAT lab. Making them through daemons would
//! take a quarter of an hour.

use std::env;
use std::error::Error;
use std::path::Path;
use std::time::SystemTime;

use benben_protocol::entry::{Offer, Secret};
use benben_protocol::table::{LocalState, Table};
use benben_protocol::{Access, Identity, Millis, Name, Now, PlayerKey};
use benben_rules::Setup;
use benben_store::{Batch, Keyspace, Store};
use serde_json::json;

const GAMES_PER_HOST: u64 = 5;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let [_, store, hub, count] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: stock-hub STORE_DIRECTORY HUB_KEY GAMES".into());
    };
    let (mut store, hub) = (Store::open(Path::new(store))?, hub.parse()?);
    let wall = SystemTime::UNIX_EPOCH.elapsed()?.into();
    for serial in 0..count.parse()? {
        store.commit(kept_game(serial, hub, Now { epoch: 0, steady: Millis::ZERO, wall })?)?;
    }
    store.catch_up()?;
    Ok(store.close()?)
}

/// What a hub stores when a host asks it to keep a game.
fn kept_game(serial: u64, hub: PlayerKey, now: Now) -> Result<Batch> {
    let (host, secret) = (Identity::from_secret(&bytes(serial / GAMES_PER_HOST)), bytes(serial));
    let extras = json!({ "kept_for": host.key(), "updated_ms": now.wall });
    let offer = Offer::new(&Setup::standard("gnaqush", 2)?, Name::lossy("Ann"), Secret(secret))?;
    let table = Table::host(host, offer, Secret(secret), now)?;
    let (id, access) = (table.ledger().id(), Access::Player(Secret(secret)).to_watcher());
    let mut notes = LocalState::new(Some(access));
    notes.hubs.insert(hub);

    let mut batch = Batch::default();
    table.ledger().entries().for_each(|entry| batch.add_entry(entry));
    let saved = json!({ "notes": notes, "extras": extras });
    batch.put(Keyspace::Live, &id.0, &serde_json::to_vec(&saved)?);
    batch.put(Keyspace::Topics, &access.channel(id).topic().0, &serde_json::to_vec(&id)?);
    Ok(batch)
}

fn bytes(number: u64) -> [u8; 32] {
    let mut bytes = [1; 32];
    bytes[..8].copy_from_slice(&number.to_le_bytes());
    bytes
}
