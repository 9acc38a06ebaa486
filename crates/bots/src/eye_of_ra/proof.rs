//! Proofs that a game is decided. They may miss a result, and never claim a wrong one.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points, Stones};

use super::terrain::Terrain;

/// With more places for an eye than this, it is not worth trying to rule them all out.
const FEW_EYES: usize = 16;

/// Whether a colour loses whatever it does, against an opponent who makes no mistake.
pub(super) fn is_lost(game: &EyeOfRa, colour: Colour) -> bool {
    if game.most_strays().is_some_and(|seat| game.colour(seat) != colour) {
        return false;
    }
    let (stones, terrain) = (game.stones(), Terrain::of_the_team(game));
    match colour {
        Colour::White => turns_to_win(stones, &terrain)
            .is_some_and(|turns| game.turns_left().is_none_or(|left| turns <= usize::from(left))),
        Colour::Black if may_stray(game) => {
            Walls::living(stones).shut_out_black(stones, terrain.barred)
        }
        Colour::Black => Walls::new(game, &terrain).shut_out_black(stones, terrain.barred),
    }
}

/// Whether Black can leave its faces and still win. A lone player would be disqualified.
pub(super) fn may_stray(game: &EyeOfRa) -> bool {
    game.variant().lenient && game.variant().faces.len() > 1
}

/// What Black can never take, if White answers every threat.
pub(super) struct Walls {
    /// White stones that cannot be captured.
    pub(super) stones: Points,
    /// Empty ground on which no Black player may play.
    desert: Points,
}

impl Walls {
    /// The walls against a team that keeps to its faces.
    pub(super) fn new(game: &EyeOfRa, terrain: &Terrain) -> Self {
        let stones = game.stones();
        let near = terrain.area | stones.of(Colour::Black);
        let outside = stones.empty() - terrain.area;
        let desert = (outside - near.neighbours()).flood(outside);
        let life = stones.life(Colour::White, Points::EMPTY);
        let rooted = desert.neighbours().flood(stones.of(Colour::White)) | life.stones;
        let playable = Points::up_to_line(game.height()) - Points::EYE - life.eyes;
        let stones = secure(stones, Colour::White, rooted, playable, terrain);
        Self { stones, desert }
    }

    /// The walls against a team that may play anywhere.
    fn living(stones: &Stones) -> Self {
        Self { stones: stones.life(Colour::White, Points::EMPTY).stones, desert: Points::EMPTY }
    }

    /// Whether the walls leave the Eye no room for a group with two eyes.
    ///
    /// Only eyes of one point are considered, since Black could fill a larger one down to that.
    pub(super) fn shut_out_black(&self, stones: &Stones, barred: Points) -> bool {
        let closed = self.stones | self.desert;
        let room = Points::EYE.flood(Points::ALL - closed);
        // Other Black stones may yet be captured, which would free their points.
        let safe_ground = (Points::EYE | self.desert.neighbours()) & room;
        let lasting = safe_ground.flood(stones.of(Colour::Black));
        let mut eyes = room - closed.neighbours() - lasting - barred;
        while (1..=FEW_EYES).contains(&eyes.len()) {
            let real: Points = eyes.iter().filter(|&eye| may_be_real(eye, eyes, room)).collect();
            if real == eyes {
                break;
            }
            eyes = real;
        }
        eyes.is_empty()
    }
}

/// Whether each piece of the wall around `eye` could have another of `eyes` as well.
fn may_be_real(eye: Point, eyes: Points, room: Points) -> bool {
    let eye = Points::only(eye);
    let others = eyes - eye - eye.neighbours();
    (room - eye).parts().all(|part| !part.meets(eye.neighbours()) || part.meets(others))
}

/// The most turns that Black needs, if it has a living group and a way to join it to the Eye that
/// White cannot cut.
fn turns_to_win(stones: &Stones, terrain: &Terrain) -> Option<usize> {
    let life = stones.life(Colour::Black, terrain.barred);
    let group = secure(stones, Colour::Black, life.stones, Points::ALL - life.eyes, terrain);
    let doors = (Points::EYE & terrain.area & stones.empty()) - life.eyes;
    // A stone for each chain to be joined, and one for the door. The turn under way may be spent.
    let turns = (group - life.stones).parts().count() + 2;
    group.meets(Points::EYE | doors.neighbours()).then_some(turns)
}

/// `safe`, and every chain that can be joined to it at either of two `playable` points that serve
/// no other chain. Whichever the opponent takes, the owner takes the other.
fn secure(
    stones: &Stones,
    colour: Colour,
    mut safe: Points,
    mut playable: Points,
    terrain: &Terrain,
) -> Points {
    let duels: Vec<_> = terrain.duels().collect();
    loop {
        let border = stones.liberties(safe) & playable;
        let joints = |chain: Points| {
            let shared = duels.iter().map(|&duel| chain.neighbours() & border & duel);
            shared.map(|shared| shared.iter().take(2).collect::<Points>()).find(|p| p.len() == 2)
        };
        let mut loose = border.neighbours().flood(stones.of(colour) - safe).parts();
        let Some((chain, pair)) = loose.find_map(|chain| Some((chain, joints(chain)?))) else {
            return safe;
        };
        safe |= chain;
        playable = playable - pair;
    }
}
