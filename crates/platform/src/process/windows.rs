use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
};

use crate::win32::is_any_of;

pub(super) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    withhold_standard_handles();
    if let Some(windows) = std::env::var_os("SystemRoot") {
        command.current_dir(windows);
    }
    let detached = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    // An SSH session ends all that is in its job. Some other jobs forbid leaving them.
    match command.creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        Err(error) if is_any_of(&error, &[ERROR_ACCESS_DENIED]) => {
            command.creation_flags(detached).spawn()
        }
        spawned => spawned,
    }
}

/// A child gets every inheritable handle, so whoever reads our output would wait for it too.
/// Later children can still be given these, since `Command` passes copies.
#[allow(unsafe_code)]
fn withhold_standard_handles() {
    let handles =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    for handle in handles.into_iter().filter(|handle| !handle.is_null()) {
        // SAFETY: this only clears a flag of a handle that is open for the life of the process.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// A child in a job, which ends all that is in it when it is closed.
pub(super) struct Helper {
    pub(super) child: tokio::process::Child,
    job: Job,
}

impl Helper {
    pub(super) fn spawn(command: &mut tokio::process::Command) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        if let Some(process) = child.raw_handle() {
            // It fails for a child that has ended already.
            let _ = job.assign_process(process as isize);
        }
        Ok(Self { child, job })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // What a program leaves running when it ends by itself was meant to stay.
        if self.child.id().is_none() {
            let _ = self.job.set_extended_limit_info(&ExtendedLimitInfo::new());
        }
    }
}

/// Windows has neither limit.
pub(super) fn prepare_to_serve() -> io::Result<()> {
    Ok(())
}
