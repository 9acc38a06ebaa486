//! Keeping ports open on the router by UPnP.
//!
//! libp2p's own behaviour asks once, mixes up a computer's interfaces and never closes a port.

use std::collections::BTreeSet;
use std::error::Error;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures::StreamExt;
use futures::future::join_all;
use futures::stream::FuturesUnordered;
use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{AddPortError, PortMappingProtocol, SearchOptions};
use libp2p::Multiaddr;
use libp2p::multiaddr::Protocol;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::routes;
use crate::address;

/// A router does not say when it restarts or gets a new address, so it is asked this often.
const REFRESH: Duration = Duration::from_secs(60);
/// An interface has its address a moment before its routes. This doubles up to [`REFRESH`].
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a port stays open after a daemon is killed.
const LEASE_SECONDS: u32 = 3600;
const DESCRIPTION: &str = "Benben";

type Failure = Box<dyn Error + Send + Sync>;

/// A handle on the task that talks to the router, which ends when this is dropped.
#[derive(Debug)]
pub(crate) struct PortMapper {
    listening: watch::Sender<Vec<Multiaddr>>,
    mapped: watch::Receiver<Vec<Multiaddr>>,
    task: JoinSet<()>,
}

impl PortMapper {
    /// It asks nobody until it is told where the daemon listens.
    pub(crate) fn start() -> Self {
        let (listening, wanted) = watch::channel(Vec::new());
        let (report, mapped) = watch::channel(Vec::new());
        let mut task = JoinSet::new();
        task.spawn(Task { report, router: None }.run(wanted));
        Self { listening, mapped, task }
    }

    /// Has the router asked afresh, for these sockets.
    pub(crate) fn refresh(&self, listening: &[Multiaddr]) {
        let is_behind_nat = |own: &&Multiaddr| {
            let is_ipv4 = address::ip(own).is_some_and(|ip| ip.is_ipv4() && !ip.is_loopback());
            is_ipv4 && address::is_private(own)
        };
        self.listening.send_replace(listening.iter().filter(is_behind_nat).cloned().collect());
    }

    /// The public addresses that the router leads here.
    pub(crate) fn mapped(&self) -> Vec<Multiaddr> {
        self.mapped.borrow().clone()
    }

    /// Returns when [`Self::mapped`] has changed.
    pub(crate) async fn changed(&mut self) {
        if self.mapped.changed().await.is_err() {
            std::future::pending().await
        }
    }

    /// Closes the ports.
    pub(crate) async fn stop(&mut self) {
        self.listening = watch::Sender::default();
        self.task.join_next().await;
    }
}

struct Task {
    report: watch::Sender<Vec<Multiaddr>>,
    router: Option<Router>,
}

impl Task {
    async fn run(mut self, mut wanted: watch::Receiver<Vec<Multiaddr>>) {
        while wanted.changed().await.is_ok() {
            let listening = wanted.borrow_and_update().clone();
            let mut next = wanted.clone();
            tokio::select! {
                _ = next.changed() => {}
                () = self.maintain(&listening), if !listening.is_empty() => {}
            }
            let is_left = |router: &mut Router| router.sockets(&next.borrow()).next().is_none();
            if self.router.take_if(is_left).is_some() {
                self.publish(Vec::new());
            }
        }
        if let Some(router) = self.router {
            router.close_ports().await;
        }
    }

    async fn maintain(&mut self, listening: &[Multiaddr]) {
        let mut pause = FIRST_PAUSE;
        loop {
            if self.router.is_none() {
                self.router = Router::find(listening).await;
            }
            let mapped = self.renew(listening).await;
            let is_open = !mapped.is_empty();
            self.publish(mapped);
            if is_open {
                pause = FIRST_PAUSE;
                sleep(REFRESH).await;
            } else {
                sleep(pause).await;
                pause = REFRESH.min(2 * pause);
            }
        }
    }

    async fn renew(&mut self, listening: &[Multiaddr]) -> Vec<Multiaddr> {
        let Some(router) = &mut self.router else { return Vec::new() };
        let renewed = timeout(ANSWER_TIMEOUT, router.open_ports(listening)).await;
        renewed.unwrap_or_else(|late| Err(late.into())).unwrap_or_else(|error| {
            tracing::debug!(%error, "the router opens no port");
            // One that has restarted may answer at another port.
            self.router = None;
            Vec::new()
        })
    }

