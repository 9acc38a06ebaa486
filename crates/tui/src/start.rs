//! What the command line chooses.

use benben_api::{GameView, call};
use benben_client::practice::Grade;
use benben_export::Study;
use benben_rules::About;

/// The first screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// Games, challenges, the lobby and history.
    Home,
    /// A new game at this computer. Seats that `bots` and `guests` leave free get a bot of the last
    /// level named, or an easy one. If `game` is empty, a first game is chosen, with its
    /// recommended settings.
    Play(Box<call::New>),
    /// The game with this id or prefix, or the only one that fits.
    Open(Option<String>),
    /// The course for a game, or the list of courses. It needs no daemon.
    Learn(Option<&'static About>),
    /// A review of the game with this id or prefix, or of the only one that fits.
    Review(Option<String>),
    /// A review of a game read from a record. It needs no daemon.
    Record(Box<GameView>),
    /// A review of an SGF file. It needs no daemon.
    #[doc(hidden)]
    Unsigned(Box<Study>),
    /// A game's puzzles of one grade. It needs no daemon.
    #[doc(hidden)]
    Puzzles(&'static About, Grade),
}

/// What the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// Whether to draw with ASCII alone.
    pub ascii: bool,
    /// Whether to use colour.
    pub colour: bool,
    /// Whether to take the mouse from the terminal.
    pub mouse: bool,
}

impl Look {
    /// The look that `NO_COLOR`, `BENBEN_ASCII` and the locale ask for.
    pub fn from_env() -> Self {
        Self::from_variables(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
    }

    pub(crate) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        // With no locale set, as in most containers, the terminal is far more likely UTF-8 than not.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(&variable);
        let is_narrow = locale.is_some_and(|locale| !locale.to_lowercase().contains("utf"));
        Self {
            ascii: is_narrow || variable("BENBEN_ASCII").is_some_and(|value| value != "0"),
            colour: variable("NO_COLOR").is_none(),
            mouse: true,
        }
    }
}
