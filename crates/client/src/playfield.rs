//! A board with the moves that led to it, as a game, a review and a lesson all show it.

use benben_model::{Code, DepartureView, Failure, GameView};
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::{Position, Seat};

use crate::boards::{Board, Gesture, Scene, Stance};
use crate::{Action, Prompt};

/// A step, and the seat that made it.
#[derive(Clone, Copy)]
pub struct Played {
    /// A move or a departure.
    pub step: Step,
    /// Whose it was.
    pub seat: Seat,
}

impl Played {
    /// The move's notation, or why the seat left.
    pub fn name(&self, game: &GameView) -> &str {
        match &self.step {
            Step::Move(word) => word.as_str(),
            Step::Leave(seat) => game.departure(*seat).map_or("", DepartureView::cause),
        }
    }
}

/// A board with the moves that led to it.
pub struct Playfield {
    board: Board,
    first: Position,
    position: Position,
    before: Position,
    played: Vec<Played>,
    stance: Stance,
}

impl Playfield {
    pub(crate) fn new(first: Position) -> Result<Self, Failure> {
        let board = Board::new(&first).ok_or_else(|| {
            let game = first.about().title;
            Failure::new(Code::REFUSED, format!("{game} has no board here; use `benben show`"))
        })?;
        let (position, before) = (first.clone(), first.clone());
        Ok(Self { board, first, position, before, played: Vec::new(), stance: Stance::default() })
    }

    /// Asks for a move in notation.
    pub fn typed_move() -> Prompt {
        Prompt::new("Move:", Action::PlayTyped)
    }

    /// The board, with its cursor and marks.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The steps that led to it.
    pub fn played(&self) -> &[Played] {
        &self.played
    }

    /// How the player stands to the board.
    pub fn stance(&self) -> &Stance {
        &self.stance
    }

    /// Goes to the position that `steps` lead to, and shows it as `stance` sees it.
    pub(crate) fn follow(&mut self, steps: &[Step], stance: impl FnOnce(&Position) -> Stance) {
        let held = self.played.len();
        if !self.played.iter().map(|played| &played.step).eq(steps.iter().take(held)) {
            self.position = self.first.clone();
            self.played.clear();
        }
        self.play_on(&steps[self.played.len()..]);
        self.stance = stance(&self.position);
        let last = self.played.last().map(|played| played.seat);
        let run = self.played.iter().rev().take_while(|played| Some(played.seat) == last);
        let mut recent: Vec<Word> = run.map_while(|played| played.step.as_move()).collect();
        recent.reverse();
        let Self { position, before, stance, .. } = self;
        self.board.show(&Scene { position, before, recent: &recent, stance });
    }

    fn play_on(&mut self, steps: &[Step]) {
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

    /// The same, as a step holds it.
    pub(crate) fn check_word(&self, text: &str) -> Result<Word, String> {
        self.check(text)?.parse().map_err(|error| format!("that is no move: {error}"))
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
}
