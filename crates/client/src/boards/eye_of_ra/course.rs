//! The lessons of Eye of Ra. The learner is Black, in the south face, unless one says otherwise.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points, Shape, Stones};
use benben_rules::{Position, Seat, Setup};

use crate::practice::Lesson;

fn first() -> Option<Position> {
    Some(Setup::standard("eye-of-ra", 2).ok()?.start())
}

fn scene(black: &str, white: &str) -> Option<Position> {
    scene_of(2, Colour::Black, black, white)
}

fn scene_of(players: usize, to_move: Colour, black: &str, white: &str) -> Option<Position> {
    let first = Setup::standard("eye-of-ra", players).ok()?.start();
    let mut stones = Stones::default();
    for (colour, names) in [(Colour::Black, black), (Colour::White, white)] {
        for name in names.split_whitespace() {
            stones.set(name.parse().ok()?, Some(colour));
        }
    }
    Some(Position::new(first.downcast::<EyeOfRa>()?.clone().with_scene(stones, to_move)))
}

fn stones(position: &Position) -> Stones {
    position.downcast::<EyeOfRa>().map(|game| *game.stones()).unwrap_or_default()
}

/// Whether a Black stone above line 4 makes a shape.
fn climbed(position: &Position, wanted: Shape) -> bool {
    let stones = stones(position);
    let makes = |point: Point| {
        stones.shapes(Colour::Black, point).iter().any(|&(shape, _)| shape == wanted)
    };
    (stones.of(Colour::Black) - Points::up_to_line(4)).iter().any(makes)
}

fn lives(position: &Position) -> bool {
    !stones(position).life(Colour::Black, Points::EMPTY).stones.is_empty()
}

/// Whether Black is to move, and has no stone that wins at once.
fn is_held_off(position: &Position) -> bool {
    let wins = |text: &String| {
        let mut next = position.clone();
        next.play(text).is_ok() && next.winners().contains(Seat(0))
    };
    position.to_move() == Some(Seat(0)) && !position.legal_moves().iter().any(wins)
}

