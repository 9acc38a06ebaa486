//! Telling a person that they are wanted. Other people's text never meets a shell.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use benben_protocol::GameId;
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::config;

const MAX_RUNNING: usize = 64;
const LONGEST_RUN: Duration = Duration::from_secs(30);
const DESKTOP_PROGRAM: &str = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };

#[derive(Debug, Serialize)]
pub(crate) struct Notification {
    /// `turn`, `answer`, `time`, `knock` or `challenge`.
    pub(crate) event: &'static str,
    pub(crate) id: GameId,
    pub(crate) message: String,
}

#[derive(Debug)]
pub(crate) struct Notifier {
    has_desktop: bool,
    command: Vec<String>,
    runtime: Handle,
    room: Arc<Semaphore>,
}

impl Notifier {
    pub(crate) fn new(config: &config::Notify, runtime: Handle) -> Self {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_installed =
            std::env::split_paths(&path).any(|dir| dir.join(DESKTOP_PROGRAM).exists());
        Self {
            has_desktop: config.desktop && is_installed,
            command: config.command.clone(),
            runtime,
            room: Arc::new(Semaphore::new(MAX_RUNNING)),
        }
    }

    pub(crate) fn is_active(&self) -> bool {
        self.has_desktop || !self.command.is_empty()
    }

    pub(crate) fn show_on_desktop(&self, message: &str) {
        if self.has_desktop {
            self.spawn(desktop_command(message), String::new());
        }
    }

    pub(crate) fn run_command(&self, notification: &Notification) {
        let Some((program, arguments)) = self.command.split_first() else { return };
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env("BENBEN_EVENT", notification.event)
            .env("BENBEN_GAME_ID", notification.id.to_string())
            .env("BENBEN_MESSAGE", &notification.message);
        self.spawn(command, serde_json::to_string(notification).unwrap_or_default() + "\n");
    }

    fn spawn(&self, command: Command, input: String) {
        let Ok(permit) = self.room.clone().try_acquire_owned() else {
            return tracing::warn!("dropping a notification: {MAX_RUNNING} are still running");
        };
        self.runtime.spawn(async move {
            let program = command.as_std().get_program().to_owned();
            if let Ok(Err(error)) = tokio::time::timeout(LONGEST_RUN, run(command, input)).await {
                tracing::warn!("cannot run {} to notify you: {error}", program.display());
            }
            drop(permit);
        });
    }
}

async fn run(mut command: Command, input: String) -> io::Result<()> {
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    let mut child = command.spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // The program is free to ignore its input.
        let _ = stdin.write_all(input.as_bytes()).await;
    }
    child.wait().await.map(drop)
}

fn desktop_command(message: &str) -> Command {
    let mut command = Command::new(DESKTOP_PROGRAM);
    if cfg!(target_os = "macos") {
        let show = "display notification (item 1 of argv) with title \"Benben\"";
        command.args(["-e", "on run argv", "-e", show, "-e", "end run", "--", message]);
    } else {
        // notify-send expands backslashes in a body, and the desktop reads it as markup.
        let escapes = [('\\', "\\\\"), ('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;")];
        let body =
            escapes.iter().fold(message.to_owned(), |text, (from, to)| text.replace(*from, to));
        command.args(["--app-name=Benben", "--", "Benben", &body]);
    }
    command
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_markup_on_the_desktop() {
        let command = desktop_command(r"<b>A&B</b> \074");
        let body = command.as_std().get_args().last().unwrap();
        assert_eq!(body, r"&lt;b&gt;A&amp;B&lt;/b&gt; \\074");
    }
}
