//! A game that has not begun: who has come, who waits, and the ticket.

use benben_model::defaults::BOT_LEVELS;
use benben_model::view::Offered;
use benben_model::{GameView, Waiting, call};
use benben_protocol::{Status, printable};

use super::{GameContext, follow};
use crate::words::{capitalised, sentence};
use crate::{Action, Controls, Dialog, Prompt, Request, Verb, consent, offers};

pub(super) fn controls(game: GameContext) -> Controls {
    let (view, id, mut controls) = (game.view, game.id(), Controls::default());
    if view.position.status != Status::Open {
        return controls;
    }
    match &view.waiting[..] {
        [only] if view.hosting => controls.add(Verb::Admit, admit(game, only)),
        several @ [_, ..] if view.hosting => {
            let choice = |waiting| (described(waiting), admit(game, waiting).into());
            controls.add(Verb::Admit, Dialog::choose("Who?", "", several.iter().map(choice)));
        }
        _ => {}
    }
    controls.add(Verb::ShareTicket, offers::share_ticket(view.id, false));
    controls.add(Verb::ShareWatchTicket, offers::share_ticket(view.id, true));
    if view.needs_consent() {
        controls.add(Verb::UseRelays, consent::question_for(view.id));
    }

    let add = call::AddPlayer { id: id.clone(), ..Default::default() };
    let bot = |(level, _): (&str, _)| {
        let add = call::AddPlayer { bot: Some(level.to_owned()), ..add.clone() };
        (capitalised(level), Action::send(add))
    };
    controls.add(Verb::AddBot, Dialog::choose("How well should it play?", "", BOT_LEVELS.map(bot)));
    let guest = Prompt::new("Their name:", move |name| {
        Action::send(call::AddPlayer { guest: Some(name), ..add.clone() })
    });
    controls.add(Verb::AddGuest, guest);

    let leave = Action::send(call::Leave { id: id.clone() });
    if view.hosting {
        let offer = view.id;
        let start = Request::new(call::Start { id }, move |started| follow(offer, &started));
        controls.add(Verb::Start, start);
        let question = "The offer is withdrawn, and its ticket stops working.";
        controls.add(Verb::Cancel, Dialog::confirm("Cancel this game?", question, "Yes", leave));
    } else {
        let question = "You give up your seat.";
        controls.add(Verb::Leave, Dialog::confirm("Leave this game?", question, "Yes", leave));
    }
    controls
}

/// Whether the seats can be shown. Those whose takers are not known here would show as free.
pub fn knows_seats(view: &GameView) -> bool {
    !view.is_gathering() && !view.left_out
}

/// Someone at the door.
pub fn described(waiting: &Waiting) -> String {
    let words = waiting.words.as_deref().map(|words| format!(" knocks: {}", printable(words)));
    format!("{} #{}{}", waiting.name, waiting.key.fingerprint(), words.unwrap_or_default())
}

/// Asks the host what to do with someone at the door.
pub fn admit(game: GameContext, waiting: &Waiting) -> Dialog {
    let admit =
        call::Admit { id: game.id(), who: Some(waiting.key.to_string()), ..Default::default() };
    let mut choices = vec![("Let them in".to_owned(), Action::send(admit.clone()))];
    let free =
        game.view.players.iter().filter(|seated| seated.key.is_none() && waiting.words.is_none());
    choices.extend(free.map(|seated| {
        let seat = Some(seated.seat.to_string());
        (
            format!("Seat them at {}", seated.seat_name),
            Action::send(call::Admit { seat, ..admit.clone() }),
        )
    }));
    choices
        .push(("Turn them away".to_owned(), Action::send(call::Admit { refuse: true, ..admit })));
    let check = if waiting.words.is_some() {
        ". Check that their screen shows the same words."
    } else {
        ""
    };
    Dialog::choose("At the door", &format!("{}{check}", described(waiting)), choices)
}

/// The game's tickets, while it is open.
pub fn tickets(game: GameContext<'_>) -> Option<&Offered> {
    let is_open = game.view.position.status == Status::Open;
    if is_open { game.state.tickets.get(&game.view.id) } else { None }
}

/// What the player should know, of the game and of its tickets.
pub fn warnings(game: GameContext) -> Vec<String> {
    let of_tickets = tickets(game).into_iter().flat_map(|offered| &offered.warnings);
    let mut warnings: Vec<_> = game.view.warnings.iter().chain(of_tickets).collect();
    warnings.dedup();
    warnings.into_iter().map(|warning| sentence(&printable(warning))).collect()
}
