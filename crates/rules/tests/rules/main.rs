//! Evidence that the rules are right.
#![cfg(test)]

mod eye_of_ra;
mod generic;
mod gnaqush;
mod recorded;
mod reference;
mod setup;
mod support;
mod typing;
