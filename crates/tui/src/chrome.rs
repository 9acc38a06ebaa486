//! What surrounds every screen: the title, the message and the keys.

use benben_client::screens::{Route, Screen};
use benben_client::{Connection, State, led_review};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::{text, theme};

const SMALLEST: Size = Size::new(72, 22);
const BRAND_WIDTH: u16 = 8;
/// The rows of a message that runs the whole width.
pub(crate) const MESSAGE_ROWS: u16 = 2;

pub(crate) struct Frames {
    pub(crate) title: Rect,
    pub(crate) body: Rect,
    pub(crate) keys: Rect,
}

/// Divides the terminal, or says on it that it is too small.
pub(crate) fn frames(canvas: &mut Canvas) -> Option<Frames> {
    let area = canvas.area();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        let words = format!("Benben needs a window of {SMALLEST}. This one is {}.", area.as_size());
        canvas.paragraph(area, &words, theme::PLAIN);
        return None;
    }
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [title, body, keys] = area.layout(&Layout::vertical(rows));
    Some(Frames { title, body, keys })
}

/// A centred column for a screen of text, and the rows for its message.
pub(crate) fn page(area: Rect) -> [Rect; 2] {
    let column = area.centered_horizontally(Constraint::Length((area.width - 2).min(110)));
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(MESSAGE_ROWS)];
    let [_, body, message] = column.layout(&Layout::vertical(rows));
    [body, message]
}

pub(crate) fn title_bar(canvas: &mut Canvas, area: Rect, screen: &Screen, state: &State) {
    let (title, led) = (screen.title(state), led_review::status(state, screen));
    let alert = match (state.connection, led, state.waiting().count()) {
        (Connection::Down, ..) => Span::styled("daemon lost: reconnecting… ", theme::WARNING),
        (_, Some(led), _) => {
            Span::styled(text::fit(&led, area.width - BRAND_WIDTH - 2) + " ", theme::ACCENT)
        }
        (.., 0 | 1) => Span::default(),
        (.., count) => Span::styled(format!("{count} games wait on you "), theme::ACCENT),
    };
    let room = area.width.saturating_sub(BRAND_WIDTH + 2 + text::width(&alert.content));
    let brand = Span::styled(" Benben ", theme::paint(16, 178).bold());
    let title = Span::styled(format!(" {}", text::fit(&title, room)), theme::STRONG);
    canvas.widget(area, Line::from(vec![brand, title]));
    canvas.widget(area, Line::from(alert).right_aligned());
    canvas.target(Rect { width: BRAND_WIDTH, ..area }, Route::Home);
}

/// Says that a key did nothing. It covers the title, since the message may be of a clock that runs.
pub(crate) fn unbound_key(canvas: &mut Canvas, area: Rect, key: KeyCode) {
    let words = format!("{} F1 lists the keys.", keys::why_unbound(key));
    let fitted = text::fit(&words, area.width - BRAND_WIDTH - 1);
    canvas.put(area.x + BRAND_WIDTH + 1, area.y, &fitted, theme::WARNING);
}

/// Shows the notice if there is one, and otherwise the screen's own words.
pub(crate) fn message(canvas: &mut Canvas, area: Rect, state: &State, words: &str, style: Style) {
    let (words, style) = match &state.notice {
        Some(notice) if notice.is_warning => (format!("! {}", notice.text), theme::WARNING),
        Some(notice) => (notice.text.clone(), theme::ACCENT),
        None => (words.to_owned(), style),
    };
    // Words that do not fit grow upwards, since the end of a refusal is the way out.
    let lines = text::wrap(&words, area.width, style);
    let extra = (lines.len().min(8) as u16).saturating_sub(area.height).min(area.y);
    let area = Rect { y: area.y - extra, height: area.height + extra, ..area };
    canvas.widget(area, ratatui::widgets::Clear);
    canvas.lines(area, lines);
}

/// Shows `pinned` on the right, and on the left as many of `keys` as fit.
pub(crate) fn key_bar(canvas: &mut Canvas, area: Rect, keys: &[Binding], pinned: &[Binding]) {
    let width = |binding: &Binding| text::width(&binding.name) + text::width(&binding.label) + 3;
    let end = area.right().saturating_sub(pinned.iter().map(width).sum());
    for (bindings, mut x, end) in [(keys, area.x, end), (pinned, end, area.right())] {
        for binding in bindings {
            if x + width(binding) > end {
                break;
            }
            canvas.put(x + 1, area.y, &binding.name, theme::ACCENT);
            canvas.put(x + 2 + text::width(&binding.name), area.y, &binding.label, theme::PLAIN);
            let action = binding.click.clone().unwrap_or(Action::Nothing);
            canvas.target(Rect { x, width: width(binding), ..area }, action);
            x += width(binding);
        }
    }
}