    fn publish(&self, mapped: Vec<Multiaddr>) {
        self.report.send_if_modified(|known| std::mem::replace(known, mapped) != *known);
    }
}

#[derive(Clone, Copy, Debug)]
struct Mapping {
    protocol: PortMappingProtocol,
    inside: u16,
    outside: u16,
}

struct Router {
    gateway: Gateway<Tokio>,
    /// This computer's address on the router's network. A router refuses to map any other.
    local: IpAddr,
    mappings: Vec<Mapping>,
}

impl Router {
    /// Searches every network, since the default route may be a VPN's.
    async fn find(listening: &[Multiaddr]) -> Option<Self> {
        let hosts = BTreeSet::from_iter(listening.iter().filter_map(address::ip));
        let mut searches = FuturesUnordered::from_iter(hosts.iter().copied().map(Self::search));
        while let Some(found) = searches.next().await {
            if found.as_ref().is_some_and(|router| hosts.contains(&router.local)) {
                return found;
            }
        }
        None
    }

    async fn search(from: IpAddr) -> Option<Self> {
        let options = SearchOptions {
            bind_addr: (from, 0).into(),
            timeout: Some(ANSWER_TIMEOUT),
            ..SearchOptions::default()
        };
        let gateway = search_gateway(options).await.ok()?;
        Some(Self { local: routes::source_for(gateway.addr.ip())?, gateway, mappings: Vec::new() })
    }

    fn sockets<'a>(&self, all: &'a [Multiaddr]) -> impl Iterator<Item = &'a Multiaddr> + use<'a> {
        let local = self.local;
        all.iter().filter(move |own| address::ip(own) == Some(local))
    }

    /// Opens or renews a port for each socket, and gives their public addresses.
    async fn open_ports(&mut self, listening: &[Multiaddr]) -> Result<Vec<Multiaddr>, Failure> {
        let host = Protocol::from(self.gateway.get_external_ip().await?);
        if !address::is_public(&host.clone().into()) {
            return Err("it has no public address itself".into());
        }
        let mut mapped = Vec::new();
        for own in self.sockets(listening) {
            let port = match own.iter().nth(1) {
                Some(Protocol::Tcp(port)) => {
                    self.open(PortMappingProtocol::TCP, port).await.map(Protocol::Tcp)
                }
                Some(Protocol::Udp(port)) => {
                    self.open(PortMappingProtocol::UDP, port).await.map(Protocol::Udp)
                }
                _ => continue,
            };
            match port {
                Ok(port) => mapped
                    .push([host.clone(), port].into_iter().chain(own.iter().skip(2)).collect()),
                Err(error) => tracing::debug!(%error, %own, "the router refuses a port"),
            }
        }
        Ok(mapped)
    }

    /// Asks for the same port outside, or the one that it had, or else for any.
    async fn open(&mut self, protocol: PortMappingProtocol, inside: u16) -> Result<u16, Failure> {
        let is_this = |known: &Mapping| known.protocol == protocol && known.inside == inside;
        let known = self.mappings.iter().copied().find(is_this);
        let (wish, to) =
            (known.map_or(inside, |it| it.outside), SocketAddr::new(self.local, inside));
        let gateway = &self.gateway;
        let outside = match gateway.add_port(protocol, wish, to, LEASE_SECONDS, DESCRIPTION).await {
            Ok(()) => wish,
            Err(AddPortError::PortInUse) => {
                gateway.add_any_port(protocol, to, LEASE_SECONDS, DESCRIPTION).await?
            }
            Err(error) => return Err(error.into()),
        };
        self.mappings.retain(|known| !is_this(known));
        self.mappings.push(Mapping { protocol, inside, outside });
        Ok(outside)
    }

    /// A port that the router will not close lapses with its lease.
    async fn close_ports(self) {
        let close = |mapping: &Mapping| self.gateway.remove_port(mapping.protocol, mapping.outside);
        join_all(self.mappings.iter().map(close)).await;
    }
}
