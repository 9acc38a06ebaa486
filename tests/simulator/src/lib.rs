//! Benben's node on a fake network, fake disks and fake clocks.
//!
//! A [`World`] is a few computers that each drive a real `Node`, and it watches all that they sign.
//! [`run`] fills one with players, faults and cheats from a seed, heals it, and demands agreement.

mod aftermath;
mod audit;
mod cast;
mod cheats;
mod clock_story;
mod computer;
mod demands;
mod dice;
mod driver;
mod faults;
mod mailbox;
mod network;
mod players;
pub mod relay;
mod scene;
mod story;
mod world;

pub use audit::Violation;
pub use dice::Dice;
pub use story::{Failure, Tally, run, run_by_mail, run_with_two_computers};
pub use world::World;
