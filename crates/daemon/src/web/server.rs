//! The task that opens and closes the two listeners, and remembers what was asked.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use benben_api::view::WebView;
use benben_api::{Code, Failure, Home, call};
use benben_model::page::Site;
use benben_network::Inlet;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::calls::Calls;
use super::files::Files;
use super::listener::{Bounds, Listener};
use super::routes::{Audience, Guests, Routes};
use super::saved::{Saved, Secret};
use super::{Request, Role, Web, WebSettings};
use crate::inbox::Inbox;

/// The first ports that are tried. Each further home on a computer takes the next pair.
const OWN_PORT: u16 = 4749;
const GUEST_PORT: u16 = 4750;
const PORTS_TRIED: usize = 32;
const OWN_BOUNDS: Bounds = Bounds { in_all: 64, per_address: 64 };
const GUEST_BOUNDS: Bounds = Bounds { in_all: 512, per_address: 64 };
/// Each guest of a player has a circuit to every other.
const MAX_GUESTS: usize = 64;
/// A whole school can come to a hub from one address.
const HUB_CONNECTIONS_PER_ADDRESS: usize = 512;
/// How often to look whether this computer has another address.
const ADDRESS_CHECK: Duration = Duration::from_secs(5);

/// What the listeners are made from.
pub(super) struct Parts {
    pub(super) home: Home,
    pub(super) settings: WebSettings,
    pub(super) role: Role,
    pub(super) files: Arc<Files>,
    pub(super) guest_site: Site,
    pub(super) inlet: Inlet,
    pub(super) inbox: Inbox,
    pub(super) web: Web,
}

pub(super) struct Server {
    parts: Parts,
    path: PathBuf,
    saved: Saved,
    own: Option<Listener>,
    guests: Option<Listener>,
    guest_url: watch::Sender<Option<String>>,
}

impl Server {
    pub(super) fn new(
        parts: Parts,
        path: PathBuf,
        guest_url: watch::Sender<Option<String>>,
    ) -> Self {
        Self { parts, saved: Saved::load(&path), path, own: None, guests: None, guest_url }
    }

    /// Serves what was being served when the daemon stopped. Only a hub's config is worth failing
    /// for: a player's games go on without the page.
    pub(super) async fn resume(&mut self) -> Result<(), Failure> {
        if self.parts.role != Role::Player && self.parts.settings.listen.is_some() {
            self.open_guests().await?;
        } else if self.saved.serves_guests
            && let Err(failure) = self.open_guests().await
        {
            tracing::warn!("guests are not served: {failure}");
        }
        if self.saved.secret.is_some()
            && let Err(failure) = self.open_own().await
        {
            tracing::warn!("your page is not served: {failure}");
        }
        self.review();
        Ok(())
    }

    pub(super) async fn run(mut self, mut requests: mpsc::UnboundedReceiver<Request>) {
        loop {
            let request = if self.guests.is_some() {
                timeout(ADDRESS_CHECK, requests.recv()).await
            } else {
                Ok(requests.recv().await)
            };
            match request {
                Ok(Some((call, reply))) => {
                    let done = self.handle(&call).await;
                    let view = self.review();
                    let _ = reply.send(done.map(|()| view));
                }
                Ok(None) => return,
                Err(_) => drop(self.review()),
            }
        }
    }

    async fn handle(&mut self, call: &call::Web) -> Result<(), Failure> {
        if let Some(is_wanted) = call.own {
            if is_wanted {
                self.open_own().await?;
            } else {
                close(&mut self.own).await;
                self.save(|saved| saved.secret = None).await?;
            }
        }
        if let Some(is_wanted) = call.guests {
            if is_wanted {
                self.open_guests().await?;
            } else {
                close(&mut self.guests).await;
            }
            self.save(|saved| saved.serves_guests = is_wanted).await?;
        }
        Ok(())
    }

    async fn open_own(&mut self) -> Result<(), Failure> {
        if self.own.is_some() {
            return Ok(());
        }
        self.parts.files.names()?;
        let (ip, last) = (Ipv4Addr::LOCALHOST.into(), self.saved.own_port);
        // This page keeps nothing of worth in the browser, so it can move.
        let ports = match self.parts.settings.port {
            Some(port) => configured(port, last),
            None => last.into_iter().chain(usual(OWN_PORT)).collect(),
        };
        let (socket, port) = bind(ip, &ports, "port").await?;
        // Whoever has taken the last port may have been told the secret by an open page.
        let secret = match self.saved.secret.clone() {
            Some(secret) if last == Some(port) => secret,
            _ => Secret::new().map_err(cannot_serve)?,
        };
        self.save(|saved| (saved.secret, saved.own_port) = (Some(secret.clone()), Some(port)))
            .await?;
        let Parts { home, inbox, web, files, guest_site, .. } = &self.parts;
        let home = Arc::new(home.clone().into());
        let calls = Calls { secret, inbox: inbox.clone(), web: web.clone(), home };
        let site = Site { version: guest_site.version, own: true, ..Site::default() };
        let routes = Routes::new(Audience::Owner(calls), Arc::clone(files), &site);
        self.own = Some(Listener::spawn(socket, routes, OWN_BOUNDS).map_err(cannot_serve)?);
        Ok(())
    }

