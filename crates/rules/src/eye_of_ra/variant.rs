//! The options, as types.

use arrayvec::ArrayVec;

use super::face::Faces;
use super::{Face, Points};
use crate::{Options, SetupError};

/// The options of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// Each Black seat's face.
    pub faces: ArrayVec<Face, 4>,
    /// Each Black seat's extra moves in the first turn.
    pub(crate) handicaps: ArrayVec<u8, 4>,
    /// Whether anyone may play in any face.
    pub lenient: bool,
    /// Whether it is up to White to spot Black's illegal moves.
    pub white_referees: bool,
    /// Whether a region that holds a point of the Eye does not count as an eye.
    pub(crate) eyes_outside: bool,
    /// The faces in which White may play.
    pub(super) white_faces: Faces,
}

impl Variant {
    pub(super) fn new(players: u8, options: &Options) -> Result<Self, SetupError> {
        let blacks = usize::from(players) - 1;
        let unfit =
            |key, why: String| SetupError::Unfit { key, value: options.get(key).to_owned(), why };

        let named = |name| Face::ALL.into_iter().find(|face| face.name() == name);
        let faces: Vec<_> = options.get("faces").split(',').filter_map(named).collect();
        let in_play: Faces = faces.iter().copied().collect();
        if faces.len() != blacks || in_play.iter().count() != blacks {
            return Err(unfit(
                "faces",
                format!("list a different face for each Black player, {blacks} in all"),
            ));
        }
        let handicaps: Vec<u8> = options.get("handicap").split(',').flat_map(str::parse).collect();
        if handicaps.len() != 1 && handicaps.len() != blacks {
            return Err(unfit(
                "handicap",
                format!("give one number, or one for each Black player, {blacks} in all"),
            ));
        }
        let white_referees = options.get("referee") == "white";
        if white_referees && blacks < 2 {
            return Err(unfit(
                "referee",
                "it needs two or more Black players, so --players 3 or more".to_owned(),
            ));
        }
        let lenient = options.get("bounds") == "lenient";
        Ok(Self {
            faces: faces.into_iter().collect(),
            handicaps: handicaps.into_iter().cycle().take(blacks).collect(),
            lenient,
            white_faces: if lenient { Faces::ALL } else { in_play },
            white_referees,
            eyes_outside: options.get("eyes") == "outside",
        })
    }

    /// The points of the faces in play.
    pub fn in_play(&self) -> Points {
        self.faces.iter().map(|face| face.points()).collect()
    }

    /// The points that keep a region from counting as an eye.
    pub fn barred(&self) -> Points {
        if self.eyes_outside { Points::EYE } else { Points::EMPTY }
    }
}
