//! TCP, QUIC and relayed circuits as one encrypted transport.

use std::time::Duration;

use libp2p::core::muxing::StreamMuxerBox;
use libp2p::core::transport::Boxed;
use libp2p::core::upgrade::Version;
use libp2p::identity::Keypair;
use libp2p::{PeerId, Transport, dns, noise, quic, relay, tcp, yamux};

use crate::NetworkError;
use crate::connections::SILENCE;

/// How long a dial may take, with its handshake.
pub(crate) const DIAL_TIMEOUT: Duration = Duration::from_secs(5);

type Parts = (Boxed<(PeerId, StreamMuxerBox)>, relay::client::Behaviour);

/// The transport, and the behaviour that opens its circuits.
pub(crate) fn new(keys: &Keypair) -> Result<Parts, NetworkError> {
    let (plain, relay_client) = by_number(keys)?;
    match dns::tokio::Transport::system(plain) {
        Ok(resolving) => Ok((resolving.boxed(), relay_client)),
        // A computer with no resolver can still play by address.
        Err(_) => by_number(keys),
    }
}

fn by_number(keys: &Keypair) -> Result<Parts, NetworkError> {
    let (circuits, relay_client) = relay::client::new(keys.public().to_peer_id());
    let streams = circuits
        .or_transport(tcp::tokio::Transport::new(tcp::Config::default()))
        .upgrade(Version::V1Lazy)
        .authenticate(noise::Config::new(keys).map_err(NetworkError::setup)?)
        .multiplex(yamux::Config::default())
        .timeout(DIAL_TIMEOUT)
        .map(|(peer, muxer), _| (peer, StreamMuxerBox::new(muxer)));
    let mut quic = quic::Config::new(keys);
    quic.handshake_timeout = DIAL_TIMEOUT;
    // Pings watch every kind of connection alike, so QUIC's own timers are only a backstop.
    quic.keep_alive_interval = SILENCE;
    quic.max_idle_timeout = 2 * SILENCE.as_millis() as u32;
    let quic = quic::tokio::Transport::new(quic)
        .map(|(peer, muxer), _| (peer, StreamMuxerBox::new(muxer)));
    Ok((streams.or_transport(quic).map(|either, _| either.into_inner()).boxed(), relay_client))
}
