//! The board of Gnaqush. A move is two choices, from and to, and a third if several slices fit.

pub(super) mod course;
pub mod words;

use benben_rules::gnaqush::{Gnaqush, Move, Square, Squares};
use benben_rules::{Game, Seat};

use super::{Gesture, Scene, Spot, Stance};
use crate::{Action, Dialog};

/// A position, with a cursor and what has been picked up.
pub struct Board {
    game: Gnaqush,
    stance: Stance,
    /// The legal moves, if the person here may make them.
    legal: Vec<Move>,
    cursor: Square,
    /// The seat that the cursor was last placed for.
    cursor_for: Option<Seat>,
    /// The square that has been picked up from.
    held: Option<Square>,
    /// The squares that the last move stood on.
    last_route: Vec<Square>,
    /// The ascensions that the last move led to, in words.
    last_ascensions: Vec<String>,
}

/// What a face marks on the board.
pub struct Marks {
    /// Where the pieces in hand can go or, with none in hand, those under the cursor.
    pub reachable: Squares,
    /// What a hint or the chat names.
    pub pointed: Squares,
    /// The planned move while a piece is in hand, and otherwise the last move.
    pub route: Vec<Square>,
}

impl Board {
    pub(super) fn new(game: &Gnaqush) -> Self {
        Self {
            game: game.clone(),
            stance: Stance::default(),
            legal: Vec::new(),
            cursor: Square::A1,
            cursor_for: None,
            held: None,
            last_route: Vec::new(),
            last_ascensions: Vec::new(),
        }
    }

    /// The position.
    pub fn game(&self) -> &Gnaqush {
        &self.game
    }

    /// The square under the cursor.
    pub fn cursor(&self) -> Square {
        self.cursor
    }

    /// The square that has been picked up from.
    pub fn held(&self) -> Option<Square> {
        self.held
    }

    /// The square whose stack is worth showing in full.
    pub fn inspected(&self) -> Square {
        match self.held {
            Some(held) if self.game.stack(self.cursor).is_empty() => held,
            _ => self.cursor,
        }
    }

    /// The squares that the last move stood on.
    pub fn last_route(&self) -> &[Square] {
        &self.last_route
    }

    /// Whether the player's only move is a pass.
    pub fn must_pass(&self) -> bool {
        self.legal == [Move::Pass]
    }

    /// Whether the player has to choose which piece ascends.
    pub fn is_ascending(&self) -> bool {
        self.game.is_choosing() && !self.legal.is_empty()
    }

    fn movable(&self) -> Squares {
        self.travels().map(|(from, ..)| from).collect()
    }

    /// What to mark.
    pub fn marks(&self) -> Marks {
        Marks {
            reachable: self.destinations(),
            pointed: self.stance.pointed_words().filter_map(Square::named).collect(),
            route: self.held.map_or_else(|| self.last_route.clone(), |_| self.planned_route()),
        }
    }

    pub(super) fn show(&mut self, scene: &Scene) {
        let Some(game) = scene.position.downcast::<Gnaqush>() else { return };
        if *game != self.game || !scene.stance.may_move() {
            self.held = None;
        }
        (self.game, self.stance) = (game.clone(), scene.stance.clone());
        self.legal.clear();
        if scene.stance.may_move() {
            game.legal_moves(&mut self.legal);
        }
        let last = scene.before.downcast::<Gnaqush>().zip(scene.recent.last());
        self.last_route = match last.map(|(before, text)| (before, before.parse(text.as_str()))) {
            Some((before, Ok(Move::Travel { from, to, .. }))) => before.route(from, to),
            _ => Vec::new(),
        };
        self.last_ascensions =
            last.map_or(Vec::new(), |(before, _)| words::ascensions(before, game));
        if let Some(seat) = scene.stance.seat.filter(|&seat| self.cursor_for != Some(seat)) {
            let off_centre = |square: &Square| {
                (2 * square.file()).abs_diff(7).max((2 * square.rank()).abs_diff(7))
            };
            let squares = game.pieces(seat).map(|(square, _)| square);
            self.cursor = squares.min_by_key(off_centre).unwrap_or(self.cursor);
            self.cursor_for = Some(seat);
        }
        if let Some(seat) = game.to_move()
            && game.is_choosing()
            && !self.legal.is_empty()
        {
            self.cursor = game.goal(seat);
        }
    }

