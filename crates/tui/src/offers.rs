//! The calls that lead into a game.

use benben_api::GameView;
use benben_api::call::{self, Ask};
use benben_api::view::Offered;
use benben_model::defaults::{self, BOT_LEVELS};
use benben_protocol::GameId;

use crate::action::{Action, Effect, Request};
use crate::dialog::{Dialog, Prompt};
use crate::screens::Route;
use crate::state::Update;
use crate::{consent, text};

/// Starts a game against bots, and shows it by `go`.
pub(crate) fn play_bots(new: call::New, go: fn(Route) -> Action) -> Action {
    defaults::against_bots(new).map_or_else(Action::refuse, |new| offer(new, go))
}

/// Offers a game, and shows it by `go`.
pub(crate) fn offer<C>(call: C, go: fn(Route) -> Action) -> Action
where
    C: Ask<Reply = Offered> + Clone + Send + Sync + 'static,
{
    let request = Request::custom(call, move |daemon, call| {
        let offered = daemon.call(call)?;
        let id = offered.id;
        let shown = Action::from(Update::Tickets(offered)).then(go(Route::Game(id)));
        let game = daemon.call(call::Show { id: Some(id.to_string()) })?;
        Ok(if game.needs_consent() { shown.then(consent::question_for(id)) } else { shown })
    });
    request.into()
}

/// Joins or watches by a ticket or an id, and shows the game by `go`.
pub(crate) fn join(ticket: String, watch: bool, go: fn(Route) -> Action) -> Request {
    Request::custom(call::Join { ticket, watch, ..call::Join::default() }, move |daemon, call| {
        // Release 1 has no mailbox, and a bad ticket is for the join to explain.
        let ticket = Some(call.ticket.clone());
        if daemon.call(call::Mailbox { enabled: None, ticket }).is_ok_and(|it| it.needs_consent) {
            return Ok(consent::question(join(call.ticket, watch, go).into()).into());
        }
        Ok(go(Route::Game(daemon.call(call)?.id)))
    })
}

/// Asks for a ticket. If it does not work, it is offered again to be mended.
pub(crate) fn ticket_prompt(watch: bool) -> Prompt {
    Prompt::new("Paste the ticket:", move |ticket| {
        let again = ticket_prompt(watch).with(&ticket);
        Action::inform("Reaching the host…").then(join(ticket, watch, Action::Open).or_else(again))
    })
}

/// Puts a ticket on the clipboard.
fn copy(ticket: String) -> Action {
    let words = "The ticket is copied. If your terminal does not allow that, hold Shift and select \
                 it in the waiting room, or run `benben ticket`.";
    Action::inform(words).then(Effect::Copy(ticket))
}

/// Asks for a game's ticket, with today's addresses, and puts it on the clipboard.
pub(crate) fn copy_ticket(id: GameId, to_watch: bool) -> Action {
    let pick = move |both: Offered| copy(if to_watch { both.watch_ticket } else { both.ticket });
    Request::new(call::Tickets { id: Some(id.to_string()) }, pick).into()
}

/// Asks how well the bots should play, and then starts a game against them.
pub(crate) fn level_menu(question: &str, new: &call::New) -> Dialog {
    let choice = |(level, _): (&str, _)| {
        let new = call::New { bots: vec![level.to_owned()], ..new.clone() };
        (text::capitalised(level), play_bots(new, Action::Open))
    };
    Dialog::choose("How well should the computer play?", question, BOT_LEVELS.map(choice))
}

/// The terms of a game that differ from the usual, as a sentence.
pub(crate) fn settings(view: &GameView) -> Option<String> {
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