pub(crate) const LESSONS: &[Lesson] = &[
    Lesson {
        title: "The pyramid",
        idea: "The board is a pyramid seen from above, with the Eye at its top. You are Black, and \
               climb the south face. You start low, on lines 1 to 4.",
        task: "Place a stone on any marked point.",
        scene: first,
        is_done: |position| !stones(position).of(Colour::Black).is_empty(),
        solution: &["K4"],
        replies: &[],
        praise: "Stones never move. They stay, unless they are captured.",
        nudge: "A pass places nothing, and a whole turn with no Black stone loses.",
    },
    Lesson {
        title: "Liberties and capture",
        idea: "The empty points beside a stone are its liberties. Diagonals do not count. A stone \
               with none left is captured.",
        task: "Capture the White stone.",
        scene: || scene("J3 L3 K2", "K3"),
        is_done: |position| stones(position).of(Colour::White).is_empty(),
        solution: &["K4"],
        replies: &[],
        praise: "You took its last liberty, and it left the board.",
        nudge: "White still has a liberty, just above it.",
    },
    Lesson {
        title: "Escaping atari",
        idea: "A stone with one liberty is in atari, marked with !. Stones side by side form a \
               chain, and share their liberties.",
        task: "Save your stone.",
        scene: || scene("K3", "J3 L3 K2"),
        is_done: |position| stones(position).in_atari(Colour::Black).is_empty(),
        solution: &["K4"],
        replies: &[],
        praise: "The chain of two has three liberties.",
        nudge: "Your stone is still in atari. Add a stone on its last liberty.",
    },
    Lesson {
        title: "The stretch",
        idea: "Above line 4, a stone must make one of four shapes with a Black stone, or touch a \
               White one. The stretch is the very next point: slow, but it cannot be cut.",
        task: "Climb above line 4 with a stretch.",
        scene: || scene("K4", ""),
        is_done: |position| climbed(position, Shape::Stretch),
        solution: &["K5"],
        replies: &[],
        praise: "The two stones are one chain.",
        nudge: "Aim at a point first: the message names the shape that it would make.",
    },
    Lesson {
        title: "The diagonal",
        idea: "The diagonal is one up and one across. The stones are not joined yet, but there are \
               two ways to join them, and White can take only one.",
        task: "Climb with a diagonal.",
        scene: || scene("K4", ""),
        is_done: |position| climbed(position, Shape::Diagonal),
        solution: &["L5"],
        replies: &[],
        praise: "A strong shape, as long as you answer when White comes between.",
        nudge: "Go one up and one to the side.",
    },
    Lesson {
        title: "The one-space jump",
        idea: "The one-space jump leaves one empty point in a straight line. It climbs twice as \
               fast, and White may wedge into the gap.",
        task: "Climb with a one-space jump.",
        scene: || scene("K4", ""),
        is_done: |position| climbed(position, Shape::OneSpaceJump),
        solution: &["K6"],
        replies: &[],
        praise: "Note that White may now play as high as you have.",
        nudge: "Go two straight up.",
    },
    Lesson {
        title: "The small knight",
        idea: "The small knight is two one way and one the other, as in chess. It is the widest \
               shape allowed, and the easiest to cut.",
        task: "Climb with a small knight.",
        scene: || scene("K4", ""),
        is_done: |position| climbed(position, Shape::SmallKnight),
        solution: &["L6"],
        replies: &[],
        praise: "Those are all four climbing shapes.",
        nudge: "Go two up and one to the side.",
    },
    Lesson {
        title: "Connecting",
        idea: "White has taken one of the two points that join your diagonal, and threatens to cut \
               it. Apart, your stones would each have to live alone.",
        task: "Join your stones into one chain.",
        scene: || scene("K4 L5", "K5"),
        is_done: |position| {
            stones(position).of(Colour::Black).parts().count() == 1 && position.to_move().is_some()
        },
        solution: &["L4"],
        replies: &[],
        praise: "A chain lives or dies as one, and cannot be cut.",
        nudge: "Find the point that is beside both of your stones.",
    },
    Lesson {
        title: "Cutting",
        idea: "It works both ways. White's stones are on a diagonal, and you hold one of the points \
               between them.",
        task: "Cut them apart.",
        scene: || scene("K4", "K3 L4"),
        is_done: |position| {
            let stones = stones(position);
            let sides = stones.of(Colour::White).parts().map(|chain| stones.liberties(chain));
            sides.reduce(|a, b| a & b).is_some_and(Points::is_empty)
        },
        solution: &["L3"],
        replies: &[],
        praise: "Two weak stones are easier to capture than one chain.",
        nudge: "White can still join them. Take the point beside both.",
    },
    Lesson {
        title: "Two eyes",
        idea: "An eye is a space that your stones surround. White can fill one eye to capture, but \
               never two at once. A group with two eyes lives for ever.",
        task: "Make two eyes out of this space.",
        scene: || scene("H1 H2 J2 K2 L2 M2 M1", "G1 G2 G3 H3 J3 K3 L3 M3 N3 N2 N1"),
        is_done: lives,
        solution: &["K1"],
        replies: &[],
        praise: "White may not play in either eye: that would be suicide.",
        nudge: "That leaves one eye. Split the space in the middle.",
    },
    Lesson {
        title: "True and false eyes",
        idea: "This looks like two eyes. But the stone on M1 is not joined to the rest. If White \
               cuts it off, it can be captured, and the eye beside it is false.",
        task: "Make both eyes true.",
        scene: || scene("H1 H2 J2 K2 K1 L2 M1", "G1 G2 G3 H3 J3 K3 L3 M3 N3 N2 O1"),
        is_done: lives,
        solution: &["M2"],
        replies: &[],
        praise: "One chain now surrounds both eyes.",
        nudge: "Join M1 to the others without filling an eye.",
    },
    Lesson {
        title: "Reaching the Eye",
        idea: "Black wins when a living group has a stone in the Eye, the nine points at the top. \
               White may never play there, but can cut the way to it.",
        task: "Your group lives. Win in two moves.",
        scene: || scene("H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7", "G5 G6 G7 N5 N6 N7 J4 L4"),
        is_done: |position| position.winners().contains(Seat(0)),
        solution: &["K8", "K9"],
        replies: &["K8", "L8", "J8"],
        praise: "You have won. That is the whole game, and the rest is finer points.",
        nudge: "The stone in the Eye must be joined to the group. Stretch there, step by step.",
    },
    Lesson {
        title: "Ko",
        idea: "Here each side could capture one stone back and forth for ever. So no move may bring \
               back an earlier board: after your capture, White must first play somewhere else.",
        task: "Capture, and then make your stone safe.",
        scene: || scene("J3 K4 K2", "K3 L4 L2 M3"),
        is_done: |position| {
            let stones = stones(position);
            stones.of(Colour::Black).parts().count() == 1
                && stones.in_atari(Colour::Black).is_empty()
        },
        solution: &["L3", "K3"],
        replies: &["K3", "M2"],
        praise: "White could not take back at once, which gave you the time to fill the ko.",
        nudge: "Capture on L3. Then fill the point where White's stone stood.",
    },
    Lesson {
        title: "Playing White",
        idea: "Now you are White. You may never play in the Eye, and a living group cannot be \
               captured. But you can keep the two apart, on any line that Black has reached.",
        task: "Stop Black from winning with the next stone.",
        scene: || {
            scene_of(2, Colour::White, "H5 J5 K5 L5 M5 H6 K6 M6 H7 J7 K7 L7 M7 K9", "H8 J8 L8 M8")
        },
        is_done: is_held_off,
        solution: &["K8"],
        replies: &[],
        praise: "The group lives, but it is cut off. White wins by cutting, and by spoiling eyes.",
        nudge: "Find the one point that would join Black's group to its stone in the Eye.",
    },
    Lesson {
        title: "Teamwork",
        idea: "Your teammate has the west face. A ridge belongs to both of you, and all Black \
               stones are one colour. Each of these groups has only one eye.",
        task: "Join the two into one living group.",
        scene: || {
            let white = "C3 D3 E3 F3 G3 H2 H1 C4 C5 C6 C7 B8 A8";
            scene_of(3, Colour::Black, "C2 D2 E2 E1 F2 G2 G1 B3 B4 B5 A5 B6 B7 A7", white)
        },
        is_done: |position| {
            lives(position) && stones(position).of(Colour::Black).parts().count() == 1
        },
        solution: &["B2"],
        replies: &[],
        praise: "One eye each makes two. Tell your team what you see, or point at it.",
        nudge: "Look along the ridge for the point that is beside both groups.",
    },
];
