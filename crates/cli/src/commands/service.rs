//! `benben service`

use std::ffi::OsString;

use benben_api::{Client, Failure, Home};
use benben_platform::service::{Job, Manager};
use serde::Serialize;

use crate::args::NetworkFlags;
use crate::context::{Context, this_program};
use crate::exit::{Outcome, usage};
use crate::files;
use crate::service::{HomeService, refusal};

const EXAMPLES: &str = "\
Examples:
  benben service install
  benben service install --print --manager launchd
  benben service install --hub --home /srv/benben
  benben service status";

/// Have the system run the daemon whenever you are logged in
///
/// It is a systemd user unit on Linux, a launchd agent on macOS, and a startup app on Windows. Each
/// home has its own.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// The service manager [default: this system's]
    #[arg(long, global = true)]
    manager: Option<ManagerName>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ManagerName {
    Systemd,
    Launchd,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Install the service, and start it in place of any running daemon
    Install(Install),
    /// Stop the service and remove it. Your key and games stay
    Uninstall,
    /// Say whether the service is installed and running
    Status,
}

#[derive(Debug, clap::Args)]
struct Install {
    /// Print the unit, and change nothing
    #[arg(long)]
    print: bool,
    /// Run a hub
    #[arg(long)]
    hub: bool,
    #[command(flatten)]
    network: NetworkFlags,
}

#[derive(Serialize)]
struct Status {
    name: String,
    file: String,
    installed: bool,
    active: bool,
    daemon_running: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let manager = match self.manager {
            Some(ManagerName::Systemd) => Manager::Systemd,
            Some(ManagerName::Launchd) => Manager::Launchd,
            None => Manager::NATIVE,
        };
        let home = context.home()?;
        let HomeService { name, service } = HomeService::new(manager, &home)?;
        match self.action {
            Action::Install(install) => {
                let definition = service.define(&install.job(manager, &home)?).map_err(refusal)?;
                if install.print {
                    return context.out.document(&definition);
                }
                super::daemon::check_settings(&home, &install.network)?;
                service.install(&definition).map_err(refusal)?;
                context.stop_daemon()?;
                service.start().map_err(refusal)?;
            }
            Action::Uninstall if service.is_installed() => {
                service.uninstall().map_err(refusal)?;
                if !manager.supervises() {
                    context.stop_daemon()?;
                }
            }
            Action::Uninstall | Action::Status => {}
        }
        let (installed, daemon_running) =
            (service.is_installed(), Client::connect(&home)?.is_some());
        let active = installed && service.is_running().unwrap_or(daemon_running);
        let status =
            Status { name, file: files::shown(service.place()), installed, active, daemon_running };
        context.out.result(&status, Status::describe)
    }
}

impl Install {
    fn job(&self, manager: Manager, home: &Home) -> Result<Job, Failure> {
        let role: &[&str] = match (manager.supervises(), self.hub) {
            (true, true) => &["hub"],
            (true, false) => &["daemon", "run"],
            (false, false) => &["daemon", "start"],
            (false, true) => {
                return Err(usage(
                    "a hub must run with nobody logged in; have Task Scheduler run `benben hub`",
                ));
            }
        };
        let mut command = vec![this_program()?.into(), "--home".into(), home.dir().into()];
        command.extend(role.iter().map(Into::into));
        command.extend(self.network.words().into_iter().map(Into::into));
        Ok(Job { command, environment: environment() })
    }
}

/// A manager passes on nothing from the shell. These decide the config, the notify command and the
/// log.
fn environment() -> Vec<(&'static str, OsString)> {
    let mut variables = Vec::new();
    if cfg!(target_os = "linux")
        && let Some(dirs) = directories::BaseDirs::new()
    {
        // Even if the shell has the defaults, since the manager may not.
        variables.push(("XDG_CONFIG_HOME", dirs.config_dir().into()));
        variables.push(("XDG_DATA_HOME", dirs.data_local_dir().into()));
    }
    for name in ["PATH", "BENBEN_LOG"] {
        variables.extend(std::env::var_os(name).map(|value| (name, value)));
    }
    variables
}

impl Status {
    fn describe(&self) -> String {
        let Self { name, file, .. } = self;
        match (self.installed, self.active, self.daemon_running) {
            (false, ..) => "No service is installed for this home.".to_owned(),
            (true, true, _) => {
                format!("The service {name} is installed in {file}, and is running.")
            }
            (true, false, is_running) => format!(
                "The service {name} is installed in {file}, and is not running{}.\n\
                 `benben service install` starts it again.",
                if is_running { ", though a daemon that a command started is" } else { "" }
            ),
        }
    }
}
