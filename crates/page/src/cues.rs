//! What follows a change on the board: scrolling, motion and sound.

use benben_client::Session;
use benben_client::screens::Screen;

use crate::sound::Sound;
use crate::{boards, browser};

/// Compares each drawing with the one before.
#[derive(Default)]
pub(crate) struct Cues {
    /// How the board stood when it was last drawn, once it has been.
    drawn: Option<Progress>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Progress {
    steps: usize,
    is_waiting_on_me: bool,
    is_over: bool,
}

impl Progress {
    fn of(session: &Session) -> Option<Self> {
        let screen = session.screen()?;
        let game =
            if let Screen::Game(game) = screen { session.state().game(game.id()) } else { None };
        Some(Self {
            steps: screen.field()?.played().len(),
            is_waiting_on_me: game.is_some_and(|game| game.waiting_on_me),
            is_over: game.is_some_and(|game| game.position.status.is_over()),
        })
    }
}

impl Cues {
    /// Marks what has changed, and gives the sound for it.
    pub(crate) fn drawn(&mut self, session: &Session) -> Option<Sound> {
        let now = Progress::of(session)?;
        let before = self.drawn.replace(now);
        if before == Some(now) {
            return None;
        }
        browser::reveal_current(".moves");
        // A game that has only just been loaded has not changed.
        let before = before?;
        if now.steps == before.steps + 1 {
            boards::animate();
        }
        if now.is_over && !before.is_over {
            Some(Sound::End)
        } else if now.is_waiting_on_me && !before.is_waiting_on_me {
            Some(Sound::Attention)
        } else {
            (now.steps > before.steps).then_some(Sound::Move)
        }
    }
}
