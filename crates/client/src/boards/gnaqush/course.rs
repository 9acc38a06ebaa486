//! The lessons of Gnaqush. The learner is seat 0, with home on a1.

use benben_rules::gnaqush::{Gnaqush, Square};
use benben_rules::{Position, Seat, Setup};

use crate::practice::Lesson;

fn scene(words: &str) -> Option<Position> {
    let first = Setup::standard("gnaqush", 2).ok()?.start();
    Some(Position::new(first.downcast::<Gnaqush>()?.with_scene(words).ok()?))
}

/// Whether a square holds just these pieces, written from the bottom up as in a scene.
fn holds(position: &Position, square: &str, pieces: &str) -> bool {
    let both = position.downcast::<Gnaqush>().zip(Square::named(square));
    both.is_some_and(|(game, square)| game.stack(square).to_string() == pieces)
}

pub(crate) const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Sliding",
        idea: "You play ▲, and race to the far corner. A piece slides one square in any direction, \
               but never onto the dark blockers.",
        task: "Pick up your piece, and put it down on d4.",
        scene: || scene("c3=A1 g7=B1"),
        is_done: |position| holds(position, "d4", "A1"),
        solution: &["c3-d4"],
        replies: &[],
        praise: "That is a slide. Jumping is faster.",
        nudge: "That is a slide too, but d4 is up and to the right.",
    },
    Lesson {
        title: "Jumping",
        idea: "A piece can hop over any piece next to it, yours or not, to the square just beyond. \
               Nothing is captured.",
        task: "Jump over ● to e5.",
        scene: || scene("c3=A1 d4=B1"),
        is_done: |position| holds(position, "e5", "A1"),
        solution: &["c3-e5"],
        replies: &[],
        praise: "Two squares in one move.",
        nudge: "Put the piece down on the square behind ●.",
    },
    Lesson {
        title: "A chain of jumps",
        idea: "After landing on an empty square you may hop again, and turn as you go. Choose only \
               where to end: the board shows the route.",
        task: "Take the piece on b2 to f6 in one move.",
        scene: || scene("b2=A1 c3=A1 e4=B1 f5=B1"),
        is_done: |position| holds(position, "f6", "A1"),
        solution: &["b2-f6"],
        replies: &[],
        praise: "Three hops. Build ladders like this for the pieces that follow.",
        nudge: "Pick up b2, and look at how far the marks reach.",
    },
    Lesson {
        title: "Capping",
        idea: "You can land on top of another player's piece. A capped piece cannot jump, so that \
               slows it down.",
        task: "Cap the ● piece.",
        scene: || scene("d4=A1 e5=B1"),
        is_done: |position| holds(position, "e5", "B1,A1"),
        solution: &["d4-e5"],
        replies: &[],
        praise: "It can still slide out from under you, but it cannot jump.",
        nudge: "Put your piece down on the same square as ●.",
    },
    Lesson {
        title: "Locking",
        idea: "Pieces have 1, 2 or 3 pips. A piece under more opposed pips than its own is locked, \
               and cannot move at all.",
        task: "Lock the ● piece.",
        scene: || scene("d4=A1 f4=A2 e5=B1"),
        is_done: |position| {
            let both = position.downcast::<Gnaqush>().zip(Square::named("e5"));
            both.is_some_and(|(game, square)| game.stack(square).is_locked(1))
        },
        solution: &["f4-e5"],
        replies: &[],
        praise: "Two pips on one: the × shows that it is locked.",
        nudge: "One pip on one is only a cap. Use the piece with more pips.",
    },
    Lesson {
        title: "Part of a stack",
        idea: "Your pieces that touch in a stack may move as one, and add their pips. When there is \
               a choice, you are asked what goes.",
        task: "Take only your 1 to e5, and leave your 2 to hold the lock.",
        scene: || scene("d4=B1,A2,A1"),
        is_done: |position| holds(position, "e5", "A1"),
        solution: &["d4-e5@3"],
        replies: &[],
        praise: "The 1 runs on, and ● stays locked.",
        nudge: "Put down on e5, and then choose the single ▲.",
    },
    Lesson {
        title: "Ascending",
        idea: "A piece that reaches your goal ascends: it comes back on your home, one pip larger.",
        task: "Reach your goal, h8.",
        scene: || scene("f6=A1 g7=B1"),
        is_done: |position| holds(position, "a1", "A2"),
        solution: &["f6-h8"],
        replies: &[],
        praise: "It is back on a1 as a 2, ready to cross again.",
        nudge: "A jump gets there in one move.",
    },
    Lesson {
        title: "Keep your home clear",
        idea: "Nothing ascends while a piece stands on your home. It waits on the goal.",
        task: "Let the piece on h8 ascend.",
        scene: || scene("a1=A2 h8=A2 d5=A1 f3=B1"),
        is_done: |position| holds(position, "a1", "A3"),
        solution: &["a1-b2"],
        replies: &[],
        praise: "As soon as your home was empty, the 2 came back as a 3.",
        nudge: "Your own 2 on a1 is in the way.",
    },
    Lesson {
        title: "Nirvana",
        idea: "A 3 that ascends leaves the board for Nirvana. The first player with five there \
               wins. You have four.",
        task: "Win in two moves.",
        scene: || scene("e5=A3 g7=B1 c6=B2 nirvana=4,0"),
        is_done: |position| position.winners().contains(Seat(0)),
        solution: &["e5-f6", "f6-h8"],
        replies: &["c6-c5"],
        praise: "You have won, and you know the whole game.",
        nudge: "Slide next to the ● on g7, and then jump over it.",
    },
];
