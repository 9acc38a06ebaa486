use std::io;

use tauri_winrt_notification::Toast;

pub(super) fn can_notify() -> bool {
    true
}

pub(super) async fn notify(message: String) -> io::Result<()> {
    // A toast needs the id of an installed app. Benben has no installer, so it borrows one.
    let show = move || {
        let toast = Toast::new(Toast::POWERSHELL_APP_ID).title("Benben").text1(&message);
        toast.show().map_err(|error| io::Error::other(error.to_string()))
    };
    tokio::task::spawn_blocking(show).await?
}
