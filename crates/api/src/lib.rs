//! The requests, events and views of Benben's control socket, and a client for it.

mod home;
mod text_file;

pub use home::{Home, HomeError, HomeLock};
pub use text_file::{TextError, TextFault, read_text};
