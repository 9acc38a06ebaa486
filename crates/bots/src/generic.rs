//! A bot for any game, which knows nothing but the rules: it tries moves and plays on at random.

use benben_rules::{Position, Seat};
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::{Decision, Level, Search};

/// A playout that has not ended after this many moves counts as a draw.
const PLAYOUT_MOVES: u32 = 200;

pub(crate) fn decide(position: &Position, search: &Search<'_>) -> Option<Decision> {
    let seat = position.to_move()?;
    let mut moves = position.legal_moves();
    let playouts: usize = match search.level {
        Level::Random => return moves.choose(&mut search.rng(0)).cloned().map(Decision::Move),
        Level::Easy => 16,
        Level::Normal => 128,
        Level::Hard => 1024,
    };
    moves.shuffle(&mut search.rng(0));
    let each = playouts.div_ceil(moves.len().max(1));
    let value = |(index, mv): (usize, &String)| {
        let mut next = position.clone();
        next.play(mv).ok()?;
        let mut rng = search.rng(index as u64 + 1);
        let total: i32 = (0..each).map(|_| play_out(next.clone(), seat, search, &mut rng)).sum();
        // Of two moves that always win, the one that wins at once is the surer.
        Some((total, next.winners().contains(seat), index))
    };
    let best = match search.level {
        Level::Hard => moves.par_iter().enumerate().filter_map(value).max(),
        _ => moves.iter().enumerate().filter_map(value).max(),
    };
    best.map(|(.., index)| Decision::Move(moves.swap_remove(index)))
}

/// 1 if `seat` wins, -1 if it loses, and 0 otherwise.
fn play_out(mut position: Position, seat: Seat, search: &Search<'_>, rng: &mut ChaCha8Rng) -> i32 {
    for _ in (0..PLAYOUT_MOVES).take_while(|_| !(search.stop)()) {
        let moves = position.legal_moves();
        if moves.choose(rng).is_none_or(|mv| position.play(mv).is_err()) {
            break;
        }
    }
    match position.winners() {
        winners if winners.contains(seat) => 1,
        winners if winners.is_empty() => 0,
        _ => -1,
    }
}

#[cfg(test)]
mod tests {
    use benben_rules::Setup;
    use benben_rules::gnaqush::Gnaqush;

    use super::*;

    #[test]
    fn it_takes_a_win_with_no_knowledge_of_the_game() {
        let start = Setup::standard("gnaqush", 2).unwrap().start();
        let scene = start.downcast::<Gnaqush>().unwrap().with_scene("g7=A3 b2=B3 nirvana=4,4");
        let position = Position::new(scene.unwrap());
        for level in [Level::Easy, Level::Normal, Level::Hard] {
            let decision = decide(&position, &Search::unhurried(level, 0));
            assert_eq!(decision, Some(Decision::Move("g7-h8".to_owned())));
        }
    }
}
