//! What makes any stream of bytes a connection.

use std::time::Duration;

use futures::{AsyncRead, AsyncWrite};
use libp2p::core::muxing::StreamMuxerBox;
use libp2p::core::transport::Boxed;
use libp2p::core::upgrade::Version;
use libp2p::identity::Keypair;
use libp2p::{PeerId, Transport, noise, yamux};

use crate::NetworkError;
use crate::traffic::Meters;

/// How long an address has to answer. A new dial then does better than a wait that has doubled.
pub(crate) const DIAL_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a dial that has been answered may take in all, over a link that loses much.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) type Connector = Boxed<(PeerId, StreamMuxerBox)>;

/// Counts, encrypts and multiplexes the streams of a transport.
pub(crate) fn secure<T>(
    streams: T,
    keys: &Keypair,
    meters: &Meters,
) -> Result<Connector, NetworkError>
where
    T: Transport<Error: Send + Sync, Dial: Send, ListenerUpgrade: Send> + Send + Unpin + 'static,
    T::Output: AsyncRead + AsyncWrite + Send + Unpin,
{
    let meters = meters.clone();
    Ok(streams
        .map(move |socket, endpoint| meters.watch(socket, &endpoint))
        .upgrade(Version::V1Lazy)
        .authenticate(noise::Config::new(keys).map_err(NetworkError::setup)?)
        .multiplex(yamux::Config::default())
        .timeout(HANDSHAKE_TIMEOUT)
        .boxed())
}
