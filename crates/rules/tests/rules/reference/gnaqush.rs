//! Gnaqush, sentence by sentence.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use benben_rules::{Options, Setup};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::{Value, json};

use super::Reference;
use crate::support::Rng;

type Square = (i32, i32);
/// The owner and the pips.
type Piece = (usize, i32);
/// From, to, and the indexes of the first and last piece that leave.
type Travel = (Square, Square, usize, usize);

const BLOCKERS: &str = "d1 e1 d2 e2 d7 e7 d8 e8 a4 a5 b4 b5 g4 g5 h4 h5";

#[derive(Clone)]
pub(super) struct Game {
    options: Options,
    homes: Vec<Square>,
    blockers: Vec<Square>,
    board: BTreeMap<Square, Vec<Piece>>,
    playing: Vec<usize>,
    nirvana: Vec<usize>,
    quiet: usize,
    turn: usize,
    /// The seats whose moment in the round of ascension is still to come.
    round: VecDeque<usize>,
    result: Option<Vec<usize>>,
}

fn square(name: &str) -> Square {
    (i32::from(name.as_bytes()[0] - b'a'), i32::from(name.as_bytes()[1] - b'1'))
}

fn name((file, rank): Square) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

fn squares() -> impl Iterator<Item = Square> {
    (0..64).map(|index| (index % 8, index / 8))
}

fn distance(a: Square, b: Square) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

fn pips<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> i32 {
    pieces.into_iter().map(|piece| piece.1).sum()
}

impl Game {
    /// Every piece in one of a few stacks, at or near the goals.
    pub(super) fn crowded(setup: &Setup, rng: &mut Rng) -> Self {
        let mut game = Self { board: BTreeMap::new(), ..Self::new(setup) };
        let near = squares().filter(|&at| distance(at, game.goal(0)) <= 2);
        let places: Vec<_> = near.chain(game.playing.iter().map(|&seat| game.goal(seat))).collect();
        let places: Vec<_> = places.sample(rng, 5).copied().collect();
        let mut owners = game.playing.repeat(5);
        if rng.random() {
            owners.shuffle(rng);
        } else {
            owners.sort_unstable();
        }
        for owner in owners {
            let stack = game.board.entry(*places.choose(rng).unwrap()).or_default();
            stack.push((owner, rng.random_range(1..=3)));
        }
        game
    }

    pub(super) fn scene(&self) -> String {
        let piece = |&(owner, pips): &Piece| format!("{}{pips}", char::from(b'A' + owner as u8));
        let word = |(&at, stack): (_, &Vec<_>)| {
            format!("{}={} ", name(at), stack.iter().map(piece).collect::<Vec<_>>().join(","))
        };
        self.board.iter().map(word).collect()
    }

    fn is(&self, key: &str, value: &str) -> bool {
        self.options.get(key) == value
    }

    fn number(&self, key: &str) -> usize {
        self.options.get(key).parse().unwrap()
    }

    fn stack(&self, at: Square) -> &[Piece] {
        self.board.get(&at).map_or(&[], Vec::as_slice)
    }

    fn goal(&self, seat: usize) -> Square {
        let unused = [(0, 0), (0, 7), (7, 7), (7, 0)].into_iter().find(|c| !self.homes.contains(c));
        let (file, rank) = self.homes[seat];
        if self.homes.len() == 3 { unused.unwrap() } else { (7 - file, 7 - rank) }
    }

    fn directions(&self) -> Vec<Square> {
        let all = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        all[..if self.is("steps", "king") { 8 } else { 4 }].to_vec()
    }

    fn is_open(&self, at: Square) -> bool {
        (0..8).contains(&at.0) && (0..8).contains(&at.1) && !self.blockers.contains(&at)
    }

    fn may_land(&self, at: Square) -> bool {
        let stack = self.stack(at);
        self.is("liberty", "true")
            || stack.last().is_none_or(|top| top.0 != self.turn)
            || stack.iter().any(|piece| piece.0 != self.turn)
    }

