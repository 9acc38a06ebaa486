//! What makes a position from a game a good puzzle.

use benben_bots::puzzle::{Aim, Goal, OutOfBudget, Prover, Puzzle, Role};
use benben_rules::gnaqush::{Gnaqush, Move};
use benben_rules::{Game, Position};

/// The positions that it may take to judge one move, which a phone must do at once.
const MOVE_BUDGET: u32 = 60_000;
/// The positions that it may take to judge every first move.
const PUZZLE_BUDGET: u32 = 1_200_000;
const MOST_SOLUTIONS: usize = 2;
const FEWEST_CHOICES: usize = 8;

/// Whether the key works, few other moves do, and the goal is neither padded nor idle.
pub(crate) fn is_good(puzzle: &Puzzle) -> bool {
    vet(puzzle) == Ok(true)
}

fn vet(puzzle: &Puzzle) -> Result<bool, OutOfBudget> {
    let Puzzle { position, goal, key } = puzzle;
    let (Some(mut quick), Some(mut slow)) =
        (puzzle.prover(MOVE_BUDGET), puzzle.prover(PUZZLE_BUDGET))
    else {
        return Ok(false);
    };
    let choices = position.legal_moves();
    if choices.len() < FEWEST_CHOICES
        || is_plain(puzzle)
        || !quick.works(position, key, goal.moves)?
    {
        return Ok(false);
    }
    if goal.role == Role::Force && slow.forces(position, goal.moves - 1)? {
        return Ok(false);
    }
    let (mut solutions, mut slow_losses) = (0, 0);
    for mv in &choices {
        let budget = slow.budget();
        if slow.works(position, mv, goal.moves)? {
            solutions += 1;
        } else if goal.role == Role::Stop && slow.works(position, mv, goal.moves - 1)? {
            slow_losses += 1;
        }
        if solutions > MOST_SOLUTIONS || budget - slow.budget() > MOVE_BUDGET {
            return Ok(false);
        }
    }
    // A threat must need all of its moves against most tries, and be met and not just put off.
    let is_real = goal.role == Role::Force || 2 * slow_losses > choices.len() && outlasts(puzzle);
    Ok(is_real && !hides_a_win(puzzle))
}

/// Whether a defence holds if the attacker has a move more, as far as a short search can tell.
/// In a race, to put an ascension off is the point.
fn outlasts(puzzle: &Puzzle) -> bool {
    let Goal { aim, moves, .. } = puzzle.goal;
    let holds =
        |mut prover: Prover| prover.works(&puzzle.position, &puzzle.key, moves + 1) != Ok(false);
    aim == Aim::Ascend || puzzle.prover(PUZZLE_BUDGET / 4).is_some_and(holds)
}

/// Whether the solver could win instead, or the key lets the opponent win.
fn hides_a_win(puzzle: &Puzzle) -> bool {
    let with = |role| Puzzle { goal: Goal { role, aim: Aim::Win, moves: 2 }, ..puzzle.clone() };
    let (position, is_about_a_win) = (&puzzle.position, puzzle.goal.aim == Aim::Win);
    let wins = |mut prover: Prover| prover.forces(position, 2) == Ok(true);
    let loses = |mut prover: Prover| prover.works(position, &puzzle.key, 2) == Ok(false);
    !is_about_a_win
        && (with(Role::Force).prover(MOVE_BUDGET).is_some_and(wins)
            || with(Role::Stop).prover(MOVE_BUDGET).is_some_and(loses))
}

/// Whether it is a Gnaqush puzzle of one move, and that a mere step or hop.
fn is_plain(puzzle: &Puzzle) -> bool {
    let hops = |position: &Position| {
        let game = position.downcast::<Gnaqush>()?;
        let Ok(Move::Travel { from, to, .. }) = game.parse(&puzzle.key) else { return Some(0) };
        // To step off one's home is short, but not plain.
        (from != game.home(game.to_move()?)).then(|| game.route(from, to).len() - 1)
    };
    puzzle.goal.depth() == 1 && hops(&puzzle.position).is_some_and(|hops| hops < 2)
}
