//! The service that runs a home's daemon.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use benben_api::{Client, Code, Failure, Home};
use benben_platform::service::{Error, Manager, Service};
use directories::ProjectDirs;

/// How long a manager may take to get the daemon as far as locking the home.
const START_PATIENCE: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_millis(20);

pub(crate) struct HomeService {
    pub(crate) name: String,
    pub(crate) service: Box<dyn Service>,
}

impl HomeService {
    /// The service of a home, which need not be installed.
    pub(crate) fn new(manager: Manager, home: &Home) -> Result<Self, Failure> {
        let usual = ProjectDirs::from("", "", "benben");
        let name = if usual.is_some_and(|usual| usual.data_local_dir() == home.dir()) {
            "benben".to_owned()
        } else {
            let dir: PathBuf = home.dir().components().collect();
            format!("benben-{:.8}", blake3::hash(dir.as_os_str().as_encoded_bytes()).to_hex())
        };
        Ok(Self { service: manager.service(&name).map_err(refusal)?, name })
    }

    /// The service that runs this home's daemon now, if any does.
    pub(crate) fn in_charge_of(home: &Home) -> Option<Self> {
        let found = Self::new(Manager::NATIVE, home).ok()?;
        (found.service.is_installed() && found.service.is_running() != Some(false)).then_some(found)
    }

    /// Has the manager start the daemon, and connects to it.
    pub(crate) fn start(&self, home: &Home) -> Result<Client, Failure> {
        self.service.start().map_err(refusal)?;
        let began = Instant::now();
        while began.elapsed() < START_PATIENCE {
            if let Some(client) = Client::connect(home)? {
                return Ok(client);
            }
            thread::sleep(RETRY_PAUSE);
        }
        let message = format!(
            "the service {} did not start the daemon; `benben service install` renews it",
            self.name
        );
        Err(Failure::new(Code::DAEMON, message))
    }
}

pub(crate) fn refusal(error: Error) -> Failure {
    match error {
        Error::NoHome => Failure::new(Code::HOME, error),
        Error::Unwritable(..) => Failure::new(Code::BAD_FILE, error),
        Error::Unfit(_) | Error::TooLong(_) => Failure::new(Code::REFUSED, error),
        Error::Refused { .. } => Failure::new(
            Code::REFUSED,
            format!("{error}; with no service manager, `benben daemon start` runs the daemon"),
        ),
    }
}
