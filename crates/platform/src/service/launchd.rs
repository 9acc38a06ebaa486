//! A launchd agent.

use std::fs;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use super::{Error, Job, Service, install_file, output_of, plain, unwritable};

const TEMPLATE: &str = include_str!("../../../../config/benben.plist");

pub(super) struct Agent {
    label: String,
    file: PathBuf,
}

impl Agent {
    pub(super) fn new(label: &str, dirs: &BaseDirs) -> Self {
        let file = dirs.home_dir().join(format!("Library/LaunchAgents/{label}.plist"));
        Self { label: label.to_owned(), file }
    }

    fn unload(&self) {
        // launchd calls it a failure if the agent was not loaded.
        let _ = self.launchctl("bootout");
    }

    fn launchctl(&self, action: &str) -> Result<String, Error> {
        output_of("launchctl", &[action, &format!("{}/{}", domain()?, self.label)])
    }
}

impl Service for Agent {
    fn place(&self) -> &Path {
        &self.file
    }

    fn define(&self, job: &Job) -> Result<String, Error> {
        let mut keys = format!("  <key>Label</key>\n  {}\n", string(&self.label));
        keys += "  <key>ProgramArguments</key>\n  <array>\n";
        for word in &job.command {
            keys += &format!("    {}\n", string(plain(word)?));
        }
        keys += "  </array>\n  <key>EnvironmentVariables</key>\n  <dict>\n";
        for (name, value) in &job.environment {
            keys += &format!("    <key>{name}</key>\n    {}\n", string(plain(value)?));
        }
        keys += "  </dict>";
        Ok(TEMPLATE.replace("@JOB@", &keys))
    }

    fn install(&self, definition: &str) -> Result<(), Error> {
        install_file(&self.file, definition, || self.launchctl("enable").map(drop))
    }

    fn start(&self) -> Result<(), Error> {
        self.unload();
        output_of("launchctl", &["bootstrap", &domain()?, plain(self.file.as_os_str())?]).map(drop)
    }

    fn uninstall(&self) -> Result<(), Error> {
        self.unload();
        fs::remove_file(&self.file).map_err(unwritable(&self.file))
    }

    fn is_installed(&self) -> bool {
        self.file.exists()
    }

    fn is_running(&self) -> Option<bool> {
        Some(self.launchctl("print").is_ok_and(|text| text.contains("state = running")))
    }
}

fn string(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<string>{escaped}</string>")
}

#[cfg(unix)]
fn domain() -> Result<String, Error> {
    Ok(format!("gui/{}", crate::user::id()))
}

#[cfg(windows)]
fn domain() -> Result<String, Error> {
    Err(Error::Refused { command: "launchctl".into(), cause: "Windows has no launchd".into() })
}
