//! The protocol on fake clocks: a fixed batch of seeds, and one scenario for each promise.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helper fails by panicking")]

mod agreements;
mod batch;
mod clocks;
mod forks;
mod game;
mod node;
mod quotas;
mod records;
mod recovery;
mod seating;
