//! Eye of Ra, sentence by sentence.

use std::collections::BTreeSet;

use benben_rules::{Options, Setup};
use serde_json::Value;

use super::Reference;
use super::go::{self, BLACK, Board, EMPTY, WHITE, beside};

const COLUMNS: &str = "ABCDEFGHJKLMNOPQRST";
const FACES: [&str; 4] = ["south", "west", "north", "east"];

#[derive(Clone)]
pub(super) struct Game {
    options: Options,
    faces: Vec<usize>,
    /// Every stone that stands or was captured, with its seat and the board after it.
    played: Vec<(usize, usize, Board)>,
    /// The seats still in the game, White among them.
    playing: Vec<usize>,
    /// The Black moves left in this turn, by seat.
    queue: Vec<usize>,
    /// Where this turn begins in `played`, and how many turns came before it.
    turn_start: usize,
    turns: usize,
    moves: usize,
    wrong_challenges: usize,
    /// Whether the stone that White has to answer was legal.
    unanswered: Option<bool>,
    is_checked: bool,
    black_won: Option<bool>,
}

fn name(point: usize) -> String {
    format!("{}{}", &COLUMNS[point % 19..][..1], point / 19 + 1)
}

fn point(name: &str) -> Option<usize> {
    Some(COLUMNS.find(&name[..1])? + 19 * (name[1..].parse::<usize>().ok()? - 1))
}

/// How far a point is from the edge of each face.
fn depths(point: usize) -> [usize; 4] {
    [point / 19, point % 19, 18 - point / 19, 18 - point % 19]
}

fn line(point: usize) -> usize {
    1 + depths(point).into_iter().min().unwrap()
}

fn is_in(face: usize, point: usize) -> bool {
    depths(point)[face] + 1 == line(point)
}

/// Whether the stones can each be given a different one of the faces.
fn fit(stones: &[usize], faces: &[usize]) -> bool {
    let Some((&stone, rest)) = stones.split_first() else { return true };
    let others = |face| faces.iter().copied().filter(|&other| other != face).collect::<Vec<_>>();
    faces.iter().any(|&face| is_in(face, stone) && fit(rest, &others(face)))
}

impl Game {
    fn is(&self, key: &str, value: &str) -> bool {
        self.options.get(key) == value
    }

    fn white(&self) -> usize {
        self.faces.len()
    }

    fn blacks(&self) -> Vec<usize> {
        self.playing.iter().copied().filter(|&seat| seat != self.white()).collect()
    }

    fn stones(&self) -> &Board {
        self.played.last().map_or(&[EMPTY; 361], |(.., board)| board)
    }

    fn white_stones_this_turn(&self) -> Vec<usize> {
        let stones = self.played[self.turn_start..].iter();
        stones.filter(|stone| stone.0 == self.white()).map(|stone| stone.1).collect()
    }

    fn by_go(&self, colour: u8, point: usize) -> Option<Board> {
        let is_new = |board: &Board| {
            !self.played.iter().any(|(.., old)| old[point] == colour && old == board)
        };
        go::place(self.stones(), colour, point).filter(is_new)
    }

    fn touches(&self, point: usize, colour: u8) -> bool {
        beside(point).any(|next| self.stones()[next] == colour)
    }

    fn is_lawful_for_black(&self, seat: usize, point: usize) -> bool {
        let climbs_from = |from: usize| {
            let (a, b) = ((from % 19).abs_diff(point % 19), (from / 19).abs_diff(point / 19));
            self.stones()[from] == BLACK && matches!((a.max(b), a.min(b)), (1 | 2, 0 | 1))
        };
        let may_climb = || self.turns > 0 && self.played.iter().any(|stone| stone.0 == seat);
        (self.is("bounds", "lenient") || is_in(self.faces[seat], point))
            && (line(point) <= 4
                || may_climb() && (self.touches(point, WHITE) || (0..361).any(climbs_from)))
    }

    fn white_points(&self) -> Vec<usize> {
        let black_stones = self.played.iter().filter(|stone| stone.0 != self.white());
        let height = black_stones.map(|stone| line(stone.1)).max().unwrap();
        let faces = if self.is("bounds", "lenient") { &[0, 1, 2, 3] } else { &self.faces[..] };
        let earlier = self.white_stones_this_turn();
        let is_allowed = |&point: &usize| {
            line(point) < 9
                && (line(point) <= height || self.touches(point, BLACK))
                && self.by_go(WHITE, point).is_some()
                && fit(&[&earlier[..], &[point]].concat(), faces)
        };
        (0..361).filter(is_allowed).collect()
    }

    fn black_points(&self, seat: usize) -> impl Iterator<Item = usize> {
        let is_free = self.is("referee", "white") && !self.is_checked;
        let by_go = (0..361).filter(|&point| self.by_go(BLACK, point).is_some());
        by_go.filter(move |&point| is_free || self.is_lawful_for_black(seat, point))
    }

    fn strays(&self, seat: usize) -> usize {
        let own = if seat == self.white() { &self.faces[..] } else { &self.faces[seat..=seat] };
        let is_stray =
            |point| self.is("bounds", "lenient") && !own.iter().any(|&f| is_in(f, point));
        self.played.iter().filter(|stone| stone.0 == seat && is_stray(stone.1)).count()
    }

