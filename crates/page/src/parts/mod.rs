//! What several screens show.

pub(crate) mod analysis;
pub(crate) mod chat;
pub(crate) mod led_review;
pub(crate) mod moves;
pub(crate) mod roster;
pub(crate) mod share;
pub(crate) mod table;
