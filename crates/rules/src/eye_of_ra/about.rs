//! What Eye of Ra says about itself.

use super::face::FACE_NAMES;
use crate::{About, Choice, OptionSpec, Recommendation, Values};

pub(super) const ABOUT: About = About {
    id: "eye-of-ra",
    title: "Eye of Ra",
    summary: "Cooperative Go: one to four Black players climb a pyramid, and White stops them.",
    credit: "A Go variant by an unnamed author, who gave it no title; the name is ours",
    rules: &[
        "The diagonals cut a 19x19 Go board into four faces. Line 1 is the edge, and the Eye is \
         the 3x3 centre. Each Black player has one face. The last seat is White.",
        "In a turn, each Black player places a stone. Then White places as many, each in a \
         different face. Stones are captured as in Go. Suicide and repeating a board are illegal.",
        "Black starts on line 4 or below. Higher up, a stone must be a stretch, a diagonal, a \
         one-space jump or a small knight's move from any Black stone, or touch a White one.",
        "White may play up to the highest line that Black has reached, or touching a Black stone, \
         but never in the Eye.",
        "Black wins with a group that has a stone in the Eye and two true eyes, so that it could \
         never be captured.",
        "White wins when Black cannot place a stone, passes a whole turn, or has not won in 2,000 \
         moves.",
        "Write a move as K4, or pass. There is no column I.",
    ],
    version: 1,
    players: 2..=5,
    options: OPTIONS,
    recommended: RECOMMENDED,
};

const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        key: "faces",
        help: "The Black players' faces, in seat order.",
        values: Values::List {
            items: &FACE_NAMES,
            default: |players| FACE_NAMES[..usize::from(players).clamp(2, 5) - 1].join(","),
        },
        house_rule: false,
    },
    OptionSpec {
        key: "handicap",
        help: "Extra moves in the first turn: one number for all Black players, or one for each.",
        values: Values::List {
            items: &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"],
            default: |_| "0".to_owned(),
        },
        house_rule: false,
    },
    OptionSpec {
        key: "bounds",
        help: "What happens to a stone outside its player's face.",
        values: Values::Choice(&[
            Choice { value: "strict", help: "it is refused" },
            Choice {
                value: "lenient",
                help: "it stands, but whoever has the most is disqualified",
            },
        ]),
        house_rule: false,
    },
    OptionSpec {
        key: "referee",
        help: "Who spots Black's illegal moves.",
        values: Values::Choice(&[
            Choice { value: "engine", help: "the program refuses them" },
            Choice {
                value: "white",
                help: "White answers each stone with ok or challenge; for 3 or more players",
            },
        ]),
        house_rule: false,
    },
    OptionSpec {
        key: "eyes",
        help: "Where Black's eyes may be.",
        values: Values::Choice(&[
            Choice { value: "anywhere", help: "anywhere, so four Black players can force a win" },
            Choice { value: "outside", help: "only outside the Eye" },
        ]),
        house_rule: true,
    },
    OptionSpec {
        key: "turns",
        help: "The turns in which Black must win, or 0 for no limit.",
        values: Values::Number { range: 0..=100, default: 0 },
        house_rule: true,
    },
];

/// `docs/bots.md` has the win rates behind these.
const RECOMMENDED: &[Recommendation] = &[
    Recommendation {
        players: 2,
        options: &[("handicap", "6"), ("turns", "27")],
        reason: "Otherwise White wins nearly two games in three.",
    },
    Recommendation {
        players: 3,
        options: &[("eyes", "outside"), ("turns", "23")],
        reason: "Otherwise Black wins nine games in ten.",
    },
    Recommendation {
        players: 4,
        options: &[("eyes", "outside"), ("turns", "21")],
        reason: "Otherwise Black wins nearly every game.",
    },
    Recommendation {
        players: 5,
        options: &[("eyes", "outside"), ("turns", "17")],
        reason: "Otherwise Black can force a win.",
    },
];
