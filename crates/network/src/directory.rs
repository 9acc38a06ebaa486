//! Signed address records, which the DHT of hubs holds under each player's peer id.

use libp2p::core::{PeerRecord, SignedEnvelope};
use libp2p::identity::Keypair;
use libp2p::kad::{Record, RecordKey};
use libp2p::{Multiaddr, PeerId};

pub(crate) fn key(peer: PeerId) -> RecordKey {
    peer.to_bytes().into()
}

pub(crate) fn write(keys: &Keypair, addresses: Vec<Multiaddr>) -> Option<Record> {
    let signed = PeerRecord::new(keys, addresses).ok()?.into_signed_envelope();
    Some(Record::new(key(keys.public().to_peer_id()), signed.into_protobuf_encoding()))
}

/// The contents of a record, if the peer that it is filed under signed it.
pub(crate) fn read(record: &Record) -> Option<PeerRecord> {
    let signed = PeerRecord::from_signed_envelope(
        SignedEnvelope::from_protobuf_encoding(&record.value).ok()?,
    )
    .ok()?;
    (key(signed.peer_id()) == record.key).then_some(signed)
}
