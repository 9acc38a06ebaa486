//! A link as a QR code, for a phone to scan from the terminal.

use console::style;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

const BLACK: u8 = 16;
const WHITE: u8 = 231;

/// The code, or nothing if the link is too long for one. A screen is clean, so the code has the
/// least redundancy and is the smaller for it.
pub(crate) fn code(link: &str) -> String {
    let Ok(code) = QrCode::with_error_correction_level(link, EcLevel::L) else {
        return String::new();
    };
    // The light modules are the ones drawn, which suits a dark terminal that takes no colours.
    let drawn = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let coloured = |line| style(line).color256(WHITE).on_color256(BLACK).to_string();
    Vec::from_iter(drawn.lines().map(coloured)).join("\n")
}
