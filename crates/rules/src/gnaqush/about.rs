//! What Gnaqush says about itself.

use super::table::{CORNER_NAMES, Table};
use crate::{About, Choice, OptionSpec, Recommendation, Values};

pub(super) const ABOUT: About = About {
    id: "gnaqush",
    title: "Gnaqush",
    summary: "Race stacking pyramids across a chessboard, growing them with each crossing.",
    credit: "By Nash, with variants by the Monday Night Games Group",
    rules: &[
        "You start with five 1-pip pieces beside your home corner. Your goal is the opposite \
         corner or, with three players, the corner that nobody calls home.",
        "On your turn, slide one step in any direction, or jump over a neighbouring piece to the \
         square beyond. From an empty square you may jump again. Nothing enters or jumps over a \
         blocker. If you have no move, you pass.",
        "You land on top of whatever is there, which is called capping. You may cap your own \
         piece only if an opposed piece lies beneath it.",
        "A capped piece cannot jump. It can slide out, unless the opposed pips on it outnumber \
         its own: then it is locked. Your pieces that touch in a stack may move as one and add \
         their pips together.",
        "After any move, a piece on your goal ascends if your home is empty. A 1 or a 2 comes \
         back on your home one pip larger, and a 3 goes to Nirvana.",
        "The first player with five pieces in Nirvana wins. The game is drawn if nothing ascends \
         for 60 turns each.",
        "Write a move as b2-c3. To move part of a stack, add its levels, counted from the \
         bottom: c3-d4@2 or c3-d4@2-4. Choose between pieces on your goal with ascend@2.",
    ],
    version: 1,
    players: 2..=4,
    options: OPTIONS,
    recommended: RECOMMENDED,
};

const fn choice(value: &'static str, help: &'static str) -> Choice {
    Choice { value, help }
}

const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        key: "liberty",
        help: "Liberty: whether you may cap your own pieces freely.",
        values: Values::Choice(&[
            choice("false", "only when an opposed piece lies beneath"),
            choice("true", "always"),
        ]),
        house_rule: false,
    },
    OptionSpec {
        key: "suction",
        help: "Suction: take along opposed pieces from beneath yours, up to as many pips as yours.",
        values: Values::Choice(&[
            choice("off", "never"),
            choice("on", "on slides"),
            choice("super", "Super-suction: on slides and jumps"),
        ]),
        house_rule: false,
    },
    OptionSpec {
        key: "leap",
        help: "Leap: capped pieces that are strong enough may jump, carrying what is on them.",
        values: Values::Choice(&[
            choice("off", "capped pieces never jump"),
            choice("on", "with four times the pips above them"),
            choice("super", "Superleap: with three times the pips above them"),
        ]),
        house_rule: false,
    },
    OptionSpec {
        key: "meek",
        help: "The Meek Shall Inherit: which of your pieces on the goal may ascend.",
        values: Values::Choice(&[choice("false", "any"), choice("true", "only the smallest")]),
        house_rule: false,
    },
    OptionSpec {
        key: "steps",
        help: "The directions of slides and jumps.",
        values: Values::Choice(&[
            choice("king", "all eight"),
            choice("orthogonal", "four: no diagonals"),
        ]),
        house_rule: true,
    },
    OptionSpec {
        key: "jumps",
        help: "How many hops a jump may have.",
        values: Values::Choice(&[choice("chain", "any number"), choice("single", "one")]),
        house_rule: true,
    },
    OptionSpec {
        key: "cappers",
        help: "What happens to the pieces above yours when you slide.",
        values: Values::Choice(&[
            choice("stay", "they stay behind"),
            choice("ride", "they go along"),
        ]),
        house_rule: true,
    },
    OptionSpec {
        key: "squatters",
        help: "Whether an opposed piece on your home keeps you from ascending.",
        values: Values::Choice(&[
            choice("block", "it does, so a player can force a draw"),
            choice("ignored", "it does not, and your returning piece lands on top"),
        ]),
        house_rule: true,
    },
    OptionSpec {
        key: "nirvana",
        help: "The pieces in Nirvana that win. Fewer make a shorter game.",
        values: Values::Number { range: 1..=5, default: 5 },
        house_rule: true,
    },
    OptionSpec {
        key: "stall",
        help: "The game is drawn after this many turns for each seat with no ascension.",
        values: Values::Number { range: 10..=200, default: 60 },
        house_rule: true,
    },
    OptionSpec {
        key: "corners",
        help: "The players' homes, clockwise from seat 0.",
        values: Values::List { items: &CORNER_NAMES, default: Table::default_corners },
        house_rule: false,
    },
];

/// `docs/bots.md` has the win rates behind these.
const RECOMMENDED: &[Recommendation] = &[
    Recommendation {
        players: 2,
        options: &[("squatters", "ignored")],
        reason: "Otherwise either player can force a draw by sitting on both homes.",
    },
    Recommendation {
        players: 3,
        options: &[("nirvana", "3")],
        reason: "In a longer race, the player opposite the goal wins most often.",
    },
    Recommendation { players: 4, options: &[], reason: "Every seat has about the same chance." },
];
