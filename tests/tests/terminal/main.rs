//! The real terminal client, in a pseudo-terminal, with real daemons.

#![cfg(unix)]
#![allow(
    clippy::panic,
    clippy::unwrap_used,
    reason = "a harness reports a fault by failing the test"
)]

mod events;
mod games;
mod hands;
mod job_control;
mod led_reviews;
mod naming;
mod pty;
mod recovery;
mod relays;
mod study;
