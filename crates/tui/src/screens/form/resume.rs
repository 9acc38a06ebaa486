//! The questions of going on, as a new game, from one that has stalled.

use benben_api::{Failure, GameView, call};
use benben_model::defaults::BOT_LEVELS;

use super::{Field, Questions, Sheet};
use crate::action::Action;
use crate::offers;
use crate::state::DaemonState;

const LEAVES: &str = "leaves";
const SUBSTITUTE: &str = "a substitute";

pub(crate) struct Resume(pub(crate) GameView);

impl Questions for Resume {
    fn title(&self) -> String {
        format!("Resume {} as a new game", self.0.id.short())
    }

    fn ask(&self, sheet: &mut Sheet, _: &DaemonState) -> Result<Action, Failure> {
        let view = &self.0;
        let mut resume = call::Resume { id: Some(view.id.to_string()), ..Default::default() };
        for seat in view.replay()?.active().iter().filter(|&seat| Some(seat) != view.my_seat) {
            let others = [
                ("stays", "they are invited to go on"),
                (LEAVES, "the others play on without them"),
                (SUBSTITUTE, "anyone with the new ticket takes the seat"),
            ];
            let bots = BOT_LEVELS.map(|(level, help)| (format!("{level} bot"), help));
            let choices =
                others.map(|(value, help)| (value.to_owned(), help)).into_iter().chain(bots);
            let help = "The new game starts where this one stands. This one stays unfinished.";
            let field =
                Field { id: seat.to_string(), ..Field::new(&view.name(seat), help, choices) };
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
}
