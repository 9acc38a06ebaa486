//! A port that takes HTTP connections, within bounds.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Weak};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use super::routes::Routes;

const MAX_HEAD_BYTES: usize = 16 * 1024;
/// How long the head of a request may take to come, and so how long a connection may be idle.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may last unless it becomes a WebSocket. The page comes in this time at
/// 40 kbit/s.
const LIFETIME: Duration = Duration::from_secs(300);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// How many connections may be open, WebSockets included. Any more are closed at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) in_all: usize,
    /// Loopback is let off this one, since a proxy brings everyone from there.
    pub(super) per_address: usize,
}

/// One connection. It counts against the bounds until its last holder lets go.
pub(super) struct Visit {
    pub(super) from: SocketAddr,
    closing: watch::Receiver<()>,
}

impl Visit {
    /// Returns when the listener is closed.
    pub(super) async fn ended(&self) {
        let _ = self.closing.clone().changed().await;
    }
}

pub(super) struct Listener {
    address: SocketAddr,
    task: JoinHandle<()>,
}

impl Listener {
    pub(super) fn spawn(socket: TcpListener, routes: Routes, bounds: Bounds) -> io::Result<Self> {
        let address = socket.local_addr()?;
        Ok(Self { address, task: tokio::spawn(accept(socket, Arc::new(routes), bounds)) })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Frees the port, and ends every connection that came through it.
    pub(super) async fn close(self) {
        self.task.abort();
        let _ = self.task.await;
    }
}

async fn accept(socket: TcpListener, routes: Arc<Routes>, bounds: Bounds) {
    let (_open, closing) = watch::channel(());
    let mut visits = Visits::default();
    loop {
        let Ok((stream, from)) = socket.accept().await else {
            sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        let from = SocketAddr::new(from.ip().to_canonical(), from.port());
        let visit = Arc::new(Visit { from, closing: closing.clone() });
        if visits.admit(&visit, bounds) {
            tokio::spawn(serve(stream, visit, Arc::clone(&routes)));
        }
    }
}

async fn serve(stream: TcpStream, visit: Arc<Visit>, routes: Arc<Routes>) {
    // A move is a few small writes, and none may wait for the last to be acknowledged.
    let _ = stream.set_nodelay(true);
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(routes.respond(request, &visit).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    tokio::select! {
        _ = connection => {}
        () = sleep(LIFETIME) => {}
        () = visit.ended() => {}
    }
}

#[derive(Default)]
struct Visits(HashMap<IpAddr, Vec<Weak<Visit>>>);

impl Visits {
    fn admit(&mut self, visit: &Arc<Visit>, bounds: Bounds) -> bool {
        self.0.retain(|_, visits| {
            visits.retain(|visit| visit.strong_count() > 0);
            !visits.is_empty()
        });
        let (ip, in_all) = (visit.from.ip(), self.0.values().map(Vec::len).sum::<usize>());
        let theirs = self.0.entry(ip).or_default();
        let has_room =
            in_all < bounds.in_all && (ip.is_loopback() || theirs.len() < bounds.per_address);
        if has_room {
            theirs.push(Arc::downgrade(visit));
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_place_and_gets_its_own_back() {
        let (mut visits, bounds) = (Visits::default(), Bounds { in_all: 5, per_address: 2 });
        let mut admit = |from: &str| {
            let visit =
                Arc::new(Visit { from: from.parse().unwrap(), closing: watch::channel(()).1 });
            visits.admit(&visit, bounds).then_some(visit)
        };
        let [first, _second] = [(); 2].map(|()| admit("10.0.0.1:1").unwrap());
        assert!(admit("10.0.0.1:1").is_none());
        let _proxied = [(); 3].map(|()| admit("127.0.0.1:1").unwrap());
        assert!(admit("10.0.0.2:1").is_none());
        drop(first);
        assert!(admit("10.0.0.1:1").is_some());
    }
}
