//! What stays the same throughout one search.

use arrayvec::ArrayVec;
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Face, Point, Points};

use super::grid::Grid;

/// The ground on which Black can still build.
pub(super) struct Terrain {
    pub(super) faces: ArrayVec<Face, 4>,
    /// The points of the faces.
    pub(super) area: Points,
    /// The points that cannot be eyes.
    pub(super) barred: Points,
    /// For each cell, a bit for each of [`Self::faces`] that it is in.
    pub(super) memberships: Grid<u8>,
    pub(super) lines: Grid<u8>,
}

impl Terrain {
    /// The faces of the Black players who are still in the game.
    pub(super) fn of_the_team(game: &EyeOfRa) -> Self {
        Self::new(game, team_faces(game).collect())
    }

    /// The team's faces, and then any others into which it has strayed.
    pub(super) fn with_strays(game: &EyeOfRa) -> Self {
        let own: Points = team_faces(game).map(Face::points).collect();
        let strays = game.stones().of(Colour::Black) - own;
        let invaded = Face::ALL.into_iter().filter(|face| face.points().meets(strays));
        Self::new(game, team_faces(game).chain(invaded).collect())
    }

    fn new(game: &EyeOfRa, faces: ArrayVec<Face, 4>) -> Self {
        let (mut memberships, mut lines) = (Grid::filled(0), Grid::filled(0));
        for (index, face) in faces.iter().enumerate() {
            face.points().iter().for_each(|point| memberships[point] |= 1 << index);
        }
        Points::ALL.iter().for_each(|point| lines[point] = point.line());
        let area = faces.iter().map(|face| face.points()).collect();
        Self { faces, area, barred: game.variant().barred(), memberships, lines }
    }

    /// The points of each face that only its own player and one White stone a turn can reach.
    /// There, each side is sure of an answer before the other plays again.
    pub(super) fn duels(&self) -> impl Iterator<Item = Points> {
        let is_private = |&point: &Point| self.faces.len() == 1 || Face::of(point).count() == 1;
        self.faces.iter().map(move |face| face.points().iter().filter(is_private).collect())
    }
}

fn team_faces(game: &EyeOfRa) -> impl Iterator<Item = Face> {
    game.blacks().iter().map(|seat| game.variant().faces[seat.index()])
}
