//! A command in the user's `Run` key. Unlike a Windows service, it needs no administrator.

use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use windows_registry::CURRENT_USER;

use super::{Error, Job, Service, plain, unwritable};

const RUN_KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";
/// Windows skips a longer command in silence.
const MAX_COMMAND_UNITS: usize = 260;

pub(super) struct RunValue {
    name: String,
    place: PathBuf,
}

impl RunValue {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), place: format!(r"HKCU\{RUN_KEY}\{name}").into() }
    }

    fn command_line(&self) -> io::Result<String> {
        Ok(CURRENT_USER.open(RUN_KEY)?.get_string(&self.name)?)
    }

    fn run(&self) -> io::Result<()> {
        let line = self.command_line()?;
        let parts = line.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (program, arguments) = parts.ok_or(io::ErrorKind::InvalidData)?;
        let mut command = Command::new(program);
        command.raw_arg(arguments.trim_start());
        // It starts the daemon in turn, which must not get our caller's handles through it.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let output = crate::process::spawn_detached(&mut command)?.wait_with_output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim()));
        }
        Ok(())
    }
}

impl Service for RunValue {
    fn place(&self) -> &Path {
        &self.place
    }

    fn define(&self, job: &Job) -> Result<String, Error> {
        let words = job.command.iter().map(|word| quoted(plain(word)?));
        let line = words.collect::<Result<Vec<_>, _>>()?.join(" ");
        if line.encode_utf16().count() > MAX_COMMAND_UNITS {
            return Err(Error::TooLong(MAX_COMMAND_UNITS));
        }
        Ok(line)
    }

    fn install(&self, definition: &str) -> Result<(), Error> {
        let set =
            CURRENT_USER.create(RUN_KEY).and_then(|key| key.set_string(&self.name, definition));
        set.map_err(io::Error::from).map_err(unwritable(&self.place))
    }

    fn start(&self) -> Result<(), Error> {
        self.run().map_err(|error| Error::Refused {
            command: self.command_line().unwrap_or_else(|_| self.name.clone()),
            cause: error.to_string(),
        })
    }

    fn uninstall(&self) -> Result<(), Error> {
        let removed = CURRENT_USER.create(RUN_KEY).and_then(|key| key.remove_value(&self.name));
        removed.map_err(io::Error::from).map_err(unwritable(&self.place))
    }

    fn is_installed(&self) -> bool {
        self.command_line().is_ok()
    }

    fn is_running(&self) -> Option<bool> {
        None
    }
}

/// No path holds a quote. Backslashes are plain, except just before one.
fn quoted(word: &str) -> Result<String, Error> {
    if word.contains('"') {
        return Err(Error::Unfit(word.to_owned()));
    }
    let last_backslashes = &word[word.trim_end_matches('\\').len()..];
    Ok(format!("\"{word}{last_backslashes}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn define(words: &[&str]) -> Result<String, Error> {
        let job = Job { command: words.iter().map(Into::into).collect(), environment: Vec::new() };
        RunValue::new("benben").define(&job)
    }

    #[test]
    fn a_path_stays_one_argument_and_a_long_command_is_refused() {
        let line = define(&[r"C:\My Games\benben.exe", "--home", r"D:\"]).unwrap();
        assert_eq!(line, r#""C:\My Games\benben.exe" "--home" "D:\\""#);
        assert!(matches!(define(&[&"x".repeat(300)]), Err(Error::TooLong(_))));
    }
}
