//! The board of Eye of Ra.

mod course;
mod draw;
mod words;

use benben_rules::eye_of_ra::{Advice, Colour, EyeOfRa, Face, Life, Point, Points};
use benben_rules::{Game, Position, Seat};
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use super::{Board, Gesture, Scene, Spot, Stance};
use crate::Look;
use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding, bind};
use crate::lesson::Lesson;

struct Widget {
    game: EyeOfRa,
    stance: Stance,
    /// Each seat keeps its own cursor, for people who share a keyboard.
    cursors: Vec<Point>,
    legal: Points,
    last: Points,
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
    fn of(game: &EyeOfRa) -> Self {
        let stones = game.stones();
        let both = |find: &dyn Fn(Colour) -> Points| find(Colour::Black) | find(Colour::White);
        Self {
            atari: both(&|colour| stones.in_atari(colour)),
            eyes: both(&|colour| stones.eye_spaces(colour)) & stones.empty(),
            alive: both(&|colour| stones.life(colour, game.variant().barred()).stones),
            advice: game.to_move().and_then(|_| game.advice()),
            winning: if game.to_move().is_none() { game.winning_group() } else { None },
        }
    }
}

pub(super) fn widget(first: &Position) -> Option<Box<dyn Board>> {
    let game = first.downcast::<EyeOfRa>()?.clone();
    let faces = &game.variant().faces;
    let cursors = faces.iter().chain(faces.first()).map(|&face| first_point(face)).collect();
    Some(Box::new(Widget {
        game,
        stance: Stance::default(),
        cursors,
        legal: Points::EMPTY,
        last: Points::EMPTY,
        shows_marks: true,
        reading: Reading::default(),
    }))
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

impl Widget {
    fn cursor_index(&self) -> usize {
        self.stance.seat.map_or(0, Seat::index)
    }

    fn cursor(&self) -> Point {
        self.cursors.get(self.cursor_index()).copied().unwrap_or(Point::TENGEN)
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

    fn must_answer(&self) -> bool {
        self.stance.may_move() && self.game.stone_to_answer().is_some()
    }
}

impl Board for Widget {
    fn show(&mut self, scene: &Scene) {
        let Some(game) = scene.position.downcast::<EyeOfRa>() else { return };
        (self.game, self.stance) = (game.clone(), scene.stance.clone());
        self.legal = if scene.stance.may_move() { game.lawful_points() } else { Points::EMPTY };
        self.last =
            scene.recent.iter().filter_map(|text| text.as_str().parse::<Point>().ok()).collect();
        self.reading = Reading::of(game);
    }

    fn size(&self, room: Size) -> Size {
        draw::size(super::roomiest(draw::SCALES, draw::size, room))
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        draw::board(self, canvas, area, super::roomiest(draw::SCALES, draw::size, area.as_size()));
    }

    fn aside(&self, width: u16) -> Vec<Line<'static>> {
        words::aside(self, width)
    }

    fn prompt(&self) -> String {
        words::prompt(self)
    }

    fn legend(&self, look: Look) -> Vec<String> {
        words::legend(look)
    }

    fn badge(&self, seat: Seat, look: Look) -> Span<'static> {
        draw::badge(self.game.colour(seat), look)
    }

    fn cursor_name(&self) -> String {
        self.cursor().to_string()
    }

    fn keys(&self) -> Vec<Binding> {
        let say = |key, word: &str| bind(key, word, Action::Play(word.to_owned()));
        let mut keys = if self.must_answer() {
            vec![say('o', "ok"), say('x', "challenge")]
        } else {
            vec![keys::enter("place", Gesture::Pick), say('p', "pass")]
        };
        keys.push(bind('m', "marks", Gesture::ToggleMarks));
        keys
    }

    fn act(&mut self, gesture: Gesture) -> Action {
        match gesture {
            Gesture::Step(east, north) => self.aim(self.cursor().offset(east, north)),
            Gesture::Hover(Spot { column, row }) => self.aim(Point::new(column, row)),
            Gesture::Click(spot) => return self.act(Gesture::Hover(spot)).then(Gesture::Pick),
            Gesture::Pick => return Action::Play(self.cursor_name()),
            Gesture::ToggleMarks => {
                self.shows_marks = !self.shows_marks;
                return Action::inform(if self.shows_marks {
                    "Marks are on: ! atari, e an eye, ? a weak point, and living groups."
                } else {
                    "Marks are off."
                });
            }
            Gesture::Next | Gesture::Drop(_) | Gesture::Cancel => {}
        }
        Action::Nothing
    }

    fn course(&self) -> &'static [Lesson] {
        course::LESSONS
    }
}
