//! Eye of Ra: a team of Black players climbs a Go board to live at its centre, and White stops them.

mod about;
mod advice;
mod disproof;
mod ending;
mod face;
mod history;
mod life;
mod moves;
mod placing;
mod point;
mod points;
mod position;
mod refusal;
mod rims;
mod stones;
mod turn;
mod variant;
mod view;

pub use advice::{Advice, Shape};
pub use face::Face;
pub use life::Life;
pub use moves::Move;
pub use point::Point;
pub use points::Points;
pub use position::EyeOfRa;
pub use refusal::Refusal;
pub use stones::{Colour, Stones};
pub use variant::Variant;
