//! The app, driven by keys and clicks, with the test in the daemon's place.

mod boards;
mod fit;
mod game;
mod home;
mod input;
mod learn;
mod review;
mod rig;
