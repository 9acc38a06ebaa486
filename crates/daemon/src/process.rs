//! Starting the daemon's parts in order, and stopping them.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use benben_api::view::DaemonStatus;
use benben_api::{Code, Failure, Home};
use benben_network::{Multiaddr, RelayLimits};
use benben_node::{HubQuotas, Input, MailboxConfig, NetworkEvent, Node};
use benben_platform::{process, signal, socket, user};
use benben_protocol::{Millis, Name};
use benben_relay::Sockets;
use benben_store::{Store, key};
use tokio::runtime::Builder;

use crate::clock::Epoch;
use crate::config::{Address, Config};
use crate::disk::{Disk, storage_failure};
use crate::driver::Driver;
use crate::inbox::{Inbox, Message};
use crate::metrics::Metrics;
use crate::notify::Notifier;
use crate::{control, logging, web};

/// A hub's address is written down by others, so its port is fixed.
const HUB_PORT: u16 = 4747;
const PLAYER_CONNECTIONS: u32 = 256;
const HUB_CONNECTIONS: u32 = 2048;
/// How long a task that is stuck, such as a name lookup, may hold up the exit. Dropping the
/// other tasks ends the notify commands, and a busy computer must have the time for that.
const LAST_TASKS: Duration = Duration::from_secs(3);

/// What the command line says, over and above the config file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Multiaddrs to listen on, in place of those configured.
    pub listen: Vec<String>,
    /// Whether to leave mDNS, UPnP and the built-in relays off.
    pub no_discovery: bool,
    /// Whether to serve as a hub.
    pub hub: bool,
    /// Whether there is no terminal to log to.
    pub detached: bool,
}

impl Options {
    /// Fails as [`run`] would for a bad flag or config file, but starts nothing.
    pub fn check(&self, home: &Home) -> Result<(), Failure> {
        merge_options(Config::load(home)?, self).map(drop)
    }
}

/// Runs a daemon until it is told to stop. `ready` is called once clients can connect.
pub fn run(
    home: &Home,
    options: Options,
    ready: impl FnOnce(&DaemonStatus),
) -> Result<(), Failure> {
    serve(home, options, Box::new(ready))
}

/// Not generic, or the whole node would be compiled again for each caller.
fn serve(
    home: &Home,
    options: Options,
    ready: Box<dyn FnOnce(&DaemonStatus) + '_>,
) -> Result<(), Failure> {
    let config = merge_options(Config::load(home)?, &options)?;
    process::prepare_to_serve().map_err(|error| cannot("start", error))?;
    let mut lock = home.lock()?;
    logging::start(&home.log_file(), config.log.0, !options.detached);
    let me = key::load_or_create(&home.key_file()).map_err(storage_failure)?;
    if let Err(error) = lock.mark_as_daemon() {
        tracing::warn!("cannot record this process's id: {error}");
    }
    let lock = Arc::new(lock);

    // One thread carries a player's few connections with the least delay.
    let mut builder = Builder::new_multi_thread();
    if !options.hub {
        builder.worker_threads(1);
    }
    let runtime = builder.enable_all().build().map_err(|error| cannot("start", error))?;
    let (inbox, messages) = Inbox::new();
    let stopper = inbox.clone();
    signal::on_stop(move |_| stopper.send(Message::Stop))
        .map_err(|error| cannot("start", error))?;

    let mut disk = Disk(Store::open(&home.store_dir()).map_err(storage_failure)?);
    let previous = benben_node::last_listened(&mut disk)?;
    let network_config = network_config(&config, &options, previous);
    let sink = inbox.clone();
    let (network, reach) = runtime
        .block_on(benben_network::start(&me, &network_config, move |event| {
            sink.send(Message::Network(event));
        }))
        .map_err(|error| Failure::new(Code::DAEMON, error))?;

    let role = if options.hub {
        web::Role::Hub { max_connections: network_config.max_connections as usize }
    } else {
        web::Role::Player
    };
    let web =
        runtime.block_on(web::start(home, &config, role, me.key(), &network, inbox.clone()))?;

    let metrics = Metrics::default();
    if let Some(address) = config.metrics {
        let serving = runtime.block_on(metrics.clone().serve(address.0));
        serving.map_err(|error| cannot(&format!("serve metrics on {}", address.0), error))?;
    }
    let notifier = Notifier::new(&config.notify, runtime.handle().clone());
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).map_err(|error| cannot("get random numbers", error.into()))?;
    let (epoch, settings) = (Epoch::of(&mut disk), node_config(config, &options, &notifier));
    let mut node = Node::start(me, settings, &seed, disk, epoch.now())?;
    node.handle(epoch.now(), Input::Network(NetworkEvent::OwnAddresses(reach)));
    let sink = inbox.clone();
    let relays = Sockets::new(runtime.handle().clone(), move |it| sink.send(Message::Relay(it)));
    let mut driver = Driver::new(node, epoch, network, relays, notifier, metrics, inbox.clone());

    let socket = home.socket()?;
    let server = runtime
        .block_on(async {
            control::Server::new(socket::Address::of(home.dir()), &lock, inbox, web)
        })
        .map_err(|error| cannot(&format!("listen on {}", socket.display()), error))?;
    let server = runtime.spawn(server.run());
    let status = driver.status();
    tracing::info!(version = status.version, peer_id = status.peer_id, "started");
    ready(&status);

    let ended = driver.run(&messages);
    // The socket goes first, so that new clients wait for the next daemon.
    server.abort();
    let _ = runtime.block_on(server);
    if lock.is_in_place() {
        let (network, relays) = driver.close(&messages);
        runtime.block_on(async { tokio::join!(network.stop(), relays.close()) });
    }
    runtime.shutdown_timeout(LAST_TASKS);
    tracing::info!("stopped");
    ended
}

