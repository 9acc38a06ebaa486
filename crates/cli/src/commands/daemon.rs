//! `benben daemon`

use benben_api::view::DaemonStatus;
use benben_api::{Client, Failure, Home, call};
use benben_daemon::Options;
use serde_json::json;

use crate::args::NetworkFlags;
use crate::context::{self, Context};
use crate::exit::Outcome;
use crate::render::{counted, joined};

const EXAMPLES: &str = "\
Examples:
  benben daemon status
  benben daemon start --listen /ip4/0.0.0.0/udp/4747/quic-v1
  benben daemon stop";

/// Run, start, stop or inspect the daemon that keeps your games
///
/// Other commands start it when they need it.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Run { network, detached } => serve(context, network, false, detached),
            Action::Start(network) => start(context, &network),
            Action::Restart(network) => restart(context, &network),
            Action::Stop if context.stop_daemon()? => stopped(context, "The daemon has stopped."),
            Action::Stop => absent(context, "The daemon was not running."),
            Action::Status if Client::connect(&context.home()?)?.is_some() => {
                context.out.result(&context.call(call::Status {})?, describe)
            }
            Action::Status => {
                absent(context, "The daemon is not running. Commands start it when they need it.")
            }
        }
    }
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Run the daemon in the foreground
    Run {
        #[command(flatten)]
        network: NetworkFlags,
        /// Log only to the file, as a daemon that a command has started
        #[arg(long, hide = true)]
        detached: bool,
    },
    /// Start the daemon in the background
    Start(NetworkFlags),
    /// Stop the daemon. Games go on when it is back
    Stop,
    /// Stop the daemon and start this version of it, with the flags given here
    Restart(NetworkFlags),
    /// Say whether the daemon is running, and where
    Status,
}

/// Runs a daemon in this process until it is stopped.
pub(super) fn serve(
    context: &Context,
    network: NetworkFlags,
    hub: bool,
    detached: bool,
) -> Outcome {
    let NetworkFlags { listen, no_discovery } = network;
    let options = Options { listen, no_discovery, hub, detached };
    let announce = |status: &DaemonStatus| {
        // The games matter more than the announcement.
        let _ = context.out.result(status, describe);
    };
    Ok(benben_daemon::run(&context.home()?, options, announce)?)
}

fn start(context: &Context, network: &NetworkFlags) -> Outcome {
    let flags = network.words();
    if !flags.is_empty() && Client::connect(&context.home()?)?.is_some() {
        context.out.warn("the daemon is already running; `benben daemon restart` applies flags");
    }
    context.out.result(&context.daemon_with(&flags)?.call(call::Status {})?, describe)
}

fn restart(context: &Context, network: &NetworkFlags) -> Outcome {
    let home = context.home()?;
    check_settings(&home, network)?;
    let mut daemon = context::restart(&home, Client::connect(&home)?, &network.words())?;
    context.out.result(&daemon.call(call::Status {})?, describe)
}

/// A daemon that works is not stopped for one that cannot start.
pub(super) fn check_settings(home: &Home, network: &NetworkFlags) -> Result<(), Failure> {
    Options { listen: network.listen.clone(), ..Options::default() }.check(home)
}

fn absent(context: &Context, news: &str) -> Outcome {
    let home = context.home()?;
    if home.is_locked() {
        let lock = home.lock_file();
        context.out.warn(format_args!("no daemon answers, but {} is locked", lock.display()));
    }
    stopped(context, news)
}

fn stopped(context: &Context, news: &str) -> Outcome {
    let status = json!({ "running": false, "pid": null, "peer_id": null, "addresses": [] });
    context.out.result(&status, |_| news)
}

fn describe(status: &DaemonStatus) -> String {
    let (role, invitation) = if status.hub {
        ("hub", "Players use it with `benben hub add` and one of these addresses")
    } else {
        ("daemon", "It can be reached at")
    };
    let DaemonStatus { name, pid, version, key, .. } = status;
    let (games, peers) = (counted(status.live_games, "live game"), counted(status.peers, "peer"));
    let addresses = if status.addresses.is_empty() {
        "It listens nowhere, and only dials out.".to_owned()
    } else {
        format!("{invitation}:\n  {}", joined(&status.addresses, "\n  "))
    };
    format!(
        "The {role} of {name} #{} is running: Benben {version}, process {pid}, {games}, {peers}.\n\
         {addresses}",
        key.fingerprint()
    )
}
