//! Signed address records, which the DHT of hubs holds under each player's peer id.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use libp2p::core::{PeerRecord, SignedEnvelope};
use libp2p::identity::Keypair;
use libp2p::kad::store::{MemoryStore, MemoryStoreConfig, RecordStore};
use libp2p::kad::{self, Record, RecordKey};
use libp2p::{Multiaddr, PeerId};

use crate::behaviour::DHT_PROTOCOL;

const MAX_RECORDS: usize = 16_384;
const MAX_RECORD_BYTES: usize = 4096;
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);
/// A player knows few hubs, and libp2p makes room for 256 full buckets at once.
const PLAYER_BUCKET_SIZE: NonZeroUsize = NonZeroUsize::MIN.saturating_add(7);

/// Only hubs are in routing tables, so no query ever dials a player.
pub(crate) fn behaviour(me: PeerId, is_hub: bool) -> kad::Behaviour<MemoryStore> {
    let mut config = kad::Config::new(DHT_PROTOCOL);
    config
        .set_kbucket_inserts(kad::BucketInserts::Manual)
        .set_record_filtering(kad::StoreInserts::FilterBoth)
        .set_query_timeout(QUERY_TIMEOUT)
        .set_caching(kad::Caching::Disabled)
        .set_periodic_bootstrap_interval(None)
        .set_replication_interval(None);
    if is_hub {
        // A hub has nothing to publish, and that job would hoard every key that a stranger sends.
        config.set_publication_interval(None);
    } else {
        config.set_kbucket_size(PLAYER_BUCKET_SIZE);
    }
    let store = MemoryStoreConfig {
        max_records: MAX_RECORDS,
        max_value_bytes: MAX_RECORD_BYTES,
        max_provided_keys: 0,
        ..Default::default()
    };
    let mut kad = kad::Behaviour::with_config(me, MemoryStore::with_config(me, store), config);
    kad.set_mode(Some(if is_hub { kad::Mode::Server } else { kad::Mode::Client }));
    kad
}

pub(crate) fn key(peer: PeerId) -> RecordKey {
    peer.to_bytes().into()
}

pub(crate) fn write(keys: &Keypair, addresses: Vec<Multiaddr>) -> Option<Record> {
    let signed = PeerRecord::new(keys, addresses).ok()?.into_signed_envelope();
    Some(Record::new(key(keys.public().to_peer_id()), signed.into_protobuf_encoding()))
}

/// The contents of a record, if the peer that it is filed under signed it.
pub(crate) fn read(record: &Record) -> Option<PeerRecord> {
    let envelope = SignedEnvelope::from_protobuf_encoding(&record.value).ok()?;
    let signed = PeerRecord::from_signed_envelope(envelope).ok()?;
    (key(signed.peer_id()) == record.key).then_some(signed)
}

/// Stores a genuine record if there is room. One that comes from its signer is the latest, whatever
/// the signer's clock says. Anybody else's must be no older than the one held.
pub(crate) fn keep(store: &mut MemoryStore, record: Record, from: PeerId) {
    let sequence = |record: &Record| read(record).map(|signed| signed.seq());
    let held = store.get(&record.key).and_then(|held| sequence(&held));
    let is_own = record.key == key(from);
    let is_fresh = sequence(&record).is_some_and(|fresh| is_own || Some(fresh) >= held);
    if is_fresh && store.put(record.clone()).is_err() {
        let now = Instant::now();
        store.retain(|_, held| !held.is_expired(now));
        let _ = store.put(record);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_counts_only_under_the_name_of_its_signer() {
        let [own, other] = [1, 2].map(|seed| Keypair::ed25519_from_bytes([seed; 32]).unwrap());
        let genuine = write(&own, vec!["/ip4/127.0.0.1/tcp/1".parse().unwrap()]).unwrap();
        let misfiled = Record { key: genuine.key.clone(), ..write(&other, Vec::new()).unwrap() };
        let mut store = MemoryStore::new(PeerId::random());
        keep(&mut store, genuine.clone(), PeerId::random());
        keep(&mut store, misfiled, PeerId::random());
        assert_eq!(store.get(&genuine.key).unwrap().value, genuine.value);
    }

    #[test]
    fn a_record_from_a_clock_that_was_put_back_counts_only_from_its_signer() {
        let keys = Keypair::ed25519_from_bytes([1; 32]).unwrap();
        let signer = keys.public().to_peer_id();
        // A peer record of no addresses, in protobuf, with the sequence number 1.
        let payload = [&[10, 38], &signer.to_bytes()[..], &[16, 1]].concat();
        let (domain, kind) = ("libp2p-routing-state".to_owned(), b"/libp2p/routing-state-record");
        let envelope = SignedEnvelope::new(&keys, domain, kind.to_vec(), payload).unwrap();
        let early = Record::new(key(signer), envelope.into_protobuf_encoding());

        let mut store = MemoryStore::new(PeerId::random());
        keep(&mut store, write(&keys, Vec::new()).unwrap(), signer);
        for (from, is_taken) in [(PeerId::random(), false), (signer, true)] {
            keep(&mut store, early.clone(), from);
            assert_eq!(store.get(&early.key).unwrap().value == early.value, is_taken);
        }
    }

    #[test]
    fn only_an_expired_record_gives_up_its_place() {
        let [old, new, last] = [1, 2, 3].map(|seed| {
            write(&Keypair::ed25519_from_bytes([seed; 32]).unwrap(), Vec::new()).unwrap()
        });
        let config = MemoryStoreConfig { max_records: 1, ..Default::default() };
        let mut store = MemoryStore::with_config(PeerId::random(), config);
        keep(&mut store, Record { expires: Some(Instant::now()), ..old }, PeerId::random());
        keep(&mut store, new.clone(), PeerId::random());
        keep(&mut store, last, PeerId::random());
        assert_eq!(Vec::from_iter(store.records().map(|held| held.key.clone())), [new.key]);
    }
}
