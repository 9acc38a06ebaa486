use std::ffi::c_int;
use std::{io, mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

pub(super) type Cause = c_int;

pub(super) fn on_stop(stop: impl FnMut(Cause) + Send + 'static) -> io::Result<()> {
    // `nohup` only sets the signal to be ignored, and a handler would undo that.
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    watch([SIGINT, SIGTERM].into_iter().chain(hang_up), stop)
}

pub(super) fn exit(cause: Cause) -> ! {
    let _ = signal_hook::low_level::emulate_default_handler(cause);
    std::process::exit(128 + cause)
}

pub(crate) fn watch(
    signals: impl IntoIterator<Item = c_int>,
    handle: impl FnMut(c_int) + Send + 'static,
) -> io::Result<()> {
    let mut signals = Signals::new(signals)?;
    thread::Builder::new()
        .name("signals".into())
        .spawn(move || signals.forever().for_each(handle))?;
    Ok(())
}

#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Raises a signal as if no handler had been installed for it.
#[allow(unsafe_code)]
pub(crate) fn raise_unhandled(signal: c_int) -> io::Result<()> {
    // SAFETY: zeros are a valid `sigaction`, and the handler that is put back is the one found.
    unsafe {
        let (mut default, mut handler): (libc::sigaction, libc::sigaction) = mem::zeroed();
        default.sa_sigaction = libc::SIG_DFL;
        if libc::sigaction(signal, &raw const default, &raw mut handler) != 0 {
            return Err(io::Error::last_os_error());
        }
        let raised = signal_hook::low_level::raise(signal);
        libc::sigaction(signal, &raw const handler, ptr::null_mut());
        raised
    }
}
