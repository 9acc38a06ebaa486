//! The nodes of an SGF file, in the making.

use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::Game;
use benben_rules::eye_of_ra::{EyeOfRa, Move};

use super::{Remark, VARIATION, coordinates, letter, property};
use crate::notes::{Comment, Notes};

/// A game's nodes, and the position that each of its steps was made in.
pub(super) struct Tree {
    main: Line,
    /// With the number of moves that stood, and one more for the end.
    positions: Vec<(EyeOfRa, usize)>,
}

impl Tree {
    pub(super) fn new(root: String, mut game: EyeOfRa, steps: &[Step]) -> Self {
        let (mut main, mut ply) = (Line(vec![Node::new(root, 0)]), 0);
        let mut positions = vec![(game.clone(), ply)];
        for &step in steps {
            let remark = match step {
                Step::Leave(seat) => {
                    game.leave(seat);
                    Some(Remark::Leaves(seat).words(&game))
                }
                Step::Move(word) => {
                    ply += 1;
                    main.play(&mut game, word, ply)
                }
            };
            main.comment(ply, remark);
            positions.push((game.clone(), ply));
        }
        Self { main, positions }
    }

    /// Adds to the comment on the last node that stood at `ply`.
    pub(super) fn comment(&mut self, ply: usize, line: String) {
        self.main.comment(ply, Some(line));
    }

    /// Adds the notes that fit the game. After a takeback, some may not.
    pub(super) fn annotate(&mut self, notes: &Notes) {
        for (place, comment) in notes.places() {
            let Some((game, ply)) = self.positions.get(place.steps) else { continue };
            let (mut game, mut variation) = (game.clone(), Line(Vec::new()));
            for &word in &place.tried {
                variation.play(&mut game, word, *ply);
            }
            if let Some(mut node) = self.main.at(*ply) {
                for next in variation.0 {
                    node = node.branch(next);
                }
                node.comment.extend(comment.map(Comment::to_string));
            }
        }
    }

    pub(super) fn write(&self) -> String {
        let (mut text, mut forks) = ("(".to_owned(), Vec::new());
        for (count, node) in (1..).zip(&self.main.0) {
            node.write(&mut text, "");
            if count == self.main.0.len() {
                node.write_variations(&mut text);
            } else if !node.branches.is_empty() {
                // The game goes on in the first branch, so the others wait for its end.
                text.push('(');
                forks.push(node);
            }
        }
        for node in forks.into_iter().rev() {
            text.push(')');
            node.write_variations(&mut text);
        }
        text + ")\n"
    }
}

/// Nodes that follow each other.
struct Line(Vec<Node>);

impl Line {
    /// Plays a move, and gives a remark on what the nodes cannot show.
    fn play(&mut self, game: &mut EyeOfRa, word: Word, ply: usize) -> Option<String> {
        let (mv, colour) = (word.as_str().parse().ok()?, game.colour(game.to_move()?));
        let answered = game.stone_to_answer().zip(game.answer_key());
        game.play(mv).ok()?;
        let value = match (mv, answered) {
            (Move::Stone(point), _) => coordinates(point),
            (Move::Pass, _) => String::new(),
            (Move::Challenge, Some((stone, true))) => {
                return Some(Remark::WrongChallenge(stone).words(game));
            }
            (Move::Challenge, Some((stone, false))) => {
                let mut remarks = self.0.pop()?.comment;
                remarks.push(Remark::RightChallenge(stone).words(game));
                return Some(remarks.join("\n"));
            }
            _ => return None,
        };
        self.0.push(Node::new(property(letter(colour), &value), ply));
        None
    }

    fn at(&mut self, ply: usize) -> Option<&mut Node> {
        self.0.iter_mut().rev().find(|node| node.ply <= ply)
    }

    fn comment(&mut self, ply: usize, line: Option<String>) {
        if let Some(node) = self.at(ply) {
            node.comment.extend(line);
        }
    }
}

/// The root, a stone or a pass.
struct Node {
    properties: String,
    /// The number of Benben moves that stand here. A referee's answers have no node.
    ply: usize,
    comment: Vec<String>,
    /// The moves that were tried from here.
    branches: Vec<Node>,
}

impl Node {
    fn new(properties: String, ply: usize) -> Self {
        Self { properties, ply, comment: Vec::new(), branches: Vec::new() }
    }

    /// The branch that makes the same move as `next`, which is added if there is none.
    fn branch(&mut self, next: Self) -> &mut Self {
        let known = self.branches.iter().position(|node| node.properties == next.properties);
        let index = known.unwrap_or(self.branches.len());
        self.branches.extend(known.is_none().then_some(next));
        &mut self.branches[index]
    }

    fn write(&self, text: &mut String, mark: &str) {
        *text += &format!(";{}{mark}", self.properties);
        if !self.comment.is_empty() {
            *text += &property("C", &self.comment.join("\n"));
        }
        text.push('\n');
    }

    fn write_variations(&self, text: &mut String) {
        for branch in &self.branches {
            branch.write_branch(text, &property("N", VARIATION));
        }
    }

    fn write_branch(&self, text: &mut String, mark: &str) {
        text.push('(');
        self.write(text, mark);
        let mut node = self;
        while let [only] = &node.branches[..] {
            only.write(text, "");
            node = only;
        }
        node.branches.iter().for_each(|branch| branch.write_branch(text, ""));
        text.push(')');
    }
}
