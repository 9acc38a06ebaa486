//! What can be done in a game that has begun.

use benben_model::standing::{needs_trust, why_cannot_move};
use benben_model::{GameView, ProposalKind, Seated, call};
use benben_protocol::Status;

use super::GameContext;
use crate::screens::{Command, Route};
use crate::{Action, Controls, Dialog, Request, Verb, offers};

pub(super) fn controls(game: GameContext) -> Controls {
    let (view, mut controls) = (game.view, Controls::default());
    add_answers(game, &mut controls);
    if let Some(next) = game.successor() {
        controls.add(Verb::OpenSuccessor, Action::Replace(Route::Game(next)));
    }
    if game.is_in_play() {
        if view.hints && why_cannot_move(view).is_none() && !game.field.position().forbids_hint() {
            controls.add(Verb::Hint, Command::Hint);
        }
        add_playing(game, &mut controls);
        controls.add(Verb::ShareWatchTicket, offers::share_ticket(view.id, true));
    } else if !view.my_seats.is_empty() && game.rematch().is_none() && game.successor().is_none() {
        let rematch = call::Rematch { id: game.id() };
        controls.add(Verb::Rematch, offers::offer(rematch, Action::Replace));
    }
    controls.add(Verb::Review, Route::Review(Box::new(view.clone())));
    if let Some(dialog) = befriend(view) {
        controls.add(Verb::Befriend, dialog);
    }
    controls
}

fn add_answers(game: GameContext, controls: &mut Controls) {
    if let Some(proposal) = game.view.unanswered().next() {
        for (verb, agree) in [(Verb::Agree, true), (Verb::Decline, false)] {
            let answer = call::Answer { id: game.id(), kind: Some(proposal.kind), agree };
            controls.add(verb, Action::send(answer));
        }
    } else if let Some(offer) = game.rematch() {
        let join = offers::join(&offer.id.to_string(), false, Action::Replace, Action::Nothing);
        controls.add(Verb::Agree, join);
        controls.add(Verb::Decline, offers::decline(offer.id));
    }
}

/// What a player can do besides moving.
fn add_playing(game: GameContext, controls: &mut Controls) {
    let view = game.view;
    let Some(seat) = view.my_seat else { return };
    if !game.field.position().active().contains(seat) || view.position.status != Status::Playing {
        return;
    }
    let propose = |kind| Action::send(call::Propose { id: game.id(), kind: Some(kind), ply: None });
    controls.add(Verb::TakeBack, propose(ProposalKind::Takeback));

    let resign = Action::send(call::Resign { id: game.id(), seat: Some(seat.to_string()) });
    let question = format!("{} gives up this game. That cannot be undone.", view.name(seat));
    controls.add(Verb::Resign, Dialog::confirm("Resign?", &question, "Resign", resign));

    let (question, draw) = ("The game is drawn if every player agrees.", ProposalKind::Draw);
    controls.add(
        Verb::OfferDraw,
        Dialog::confirm("Offer a draw?", question, "Offer it", propose(draw)),
    );
    if view.clocks.is_some() {
        controls.add(Verb::Pause, propose(ProposalKind::Pause));
    }
    if needs_trust(view) {
        let question = "If you moved in this game after the copy was made, another move now would \
                        sign twice, and the record would say so.";
        let trust = Action::send(call::Trust { id: game.id() });
        let dialog = Dialog::confirm("Trust this copy?", question, "I have not moved since", trust);
        controls.add(Verb::Trust, dialog);
    }
    if let Some(late) = game.late() {
        let question = format!(
            "{late} is out of time on this computer's clock. The record will say that it is your word."
        );
        let claim = Action::send(call::Claim { id: game.id() });
        controls
            .add(Verb::CallLate, Dialog::confirm("Call them late?", &question, "Call it", claim));
    }
    controls.add(Verb::Resume, Route::Resume(Box::new(view.clone())));
}

fn befriend(view: &GameView) -> Option<Dialog> {
    let others = view
        .players
        .iter()
        .filter(|seated| seated.bot.is_none() && !view.my_seats.contains(seated.seat));
    let choice = |seated: &Seated| {
        let name = seated.name.as_ref()?.to_string();
        let done = Action::inform(format!(
            "{name} is a friend, whom a new game can challenge with no ticket."
        ));
        let add = call::SetFriend {
            who: seated.key?.to_string(),
            name: Some(name),
            ..Default::default()
        };
        Some((view.name(seated.seat), Request::new(add, move |_| done.clone()).into()))
    };
    let choices: Vec<_> = others.filter_map(choice).collect();
    (!choices.is_empty()).then(|| Dialog::choose("Add a friend", "", choices))
}
