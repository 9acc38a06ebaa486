//! Real nodes on loopback. `scripts/nat-lab` covers what needs a network.

#![cfg(test)]

mod gossip;
mod guests;
mod hubs;
mod listening;
mod node;
mod other;
mod requests;
mod returning;
mod slow;
