//! Reasons in Eye of Ra: wins, eyes, links and captures.

use std::cmp::Reverse;

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Move, Point, Points};
use benben_rules::{Game, Side};

use super::duel::Duel;
use super::{Choice, within};
use crate::puzzle::{Aim, after};

/// The longest capture that is looked for.
const CAPTURE_MOVES: u8 = 3;
/// How many chains are asked about, the largest first.
const MOST_CHAINS: usize = 3;

/// The weightiest reason comes first.
pub(super) fn reason(choice: &Choice) -> Option<String> {
    let before = choice.before.downcast::<EyeOfRa>()?;
    let mv = before.parse(choice.mv).ok()?;
    if let Some((stone, was_legal)) = before.stone_to_answer().zip(before.answer_key()) {
        return refereeing(stone, was_legal, mv);
    }
    let colour = before.colour(choice.seat);
    let rival = before.active().iter().find(|&seat| before.colour(seat) != colour)?;
    let played = Played {
        choice,
        before,
        now: choice.after.downcast()?,
        colour,
        rival: before.side(rival),
        stone: if let Move::Stone(point) = mv { Some(point) } else { None },
    };
    let weighty = match colour {
        Colour::Black => played.by_black(),
        Colour::White => played.by_white(),
    };
    weighty.or_else(|| played.missed_capture()).or_else(|| played.stone_is_lost())
}

fn refereeing(stone: Point, was_legal: bool, answer: Move) -> Option<String> {
    match (was_legal, answer) {
        (true, Move::Challenge) => Some(format!("{stone} was legal, so it costs White a stone.")),
        (false, Move::Ok) => Some(format!("{stone} broke the rules, and now it stands.")),
        _ => None,
    }
}

/// A stone or a pass.
struct Played<'a> {
    choice: &'a Choice<'a>,
    before: &'a EyeOfRa,
    now: &'a EyeOfRa,
    colour: Colour,
    rival: Side,
    stone: Option<Point>,
}

impl Played<'_> {
    fn by_black(&self) -> Option<String> {
        let duel = Duel::new(self.before, self.now, self.choice.seat, self.stone);
        let missed_life = |point| {
            let moves = self.choice.misses(Aim::Live(point), 2)?;
            Some(format!("It misses two eyes for the group at {point}, {}.", within(moves)))
        };
        (self.choice.missed_win(2))
            .or_else(|| duel.as_ref()?.filled_eye())
            .or_else(|| duel.as_ref()?.false_eye())
            .or_else(|| self.groups_with_an_eye().into_iter().find_map(missed_life))
            .or_else(|| self.chain_is_lost())
            .or_else(|| duel.as_ref()?.cut_link())
            .or_else(|| self.decides("the group can be walled off from the Eye for good"))
    }

    fn by_white(&self) -> Option<String> {
        let allowed_life = |point| {
            let how = self.choice.allows(Aim::Live(point), self.rival, 2)?.how();
            Some(format!("Black's group at {point} makes two eyes {how}."))
        };
        let win = self.choice.allows(Aim::Win, self.rival, 2);
        win.map(|threat| format!("It lets Black win {}.", threat.how()))
            .or_else(|| self.decides("a living group cannot be cut off from the Eye"))
            .or_else(|| self.groups_with_an_eye().into_iter().find_map(allowed_life))
            .or_else(|| self.chain_is_lost())
    }

    /// A reply after which the mover is provably lost, as it was not before.
    fn decides(&self, how: &str) -> Option<String> {
        let now = &self.choice.after;
        let is_rivals = |position: &benben_rules::Position| {
            position.to_move().is_some_and(|seat| position.side(seat) == self.rival)
        };
        if !is_rivals(now) || crate::is_lost(self.choice.before) {
            return None;
        }
        let decides = |reply: &String| {
            after(now, reply).is_some_and(|then| !is_rivals(&then) && crate::is_lost(&then))
        };
        let reply = now.legal_moves().into_iter().find(decides)?;
        Some(format!("After the reply {reply}, {how}."))
    }

    fn chain_is_lost(&self) -> Option<String> {
        self.weak_chains(self.colour).into_iter().find_map(|point| {
            let how = self.choice.allows(Aim::Capture(point), self.rival, CAPTURE_MOVES)?.how();
            Some(format!("The {} can be captured {how}.", chain_name(self.now, point)))
        })
    }

    fn stone_is_lost(&self) -> Option<String> {
        let point = self.stone?;
        let how = self.choice.faces(Aim::Capture(point), self.rival, CAPTURE_MOVES)?.how();
        Some(format!("The {} can be captured {how}.", chain_name(self.now, point)))
    }

    fn missed_capture(&self) -> Option<String> {
        self.weak_chains(!self.colour).into_iter().find_map(|point| {
            let moves = self.choice.misses(Aim::Capture(point), CAPTURE_MOVES)?;
            // A chain that stays caught whoever moves first has not got away.
            let own = self.before.side(self.choice.seat);
            let is_caught = self.choice.faces(Aim::Capture(point), own, CAPTURE_MOVES).is_some();
            let name = chain_name(self.before, point);
            (!is_caught).then(|| format!("It misses the capture of the {name}, {}.", within(moves)))
        })
    }

    /// A stone of each chain that was short of liberties before the move.
    fn weak_chains(&self, colour: Colour) -> Vec<Point> {
        let stones = self.before.stones();
        let is_weak = |&chain: &Points| stones.liberties(chain).len() <= CAPTURE_MOVES.into();
        largest(stones.of(colour).parts().filter(is_weak).collect())
    }

    /// A stone of each Black chain that had a space closed off, and did not live yet.
    fn groups_with_an_eye(&self) -> Vec<Point> {
        let stones = self.before.stones();
        let alive = stones.life(Colour::Black, self.before.variant().barred()).stones;
        let walls = stones.eye_spaces(Colour::Black).neighbours();
        largest(walls.flood(stones.of(Colour::Black) - alive).parts().collect())
    }
}

fn largest(mut chains: Vec<Points>) -> Vec<Point> {
    chains.sort_by_key(|chain| Reverse(chain.len()));
    chains.iter().take(MOST_CHAINS).filter_map(|chain| chain.iter().next()).collect()
}

fn chain_name(game: &EyeOfRa, point: Point) -> String {
    let own = game.stones().at(point).map(|colour| game.stones().of(colour)).unwrap_or_default();
    match Points::only(point).flood(own).len() {
        1 => format!("stone at {point}"),
        count => format!("chain of {count} at {point}"),
    }
}
