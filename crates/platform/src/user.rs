//! Who is running this program.

/// The name under which the user logged in, if the environment has it.
pub fn login_name() -> Option<String> {
    let variable = if cfg!(windows) { "USERNAME" } else { "USER" };
    std::env::var(variable).ok().filter(|name| !name.trim().is_empty())
}

#[cfg(unix)]
pub(crate) fn id() -> u32 {
    rustix::process::geteuid().as_raw()
}