    pub(super) fn act(&mut self, gesture: Gesture) -> Action {
        match gesture {
            Gesture::Step(east, north) => self.aim(Spot {
                column: self.cursor.file().saturating_add_signed(east),
                row: self.cursor.rank().saturating_add_signed(north),
            }),
            Gesture::Next => {
                let choices =
                    if self.held.is_some() { self.destinations() } else { self.movable() };
                let later = choices.iter().filter(|&square| square > self.cursor);
                self.cursor = later.chain(choices.iter()).next().unwrap_or(self.cursor);
            }
            Gesture::Hover(spot) => self.aim(spot),
            Gesture::Drop(_) if self.held.is_none() => {}
            Gesture::Click(spot) | Gesture::Drop(spot) => {
                self.aim(spot);
                return self.pick();
            }
            Gesture::Pick => return self.pick(),
            Gesture::Cancel => self.held = None,
            Gesture::ToggleMarks => {}
        }
        Action::Nothing
    }

    fn travels(&self) -> impl Iterator<Item = (Square, Square, Move)> {
        self.legal.iter().filter_map(|&mv| match mv {
            Move::Travel { from, to, .. } => Some((from, to, mv)),
            _ => None,
        })
    }

    fn destinations(&self) -> Squares {
        let start = self.held.unwrap_or(self.cursor);
        self.travels().filter(|&(from, ..)| from == start).map(|(_, to, _)| to).collect()
    }

    /// The squares that a move to the cursor would stand on.
    fn planned_route(&self) -> Vec<Square> {
        match self.held {
            Some(from) if self.destinations().contains(self.cursor) => {
                self.game.route(from, self.cursor)
            }
            _ => Vec::new(),
        }
    }

    fn pick(&mut self) -> Action {
        let at = self.cursor;
        match self.held {
            _ if self.game.is_choosing() => self.choose("Which piece ascends?", &self.legal),
            _ if self.must_pass() => Action::Play("pass".to_owned()),
            Some(from) if from == at => self.act(Gesture::Cancel),
            Some(from) if self.destinations().contains(at) => {
                let fits = self.travels().filter(|&(start, end, _)| (start, end) == (from, at));
                let moves: Vec<_> = fits.map(|(.., mv)| mv).collect();
                self.choose(&format!("What goes from {from} to {at}?"), &moves)
            }
            held if self.movable().contains(at) => {
                self.held = Some(at);
                match held.filter(|&from| self.game.neighbours(from).contains(at)) {
                    Some(_) => Action::inform(format!(
                        "You may not cap your own piece on {at}, so you have picked it up instead."
                    )),
                    None => Action::Nothing,
                }
            }
            // These are illegal, and the rules say why better than the board could.
            Some(from) => Action::Play(format!("{from}-{at}")),
            None => {
                let next = self.game.neighbours(at).iter().next().unwrap_or(at);
                Action::Play(format!("{at}-{next}"))
            }
        }
    }

    /// Plays the only move, or asks which. The most pieces with no suction come first.
    fn choose(&self, question: &str, moves: &[Move]) -> Action {
        let play = |mv| Action::Play(self.game.notation(mv));
        if let &[only] = moves {
            return play(only);
        }
        let mut moves = moves.to_vec();
        moves.sort_by_key(|&mv| words::rank(&self.game, mv));
        let choices = moves.into_iter().map(|mv| (words::slice(&self.game, mv), play(mv)));
        Dialog::choose(question, "", choices).into()
    }

    fn aim(&mut self, spot: Spot) {
        self.cursor = Square::new(spot.column, spot.row).unwrap_or(self.cursor);
    }
}
