//! TCP, QUIC, relayed circuits and guests' streams as one encrypted transport.

use libp2p::core::muxing::StreamMuxerBox;
use libp2p::core::transport::timeout::TransportTimeout;
use libp2p::identity::Keypair;
use libp2p::{Transport, quic, relay, tcp};

use super::inlet::Arrivals;
use super::resolver::Resolver;
use crate::NetworkError;
use crate::liveness::{LONGEST_SILENCE, SILENCE};
use crate::traffic::Meters;
use crate::transport::{self, Connector, DIAL_TIMEOUT};

pub(crate) fn new(
    keys: &Keypair,
    meters: &Meters,
    circuits: relay::client::Transport,
    guests: Arrivals,
) -> Result<Connector, NetworkError> {
    let [of_quic, by_number, by_name] = [(); 3].map(|()| meters.clone());
    let tcp = tcp::tokio::Transport::new(tcp::Config::default());
    let tcp = TransportTimeout::with_outgoing_timeout(tcp, DIAL_TIMEOUT);
    let streams = transport::secure(circuits.or_transport(tcp).or_transport(guests), keys, meters)?;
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
    Ok(names.boxed())
}

fn quic_config(keys: &Keypair) -> quic::Config {
    let mut config = quic::Config::new(keys);
    config.handshake_timeout = DIAL_TIMEOUT;
    // Every kind of connection is watched alike, so QUIC's own timers are only a backstop.
    config.keep_alive_interval = SILENCE;
    config.max_idle_timeout = (LONGEST_SILENCE + SILENCE).as_millis() as u32;
    config
}
