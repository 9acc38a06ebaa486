//! The list of games.

use crate::{About, Game, Options, Position, SetupError};

const GAMES: &[Registered] =
    &[register::<crate::gnaqush::Gnaqush>(), register::<crate::eye_of_ra::EyeOfRa>()];

pub(crate) struct Registered {
    pub(crate) about: &'static About,
    pub(crate) start: fn(u8, &Options) -> Result<Position, SetupError>,
}

const fn register<G: Game>() -> Registered {
    Registered {
        about: G::ABOUT,
        start: |players, options| G::start(players, options).map(Position::new),
    }
}

/// Every game that this build knows.
pub fn games() -> impl Iterator<Item = &'static About> {
    GAMES.iter().map(|game| game.about)
}

/// Finds a game by name, whatever its case and however its words are joined.
pub(crate) fn find(name: &str) -> Option<&'static Registered> {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let wanted = letters(name.trim());
    GAMES.iter().find(|game| letters(game.about.id) == wanted)
}
