use std::{io, thread};

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;

/// Windows ends a process in the same way for every request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cause;

pub(super) fn on_stop(mut stop: impl FnMut(Cause) + Send + 'static) -> io::Result<()> {
    // Unlike other libraries' handlers, tokio's holds a closing console open while we tidy up.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (mut interrupts, mut breaks, mut closes, mut shutdowns) = {
        let _context = runtime.enter();
        (ctrl_c()?, ctrl_break()?, ctrl_close()?, ctrl_shutdown()?)
    };
    let watch = async move {
        loop {
            tokio::select! {
                _ = interrupts.recv() => stop(Cause),
                _ = breaks.recv() => stop(Cause),
                _ = closes.recv() => stop(Cause),
                _ = shutdowns.recv() => stop(Cause),
            }
        }
    };
    thread::Builder::new().name("signals".into()).spawn(move || runtime.block_on(watch))?;
    Ok(())
}

pub(super) fn exit(_: Cause) -> ! {
    std::process::exit(STATUS_CONTROL_C_EXIT)
}
