//! A position of any game.

use std::any::Any;
use std::fmt::Debug;

use crate::{About, Diagram, Digest, Game, Refusal, Seat, SeatSet, Side};

const DIGEST_TAG: &[u8] = b"benben/position/1\0";

/// A position of any [`Game`], with moves as text.
#[derive(Debug)]
pub struct Position(Box<dyn AnyGame>);

impl Position {
    /// Wraps a game's own position.
    pub fn new<G: Game>(game: G) -> Self {
        Self(Box::new(game))
    }

    /// The game's own position, if this is one of `G`.
    pub fn downcast<G: Game>(&self) -> Option<&G> {
        (self.0.as_ref() as &dyn Any).downcast_ref()
    }

    /// The game's name, rules and options.
    pub fn about(&self) -> &'static About {
        self.0.about()
    }

    /// See [`Game::seat_name`].
    pub fn seat_name(&self, seat: Seat) -> &'static str {
        self.0.seat_name(seat)
    }

    /// See [`Game::side`].
    pub fn side(&self, seat: Seat) -> Side {
        self.0.side(seat)
    }

    /// See [`Game::active`].
    pub fn active(&self) -> SeatSet {
        self.0.active()
    }

    /// See [`Game::to_move`].
    pub fn to_move(&self) -> Option<Seat> {
        self.0.to_move()
    }

    /// See [`Game::winners`].
    pub fn winners(&self) -> SeatSet {
        self.0.winners()
    }

    /// See [`Game::ending`].
    pub fn ending(&self) -> Option<String> {
        self.0.ending()
    }

    /// Every legal move, in notation.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Plays a move as a person typed it, and returns its one spelling. A refused move changes
    /// nothing.
    pub fn play(&mut self, text: &str) -> Result<String, Refusal> {
        self.0.play(text)
    }

    /// See [`Game::leave`].
    pub fn leave(&mut self, seat: Seat) {
        self.0.leave(seat);
    }

    /// See [`Game::needs_confirmation`].
    pub fn needs_confirmation(&self, text: &str) -> bool {
        self.0.needs_confirmation(text)
    }

    /// See [`Game::forbids_hint`].
    pub fn forbids_hint(&self) -> bool {
        self.0.forbids_hint()
    }

    /// The hash that peers compare.
    pub fn digest(&self) -> Digest {
        let mut bytes = Vec::with_capacity(256);
        bytes.extend_from_slice(DIGEST_TAG);
        bytes.extend_from_slice(self.about().id.as_bytes());
        bytes.push(0);
        self.0.write_state(&mut bytes);
        Digest(blake3::hash(&bytes).into())
    }

    /// See [`Game::board`].
    pub fn board(&self) -> serde_json::Value {
        self.0.board()
    }

    /// See [`Game::details`].
    pub fn details(&self) -> serde_json::Value {
        self.0.details()
    }

    /// See [`Game::diagram`].
    pub fn diagram(&self) -> Diagram {
        self.0.diagram()
    }

    /// The number of move sequences of exactly `depth` moves from here.
    pub fn perft(&self, depth: u8) -> u64 {
        self.0.perft(depth)
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        self.0.to_position()
    }
}

/// [`Game`] without its associated types, so that it can stand behind a pointer.
trait AnyGame: Any + Debug + Send + Sync {
    fn to_position(&self) -> Position;
    fn about(&self) -> &'static About;
    fn seat_name(&self, seat: Seat) -> &'static str;
    fn side(&self, seat: Seat) -> Side;
    fn active(&self) -> SeatSet;
    fn to_move(&self) -> Option<Seat>;
    fn winners(&self) -> SeatSet;
    fn ending(&self) -> Option<String>;
    fn legal_moves(&self) -> Vec<String>;
    fn play(&mut self, text: &str) -> Result<String, Refusal>;
    fn leave(&mut self, seat: Seat);
    fn needs_confirmation(&self, text: &str) -> bool;
    fn forbids_hint(&self) -> bool;
    fn write_state(&self, bytes: &mut Vec<u8>);
    fn board(&self) -> serde_json::Value;
    fn details(&self) -> serde_json::Value;
    fn diagram(&self) -> Diagram;
    fn perft(&self, depth: u8) -> u64;
}

impl<G: Game> AnyGame for G {
    fn to_position(&self) -> Position {
        Position::new(self.clone())
    }

    fn about(&self) -> &'static About {
        G::ABOUT
    }

    fn seat_name(&self, seat: Seat) -> &'static str {
        G::seat_name(self, seat)
    }

    fn side(&self, seat: Seat) -> Side {
        G::side(self, seat)
    }

    fn active(&self) -> SeatSet {
        G::active(self)
    }

    fn to_move(&self) -> Option<Seat> {
        G::to_move(self)
    }

    fn winners(&self) -> SeatSet {
        G::winners(self)
    }

    fn ending(&self) -> Option<String> {
        G::ending(self)
    }

    fn legal_moves(&self) -> Vec<String> {
        let mut moves = Vec::new();
        G::legal_moves(self, &mut moves);
        moves.into_iter().map(|mv| self.notation(mv)).collect()
    }

    fn play(&mut self, text: &str) -> Result<String, Refusal> {
        let mv = self.parse(text).map_err(Refusal::of)?;
        let notation = self.notation(mv);
        G::play(self, mv).map_err(Refusal::of)?;
        Ok(notation)
    }

    fn leave(&mut self, seat: Seat) {
        G::leave(self, seat);
    }

    fn needs_confirmation(&self, text: &str) -> bool {
        self.parse(text).is_ok_and(|mv| G::needs_confirmation(self, mv))
    }

    fn forbids_hint(&self) -> bool {
        G::forbids_hint(self)
    }

    fn write_state(&self, bytes: &mut Vec<u8>) {
        G::write_state(self, bytes);
    }

    fn board(&self) -> serde_json::Value {
        G::board(self)
    }

    fn details(&self) -> serde_json::Value {
        G::details(self)
    }

    fn diagram(&self) -> Diagram {
        G::diagram(self)
    }

    fn perft(&self, depth: u8) -> u64 {
        count_sequences(self, depth, &mut Vec::new())
    }
}

/// All depths share `stack`, so that counting allocates nothing for each move.
fn count_sequences<G: Game>(game: &G, depth: u8, stack: &mut Vec<G::Move>) -> u64 {
    if depth == 0 {
        return 1;
    }
    let first = stack.len();
    game.legal_moves(stack);
    let mut nodes = (stack.len() - first) as u64;
    if depth > 1 {
        nodes = 0;
        for index in first..stack.len() {
            let mut next = game.clone();
            if next.play(stack[index]).is_ok() {
                nodes += count_sequences(&next, depth - 1, stack);
            }
        }
    }
    stack.truncate(first);
    nodes
}
