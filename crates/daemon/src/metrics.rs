//! Prometheus metrics, served on loopback.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use benben_node::{Change, Stats};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

const MAX_REQUEST_BYTES: u64 = 8 * 1024;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// A clone shares its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics {
    live_games: Gauge,
    peers: Gauge,
    entries_stored: Counter,
    failed_writes: Counter,
    peers_dropped: Counter,
}

impl Metrics {
    pub(crate) fn follow(&self, stats: Stats) {
        self.live_games.set(stats.games as i64);
        self.peers.set(stats.peers as i64);
        self.peers_dropped.inc_by(stats.peers_dropped - self.peers_dropped.get());
    }

    pub(crate) fn count_write(&self, changes: &[Change], is_durable: bool) {
        if is_durable {
            let entries = changes.iter().filter(|change| matches!(change, Change::AddEntry(_)));
            self.entries_stored.inc_by(entries.count() as u64);
        } else {
            self.failed_writes.inc();
        }
    }

    pub(crate) async fn serve(self, address: SocketAddr) -> io::Result<()> {
        let listener = TcpListener::bind(address).await?;
        tracing::info!("metrics are at http://{}/metrics", listener.local_addr()?);
        let registry = Arc::new(self.into_registry());
        tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => {
                        tokio::spawn(tokio::time::timeout(
                            REQUEST_TIMEOUT,
                            answer(stream, registry.clone()),
                        ));
                    }
                    Err(_) => tokio::time::sleep(REQUEST_TIMEOUT).await,
                }
            }
        });
        Ok(())
    }

    fn into_registry(self) -> Registry {
        let mut registry = Registry::with_prefix("benben");
        registry.register("live_games", "Games held in memory", self.live_games);
        registry.register("peers", "Connected daemons", self.peers);
        registry.register("entries_stored", "Entries made durable", self.entries_stored);
        registry.register("failed_writes", "Writes that the disk refused", self.failed_writes);
        registry.register("peers_dropped", "Peers dropped for bad entries", self.peers_dropped);
        registry
    }
}

/// There is one page, so every request gets it.
async fn answer(mut stream: TcpStream, registry: Arc<Registry>) -> io::Result<()> {
    let mut head = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    while head.next_line().await?.is_some_and(|line| !line.is_empty()) {}
    let mut body = String::new();
    encode(&mut body, &registry).map_err(io::Error::other)?;
    let response = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/openmetrics-text; version=1.0.0; \
         charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await
}
