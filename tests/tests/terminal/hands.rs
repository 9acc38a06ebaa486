//! Making a move as a person would, on an 80x24 screen.

use benben_api::GameView;
use benben_rules::eye_of_ra::Point;
use benben_rules::gnaqush::Square;

use crate::pty::{DOWN, LEFT, RIGHT, Tui, UP};

#[derive(Clone, Copy)]
pub(crate) enum Hand {
    Keys,
    Mouse,
}

/// Where a board is drawn: its south-west spot, and the distances between spots.
struct Grid {
    origin: (u16, u16),
    step: (u16, u16),
}

const POINTS: Grid = Grid { origin: (4, 20), step: (2, 1) };
const SQUARES: Grid = Grid { origin: (5, 17), step: (5, 2) };

impl Hand {
    /// Makes a move in the position of `game`, and waits until it is in the list of moves.
    pub(crate) fn play(self, tui: &mut Tui, game: &GameView, text: &str) {
        let (travel, levels) = text.split_once('@').unwrap_or((text, ""));
        if let Ok(point) = text.parse::<Point>() {
            self.choose(tui, &POINTS, point.column(), point.row());
        } else if let Some((from, to)) = travel.split_once('-') {
            for square in [from, to].map(|name| Square::named(name).unwrap()) {
                self.choose(tui, &SQUARES, square.file(), square.rank());
            }
        } else {
            tui.press(if text == "pass" { "p" } else { "\r" });
        }
        let rivals =
            game.position.legal.iter().filter(|other| other.starts_with(&format!("{travel}@")));
        if rivals.count() > 1 {
            self.answer(tui, &format!(" {levels})"));
        }
        sees_move(tui, game.position.ply + 1, text);
    }

    fn choose(self, tui: &mut Tui, grid: &Grid, column: u8, row: u8) {
        match self {
            Self::Keys => {
                let corner = [LEFT, DOWN].concat().repeat(18);
                tui.press(&[corner, RIGHT.repeat(column.into()), UP.repeat(row.into())].concat())
                    .press("\r")
            }
            Self::Mouse => tui.click_at((
                grid.origin.0 + grid.step.0 * u16::from(column),
                grid.origin.1 - grid.step.1 * u16::from(row),
            )),
        };
    }

    /// Chooses the item of a menu that holds `text`.
    fn answer(self, tui: &mut Tui, text: &str) {
        let (item, first) = (tui.find(text), tui.find("│ ▸ 1"));
        match self {
            Self::Keys => tui.press(&DOWN.repeat((item.1 - first.1).into())).press("\r"),
            Self::Mouse => tui.click_at(item),
        };
    }
}

/// Waits until the list of moves has a move under its number.
#[track_caller]
pub(crate) fn sees_move(tui: &Tui, number: u32, text: &str) {
    tui.wait(&format!("move {number}, {text}"), |screen, _| {
        let rows = screen.rows(43, 37).collect::<Vec<_>>().join(" ");
        let words: Vec<_> = rows.split_whitespace().collect();
        words.windows(3).any(|cell| cell[0] == number.to_string() && cell[2] == text).then_some(())
    });
}
