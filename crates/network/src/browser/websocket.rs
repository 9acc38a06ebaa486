//! The browser's WebSocket as a transport.
//!
//! libp2p's own ends a flush only at the tick of a timer, which would hold up each move.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::{future, io};

use futures::future::BoxFuture;
use futures::{AsyncRead, AsyncWrite, SinkExt};
use gloo_net::websocket::State;
use gloo_net::websocket::futures::WebSocket;
use libp2p::core::transport::{DialOpts, ListenerId, TransportEvent};
use libp2p::{Multiaddr, Transport, TransportError};
use send_wrapper::SendWrapper;
use web_sys::Url;

use crate::time::timeout;
use crate::transport::DIAL_TIMEOUT;
use crate::{Server, address};

/// Each write is one frame, and a daemon hangs up on one of more than twice this.
const MAX_FRAME_BYTES: usize = 64 * 1024;

impl Server {
    /// The daemon with a peer id that takes guests at an absolute URL.
    pub fn at(peer_id: &str, url: &str) -> Option<Self> {
        let url = Url::new(url).ok()?;
        let is_secure = matches!(url.protocol().as_str(), "https:" | "wss:");
        let port = url.port().parse().ok();
        Some(Self {
            key: address::key_of(peer_id.parse().ok()?)?,
            address: address::websocket(is_secure, &url.hostname(), port, &url.pathname()),
        })
    }
}

pub(crate) struct WebSockets;

impl Transport for WebSockets {
    type Output = Socket;
    type Error = io::Error;
    type ListenerUpgrade = future::Pending<io::Result<Socket>>;
    type Dial = BoxFuture<'static, io::Result<Socket>>;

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
        match address::websocket_url(&address::without_peer(to.clone())) {
            Some(url) => Ok(Box::pin(SendWrapper::new(Socket::open(url)))),
            None => Err(TransportError::MultiaddrNotSupported(to)),
        }
    }

    fn poll(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<TransportEvent<Self::ListenerUpgrade, io::Error>> {
        Poll::Pending
    }
}

/// libp2p asks for `Send` even where there is one thread.
pub(crate) struct Socket(SendWrapper<WebSocket>);

impl Socket {
    async fn open(url: String) -> io::Result<Self> {
        let mut socket = WebSocket::open(&url).map_err(io::Error::other)?;
        let ready = future::poll_fn(|context| socket.poll_ready_unpin(context));
        timeout(DIAL_TIMEOUT, ready).await?.map_err(io::Error::other)?;
        match socket.state() {
            State::Open => Ok(Self(SendWrapper::new(socket))),
            _ => Err(io::ErrorKind::NotConnected.into()),
        }
    }

    fn inner(&mut self) -> Pin<&mut WebSocket> {
        Pin::new(&mut self.0)
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        self.inner().poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.inner().poll_write(context, &bytes[..bytes.len().min(MAX_FRAME_BYTES)])
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner().poll_flush(context)
    }

    fn poll_close(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner().poll_close(context)
    }
}
