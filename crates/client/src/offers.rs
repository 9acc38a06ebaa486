//! The calls that lead into a game.

use benben_model::call::{self, Ask};
use benben_model::defaults::{self, BOT_LEVELS};
use benben_model::view::Offered;
use benben_model::{GameView, page};
use benben_protocol::GameId;

use crate::screens::Route;
use crate::words::capitalised;
use crate::{Action, Dialog, Effect, Prompt, Request, Update, consent};

/// How a new screen is shown: [`Action::Open`] or [`Action::Replace`].
pub type Go = fn(Route) -> Action;

/// Starts a game against bots.
pub(crate) fn play_bots(new: call::New, go: Go) -> Action {
    defaults::against_bots(new).map_or_else(Action::from, |new| offer(new, go))
}

/// Offers a game.
pub(crate) fn offer(call: impl Ask<Reply = Offered>, go: Go) -> Action {
    let request = Request::new(call, move |offered| {
        let id = offered.id;
        let ask_consent = Request::new(call::Show { id: Some(id.to_string()) }, move |game| {
            if game.needs_consent() { consent::question_for(id).into() } else { Action::Nothing }
        });
        Action::from(Update::Tickets(offered)).then(go(Route::Game(id))).then(ask_consent)
    });
    request.into()
}

/// Joins or watches by a ticket, a link or an id. If that fails, it does `fallback`.
pub fn join(ticket: &str, watch: bool, go: Go, fallback: Action) -> Action {
    let ticket = page::ticket_in(ticket).to_owned();
    let mailbox = call::Mailbox { enabled: None, ticket: Some(ticket.clone()) };
    let join = call::Join { ticket, watch, ..call::Join::default() };
    let join =
        Action::from(Request::new(join, move |game| go(Route::joined(&game))).or_else(fallback));
    let ask_first = Request::expecting(mailbox, move |answer| {
        // Release 1 has no mailbox, and a bad ticket is for the join to explain.
        if answer.is_ok_and(|mailbox| mailbox.needs_consent) {
            return Ok(consent::question(&join).into());
        }
        Ok(join.clone())
    });
    Action::inform("Reaching the host…").then(ask_first)
}

/// Asks for a ticket. If it does not work, it is offered again to be mended.
pub fn ticket_prompt(watch: bool) -> Prompt {
    Prompt::new("Paste the ticket:", move |ticket| {
        join(&ticket, watch, Action::Open, ticket_prompt(watch).with(&ticket).into())
    })
}

/// Asks for a game's ticket, with today's addresses, and has the face pass it on.
pub(crate) fn share_ticket(id: GameId, to_watch: bool) -> Action {
    let pick = move |both: Offered| {
        Effect::Share(if to_watch { both.watch_ticket } else { both.ticket }).into()
    };
    Request::new(call::Tickets { id: Some(id.to_string()) }, pick).into()
}

/// Asks how well the bots should play, and then starts a game against them.
pub fn level_menu(question: &str, new: &call::New) -> Dialog {
    let choice = |(level, _): (&str, _)| {
        let new = call::New { bots: vec![level.to_owned()], ..new.clone() };
        (capitalised(level), play_bots(new, Action::Open))
    };
    Dialog::choose("How well should the computer play?", question, BOT_LEVELS.map(choice))
}

/// The terms of a game that differ from the usual, as a sentence.
pub fn settings(view: &GameView) -> Option<String> {
    let setup = view.setup().ok()?;
    let clock = view.clocks.as_ref().map(|clocks| format!("a clock of {}", clocks.spec));
    let terms: Vec<_> = setup.settings().into_iter().chain(clock).collect();
    (!terms.is_empty()).then(|| format!("This game has {}.", terms.join(", ")))
}

/// Turns a challenge down.
pub(crate) fn decline(id: GameId) -> Action {
    Request::new(call::Decline { id: id.to_string() }, |left| Update::Challenges(left).into())
        .into()
}
