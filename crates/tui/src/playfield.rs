//! A board with the moves that led to it, as a game, a review and a lesson all show it.

use benben_api::{Code, Failure};
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::{Position, Seat};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};

use crate::action::Action;
use crate::boards::{self, Board, Gesture, Scene, Stance};
use crate::canvas::Canvas;
use crate::chrome::MESSAGE_ROWS;
use crate::dialog::{Dialog, Page, Prompt};
use crate::keys::{Binding, bind};
use crate::{Look, text};

const SIDE_WIDTH: std::ops::RangeInclusive<u16> = 34..=52;
const GAP: u16 = 2;
/// The rows of a message that has to stand beside the board.
const SIDE_MESSAGE_ROWS: u16 = 4;

/// A step, and the seat that made it.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) step: Step,
    pub(crate) seat: Seat,
}

pub(crate) struct Playfield {
    pub(crate) board: Box<dyn Board>,
    first: Position,
    position: Position,
    before: Position,
    played: Vec<Played>,
    stance: Stance,
}

/// What a playfield leaves for its screen to fill.
pub(crate) struct Panes {
    pub(crate) side: Rect,
    pub(crate) message: Rect,
}

impl Playfield {
    pub(crate) fn new(first: Position) -> Result<Self, Failure> {
        let board = boards::widget(&first).ok_or_else(|| {
            let game = first.about().title;
            Failure::new(Code::REFUSED, format!("{game} has no board here; use `benben show`"))
        })?;
        let (position, before) = (first.clone(), first.clone());
        Ok(Self { board, first, position, before, played: Vec::new(), stance: Stance::default() })
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn played(&self) -> &[Played] {
        &self.played
    }

    /// Goes to the position that `steps` lead to, and shows it as `stance` sees it.
    pub(crate) fn follow(&mut self, steps: &[Step], stance: impl FnOnce(&Position) -> Stance) {
        if !self.played.iter().map(|played| &played.step).eq(steps) {
            self.replay(steps);
        }
        self.stance = stance(&self.position);
        let last = self.played.last().map(|played| played.seat);
        let run = self.played.iter().rev().take_while(|played| Some(played.seat) == last);
        let mut recent: Vec<Word> = run.map_while(|played| played.step.as_move()).collect();
        recent.reverse();
        let Self { position, before, stance, .. } = self;
        self.board.show(&Scene { position, before, recent: &recent, stance });
    }

    fn replay(&mut self, steps: &[Step]) {
        self.position = self.first.clone();
        self.played.clear();
        for (count, &step) in (1..).zip(steps) {
            if count == steps.len() {
                self.before = self.position.clone();
            }
            let seat =
                if let Step::Leave(seat) = step { Some(seat) } else { self.position.to_move() };
            match (seat, step.apply(&mut self.position)) {
                (Some(seat), Ok(())) => self.played.push(Played { step, seat }),
                _ => break,
            }
        }
    }

    /// A move's one spelling, or why it cannot be made now.
    pub(crate) fn check(&self, text: &str) -> Result<String, String> {
        match &self.stance.why_cannot_move {
            Some(reason) => Err(reason.clone()),
            None => self.position.clone().play(text).map_err(|refusal| refusal.message),
        }
    }

    pub(crate) fn act(&mut self, gesture: Gesture) -> Action {
        match (&self.stance.why_cannot_move, gesture) {
            (Some(_), Gesture::Click(spot) | Gesture::Drop(spot)) => {
                self.board.act(Gesture::Hover(spot))
            }
            (Some(reason), Gesture::Pick) => Action::refuse(reason),
            _ => self.board.act(gesture),
        }
    }

    /// The arrows, the board's own keys and the key for a typed move, with the screen's most
    /// useful ones among them.
    pub(crate) fn keys(&self, useful: impl IntoIterator<Item = Binding>) -> Vec<Binding> {
        let arrows = [
            (KeyCode::Left, 'h', (-1, 0)),
            (KeyCode::Right, 'l', (1, 0)),
            (KeyCode::Up, 'k', (0, 1)),
            (KeyCode::Down, 'j', (0, -1)),
        ];
        let mut keys =
            vec![Binding::arrows("←↑↓→", "move", arrows, |(x, y)| Gesture::Step(x, y))];
        let mut own = self.board.keys().into_iter();
        keys.extend(own.by_ref().take(2));
        keys.push(type_key());
        keys.extend(useful.into_iter().chain(own));
        keys
    }

    /// The key that shows the rules and what the marks mean.
    pub(crate) fn rules_key(&self, look: Look, settings: Option<String>) -> Binding {
        let about = self.first.about();
        let rules = about.rules.iter().map(|&rule| rule.to_owned());
        let parts = rules.chain(settings).chain(self.board.legend(look));
        let parts = parts.flat_map(|part| [part, String::new()]);
        let page = Page::new(about.title, parts.chain([text::sentence(about.credit)]));
        bind('r', "rules", Dialog::Page(page))
    }

    /// Draws the board as large as it fits.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect) -> Panes {
        let beside = GAP + SIDE_WIDTH.start() + 1;
        let size = self.board.size(Size::new(area.width.saturating_sub(beside), area.height));
        let width = area.width.min(size.width + GAP + SIDE_WIDTH.end());
        let spare = area.height.saturating_sub(size.height + MESSAGE_ROWS);
        let (x, y) = (area.x + (area.width - width) / 2, area.y + spare.div_ceil(3));
        let board = Rect::new(x, y, size.width, size.height);
        self.board.draw(canvas, board);

        let side_width = width.saturating_sub(size.width + GAP + 1);
        let side = Rect::new(board.right() + GAP, y, side_width, area.bottom() - y);
        let (rows, message) = if area.height >= size.height + MESSAGE_ROWS {
            (MESSAGE_ROWS, Rect { x: x + 1, width: width - 2, ..side })
        } else {
            (SIDE_MESSAGE_ROWS, side)
        };
        let side = Rect { height: side.height - rows, ..side };
        Panes { side, message: Rect { y: side.bottom(), height: rows, ..message } }
    }
}

pub(crate) fn type_key() -> Binding {
    bind(':', "type", Prompt::new("Move:", Action::PlayTyped))
}
