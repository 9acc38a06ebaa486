//! The puzzles that are built in, proved afresh.

use benben_bots::puzzle::{self, Grade, Puzzle, Verdict};

#[test]
fn each_game_has_a_hundred_from_easy_to_hard() {
    let lists =
        [include_str!("../../puzzles/gnaqush.txt"), include_str!("../../puzzles/eye-of-ra.txt")];
    for (about, list) in benben_rules::games().zip(lists) {
        let grades: Vec<_> = puzzle::of(about).iter().map(|puzzle| puzzle.goal.grade()).collect();
        assert_eq!(grades.len(), list.lines().count(), "a line of {} is not read", about.id);
        assert!(grades.len() >= 100 && grades.is_sorted(), "{}", about.id);
        for grade in Grade::ALL {
            assert!(grades.iter().filter(|&&it| it == grade).count() >= 15, "{grade:?}");
        }
    }
}

#[test]
fn every_puzzle_is_solved_by_its_hints_against_the_best_defence() {
    for puzzle in benben_rules::games().flat_map(puzzle::of) {
        let mut moves = Vec::new();
        loop {
            let hint = puzzle.hint(&moves);
            moves.push(hint.unwrap_or_else(|| panic!("{} {moves:?}", puzzle.goal)));
            let answer = puzzle.answer(&moves).unwrap();
            assert_ne!(answer.verdict, Verdict::Wrong, "{} {moves:?}", puzzle.goal);
            if answer.verdict == Verdict::Solved {
                break;
            }
            moves.extend(answer.replies);
        }
        assert_eq!(moves[0], puzzle.key);
    }
}

#[test]
fn any_move_that_works_counts_and_few_do() {
    let solutions = |puzzle: &Puzzle| {
        let works = |mv: &String| {
            puzzle.answer(std::slice::from_ref(mv)).unwrap().verdict != Verdict::Wrong
        };
        puzzle.position.legal_moves().into_iter().filter(works).count()
    };
    for about in benben_rules::games() {
        let easy = puzzle::of(about).iter().filter(|puzzle| puzzle.goal.depth() == 1);
        let counts: Vec<_> = easy.map(solutions).collect();
        assert!(counts.iter().all(|count| (1..=2).contains(count)), "{counts:?}");
        assert!(counts.contains(&2), "{counts:?}");
    }
}
