//! The courses, under the real rules.

use benben_client::boards::Board;
use benben_client::practice::{Grade, Lesson, Set};
use benben_client::screens::Route;
use benben_rules::{About, Setup};
use insta::assert_snapshot;

use super::rig::Rig;

fn course(about: &About) -> &'static [Lesson] {
    let first = Setup::standard(about.id, 2).unwrap().start();
    Board::new(&first).unwrap_or_else(|| panic!("{} has no board", about.id)).course()
}

#[test]
fn every_course_can_be_finished_by_its_hints_with_no_daemon() {
    for about in benben_rules::games() {
        let mut rig = Rig::new(Route::Learn(about, Set::Lessons));
        for lesson in course(about) {
            assert!(rig.sees(lesson.title).calls().is_empty());
            for text in lesson.solution {
                rig.lacks("Well done").press("i").sees(&format!("Try {text}"));
                rig.press(&format!(":{text}\n"));
            }
            rig.sees("Well done").sees(" Enter: ").press("\n");
        }
        assert_eq!(rig.call("new")["game"], about.id);
    }
}

#[test]
fn a_miss_is_explained_and_can_be_tried_again() {
    let mut rig = Rig::new(Route::Courses);
    assert_snapshot!("courses", rig.screen());
    rig.click("Eye of Ra").press(&"n".repeat(10)).sees("True and false eyes").lacks("M2");
    assert_snapshot!("missed", rig.press("\n").screen());
    rig.click("Enter: try again").press(":m2\n").sees("Well done");
}

#[test]
fn white_cuts_a_learner_who_leaves_a_gap() {
    let mut rig = Rig::new(Route::Courses);
    rig.click("Eye of Ra").press(&"n".repeat(11)).press(":K9\n:K8\n").sees("already has a stone");
    rig.press("i").sees("start over").press(":K10\n").sees("Not quite");
}

#[test]
fn a_solved_puzzle_is_remembered_and_the_next_visit_goes_on_from_it() {
    for about in benben_rules::games() {
        let puzzles = || Route::Learn(about, Set::Puzzles(Grade::Medium));
        let mut rig = Rig::new(puzzles());
        rig.settle().sees("Medium puzzles · 1 of");
        while !rig.screen().contains("Well done") {
            let hint = rig.lacks("Not quite").hinted();
            rig.press(&format!(":{hint}\n")).settle();
        }
        rig.reopen(puzzles()).sees("Medium puzzles · 2 of");
        rig.reopen(Route::Courses).sees("Medium 1/").sees("Easy 0/");
    }
}
