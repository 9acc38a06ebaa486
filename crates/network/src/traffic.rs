//! Counting the bytes on each connection, below its encryption where that can be done.
//!
//! A frame of Noise is no use until all its 64 KiB have come, which on a slow link takes longer
//! than the silence that ends a connection.

use std::collections::HashMap;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll};

use futures::{AsyncRead, AsyncWrite};
use libp2p::Multiaddr;
use libp2p::core::ConnectedPoint;
use libp2p::core::muxing::{StreamMuxer, StreamMuxerEvent};

/// The bytes that a connection has carried. The counts wrap around.
#[derive(Debug, Default)]
pub(crate) struct Traffic {
    pub(crate) received: Counter,
    pub(crate) sent: Counter,
}

#[derive(Debug, Default)]
pub(crate) struct Counter(AtomicUsize);

impl Counter {
    pub(crate) fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// Counts what a read or a write has moved, and gives it back.
    pub(crate) fn add(&self, bytes: usize) -> usize {
        self.0.fetch_add(bytes, Ordering::Relaxed);
        bytes
    }
}

/// Each connection's counts by its far end, which the transport and the swarm both know.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meters(Arc<Mutex<HashMap<Multiaddr, Weak<Traffic>>>>);

impl Meters {
    /// Starts to count a socket, or all the streams of a muxer.
    pub(crate) fn watch<T>(&self, inner: T, endpoint: &ConnectedPoint) -> Metered<T> {
        Metered { inner, traffic: self.at(endpoint) }
    }

    pub(crate) fn at(&self, endpoint: &ConnectedPoint) -> Arc<Traffic> {
        let mut meters = self.lock();
        let meter = meters.entry(endpoint.get_remote_address().clone()).or_default();
        let traffic = meter.upgrade().unwrap_or_default();
        *meter = Arc::downgrade(&traffic);
        traffic
    }

    /// Files counts under another address: the name that was dialled, for the number that answered.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn file(&self, endpoint: &ConnectedPoint, traffic: &Arc<Traffic>) {
        self.lock().insert(endpoint.get_remote_address().clone(), Arc::downgrade(traffic));
    }

    pub(crate) fn forget_closed(&self) {
        self.lock().retain(|_, meter| meter.strong_count() > 0);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Multiaddr, Weak<Traffic>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Metered<T> {
    inner: T,
    traffic: Arc<Traffic>,
}

impl<T: Unpin> Metered<T> {
    fn inner(&mut self) -> Pin<&mut T> {
        Pin::new(&mut self.inner)
    }

    fn share<S>(&self, stream: S) -> Metered<S> {
        Metered { inner: stream, traffic: Arc::clone(&self.traffic) }
    }
}

impl<T: AsyncRead + Unpin> AsyncRead for Metered<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        self.inner().poll_read(context, buffer).map_ok(|count| self.traffic.received.add(count))
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for Metered<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.inner().poll_write(context, bytes).map_ok(|count| self.traffic.sent.add(count))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner().poll_flush(context)
    }

    fn poll_close(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner().poll_close(context)
    }
}

impl<T: StreamMuxer<Substream: Unpin> + Unpin> StreamMuxer for Metered<T> {
    type Substream = Metered<T::Substream>;
    type Error = T::Error;

    fn poll_inbound(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Result<Self::Substream, T::Error>> {
        self.inner().poll_inbound(context).map_ok(|stream| self.share(stream))
    }

    fn poll_outbound(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Result<Self::Substream, T::Error>> {
        self.inner().poll_outbound(context).map_ok(|stream| self.share(stream))
    }

    fn poll_close(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Result<(), T::Error>> {
        self.inner().poll_close(context)
    }

    fn poll(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Result<StreamMuxerEvent, T::Error>> {
        self.inner().poll(context)
    }
}
