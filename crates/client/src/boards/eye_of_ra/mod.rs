//! The board of Eye of Ra.

pub(super) mod course;
pub mod words;

use benben_rules::eye_of_ra::{Advice, Colour, EyeOfRa, Face, Life, Point, Points};
use benben_rules::{Game, Seat};

use super::{Gesture, Scene, Spot, Stance};
use crate::Action;

/// A position, with a cursor and what a teacher would point out.
pub struct Board {
    game: EyeOfRa,
    stance: Stance,
    /// Each seat keeps its own cursor, for people who share a keyboard.
    cursors: Vec<Point>,
    legal: Points,
    last: Points,
    captured: Points,
    shows_marks: bool,
    reading: Reading,
}

/// What a teacher would point out.
#[derive(Default)]
struct Reading {
    atari: Points,
    eyes: Points,
    alive: Points,
    advice: Option<Advice>,
    winning: Option<Life>,
}

impl Reading {
    fn of(game: &EyeOfRa, seat: Option<Seat>) -> Self {
        let face = seat.and_then(|seat| game.variant().faces.get(seat.index()));
        let advice = || face.map_or_else(|| game.advice(), |&face| game.advice_for(face));
        let stones = game.stones();
        let both = |find: &dyn Fn(Colour) -> Points| find(Colour::Black) | find(Colour::White);
        Self {
            atari: both(&|colour| stones.in_atari(colour)),
            eyes: both(&|colour| stones.eye_spaces(colour)) & stones.empty(),
            alive: both(&|colour| stones.life(colour, game.variant().barred()).stones),
            advice: game.to_move().and_then(|_| advice()),
            winning: if game.to_move().is_none() { game.winning_group() } else { None },
        }
    }
}

/// What a face marks on the board.
pub struct Marks {
    /// The points of the faces that can be played in.
    pub in_play: Points,
    /// Where the player may put a stone.
    pub legal: Points,
    /// The stones of the last player's turn.
    pub last: Points,
    /// Where the last move took stones.
    pub captured: Points,
    /// Stones that can never be captured or, at the end, the winning group.
    pub alive: Points,
    /// Possible eyes, or those of the winning group.
    pub eyes: Points,
    /// Stones with one liberty.
    pub atari: Points,
    /// What the advice is about.
    pub weak: Points,
    /// What a hint or the chat names.
    pub pointed: Points,
    /// Whether `alive` and `eyes` have won the game.
    pub is_won: bool,
}

/// The middle of a face's fourth line, which is as good a first stone as any.
fn first_point(face: Face) -> Point {
    let (east, north) = match face {
        Face::South => (0, -6),
        Face::West => (-6, 0),
        Face::North => (0, 6),
        Face::East => (6, 0),
    };
    Point::TENGEN.offset(east, north).unwrap_or(Point::TENGEN)
}

impl Board {
    pub(super) fn new(game: &EyeOfRa) -> Self {
        let faces = &game.variant().faces;
        Self {
            game: game.clone(),
            stance: Stance::default(),
            cursors: faces.iter().chain(faces.first()).map(|&face| first_point(face)).collect(),
            legal: Points::EMPTY,
            last: Points::EMPTY,
            captured: Points::EMPTY,
            shows_marks: true,
            reading: Reading::default(),
        }
    }

    /// The position.
    pub fn game(&self) -> &EyeOfRa {
        &self.game
    }

    /// The point under the cursor.
    pub fn cursor(&self) -> Point {
        self.cursors.get(self.cursor_index()).copied().unwrap_or(Point::TENGEN)
    }

    /// Whether the player is the referee, and has a stone to judge.
    pub fn must_answer(&self) -> bool {
        self.stance.may_move() && self.game.stone_to_answer().is_some()
    }

    /// Whether a teacher's marks are on.
    pub fn shows_marks(&self) -> bool {
        self.shows_marks
    }

    /// The face that the player has to look at: Black's own, or for White the one that is next.
    pub fn own_face(&self) -> Option<Face> {
        let faces = &self.game.variant().faces;
        if let Some(&face) = faces.get(self.stance.seat?.index()) {
            return Some(face);
        }
        if self.game.to_move() != Some(self.game.white()) {
            return if let [only] = faces[..] { Some(only) } else { None };
        }
        match self.game.stone_to_answer() {
            Some(stone) => Face::of(stone).next(),
            None => self.game.open_faces().find(|face| faces.contains(face)),
        }
    }

    /// What to mark.
    pub fn marks(&self) -> Marks {
        let (reading, variant) = (&self.reading, self.game.variant());
        let optional = |points| if self.shows_marks { points } else { Points::EMPTY };
        let named = self.stance.pointed_words().filter_map(|word| word.parse::<Point>().ok());
        Marks {
            in_play: if variant.lenient { Points::ALL } else { variant.in_play() },
            legal: self.legal,
            last: self.last,
            captured: self.captured,
            alive: reading.winning.map_or(optional(reading.alive), |group| group.stones),
            eyes: reading.winning.map_or(optional(reading.eyes), |group| group.eyes),
            atari: optional(reading.atari),
            weak: self.advice().map(|advice| advice.points).unwrap_or_default(),
            pointed: named.collect(),
            is_won: reading.winning.is_some(),
        }
    }

    pub(super) fn show(&mut self, scene: &Scene) {
        let Some(game) = scene.position.downcast::<EyeOfRa>() else { return };
        (self.game, self.stance) = (game.clone(), scene.stance.clone());
        self.legal = if scene.stance.may_move() { game.lawful_points() } else { Points::EMPTY };
        self.last =
            scene.recent.iter().filter_map(|text| text.as_str().parse::<Point>().ok()).collect();
        self.captured = match scene.before.downcast::<EyeOfRa>() {
            Some(before) if !scene.recent.is_empty() => {
                game.stones().empty() - before.stones().empty()
            }
            _ => Points::EMPTY,
        };
        self.reading = Reading::of(game, scene.stance.seat);
    }

    pub(super) fn act(&mut self, gesture: Gesture) -> Action {
        match gesture {
            Gesture::Step(east, north) => self.aim(self.cursor().offset(east, north)),
            Gesture::Hover(Spot { column, row }) => self.aim(Point::new(column, row)),
            Gesture::Click(spot) => return self.act(Gesture::Hover(spot)).then(Gesture::Pick),
            Gesture::Pick => return Action::Play(self.cursor().to_string()),
            Gesture::ToggleMarks => self.shows_marks = !self.shows_marks,
            Gesture::Next | Gesture::Drop(_) | Gesture::Cancel => {}
        }
        Action::Nothing
    }

    fn cursor_index(&self) -> usize {
        self.stance.seat.map_or(0, Seat::index)
    }

    fn aim(&mut self, point: Option<Point>) {
        let index = self.cursor_index();
        if let Some((cursor, point)) = self.cursors.get_mut(index).zip(point) {
            *cursor = point;
        }
    }

    fn advice(&self) -> Option<&Advice> {
        if self.shows_marks && !self.stance.is_quiz { self.reading.advice.as_ref() } else { None }
    }
}
