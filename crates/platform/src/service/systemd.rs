//! A systemd user unit.

use std::fs;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use super::{Error, Job, Service, install_file, output_of, plain, unwritable};

const TEMPLATE: &str = include_str!("../../../../config/benben.service");

pub(super) struct Unit {
    name: String,
    file: PathBuf,
}

impl Unit {
    pub(super) fn new(name: &str, dirs: &BaseDirs) -> Self {
        let file = dirs.config_dir().join(format!("systemd/user/{name}.service"));
        Self { name: name.to_owned(), file }
    }
}

impl Service for Unit {
    fn place(&self) -> &Path {
        &self.file
    }

    fn define(&self, job: &Job) -> Result<String, Error> {
        let mut words = Vec::new();
        for (index, word) in job.command.iter().enumerate() {
            let word = plain(word)?;
            // systemd refuses quotes in the program's path, and expands `$` only in arguments.
            words.push(match index {
                0 if word.contains(['"', '\'', '\\']) => return Err(Error::Unfit(word.into())),
                0 => quoted(word),
                _ => quoted(&word.replace('$', "$$")),
            });
        }
        let mut settings = format!("ExecStart={}", words.join(" "));
        for (name, value) in &job.environment {
            settings += &format!("\nEnvironment={}", quoted(&format!("{name}={}", plain(value)?)));
        }
        Ok(TEMPLATE.replace("@JOB@", &settings))
    }

    fn install(&self, definition: &str) -> Result<(), Error> {
        install_file(&self.file, definition, || {
            systemctl(&["daemon-reload"])?;
            // By its path, since systemd may not share the shell's XDG_CONFIG_HOME.
            systemctl(&["enable", plain(self.file.as_os_str())?])
        })
    }

    fn start(&self) -> Result<(), Error> {
        // A unit that has failed too often is refused otherwise. One that has not is no failure.
        let _ = systemctl(&["reset-failed", &self.name]);
        systemctl(&["restart", &self.name])
    }

    fn uninstall(&self) -> Result<(), Error> {
        systemctl(&["disable", "--now", &self.name])?;
        fs::remove_file(&self.file).map_err(unwritable(&self.file))?;
        systemctl(&["daemon-reload"])
    }

    fn is_installed(&self) -> bool {
        self.file.exists()
    }

    fn is_running(&self) -> Option<bool> {
        Some(systemctl(&["is-active", "--quiet", &self.name]).is_ok())
    }
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}

fn systemctl(args: &[&str]) -> Result<(), Error> {
    output_of("systemctl", &[&["--user"], args].concat()).map(drop)
}
