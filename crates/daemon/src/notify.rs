//! Telling a person that they are wanted. Other people's text never meets a shell.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use benben_node::Notification;
use benben_platform::path::expand_tilde;
use benben_platform::{desktop, process};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::config;

const MAX_RUNNING: usize = 64;
/// Room for each of a player's games to wait on them several times over.
const MAX_UNFINISHED: usize = 8192;
const LONGEST_RUN: Duration = Duration::from_secs(30);

/// The desktop and the command have a queue each, so that a slow one never holds up the other.
#[derive(Debug)]
pub(crate) struct Notifier {
    has_desktop: bool,
    desktop_queue: Queue,
    command: Vec<PathBuf>,
    command_queue: Queue,
}

impl Notifier {
    pub(crate) fn new(config: &config::Notify, runtime: Handle) -> Self {
        Self {
            has_desktop: config.desktop && desktop::can_notify(),
            desktop_queue: Queue::new("a desktop notification", runtime.clone()),
            command: config.command.iter().map(|word| expand_word(word)).collect(),
            command_queue: Queue::new("the notify command", runtime),
        }
    }

    pub(crate) fn is_active(&self) -> bool {
        self.has_desktop || !self.command.is_empty()
    }

    pub(crate) fn notify(&self, notification: &Notification) {
        if self.has_desktop && notification.is_for_desktop {
            self.desktop_queue.push(desktop::notify(notification.message.clone()));
        }
        self.run_command(notification);
    }

    fn run_command(&self, notification: &Notification) {
        let Some((program, arguments)) = self.command.split_first() else { return };
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env("BENBEN_EVENT", notification.event)
            .env("BENBEN_GAME_ID", notification.id.to_string())
            .env("BENBEN_MESSAGE", &notification.message);
        let input = serde_json::to_string(notification).unwrap_or_default() + "\n";
        let program = program.display().to_string();
        self.command_queue.push(async move {
            match process::run_helper(command, input.as_bytes()).await {
                Ok(status) if status.success() => Ok(()),
                Ok(status) => Err(io::Error::other(format!("{program} ended with {status}"))),
                Err(error) => Err(io::Error::other(format!("cannot run {program}: {error}"))),
            }
        });
    }
}

/// A word with spaces that names no file is a line for `sh -c`, which expands it by itself.
fn expand_word(word: &str) -> PathBuf {
    let path = expand_tilde(word);
    if word.contains(char::is_whitespace) && !path.exists() { word.into() } else { path }
}

/// Jobs that run a few at a time, each for a limited time.
#[derive(Debug)]
struct Queue {
    /// What a job is called in the log.
    name: &'static str,
    runtime: Handle,
    running: Arc<Semaphore>,
    unfinished: Arc<Semaphore>,
}

impl Queue {
    fn new(name: &'static str, runtime: Handle) -> Self {
        let running = Arc::new(Semaphore::new(MAX_RUNNING));
        Self { name, runtime, running, unfinished: Arc::new(Semaphore::new(MAX_UNFINISHED)) }
    }

    fn push(&self, job: impl Future<Output = io::Result<()>> + Send + 'static) {
        let (name, running) = (self.name, self.running.clone());
        let Ok(place) = self.unfinished.clone().try_acquire_owned() else {
            return tracing::warn!("skipping {name}: {MAX_UNFINISHED} are waiting already");
        };
        self.runtime.spawn(async move {
            let _permits = (place, running.acquire().await);
            match tokio::time::timeout(LONGEST_RUN, job).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => tracing::warn!("{name} failed: {error}"),
                Err(_) => tracing::warn!("{name} was stopped after {LONGEST_RUN:?}"),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilde_is_expanded_in_a_path_and_left_to_a_shell_in_its_line() {
        let home = std::env::home_dir().unwrap();
        assert_eq!(expand_word("~/tell-me"), home.join("tell-me"));
        assert_eq!(expand_word("~/tell-me > ~/told").as_os_str(), "~/tell-me > ~/told");
    }
}
