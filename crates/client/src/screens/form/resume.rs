//! The questions of going on, as a new game, from one that has stalled.

use benben_model::defaults::BOT_LEVELS;
use benben_model::{Failure, GameView, call};

use super::{Field, Sheet};
use crate::{Action, offers};

const LEAVES: &str = "leaves";
const SUBSTITUTE: &str = "a substitute";

/// Asks each question in turn, and gives what submitting would do.
pub(super) fn ask(sheet: &mut Sheet, view: &GameView) -> Result<Action, Failure> {
    let mut resume = call::Resume { id: Some(view.id.to_string()), ..Default::default() };
    for seat in view.replay()?.active().iter().filter(|&seat| Some(seat) != view.my_seat) {
        let others = [
            ("stays", "they are invited to go on"),
            (LEAVES, "the others play on without them"),
            (SUBSTITUTE, "anyone with the new ticket takes the seat"),
        ];
        let bots = BOT_LEVELS.map(|(level, help)| (format!("{level} bot"), help));
        let choices = others.map(|(value, help)| (value.to_owned(), help)).into_iter().chain(bots);
        let help = "The new game starts where this one stands. This one stays unfinished.";
        let field = Field { id: seat.to_string(), ..Field::new(&view.name(seat), help, choices) };
        match sheet.ask(field).as_str() {
            LEAVES => resume.without.push(seat.to_string()),
            SUBSTITUTE => resume.open.push(seat.to_string()),
            answer => {
                let level = answer.strip_suffix(" bot");
                resume.bots.extend(level.map(|level| (seat.to_string(), level.to_owned())));
            }
        }
    }
    Ok(offers::offer(resume, Action::Replace))
}
