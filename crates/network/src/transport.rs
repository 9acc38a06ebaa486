//! TCP, QUIC and relayed circuits as one encrypted transport.

use std::time::Duration;

use libp2p::core::muxing::StreamMuxerBox;
use libp2p::core::transport::Boxed;
use libp2p::core::transport::timeout::TransportTimeout;
use libp2p::core::upgrade::Version;
use libp2p::identity::Keypair;
use libp2p::{PeerId, Transport, noise, quic, relay, tcp, yamux};

use crate::NetworkError;
use crate::liveness::{LONGEST_SILENCE, SILENCE};
use crate::resolver::Resolver;
use crate::traffic::Meters;

/// How long an address has to answer. A new dial then does better than a wait that has doubled.
pub(crate) const DIAL_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a dial that has been answered may take in all, over a link that loses much.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);

type Parts = (Boxed<(PeerId, StreamMuxerBox)>, relay::client::Behaviour);

/// The transport, and the behaviour that opens its circuits.
pub(crate) fn new(keys: &Keypair, meters: &Meters) -> Result<Parts, NetworkError> {
    let [of_sockets, of_quic, by_number, by_name] = [(); 4].map(|()| meters.clone());
    let (circuits, relay_client) = relay::client::new(keys.public().to_peer_id());
    let tcp = tcp::tokio::Transport::new(tcp::Config::default());
    let streams = circuits
        .or_transport(TransportTimeout::with_outgoing_timeout(tcp, DIAL_TIMEOUT))
        .map(move |socket, endpoint| of_sockets.watch(socket, &endpoint))
        .upgrade(Version::V1Lazy)
        .authenticate(noise::Config::new(keys).map_err(NetworkError::setup)?)
        .multiplex(yamux::Config::default())
        .timeout(HANDSHAKE_TIMEOUT)
        .map(|(peer, muxer), _| (peer, StreamMuxerBox::new(muxer)));
    let quic =
        quic::tokio::Transport::new(quic_config(keys)).map(move |(peer, muxer), endpoint| {
            (peer, StreamMuxerBox::new(of_quic.watch(muxer, &endpoint)))
        });
    let numbers = streams
        .or_transport(quic)
        .map(move |either, endpoint| (either.into_inner(), by_number.at(&endpoint)));
    let names = Resolver::new(numbers.boxed()).map(move |(connection, traffic), endpoint| {
        by_name.file(&endpoint, &traffic);
        connection
    });
    Ok((names.boxed(), relay_client))
}

fn quic_config(keys: &Keypair) -> quic::Config {
    let mut config = quic::Config::new(keys);
    config.handshake_timeout = DIAL_TIMEOUT;
    // Every kind of connection is watched alike, so QUIC's own timers are only a backstop.
    config.keep_alive_interval = SILENCE;
    config.max_idle_timeout = (LONGEST_SILENCE + SILENCE).as_millis() as u32;
    config
}
