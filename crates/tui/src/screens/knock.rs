//! Waiting for the host of a private game to open the door.

use benben_client::State;
use benben_client::screens::{Command, Knock};
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::{chrome, theme};

pub(super) fn keys(knock: &Knock) -> Vec<Binding> {
    Vec::from_iter(knock.has_failed().then(|| keys::enter("knock again", Command::Reset)))
}

pub(super) fn draw(knock: &Knock, state: &State, canvas: &mut Canvas, area: Rect) {
    let [body, message] = chrome::page(area);
    let left = canvas.heading(body, "A private game");
    let left = canvas.paragraph(left, &knock.offer().describe(), theme::PLAIN);
    let left = canvas.skip(left);
    if let Some((advice, words)) = knock.words() {
        let left = canvas.paragraph(left, &advice, theme::PLAIN);
        canvas.lines(left, [Line::default(), Line::styled(words, theme::ACCENT).centered()]);
    }
    chrome::message(canvas, message, state, &knock.standing(), theme::PLAIN);
}