fn cannot(what: &str, error: std::io::Error) -> Failure {
    Failure::new(Code::DAEMON, format!("cannot {what}: {error}"))
}

/// Lays the command line, and then the defaults of the daemon's role, over the config file.
fn merge_options(mut config: Config, options: &Options) -> Result<Config, Failure> {
    let mut listen = options.listen.clone();
    if listen.is_empty() && config.listen.is_empty() && options.hub {
        let has_ipv6 = std::net::UdpSocket::bind("[::1]:0").is_ok();
        for ip in ["/ip4/0.0.0.0"].into_iter().chain(has_ipv6.then_some("/ip6/::")) {
            listen.extend([format!("{ip}/udp/{HUB_PORT}/quic-v1"), format!("{ip}/tcp/{HUB_PORT}")]);
        }
    }
    if !listen.is_empty() {
        let parsed: Result<_, _> = listen.into_iter().map(Address::try_from).collect();
        config.listen = parsed.map_err(|why| Failure::new(Code::USAGE, why).about("--listen"))?;
    }
    config.discovery = Some(!options.no_discovery && config.discovery.unwrap_or(!options.hub));
    Ok(config)
}

fn node_config(config: Config, options: &Options, notifier: &Notifier) -> benben_node::Config {
    let quotas = HubQuotas {
        max_games: config.hub.max_games,
        max_games_per_peer: config.hub.max_games_per_peer,
        max_bytes: config.hub.max_bytes,
        keep: Millis::seconds(u64::from(config.hub.keep_days) * 86_400),
        allowed: config.hub.allow.into_iter().collect(),
    };
    let discovery = config.discovery == Some(true);
    // A hub is reached directly, and posts for nobody.
    let mailbox =
        if options.hub { MailboxConfig::default() } else { config.mailbox.for_node(discovery) };
    benben_node::Config {
        mailbox,
        name: config.name,
        default_name: Name::lossy(user::login_name().as_deref().unwrap_or("Player")),
        hubs: config.hubs.into_iter().map(|hub| (hub.0, hub.1)).collect(),
        quotas: options.hub.then_some(quotas),
        discovery,
        notifies: notifier.is_active(),
        pid: std::process::id(),
    }
}

fn network_config(
    config: &Config,
    options: &Options,
    previous: Vec<Multiaddr>,
) -> benben_network::Config {
    let plain = |addresses: &[Address]| addresses.iter().map(|address| address.0.clone()).collect();
    let usual = if options.hub { HUB_CONNECTIONS } else { PLAYER_CONNECTIONS };
    benben_network::Config {
        listen: plain(&config.listen),
        previous,
        announce: plain(&config.announce),
        discovery: config.discovery == Some(true),
        max_connections: config.max_connections.map_or(usual, NonZeroU32::get),
        relay: options.hub.then(|| RelayLimits {
            duration: Duration::from_secs(config.hub.relay_seconds.get().into()),
            bytes: config.hub.relay_bytes.get(),
        }),
    }
}
