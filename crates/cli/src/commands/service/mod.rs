//! `benben service`

mod manager;
mod unit;

use std::fs;

use benben_api::{Client, Failure, Home};
use serde::Serialize;

use self::manager::{Manager, Service};
use crate::args::NetworkFlags;
use crate::context::{Context, this_program};
use crate::exit::Outcome;
use crate::files;

const EXAMPLES: &str = "\
Examples:
  benben service install
  benben service install --print --manager launchd
  benben service install --hub --home /srv/benben
  benben service status";

/// Have the system run the daemon whenever you are logged in
///
/// It is a systemd user unit on Linux, and a launchd agent on macOS. Each home has its own.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// The service manager [default: this system's]
    #[arg(long, global = true)]
    manager: Option<Manager>,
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
        let home = context.home()?;
        let service = Service::new(self.manager.unwrap_or_default(), &home)?;
        match self.action {
            Action::Install(install) => {
                let unit = unit::text(&service, &install.command(&home)?)?;
                if install.print {
                    return context.out.document(&unit);
                }
                benben_daemon::Config::load(&home)?;
                put_in_place(context, &service, &unit)?;
            }
            Action::Uninstall if service.file.exists() => service.remove()?,
            Action::Uninstall | Action::Status => {}
        }
        let installed = service.file.exists();
        let status = Status {
            active: installed && service.is_active(),
            daemon_running: Client::connect(&home)?.is_some(),
            file: files::shown(&service.file),
            name: service.name,
            installed,
        };
        context.out.result(&status, Status::describe)
    }
}

impl Install {
    fn command(&self, home: &Home) -> Result<Vec<std::ffi::OsString>, Failure> {
        let role: &[&str] = if self.hub { &["hub"] } else { &["daemon", "run"] };
        let mut command = vec![this_program()?.into(), "--home".into(), home.dir().into()];
        command.extend(role.iter().map(Into::into));
        command.extend(self.network.words().into_iter().map(Into::into));
        Ok(command)
    }
}

/// If the manager does not take the unit, a first installation leaves no file behind.
fn put_in_place(context: &Context, service: &Service, unit: &str) -> Result<(), Failure> {
    let is_first = !service.file.exists();
    if let Some(dir) = service.file.parent() {
        fs::create_dir_all(dir).map_err(files::unwritable(dir))?;
    }
    files::write(&service.file, unit)?;
    if let Err(failure) = service.register() {
        if is_first {
            fs::remove_file(&service.file).map_err(files::unwritable(&service.file))?;
        }
        return Err(failure);
    }
    context.stop_daemon()?;
    service.start()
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