    async fn open_guests(&mut self) -> Result<(), Failure> {
        if self.guests.is_some() {
            return Ok(());
        }
        self.parts.files.names()?;
        // Another port would hide every guest's key from it, so only the owner may choose one.
        let (ip, ports) = match (self.parts.settings.listen, self.saved.guest_port) {
            (Some(listen), last) => (listen.0.ip(), configured(listen.0.port(), last)),
            (None, Some(last)) => (Ipv4Addr::UNSPECIFIED.into(), vec![last]),
            (None, None) => (Ipv4Addr::UNSPECIFIED.into(), usual(GUEST_PORT).collect()),
        };
        let (socket, port) = bind(ip, &ports, "listen").await?;
        self.save(|saved| saved.guest_port = Some(port)).await?;
        let Parts { settings, role, files, guest_site, inlet, .. } = &self.parts;
        let (bounds, max_guests) = match *role {
            Role::Player => (GUEST_BOUNDS, MAX_GUESTS),
            Role::Hub { max_connections } => {
                let in_all = max_connections.saturating_add(GUEST_BOUNDS.in_all);
                (Bounds { in_all, per_address: HUB_CONNECTIONS_PER_ADDRESS }, max_connections)
            }
        };
        let guests = Guests {
            inlet: inlet.clone(),
            room: Arc::new(Semaphore::new(max_guests.min(Semaphore::MAX_PERMITS))),
            url: settings.url.clone(),
            is_hub: guest_site.hub,
        };
        let routes = Routes::new(Audience::Guests(guests), Arc::clone(files), guest_site);
        self.guests = Some(Listener::spawn(socket, routes, bounds).map_err(cannot_serve)?);
        Ok(())
    }

    async fn save(&mut self, change: impl FnOnce(&mut Saved)) -> Result<(), Failure> {
        let (mut saved, path) = (self.saved.clone(), self.path.clone());
        change(&mut saved);
        if saved != self.saved {
            let stored = spawn_blocking(move || saved.store(&path).map(|()| saved)).await;
            self.saved = stored.map_err(io::Error::other).flatten().map_err(|error| {
                Failure::new(
                    Code::STORAGE,
                    format!("cannot write {}: {error}", self.path.display()),
                )
            })?;
        }
        Ok(())
    }

    /// Works out where the pages are now, and tells the owner's if the guests' has moved.
    fn review(&self) -> WebView {
        let settings = &self.parts.settings;
        let mut view = WebView::default();
        if let Some((own, secret)) = self.own.as_ref().zip(self.saved.secret.clone()) {
            view.url = Some(format!("http://{}/#secret={}", own.address(), String::from(secret)));
        }
        view.lan_url = self.guests.as_ref().map(|guests| match &settings.url {
            Some(url) => url.as_str().to_owned(),
            None => format!("http://{}/", as_others_see(guests.address())),
        });
        let elsewhere = settings.page.as_ref().map(|page| page.as_str().to_owned());
        view.guest_url = view.lan_url.clone().or(elsewhere);
        if *self.guest_url.borrow() != view.guest_url {
            self.guest_url.send_replace(view.guest_url.clone());
        }
        view
    }
}

async fn close(listener: &mut Option<Listener>) {
    if let Some(listener) = listener.take() {
        listener.close().await;
    }
}

fn usual(first: u16) -> impl Iterator<Item = u16> {
    (first..).step_by(2).take(PORTS_TRIED)
}

/// Port 0 is any port, and the last one again if it is free.
fn configured(port: u16, last: Option<u16>) -> Vec<u16> {
    if port == 0 { last.into_iter().chain([0]).collect() } else { vec![port] }
}

/// Listens on the first of `ports` that is free. `setting` is the key in the config to choose one.
async fn bind(ip: IpAddr, ports: &[u16], setting: &str) -> Result<(TcpListener, u16), Failure> {
    let mut cause = String::new();
    for &port in ports {
        let address = SocketAddr::new(ip, port);
        match TcpListener::bind(address).await {
            Ok(socket) => {
                let port = socket.local_addr().map_err(cannot_serve)?.port();
                return Ok((socket, port));
            }
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                cause = format!("{address}: the port is in use");
            }
            Err(error) => cause = format!("{address}: {error}"),
        }
    }
    let advice = format!("`{setting}` under `[web]` in the config chooses another");
    Err(Failure::new(Code::DAEMON, format!("cannot serve the page on {cause}; {advice}")))
}

fn as_others_see(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let ip = benben_network::lan_address().unwrap_or(Ipv4Addr::LOCALHOST.into());
    SocketAddr::new(ip, bound.port())
}

fn cannot_serve(error: io::Error) -> Failure {
    Failure::new(Code::DAEMON, format!("cannot serve the page: {error}"))
}
