//! Styles for text. It keeps the terminal's own background, so each colour is a middle tone that
//! reads on light and dark alike. Boards paint their own ground.

use benben_client::screens::game::status::Tone;
use ratatui::style::{Color, Style};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const QUIET: Style = Style::new().fg(Color::Indexed(244));
pub(crate) const ACCENT: Style = Style::new().fg(Color::Indexed(32)).bold();
pub(crate) const GOOD: Style = Style::new().fg(Color::Indexed(29)).bold();
pub(crate) const WARNING: Style = Style::new().fg(Color::Indexed(166)).bold();
pub(crate) const SELECTED: Style = Style::new().reversed();

/// Ink on a ground, both from the fixed part of the 256 colours, which themes leave alone.
pub(crate) const fn paint(ink: u8, ground: u8) -> Style {
    Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(ground))
}

/// The mark and the style for an item of a list.
pub(crate) const fn choice(is_selected: bool) -> (&'static str, Style) {
    if is_selected { ("▸", SELECTED) } else { (" ", PLAIN) }
}

pub(crate) fn of(tone: Tone) -> Style {
    match tone {
        Tone::Quiet => QUIET,
        Tone::Accent => ACCENT,
        Tone::Good => GOOD,
        Tone::Warning => WARNING,
    }
}