    /// Follows every chain of hops. The start holds only what was left behind.
    fn hop(&self, at: Square, start: (Square, bool), ends: &mut BTreeSet<Square>) {
        let is_occupied = |at| if at == start.0 { start.1 } else { !self.stack(at).is_empty() };
        for (files, ranks) in self.directions() {
            let (over, to) = ((at.0 + files, at.1 + ranks), (at.0 + 2 * files, at.1 + 2 * ranks));
            let is_new = is_occupied(over) && self.is_open(to) && ends.insert(to);
            if is_new && !is_occupied(to) && self.is("jumps", "chain") {
                self.hop(to, start, ends);
            }
        }
    }

    /// The moves of the movers from index `first` to index `last` of the stack on `from`.
    fn travels(&self, from: Square, first: usize, last: usize) -> Vec<Travel> {
        let stack = self.stack(from);
        let (strength, above, top) =
            (pips(&stack[first..=last]), &stack[last + 1..], stack.len() - 1);
        let may_slide = pips(above.iter().filter(|piece| piece.0 != self.turn)) <= strength;
        let may_jump = above.is_empty()
            || (self.is("leap", "on") && strength >= 4 * pips(above))
            || (self.is("leap", "super") && strength >= 3 * pips(above));
        let mut travels = Vec::new();
        for low in 0..=first {
            let sucked = &stack[low..first];
            if sucked.iter().any(|piece| piece.0 == self.turn) || pips(sucked) > strength {
                continue;
            }
            if may_slide && (sucked.is_empty() || !self.is("suction", "off")) {
                let high = if self.is("cappers", "ride") { top } else { last };
                let ends = self.directions().into_iter().map(|(f, r)| (from.0 + f, from.1 + r));
                travels.extend(ends.map(|to| (from, to, low, high)));
            }
            if may_jump && (sucked.is_empty() || self.is("suction", "super")) {
                let mut ends = BTreeSet::new();
                self.hop(from, (from, low > 0), &mut ends);
                travels.extend(ends.into_iter().map(|to| (from, to, low, top)));
            }
        }
        travels.retain(|&(_, to, ..)| to != from && self.is_open(to) && self.may_land(to));
        travels
    }

    fn turns(&self) -> BTreeMap<String, Travel> {
        let mut travels = Vec::new();
        for (&from, stack) in &self.board {
            for first in 0..stack.len() {
                for last in (first..stack.len()).take_while(|&last| stack[last].0 == self.turn) {
                    travels.extend(self.travels(from, first, last));
                }
            }
        }
        let spell = |(from, to, low, high): Travel| match format!("{}-{}", name(from), name(to)) {
            squares if self.stack(from).len() == 1 => squares,
            squares if low == high => format!("{squares}@{}", low + 1),
            squares => format!("{squares}@{}-{}", low + 1, high + 1),
        };
        travels.into_iter().map(|travel| (spell(travel), travel)).collect()
    }

    /// The indexes on the goal that a seat may ascend from, the lowest for each different result.
    fn candidates(&self, seat: usize) -> Vec<usize> {
        let counts = |piece: &Piece| piece.0 == seat || self.is("squatters", "block");
        if self.stack(self.homes[seat]).iter().any(counts) {
            return Vec::new();
        }
        let stack = self.stack(self.goal(seat));
        let smallest = stack.iter().filter(|piece| piece.0 == seat).min();
        let mut results = BTreeSet::new();
        let is_candidate = |&index: &usize| {
            let mut rest = stack.to_vec();
            let piece = rest.remove(index);
            piece.0 == seat
                && (self.is("meek", "false") || Some(&piece) == smallest)
                && results.insert((piece, rest))
        };
        (0..stack.len()).filter(is_candidate).collect()
    }

    fn ascend(&mut self, seat: usize, index: usize) {
        let (_, pips) = self.board.get_mut(&self.goal(seat)).unwrap().remove(index);
        self.quiet = 0;
        match pips {
            3 => self.nirvana[seat] += 1,
            _ => self.board.entry(self.homes[seat]).or_default().push((seat, pips + 1)),
        }
        if self.nirvana[seat] == self.number("nirvana") {
            self.result = Some(vec![seat]);
        }
    }

