//! Having the system start a program whenever its user logs in.

mod launchd;
#[cfg(windows)]
mod registry;
mod systemd;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use directories::BaseDirs;

/// What starts programs at login.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    /// A user unit, on Linux.
    Systemd,
    /// An agent, on macOS.
    Launchd,
    /// A value of the user's `Run` key. Windows starts its command, and then forgets it.
    #[cfg(windows)]
    Registry,
}

impl Manager {
    /// This system's own.
    #[cfg(unix)]
    pub const NATIVE: Self = if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd };
    /// This system's own.
    #[cfg(windows)]
    pub const NATIVE: Self = Self::Registry;

    /// Whether it watches over a program in the foreground. If not, the program must detach itself.
    pub fn supervises(self) -> bool {
        matches!(self, Self::Systemd | Self::Launchd)
    }

    /// The service of this name, which need not be installed.
    pub fn service(self, name: &str) -> Result<Box<dyn Service>, Error> {
        let dirs = BaseDirs::new().ok_or(Error::NoHome)?;
        Ok(match self {
            Self::Systemd => Box::new(systemd::Unit::new(name, &dirs)),
            Self::Launchd => Box::new(launchd::Agent::new(name, &dirs)),
            #[cfg(windows)]
            Self::Registry => Box::new(registry::RunValue::new(name)),
        })
    }
}

/// What a service runs.
#[derive(Clone, Debug)]
pub struct Job {
    /// The program's full path, and then its arguments.
    pub command: Vec<OsString>,
    /// Variables to set. On Windows a program has the user's own at login, so none is set.
    pub environment: Vec<(&'static str, OsString)>,
}

/// One service of one manager.
pub trait Service {
    /// The file or registry value that holds its definition.
    fn place(&self) -> &Path;
    /// The text that defines a job. Paths in it stay text, whatever they hold.
    fn define(&self, job: &Job) -> Result<String, Error>;
    /// Has the manager take a definition, without starting it. A refusal changes nothing.
    fn install(&self, definition: &str) -> Result<(), Error>;
    /// Starts it, or starts it again.
    fn start(&self) -> Result<(), Error>;
    /// Removes it. A manager that supervises it stops it too.
    fn uninstall(&self) -> Result<(), Error>;
    /// Whether it has a definition.
    fn is_installed(&self) -> bool;
    /// Whether it runs, if the manager knows.
    fn is_running(&self) -> Option<bool>;
}

/// Why a service cannot be defined or managed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system names no directory for this user.
    #[error("this user has no home directory to keep a service in")]
    NoHome,
    /// The manager has no way to quote something.
    #[error("a service file cannot hold {0:?}; use a plainer path")]
    Unfit(String),
    /// The command has more characters than the manager takes.
    #[error("a command that runs at login has at most {0} characters; use shorter paths")]
    TooLong(usize),
    /// The definition cannot be written or removed.
    #[error("cannot write {0}: {1}")]
    Unwritable(PathBuf, #[source] io::Error),
    /// The manager refused, or is not there.
    #[error("`{command}` failed ({cause})")]
    Refused {
        /// What it was asked.
        command: String,
        /// What it said.
        cause: String,
    },
}

/// Refuses what no manager can quote.
fn plain(word: &OsStr) -> Result<&str, Error> {
    let text = word.to_str().filter(|text| !text.contains(char::is_control));
    text.ok_or_else(|| Error::Unfit(word.to_string_lossy().into_owned()))
}

/// Writes a definition, and puts back what was there if `register` fails.
fn install_file(
    file: &Path,
    definition: &str,
    register: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let write = |bytes: &[u8]| {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        crate::file::replace(file, |draft| io::Write::write_all(draft, bytes))
    };
    let previous = fs::read(file).ok();
    write(definition.as_bytes()).map_err(unwritable(file))?;
    register().or_else(|refusal| {
        let undone = previous.map_or_else(|| fs::remove_file(file), |bytes| write(&bytes));
        undone.map_err(unwritable(file))?;
        Err(refusal)
    })
}

fn unwritable(place: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Unwritable(place.to_owned(), source)
}

fn output_of(program: &str, args: &[&str]) -> Result<String, Error> {
    let cause = match Command::new(program).args(args).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Error::Refused { command: format!("{program} {}", args.join(" ")), cause })
}
