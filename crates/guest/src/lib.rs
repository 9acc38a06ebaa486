//! Drives a node in a browser, so that a guest is a peer like any daemon.
//!
//! Each tab has a page and two workers. The elected tab runs the node in its first worker and the
//! node's jobs in its second, and the other tabs' first workers pass their pages' questions on.
//! Only `browser` touches the browser, so the rest is tested natively.
//!
//! This crate is internal: any of it may change in any release.

#![cfg(any(target_arch = "wasm32", test))]
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "`browser` uses it"))]

mod backup;
#[cfg(target_arch = "wasm32")]
mod browser;
mod clients;
mod clock;
mod election;
mod home;
mod jobs;

#[cfg(target_arch = "wasm32")]
pub use browser::{Socket, SocketEvent, connect, refuse, work};
