//! The keys of a game that has begun.

use benben_api::view::OpenGame;
use benben_api::{ProposalKind, call};
use benben_model::standing::{needs_trust, why_cannot_move};
use benben_protocol::{GameId, Millis, Status};

use super::{GameContext, chat};
use crate::action::{Action, Request};
use crate::dialog::{Dialog, Page};
use crate::keys::{Binding, bind};
use crate::offers;
use crate::screens::{Command, Route};

pub(super) fn keys(game: GameContext) -> Vec<Binding> {
    let view = game.view;
    let mut keys = answers(game);
    if let Some(next) = successor(game) {
        keys.push(bind('N', "the new game", Action::Replace(Route::Game(next))));
    }
    let review = bind('v', "review", Route::Review(Box::new(view.clone())));
    if view.position.to_move.is_some() || view.contestable {
        let may_hint =
            view.hints && why_cannot_move(view).is_none() && !game.field.position().forbids_hint();
        let hint = may_hint.then(|| bind('i', "hint", Command::Hint));
        keys.extend(game.field.keys(hint.into_iter().chain([chat::key(game)])));
        keys.extend(playing(game));
        keys.push(review);
    } else {
        if !view.my_seats.is_empty() && rematch(game).is_none() && successor(game).is_none() {
            keys.push(bind(
                'a',
                "play again",
                offers::offer(call::Rematch { id: game.id() }, Action::Replace),
            ));
        }
        keys.extend([review, chat::key(game)]);
    }
    if view.grade.is_some() {
        let verdict = [view.headline()].into_iter().chain(view.basis());
        keys.push(bind('V', "verdict", Dialog::Page(Page::new("Verdict", verdict))));
    }
    keys.push(game.field.rules_key(game.state.look, offers::settings(view)));
    keys.extend(chat::other_keys(game));
    keys.extend(befriend(game));
    keys
}

/// The game in which play has gone on, if the daemon holds it.
pub(super) fn successor(game: GameContext) -> Option<GameId> {
    let next = game.view.successor?;
    game.state.briefs.iter().any(|brief| brief.id == next).then_some(next)
}

/// The challenge that follows on from this game.
pub(super) fn rematch<'a>(game: GameContext<'a>) -> Option<&'a OpenGame> {
    game.state.challenges.iter().find(|offer| offer.follows == Some(game.view.id))
}

fn answers(game: GameContext) -> Vec<Binding> {
    let (yes, no) = match (game.view.unanswered().next(), rematch(game)) {
        (Some(proposal), _) => {
            let answer = |agree| {
                Action::send(call::Answer { id: game.id(), kind: Some(proposal.kind), agree })
            };
            (answer(true), answer(false))
        }
        (None, Some(offer)) => (
            offers::join(offer.id.to_string(), false, Action::Replace).into(),
            offers::decline(offer.id),
        ),
        (None, None) => return Vec::new(),
    };
    vec![bind('y', "agree", yes), bind('n', "decline", no)]
}

/// What a player can do besides moving.
fn playing(game: GameContext) -> Vec<Binding> {
    let view = game.view;
    let copy = bind('w', "copy a ticket for watchers", offers::copy_ticket(view.id, true));
    let is_active = |&seat: &_| {
        game.field.position().active().contains(seat) && view.position.status == Status::Playing
    };
    let Some(seat) = view.my_seat.filter(is_active) else { return vec![copy] };
    let propose = |kind| Action::send(call::Propose { id: game.id(), kind: Some(kind), ply: None });
    let resign = Action::send(call::Resign { id: game.id(), seat: Some(seat.to_string()) });
    let question = format!("{} gives up this game. That cannot be undone.", view.name(seat));
    let offer = "The game is drawn if every player agrees.";
    let mut keys = vec![
        bind('u', "take back", propose(ProposalKind::Takeback)),
        bind('R', "resign", Dialog::confirm("Resign?", &question, "Resign", resign)),
        bind(
            'D',
            "offer a draw",
            Dialog::confirm("Offer a draw?", offer, "Offer it", propose(ProposalKind::Draw)),
        ),
    ];
    keys.extend(
        view.clocks
            .as_ref()
            .map(|_| bind('P', "ask to pause the clock", propose(ProposalKind::Pause))),
    );
    if needs_trust(view) {
        let question = "If you moved in this game after the copy was made, another move now would \
                        sign twice, and the record would say so.";
        let trust = Action::send(call::Trust { id: game.id() });
        let confirm =
            Dialog::confirm("Trust this copy?", question, "I have not moved since", trust);
        keys.push(bind('T', "trust this copy", confirm));
    }
    if let Some(late) = late(game) {
        let question = format!(
            "{late} is out of time on this computer's clock. The record will say that it is your word."
        );
        let claim = Action::send(call::Claim { id: game.id() });
        keys.push(bind(
            'L',
            "call them late",
            Dialog::confirm("Call them late?", &question, "Call it", claim),
        ));
    }
    keys.push(bind('S', "resume without someone", Route::Resume(Box::new(view.clone()))));
    keys.push(copy);
    keys
}

/// The name of another player whose time has run out.
pub(super) fn late(game: GameContext) -> Option<String> {
    let seat = game.view.position.to_move.filter(|&seat| !game.view.my_seats.contains(seat))?;
    let is_late =
        game.state.time_left(game.view.id, seat)? == Millis::ZERO && game.view.my_seat.is_some();
    is_late.then(|| game.view.name(seat))
}

fn befriend(game: GameContext) -> Option<Binding> {
    let view = game.view;
    let others = view
        .players
        .iter()
        .filter(|seated| seated.bot.is_none() && !view.my_seats.contains(seated.seat));
    let choice = |seated: &benben_api::Seated| {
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
    (!choices.is_empty())
        .then(|| bind('F', "add a friend", Dialog::choose("Add a friend", "", choices)))
}
