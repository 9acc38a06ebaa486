//! A board with what stands around it, as a game, a review and a lesson all lay it out.

use benben_client::words::sentence;
use benben_client::{Action, Playfield};
use yew::prelude::*;

use crate::boards;
use crate::modal::{Choice, Modal};
use crate::ui::{Ui, Weight, group};

/// The parts of a screen with a board. On a phone they come in this order.
pub(crate) struct Table<'a> {
    pub(crate) field: &'a Playfield,
    /// Its height must not change during play, or the board would move under a finger.
    pub(crate) top: Html,
    /// The words under the board, if they are not the board's own.
    pub(crate) prompt: Option<String>,
    /// The buttons that go with the board's own.
    pub(crate) buttons: Html,
    pub(crate) side: Html,
}

impl Table<'_> {
    pub(crate) fn view(self, ui: Ui) -> Html {
        let (class, words) = match &ui.state.notice {
            Some(notice) => {
                (if notice.is_warning { "warning" } else { "accent" }, notice.text.clone())
            }
            None => ("", self.prompt.unwrap_or_else(|| boards::prompt(ui.hand, self.field))),
        };
        html! {
            <div class="table">
                <div class="top">{self.top}</div>
                {boards::board(ui, self.field)}
                <div class="under">
                    <p id="prompt" role="status" {class}>{words}</p>
                    {group("buttons", [boards::buttons(ui, self.field), self.buttons])}
                </div>
                <div class="side">{self.side}</div>
            </div>
        }
    }
}

/// The rules, this game's settings and what the marks mean.
pub(crate) fn rules(field: &Playfield, settings: Option<String>) -> Modal {
    let about = field.position().about();
    let rules = about.rules.iter().map(|&rule| rule.to_owned());
    let notes = [boards::legend(field).to_owned(), sentence(about.credit)];
    Modal::text(about.title, rules.chain(settings).chain(notes).collect())
}

/// A button for all that is seldom needed: some choices of the screen's, and the board's.
pub(crate) fn more(
    ui: Ui,
    field: &Playfield,
    settings: Option<String>,
    mut choices: Vec<Choice>,
) -> Html {
    let mut add = |label: &str, message| choices.push((Weight::Plain, label.to_owned(), message));
    if field.stance().may_move() {
        add("Type a move", Action::from(Playfield::typed_move()).into());
    }
    if let Some((label, message)) = boards::marks_switch(field) {
        add(label, message);
    }
    add("Rules and marks", rules(field, settings).into());
    ui.button(Weight::Plain, "More…", Modal::menu("More", choices).into())
}
