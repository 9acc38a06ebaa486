//! The board of Eye of Ra.

mod draw;

use benben_client::Action;
use benben_client::boards::Gesture;
use benben_client::boards::eye_of_ra::{Board, words};
use benben_rules::Seat;
use benben_rules::eye_of_ra::Colour;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use super::Widget;
use crate::canvas::{Canvas, heading};
use crate::keys::{self, Binding, bind};
use crate::{Look, text, theme};

impl Widget for Board {
    fn size(&self, room: Size) -> Size {
        draw::size(super::roomiest(draw::SCALES, draw::size, room))
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        draw::board(self, canvas, area, super::roomiest(draw::SCALES, draw::size, area.as_size()));
    }

    fn aside(&self, width: u16) -> Vec<Line<'static>> {
        let mut notes = Vec::new();
        if self.marks().is_won {
            let note = "The winning group stands out on the board, with e in its eyes.";
            notes.push((note.to_owned(), theme::GOOD));
        }
        notes.extend(words::facts(self).into_iter().map(|fact| (fact, theme::PLAIN)));
        notes.extend(words::advice(self).map(|advice| (advice, theme::GOOD)));
        let lines = notes.iter().flat_map(|(note, style)| text::wrap(note, width, *style));
        (!notes.is_empty()).then(|| heading("Pyramid", width)).into_iter().chain(lines).collect()
    }

    fn legend(&self, look: Look) -> Vec<String> {
        let stone = |colour, is_alive| draw::stone(colour, is_alive, look);
        let (black, white) = (stone(Colour::Black, false), stone(Colour::White, false));
        let (living_black, living_white) = (stone(Colour::Black, true), stone(Colour::White, true));
        vec![
            format!(
                "On the board, {black} is Black and {white} is White. + is where you may play, * the \
             Eye, ╱ and ╲ the ridges, [ ] the cursor, ( ) the last move, and < > a hint or a point \
             named in chat. The darker wood is within White's reach."
            ),
            format!(
                "With marks on, ! follows a stone in atari, which has one liberty left. e is a possible \
             eye, ? is what keeps Black from winning, and {living_black} and {living_white} are \
             stones that can never be captured."
            ),
        ]
    }

    fn badge(&self, seat: Seat, look: Look) -> Span<'static> {
        draw::badge(self.game().colour(seat), look)
    }

    fn keys(&self) -> Vec<Binding> {
        let say = |key, word: &str| bind(key, word, Action::Play(word.to_owned()));
        let mut keys = if self.must_answer() {
            vec![say('o', "ok"), say('x', "challenge")]
        } else {
            vec![keys::enter("place", Gesture::Pick), say('p', "pass")]
        };
        let toggled = if self.shows_marks() {
            "Marks are off."
        } else {
            "Marks are on: ! atari, e an eye, ? a weak point, and living groups."
        };
        keys.push(bind('m', "marks", Action::inform(toggled).then(Gesture::ToggleMarks)));
        keys
    }
}
