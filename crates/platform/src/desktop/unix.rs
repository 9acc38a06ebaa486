//! The system's own programs do it, which spares the daemon a D-Bus client and an app bundle.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::process;

const PROGRAM: &str = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };

pub(super) fn can_notify() -> bool {
    process::places_of(Path::new(PROGRAM)).iter().any(|place| place.exists())
}

pub(super) async fn notify(message: String) -> io::Result<()> {
    let status = process::run_helper(command(&message), &[]).await?;
    if !status.success() {
        return Err(io::Error::other(format!("{PROGRAM} ended with {status}")));
    }
    Ok(())
}

fn command(message: &str) -> Command {
    let mut command = Command::new(PROGRAM);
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
        let command = command(r"<b>A&B</b> \074");
        assert_eq!(command.get_args().last().unwrap(), r"&lt;b&gt;A&amp;B&lt;/b&gt; \\074");
    }
}
