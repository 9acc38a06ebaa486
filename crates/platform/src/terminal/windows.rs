use std::io;

use super::Event;

pub(super) fn watch(handle: impl Fn(Event) + Send + Sync + 'static) -> io::Result<()> {
    crate::signal::on_stop(move |_| handle(Event::Quit))
}

pub(super) fn suspend() -> io::Result<()> {
    Ok(())
}
