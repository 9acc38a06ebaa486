//! Telling systemd or launchd what to do.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use benben_api::{Code, Failure, Home, HomeError};
use directories::{BaseDirs, ProjectDirs};

use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Manager {
    Systemd,
    Launchd,
}

impl Default for Manager {
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd }
    }
}

/// The service of one home, which need not be installed.
#[derive(Debug)]
pub(super) struct Service {
    pub(super) manager: Manager,
    pub(super) name: String,
    pub(super) file: PathBuf,
}

impl Service {
    pub(super) fn new(manager: Manager, home: &Home) -> Result<Self, Failure> {
        let dirs = BaseDirs::new().ok_or(HomeError::Nowhere)?;
        let usual = ProjectDirs::from("", "", "benben");
        let name = match usual.is_some_and(|usual| usual.data_local_dir() == home.dir()) {
            true => "benben".to_owned(),
            false => {
                let dir: PathBuf = home.dir().components().collect();
                format!("benben-{:.8}", blake3::hash(dir.as_os_str().as_encoded_bytes()).to_hex())
            }
        };
        let file = match manager {
            Manager::Systemd => dirs.config_dir().join(format!("systemd/user/{name}.service")),
            Manager::Launchd => dirs.home_dir().join(format!("Library/LaunchAgents/{name}.plist")),
        };
        Ok(Self { manager, name, file })
    }

    /// Has the manager take the file, without starting anything.
    pub(super) fn register(&self) -> Result<(), Failure> {
        match self.manager {
            Manager::Systemd => {
                systemctl(&["daemon-reload"]).and_then(|()| systemctl(&["enable", &self.name]))
            }
            Manager::Launchd => launchctl(&["enable", &self.target()]).map(drop),
        }
    }

    pub(super) fn start(&self) -> Result<(), Failure> {
        match self.manager {
            Manager::Systemd => systemctl(&["restart", &self.name]),
            Manager::Launchd => {
                self.unload();
                launchctl(&["bootstrap", &domain(), &self.file.to_string_lossy()]).map(drop)
            }
        }
    }

    pub(super) fn remove(&self) -> Result<(), Failure> {
        let delete = || std::fs::remove_file(&self.file).map_err(files::unwritable(&self.file));
        match self.manager {
            Manager::Systemd => {
                systemctl(&["disable", "--now", &self.name])?;
                delete().and_then(|()| systemctl(&["daemon-reload"]))
            }
            Manager::Launchd => {
                self.unload();
                delete()
            }
        }
    }

    pub(super) fn is_active(&self) -> bool {
        match self.manager {
            Manager::Systemd => systemctl(&["is-active", "--quiet", &self.name]).is_ok(),
            Manager::Launchd => launchctl(&["print", &self.target()])
                .is_ok_and(|text| text.contains("state = running")),
        }
    }

    fn unload(&self) {
        // launchd calls it a failure if the agent was not loaded.
        let _ = launchctl(&["bootout", &self.target()]);
    }

    fn target(&self) -> String {
        format!("{}/{}", domain(), self.name)
    }
}

fn domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn systemctl(args: &[&str]) -> Result<(), Failure> {
    output_of("systemctl", &[&["--user"], args].concat()).map(drop)
}

fn launchctl(args: &[&str]) -> Result<String, Failure> {
    output_of("launchctl", args)
}

fn output_of(program: &str, args: &[&str]) -> Result<String, Failure> {
    let cause = match Command::new(program).args(args).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => error.to_string(),
    };
    let advice = "with no service manager, `benben daemon start` runs the daemon";
    Err(Failure::new(
        Code::REFUSED,
        format!("`{program} {}` failed ({cause}); {advice}", args.join(" ")),
    ))
}
