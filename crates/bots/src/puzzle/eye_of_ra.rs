//! The aims of Eye of Ra.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points, Stones};
use benben_rules::{Game, Side};

use super::aim::{Aim, Gauge, Prospect, Tactics};

impl Tactics for EyeOfRa {
    fn gauge(&self, aim: Aim, attacker: Side) -> Option<Gauge<Self>> {
        let colour =
            if attacker == self.side(self.white()) { Colour::White } else { Colour::Black };
        let barred = self.variant().barred();
        let gauge = move |game: &Self, moves| match aim {
            // The referee may yet take the stone back.
            _ if game.is_answering() => Prospect::Open,
            Aim::Capture(point) => capture(game.stones(), !colour, point, moves),
            Aim::Live(point) => live(game.stones(), colour, point, barred),
            Aim::Join(from, to) => join(game.stones(), colour, [from, to], moves),
            _ => Prospect::Open,
        };
        match aim {
            Aim::Ascend | Aim::Lock => None,
            _ => Some(Box::new(gauge)),
        }
    }

    fn is_answering(&self) -> bool {
        self.stone_to_answer().is_some()
    }

    fn is_given_up(&self) -> bool {
        self.winners().contains(self.white())
    }
}

fn capture(stones: &Stones, prey: Colour, point: Point, moves: u8) -> Prospect {
    let chain = Points::only(point).flood(stones.of(prey));
    if chain.is_empty() {
        Prospect::Reached
    } else if stones.liberties(chain).len() > moves.into() {
        Prospect::Hopeless
    } else {
        Prospect::Open
    }
}

fn live(stones: &Stones, colour: Colour, point: Point, barred: Points) -> Prospect {
    if stones.at(point) != Some(colour) {
        Prospect::Hopeless
    } else if stones.life(colour, barred).stones.contains(point) {
        Prospect::Reached
    } else {
        Prospect::Open
    }
}

fn join(stones: &Stones, colour: Colour, [from, to]: [Point; 2], moves: u8) -> Prospect {
    let (own, other) = (stones.of(colour), stones.of(!colour));
    let mut reached = Points::only(from).flood(own);
    if reached.contains(to) {
        return Prospect::Reached;
    }
    // Each round adds all that one more stone could join. To stand where an opposed chain does
    // takes a stone for each of its liberties, and then one more.
    for _ in 0..moves {
        let beside = reached.neighbours();
        let is_weak = |chain: &Points| stones.liberties(*chain).len() < moves.into();
        let weak: Points = beside.flood(other).parts().filter(is_weak).collect();
        reached |= beside & (stones.empty() | weak);
        reached = reached.flood(reached | own);
    }
    if (reached & own).contains(to) { Prospect::Open } else { Prospect::Hopeless }
}
