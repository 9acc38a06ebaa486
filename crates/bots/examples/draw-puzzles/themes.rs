//! The kinds of puzzle that each game's list is made of.

use benben_bots::puzzle::Aim;
use benben_bots::puzzle::Role::{self, Force, Stop};
use benben_rules::Position;
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points};

/// A kind of puzzle, and how many of it are wanted.
pub(crate) struct Theme {
    pub(crate) players: usize,
    pub(crate) role: Role,
    /// As [`Aim::name`] has it.
    pub(crate) aim: &'static str,
    pub(crate) moves: u8,
    pub(crate) wanted: usize,
}

const fn theme(players: usize, role: Role, aim: &'static str, moves: u8, wanted: usize) -> Theme {
    Theme { players, role, aim, moves, wanted }
}

/// A position goes to the first theme that it fits, so the rarer ones come first.
pub(crate) fn of(game: &str) -> &'static [Theme] {
    if game == "gnaqush" { GNAQUSH } else { EYE_OF_RA }
}

const GNAQUSH: &[Theme] = &[
    theme(2, Force, "win", 4, 4),
    theme(2, Force, "win", 3, 8),
    theme(2, Force, "win", 2, 6),
    theme(2, Force, "win", 1, 3),
    theme(2, Stop, "win", 3, 5),
    theme(2, Stop, "win", 2, 5),
    theme(2, Stop, "win", 1, 4),
    theme(2, Force, "lock", 3, 7),
    theme(2, Force, "lock", 2, 9),
    theme(2, Force, "lock", 1, 7),
    theme(2, Stop, "lock", 2, 5),
    theme(2, Stop, "lock", 1, 5),
    theme(2, Force, "ascend", 3, 8),
    theme(2, Force, "ascend", 2, 8),
    theme(2, Force, "ascend", 1, 6),
    theme(2, Stop, "ascend", 3, 4),
    theme(2, Stop, "ascend", 2, 7),
    theme(2, Stop, "ascend", 1, 7),
    theme(3, Force, "ascend", 2, 3),
    theme(3, Force, "lock", 1, 3),
    theme(4, Force, "ascend", 2, 2),
    theme(4, Force, "ascend", 1, 4),
];

const EYE_OF_RA: &[Theme] = &[
    theme(2, Force, "win", 3, 8),
    theme(2, Force, "win", 2, 6),
    theme(2, Force, "win", 1, 4),
    theme(2, Stop, "win", 2, 5),
    theme(2, Stop, "win", 1, 3),
    theme(2, Force, "live", 3, 7),
    theme(2, Force, "live", 2, 6),
    theme(2, Force, "live", 1, 6),
    theme(2, Stop, "live", 2, 5),
    theme(2, Stop, "live", 1, 4),
    theme(2, Force, "capture", 4, 4),
    theme(2, Force, "capture", 3, 7),
    theme(2, Force, "capture", 2, 7),
    theme(2, Force, "capture", 1, 5),
    theme(2, Stop, "capture", 3, 4),
    theme(2, Stop, "capture", 2, 4),
    theme(2, Stop, "capture", 1, 5),
    theme(2, Force, "join", 3, 5),
    theme(2, Force, "join", 2, 5),
    theme(2, Force, "join", 1, 3),
    theme(2, Stop, "join", 3, 2),
    theme(2, Stop, "join", 2, 4),
    theme(2, Stop, "join", 1, 4),
    theme(3, Force, "win", 2, 4),
    theme(3, Force, "live", 2, 3),
];

/// The aims that a move may have been about, for a side that has them or wants them stopped.
pub(crate) fn aims(position: &Position, mv: &str, role: Role) -> Vec<Aim> {
    let Some(game) = position.downcast::<EyeOfRa>() else {
        return vec![Aim::Win, Aim::Ascend, Aim::Lock];
    };
    let Some((seat, stone)) = position.to_move().zip(mv.parse::<Point>().ok()) else {
        return Vec::new();
    };
    let attacker = if role == Force { game.colour(seat) } else { !game.colour(seat) };
    let near = Points::only(stone).neighbours().neighbours().with(stone);
    let near = near | near.neighbours();
    // Each chain by its stone that is nearest to the move. Lone stones are seldom worth a fight.
    let chains = |colour| -> Vec<Point> {
        let chains = near.flood(game.stones().of(colour)).parts().filter(|chain| chain.len() > 1);
        chains.filter_map(|chain| (chain & near).iter().next()).collect()
    };
    let mut aims: Vec<_> = chains(!attacker).into_iter().map(Aim::Capture).collect();
    if attacker == Colour::Black {
        let own = chains(attacker);
        aims.push(Aim::Win);
        aims.extend(own.iter().map(|&point| Aim::Live(point)));
        for (index, &from) in own.iter().enumerate() {
            aims.extend(own[index + 1..].iter().map(|&to| Aim::Join(from, to)));
        }
    }
    aims
}
