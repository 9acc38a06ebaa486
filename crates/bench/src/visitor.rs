//! A daemon with no game that uses a hub, through a proxy that counts the bytes.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle, sleep};
use std::time::{Duration, Instant};

use benben_tests::Player;
use libp2p::Multiaddr;
use libp2p::multiaddr::Protocol;

use crate::Result;

/// The handshake, the reservation and the lobby are over within this time, and no ping is due.
const CONNECTING: Duration = Duration::from_secs(3);
const HOUR: Duration = Duration::from_secs(3600);

pub(crate) struct Visitor {
    _daemon: Player,
    proxy: JoinHandle<io::Result<()>>,
    bytes: Arc<AtomicU64>,
    bytes_to_connect: u64,
    connected: Instant,
}

impl Visitor {
    pub(crate) fn of(hub: &Player) -> Result<Self> {
        let status = hub.start();
        let tcp_port = |address: &String| {
            address.parse::<Multiaddr>().ok()?.iter().find_map(|part| match part {
                Protocol::Tcp(port) => Some(port),
                _ => None,
            })
        };
        let hub_port = status.addresses.iter().find_map(tcp_port).ok_or("the hub has no TCP")?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        let bytes = Arc::new(AtomicU64::new(0));
        let counter = bytes.clone();
        let proxy = thread::spawn(move || carry(&listener, hub_port, &counter));

        let daemon = Player::new("Visitor");
        daemon.configure(&format!("hubs = ['/ip4/127.0.0.1/tcp/{port}/p2p/{}']", status.peer_id));
        daemon.text(&["lobby"]);
        sleep(CONNECTING);
        let bytes_to_connect = bytes.load(Ordering::Relaxed);
        Ok(Self { _daemon: daemon, proxy, bytes, bytes_to_connect, connected: Instant::now() })
    }

    pub(crate) fn bytes_to_connect(&self) -> f64 {
        self.bytes_to_connect as f64
    }

    /// At the rate since it connected.
    pub(crate) fn bytes_an_hour(&self) -> Result<f64> {
        let since = self.bytes.load(Ordering::Relaxed) - self.bytes_to_connect;
        if self.proxy.is_finished() || since == 0 {
            return Err("the visitor found a way round the proxy".into());
        }
        Ok(since as f64 * HOUR.div_duration_f64(self.connected.elapsed()))
    }
}

/// Carries one connection, until the visitor closes it.
fn carry(listener: &TcpListener, hub_port: u16, bytes: &Arc<AtomicU64>) -> io::Result<()> {
    let (visitor, _) = listener.accept()?;
    let hub = TcpStream::connect((Ipv4Addr::LOCALHOST, hub_port))?;
    let (from, to, counter) = (hub.try_clone()?, visitor.try_clone()?, bytes.clone());
    thread::spawn(move || copy(from, to, &counter));
    copy(visitor, hub, bytes)
}

fn copy(mut from: TcpStream, mut to: TcpStream, bytes: &AtomicU64) -> io::Result<()> {
    let mut buffer = [0; 16 * 1024];
    loop {
        let count = from.read(&mut buffer)?;
        if count == 0 {
            return Ok(());
        }
        bytes.fetch_add(count as u64, Ordering::Relaxed);
        to.write_all(&buffer[..count])?;
    }
}
