//! Prints a game's list of puzzles, drawn from seeded games between bots.
//!
//! A move that a bot played becomes a puzzle if a search proves that it does something which at
//! most one other move does.

mod themes;
mod vetting;

use std::process::ExitCode;

use benben_bots::puzzle::{Goal, Puzzle, scene};
use benben_bots::{Decision, Level, Search, decide};
use benben_rules::{Position, Setup};

use themes::Theme;

/// Fewer than the themes want in all, since the last few would take as long as the rest.
const ENOUGH: usize = 105;
const MOST_GAMES: u64 = 600;
const MOST_MOVES: u64 = 400;
/// So that no two puzzles show the same fight.
const MOVES_APART: usize = 12;
const MOST_FROM_A_GAME: usize = 3;

fn main() -> ExitCode {
    let name = std::env::args().nth(1);
    let Some(about) = benben_rules::games().find(|about| name.as_deref() == Some(about.id)) else {
        eprintln!("name a game, such as gnaqush");
        return ExitCode::FAILURE;
    };
    let mut shelves: Vec<_> = themes::of(about.id).iter().map(Shelf::new).collect();
    for seed in 0..MOST_GAMES {
        let open: Vec<_> = shelves.iter().filter(|shelf| shelf.has_room()).collect();
        let Some(shelf) = open.get(seed as usize % open.len().max(1)) else { break };
        if let Ok(setup) = Setup::standard(about.id, shelf.theme.players) {
            draw(&setup, seed, &mut shelves);
        }
        let count: usize = shelves.iter().map(|shelf| shelf.found.len()).sum();
        eprintln!("{count} puzzles from {} games", seed + 1);
        if count >= ENOUGH {
            break;
        }
    }
    for Shelf { theme, found } in &shelves {
        let Theme { players, role, aim, moves, wanted } = theme;
        eprintln!("{players} players, {role:?} {aim} in {moves}: {} of {wanted}", found.len());
    }
    // The themes of one depth take turns.
    let mut list: Vec<_> =
        shelves.iter().flat_map(|shelf| shelf.found.iter().enumerate()).collect();
    list.sort_by_key(|&(index, (puzzle, _))| (puzzle.goal.grade(), index, puzzle.goal.depth()));
    list.iter().for_each(|(_, (_, line))| println!("{line}"));
    ExitCode::SUCCESS
}

/// The puzzles of one theme, each with its line.
struct Shelf {
    theme: &'static Theme,
    found: Vec<(Puzzle, String)>,
}

impl Shelf {
    fn new(theme: &'static Theme) -> Self {
        Self { theme, found: Vec::new() }
    }

    fn has_room(&self) -> bool {
        self.found.len() < self.theme.wanted
    }

    /// Takes a move if it makes a good puzzle of this theme, with a key that none has yet.
    fn offer(&mut self, setup: &Setup, position: &Position, key: &str) -> Option<()> {
        let &Theme { players, role, aim: name, moves, .. } = self.theme;
        let is_new = self.found.iter().all(|(puzzle, _)| puzzle.key != key);
        if !self.has_room() || players != usize::from(setup.players()) || !is_new {
            return None;
        }
        let words = scene::write(position)?;
        let mut aims =
            themes::aims(position, key, role).into_iter().filter(|aim| aim.name() == name);
        let found = aims.find_map(|aim| {
            // What is vetted is what will be read, which has lost the game's history.
            let line = format!("{players}|{}|{key}|{words}", Goal { role, aim, moves });
            let puzzle = Puzzle::read(setup.about().id, &line)?;
            let is_same = puzzle.position.legal_moves() == position.legal_moves();
            (is_same && vetting::is_good(&puzzle)).then_some((puzzle, line))
        })?;
        self.found.push(found);
        Some(())
    }
}

/// Plays a game, and offers its moves from the last, since endings are the scarcest.
fn draw(setup: &Setup, seed: u64, shelves: &mut [Shelf]) {
    let mut turns = play(setup, seed);
    let mut taken = 0;
    while taken < MOST_FROM_A_GAME
        && let Some((position, key)) = turns.pop()
    {
        if shelves.iter_mut().any(|shelf| shelf.offer(setup, &position, &key).is_some()) {
            taken += 1;
            turns.truncate(turns.len().saturating_sub(MOVES_APART));
        }
    }
}

/// Each position of a game with its move. In two games of three, one seat makes a beginner's slips.
fn play(setup: &Setup, seed: u64) -> Vec<(Position, String)> {
    let (mut position, mut turns) = (setup.start(), Vec::new());
    for ply in 0..MOST_MOVES {
        let Some(seat) = position.to_move() else { break };
        let level = if u64::from(seat.0) == seed % 3 { Level::Easy } else { Level::Normal };
        let search = Search::unhurried(level, seed * MOST_MOVES + ply);
        // A lost side plays on, so that the winner has to finish.
        let mv = match decide(&position, &search) {
            Some(Decision::Move(mv)) => Some(mv),
            _ => decide(&position, &Search { level: Level::Random, ..search })
                .and_then(|choice| if let Decision::Move(mv) = choice { Some(mv) } else { None }),
        };
        let before = position.clone();
        let Some(Ok(mv)) = mv.map(|mv| position.play(&mv)) else { break };
        turns.push((before, mv));
    }
    turns
}