    fn lives(&self) -> bool {
        let is_barred = |point| self.is("eyes", "outside") && line(point) >= 9;
        (0..361).any(|point| self.stones()[point] == BLACK && line(point) >= 9)
            && go::alive(self.stones(), is_barred).into_iter().any(|stone| line(stone) >= 9)
    }

    /// Judges the endings, and begins a new turn if White has finished.
    fn go_on(&mut self, white_passed: bool) {
        if self.unanswered.is_some() {
            return;
        }
        let white_used = self.white_stones_this_turn().len() + self.wrong_challenges;
        if self.lives() {
            self.black_won = Some(true);
        } else if self.moves >= 2000
            || self.queue.is_empty() && self.played.len() == self.turn_start
            || self.queue.is_empty() && self.is("turns", &(self.turns + 1).to_string())
        {
            self.black_won = Some(false);
        } else if self.queue.is_empty() && (white_passed || white_used >= self.blacks().len()) {
            (self.turn_start, self.wrong_challenges) = (self.played.len(), 0);
            (self.turns, self.queue) = (self.turns + 1, self.blacks());
            if self.queue.iter().all(|&seat| self.black_points(seat).next().is_none()) {
                self.black_won = Some(false);
            }
        }
    }
}

impl Reference for Game {
    fn new(setup: &Setup) -> Self {
        let list = |key| setup.options().get(key).split(',');
        let faces: Vec<_> =
            list("faces").flat_map(|f| FACES.iter().position(|&n| n == f)).collect();
        let handicaps = list("handicap").map(|count| count.parse::<usize>().unwrap()).cycle();
        Self {
            options: setup.options().clone(),
            played: Vec::new(),
            playing: (0..=faces.len()).collect(),
            queue: (0..faces.len())
                .zip(handicaps)
                .flat_map(|(seat, n)| vec![seat; 1 + n])
                .collect(),
            faces,
            turn_start: 0,
            turns: 0,
            moves: 0,
            wrong_challenges: 0,
            unanswered: None,
            is_checked: false,
            black_won: None,
        }
    }

    fn legal(&self) -> BTreeSet<String> {
        let points = match self.queue.first() {
            _ if self.black_won.is_some() => return BTreeSet::new(),
            _ if self.unanswered.is_some() => return ["ok", "challenge"].map(String::from).into(),
            Some(&seat) => self.black_points(seat).collect(),
            None => self.white_points(),
        };
        points.into_iter().map(name).chain(["pass".to_owned()]).collect()
    }

    fn play(&mut self, mv: &str) {
        let seat = self.to_move().unwrap();
        let was_checked = std::mem::take(&mut self.is_checked);
        match (point(mv), self.unanswered.take()) {
            (Some(point), _) if seat == self.white() => {
                self.played.push((seat, point, self.by_go(WHITE, point).unwrap()));
            }
            (Some(point), _) => {
                if self.is("referee", "white") && !was_checked {
                    self.unanswered = Some(self.is_lawful_for_black(seat, point));
                }
                self.played.push((seat, point, self.by_go(BLACK, point).unwrap()));
                self.queue.remove(0);
            }
            (None, Some(false)) if mv == "challenge" => {
                let (seat, ..) = self.played.pop().unwrap();
                if self.playing.contains(&seat) {
                    self.queue.insert(0, seat);
                    self.is_checked = true;
                }
            }
            (None, Some(_)) => self.wrong_challenges += usize::from(mv == "challenge"),
            (None, None) => self.queue.retain(|&other| other != seat),
        }
        self.moves += 1;
        self.go_on(mv == "pass" && seat == self.white());
    }

    fn leave(&mut self, seat: usize) {
        self.is_checked &= self.to_move() != Some(seat);
        self.playing.retain(|&other| other != seat);
        self.queue.retain(|&other| other != seat);
        if seat == self.white() || self.blacks().is_empty() {
            self.black_won = Some(seat == self.white());
        } else {
            self.go_on(false);
        }
    }

    fn to_move(&self) -> Option<usize> {
        let black = self.queue.first().filter(|_| self.unanswered.is_none());
        self.black_won.is_none().then(|| black.copied().unwrap_or(self.white()))
    }

    fn winners(&self) -> Vec<usize> {
        let Some(black_won) = self.black_won else { return Vec::new() };
        let (white, blacks) = (self.white(), self.blacks());
        let leads = |&seat: &usize| {
            (0..=white).all(|other| other == seat || self.strays(other) < self.strays(seat))
        };
        match (0..=white).find(leads) {
            _ if self.playing.len() == 1 => self.playing.clone(),
            Some(seat) if seat == white => blacks,
            Some(seat) if blacks == [seat] => vec![white],
            out if black_won => blacks.into_iter().filter(|&seat| Some(seat) != out).collect(),
            _ => vec![white],
        }
    }

    fn board(&self) -> Value {
        let colour = |point: usize| if self.stones()[point] == BLACK { "black" } else { "white" };
        let occupied = (0..361).filter(|&point| self.stones()[point] != EMPTY);
        occupied.map(|point| (name(point), colour(point))).collect()
    }

    /// Both sides crowd the middle, and Black keeps its eyes.
    fn appeal(&self, mv: &str) -> i32 {
        match point(mv) {
            Some(point) if beside(point).all(|next| self.stones()[next] == BLACK) => -1,
            Some(point) => line(point) as i32,
            None => 0,
        }
    }
}
