//! The way into the swarm for a stream that a web server has accepted.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::{fmt, future, io};

use futures::{AsyncRead, AsyncWrite};
use libp2p::core::transport::{DialOpts, ListenerId, TransportEvent};
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, Transport, TransportError};
use tokio::sync::mpsc;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

type Arrival = (Box<dyn Stream>, SocketAddr);

/// Hands guests to the network. Whoever holds it bounds their number.
#[doc(hidden)]
#[derive(Clone)]
pub struct Inlet(mpsc::UnboundedSender<Arrival>);

impl Inlet {
    pub(crate) fn new() -> (Self, Arrivals) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), Arrivals { id: ListenerId::next(), receiver })
    }

    /// Takes the bytes of a guest's WebSocket. The limits on a peer rest on where it comes `from`.
    pub fn admit(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        from: SocketAddr,
    ) {
        // A network that has stopped hangs up.
        let _ = self.0.send((Box::new(stream), from));
    }
}

impl fmt::Debug for Inlet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Inlet")
    }
}

/// A transport that neither dials nor listens, and gives what an [`Inlet`] takes.
pub(crate) struct Arrivals {
    id: ListenerId,
    receiver: mpsc::UnboundedReceiver<Arrival>,
}

impl Transport for Arrivals {
    type Output = Box<dyn Stream>;
    type Error = io::Error;
    type ListenerUpgrade = future::Ready<io::Result<Self::Output>>;
    type Dial = future::Pending<io::Result<Self::Output>>;

    fn listen_on(&mut self, _: ListenerId, at: Multiaddr) -> Result<(), TransportError<io::Error>> {
        Err(TransportError::MultiaddrNotSupported(at))
    }

    fn remove_listener(&mut self, _: ListenerId) -> bool {
        false
    }

    fn dial(
        &mut self,
        to: Multiaddr,
        _: DialOpts,
    ) -> Result<Self::Dial, TransportError<io::Error>> {
        Err(TransportError::MultiaddrNotSupported(to))
    }

    fn poll(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<TransportEvent<Self::ListenerUpgrade, io::Error>> {
        let Poll::Ready(Some((stream, from))) = self.receiver.poll_recv(context) else {
            return Poll::Pending;
        };
        let websocket = Protocol::Ws("/".into());
        let remote =
            [from.ip().to_canonical().into(), Protocol::Tcp(from.port()), websocket.clone()];
        Poll::Ready(TransportEvent::Incoming {
            listener_id: self.id,
            upgrade: future::ready(Ok(stream)),
            local_addr: websocket.into(),
            send_back_addr: remote.into_iter().collect(),
        })
    }
}
