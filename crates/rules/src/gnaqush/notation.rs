//! Moves as text.

use super::ascension::lowest_twin;
use super::lift::Gait;
use super::{Gnaqush, Illegal, Levels, Move, Square};
use crate::Game;

/// A hyphen, and what word processors and chat programs turn one into.
const DASHES: [char; 5] = ['-', '\u{2010}', '\u{2013}', '\u{2014}', '\u{2212}'];

pub(super) fn write(game: &Gnaqush, mv: Move) -> String {
    match mv {
        Move::Travel { from, to, .. } if game.stack(from).height() == 1 => format!("{from}-{to}"),
        Move::Travel { from, to, levels } => format!("{from}-{to}@{levels}"),
        Move::Ascend { level } => format!("ascend@{level}"),
        Move::Pass => "pass".to_owned(),
    }
}

pub(super) fn read(game: &Gnaqush, text: &str) -> Result<Move, Illegal> {
    let seat = game.to_move().ok_or(Illegal::GameOver)?;
    match Reader(text).typed().ok_or(Illegal::Unreadable)? {
        Typed::Whole(Move::Ascend { level }) => {
            Ok(Move::Ascend { level: lowest_twin(game.stack(game.goal(seat)), level) })
        }
        Typed::Whole(mv) => Ok(mv),
        Typed::Squares { from, to } => {
            game.check_no_choice()?;
            game.check_held(seat, from)?;
            let stack = game.stack(from);
            let highest = stack.levels().filter(|(_, piece)| piece.seat == seat).last();
            let run = highest.and_then(|(level, _)| stack.run(level));
            let mut levels = run.ok_or(Illegal::NotYours { square: from })?;
            if game.variant.cappers_ride || Gait::between(from, to) == Gait::Jump {
                levels.high = stack.height();
            }
            Ok(Move::Travel { from, to, levels })
        }
    }
}

/// What text says before the position fills in the rest.
enum Typed {
    Whole(Move),
    Squares { from: Square, to: Square },
}

/// The text that is still to be read. Spaces may stand between any two of its parts.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn typed(mut self) -> Option<Typed> {
        let typed = if self.word("pass") {
            Typed::Whole(Move::Pass)
        } else if self.word("ascend") {
            self.mark(&['@']);
            Typed::Whole(Move::Ascend { level: self.number()? })
        } else {
            let from = self.square()?;
            self.mark(&DASHES);
            let to = self.square()?;
            if self.mark(&['@']) {
                Typed::Whole(Move::Travel { from, to, levels: self.levels()? })
            } else {
                Typed::Squares { from, to }
            }
        };
        self.skip_spaces();
        self.0.is_empty().then_some(typed)
    }

    fn levels(&mut self) -> Option<Levels> {
        let low = self.number()?;
        let high = if self.mark(&DASHES) { self.number()? } else { low };
        (low <= high).then_some(Levels { low, high })
    }

    fn skip_spaces(&mut self) {
        self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    }

    /// Reads the next `bytes` bytes if `accept` makes something of them.
    fn take<T>(&mut self, bytes: usize, accept: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (head, rest) = self.0.split_at_checked(bytes)?;
        accept(head).inspect(|_| self.0 = rest)
    }

    fn word(&mut self, word: &str) -> bool {
        self.skip_spaces();
        self.take(word.len(), |head| head.eq_ignore_ascii_case(word).then_some(())).is_some()
    }

    fn mark(&mut self, marks: &[char]) -> bool {
        self.skip_spaces();
        self.0.strip_prefix(marks).inspect(|rest| self.0 = rest).is_some()
    }

    fn square(&mut self) -> Option<Square> {
        self.skip_spaces();
        self.take(2, Square::named)
    }

    fn number(&mut self) -> Option<u8> {
        self.skip_spaces();
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        self.take(digits, |head| head.parse().ok())
    }
}
