//! Serving the page: to the daemon's owner on loopback, and to guests on the network.
//!
//! The two have a listener each, and neither is open until it is asked for. Both serve the same
//! files. The owner's adds `calls`, and the guests' adds `p2p`, which leads only to the swarm.

mod calls;
mod files;
mod listener;
mod p2p;
mod routes;
mod saved;
mod server;
mod settings;

use std::sync::Arc;

use benben_api::view::WebView;
use benben_api::{Code, Failure, Home, call};
use benben_model::page::Site;
use benben_network::{Command, Network, address};
use benben_protocol::PlayerKey;
pub(crate) use settings::WebSettings;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{self, WebSocketConfig};

use self::files::{Files, SITE};
use self::server::{Parts, Server};
use crate::Config;
use crate::inbox::Inbox;

const SITE_VERSION: u32 = 1;
/// The default is filled with zeros before each read, however little comes.
const READ_BUFFER_BYTES: usize = 16 * 1024;

type Request = (call::Web, oneshot::Sender<Result<WebView, Failure>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    Hub { max_connections: usize },
}

/// A handle on the web server's task.
#[derive(Clone)]
pub(crate) struct Web {
    requests: mpsc::UnboundedSender<Request>,
    guest_url: watch::Receiver<Option<String>>,
}

impl Web {
    pub(crate) async fn call(&self, call: call::Web) -> Result<WebView, Failure> {
        let (sender, reply) = oneshot::channel();
        let _ = self.requests.send((call, sender));
        reply.await.unwrap_or_else(|_| Err(Failure::new(Code::DAEMON, "the daemon is stopping")))
    }

    fn guest_urls(&self) -> watch::Receiver<Option<String>> {
        self.guest_url.clone()
    }
}

/// Spawns the web server's task, which listens only where it has been asked to.
pub(crate) async fn start(
    home: &Home,
    config: &Config,
    role: Role,
    me: PlayerKey,
    network: &Network,
    inbox: Inbox,
) -> Result<Web, Failure> {
    let settings = config.web.clone();
    let mut guest_site = site(config);
    guest_site.peer_id = address::peer_id(me).map(|peer| peer.to_string());
    guest_site.hub = role != Role::Player;
    if config.discovery == Some(false) {
        // What keeps a daemon from the built-in relays keeps its guests from them too.
        guest_site.relays.get_or_insert_default();
    }
    if guest_site.hub
        && settings.listen.is_some()
        && let Some(url) = &settings.url
    {
        network.send(Command::AnnounceWebSocket(url.websocket()));
    }
    let ((sender, requests), (guest_url, guest_urls)) =
        (mpsc::unbounded_channel(), watch::channel(None));
    let web = Web { requests: sender, guest_url: guest_urls };
    let (files, inlet) = (Arc::new(Files::new(home, &settings)), network.inlet());
    let parts = Parts {
        home: home.clone(),
        settings,
        role,
        files,
        guest_site,
        inlet,
        inbox,
        web: web.clone(),
    };
    let mut server = Server::new(parts, home.dir().join(saved::FILE_NAME), guest_url);
    server.resume().await?;
    tokio::spawn(server.run(requests));
    Ok(web)
}

/// The name and the bytes of each file that a static host needs. It is internal.
pub fn static_site(home: &Home) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let config = Config::load(home)?;
    let files = Files::new(home, &config.web);
    let mut all = vec![(SITE.to_owned(), site_json(&site(&config)))];
    for name in files.names()?.into_iter().filter(|name| name != SITE) {
        let asset =
            files.get(&name).map_err(|error| Failure::new(Code::BAD_FILE, error).about(&name))?;
        all.push((name, asset.plain.into()));
    }
    all.sort();
    Ok(all)
}

/// What any guest is told, wherever the page comes from.
fn site(config: &Config) -> Site {
    let relays = config.mailbox.named().map(|all| all.iter().map(ToString::to_string).collect());
    Site { version: SITE_VERSION, relays, ..Site::default() }
}

fn site_json(site: &Site) -> Vec<u8> {
    serde_json::to_vec(site).unwrap_or_default()
}

/// The server's end of a stream that has been upgraded. A longer message ends it.
async fn websocket<S: AsyncRead + AsyncWrite + Unpin>(
    stream: S,
    max_message_bytes: usize,
) -> WebSocketStream<S> {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(max_message_bytes))
        .max_message_size(Some(max_message_bytes));
    WebSocketStream::from_raw_socket(stream, protocol::Role::Server, Some(config)).await
}