    fn go_round(&mut self) {
        while let (Some(&seat), None) = (self.round.front(), &self.result) {
            match self.candidates(seat)[..] {
                [] => {}
                [index] => self.ascend(seat, index),
                _ => return,
            }
            self.round.pop_front();
        }
        if self.result.is_none() && self.quiet == self.number("stall") * self.homes.len() {
            self.result = Some(Vec::new());
        }
        self.pass_left();
    }

    fn pass_left(&mut self) {
        self.turn =
            *self.playing.iter().find(|&&seat| seat > self.turn).unwrap_or(&self.playing[0]);
    }
}

impl Reference for Game {
    fn new(setup: &Setup) -> Self {
        let homes: Vec<_> = setup.options().get("corners").split(',').map(square).collect();
        let mut board = BTreeMap::new();
        for (seat, &home) in homes.iter().enumerate() {
            let beside = squares().filter(|&at| matches!(distance(at, home), 1 | 2));
            board.extend(beside.map(|at| (at, vec![(seat, 1)])));
        }
        Self {
            options: setup.options().clone(),
            blockers: BLOCKERS.split(' ').map(square).filter(|_| homes.len() < 4).collect(),
            board,
            playing: (0..homes.len()).collect(),
            nirvana: vec![0; homes.len()],
            homes,
            quiet: 0,
            turn: 0,
            round: VecDeque::new(),
            result: None,
        }
    }

    fn legal(&self) -> BTreeSet<String> {
        match (self.round.front(), self.turns()) {
            _ if self.result.is_some() => BTreeSet::new(),
            (Some(&seat), _) => {
                self.candidates(seat).iter().map(|index| format!("ascend@{}", index + 1)).collect()
            }
            (None, turns) if turns.is_empty() => ["pass".to_owned()].into(),
            (None, turns) => turns.into_keys().collect(),
        }
    }

    fn play(&mut self, mv: &str) {
        if let Some(level) = mv.strip_prefix("ascend@") {
            let seat = self.round.pop_front().unwrap();
            self.ascend(seat, level.parse::<usize>().unwrap() - 1);
        } else {
            if let Some(&(from, to, low, high)) = self.turns().get(mv) {
                let pieces: Vec<_> = self.board.get_mut(&from).unwrap().drain(low..=high).collect();
                self.board.entry(to).or_default().extend(pieces);
            }
            self.quiet += 1;
            self.round = (self.turn..self.homes.len()).chain(0..self.turn).collect();
        }
        self.go_round();
    }

    fn leave(&mut self, seat: usize) {
        self.playing.retain(|&other| other != seat);
        self.board.values_mut().for_each(|stack| stack.retain(|piece| piece.0 != seat));
        if self.playing.len() == 1 {
            self.result = Some(self.playing.clone());
        } else if !self.round.is_empty() {
            self.go_round();
        } else if self.turn == seat {
            self.pass_left();
        }
    }

    fn to_move(&self) -> Option<usize> {
        self.result.is_none().then(|| *self.round.front().unwrap_or(&self.turn))
    }

    fn winners(&self) -> Vec<usize> {
        self.result.clone().unwrap_or_default()
    }

    fn board(&self) -> Value {
        let piece = |&(seat, pips): &Piece| json!({ "seat": seat, "pips": pips });
        let occupied = self.board.iter().filter(|(_, stack)| !stack.is_empty());
        occupied
            .map(|(&at, stack)| (name(at), stack.iter().map(piece).collect::<Value>()))
            .collect()
    }

    fn appeal(&self, mv: &str) -> i32 {
        if mv.as_bytes()[2] != b'-' {
            return 0;
        }
        let goal = self.goal(self.turn);
        distance(square(mv), goal) - distance(square(&mv[3..]), goal)
    }
}
