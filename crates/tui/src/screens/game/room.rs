//! A game that has not begun: who has come, who waits, and the ticket.

use benben_api::{Waiting, call};
use benben_model::defaults::BOT_LEVELS;
use benben_protocol::{Status, printable};
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{GameContext, chat, follow};
use crate::action::{Action, Request};
use crate::canvas::Canvas;
use crate::dialog::{Dialog, Prompt};
use crate::keys::{Binding, bind};
use crate::offers;
use crate::roster::Roster;
use crate::{chrome, consent, text, theme};

pub(super) fn keys(game: GameContext) -> Vec<Binding> {
    let (view, id) = (game.view, game.id());
    if view.position.status != Status::Open {
        return Vec::new();
    }
    let mut keys = Vec::new();
    if view.hosting
        && let Some(first) = view.waiting.first()
    {
        let choices =
            view.waiting.iter().map(|waiting| (described(waiting), admit(game, waiting).into()));
        let menu = if view.waiting.len() == 1 {
            admit(game, first)
        } else {
            Dialog::choose("Who?", "", choices)
        };
        keys.push(bind('a', "admit", menu));
    }
    keys.push(bind('t', "copy ticket", offers::copy_ticket(view.id, false)));
    if view.needs_consent() {
        keys.push(bind('m', "use relays", consent::question_for(view.id)));
    }
    if view.hosting {
        let offer = view.id;
        let start =
            Request::new(call::Start { id: id.clone() }, move |started| follow(offer, &started));
        keys.push(bind('s', "start", start));
    }
    let add = call::AddPlayer { id: id.clone(), ..Default::default() };
    let bot = |(level, _): (&str, _)| {
        (
            text::capitalised(level),
            Action::send(call::AddPlayer { bot: Some(level.to_owned()), ..add.clone() }),
        )
    };
    keys.push(bind(
        'b',
        "add a bot",
        Dialog::choose("How well should it play?", "", BOT_LEVELS.map(bot)),
    ));
    keys.push(chat::key(game));
    let (label, question) = if view.hosting {
        ("cancel", "The offer is withdrawn, and its ticket stops working.")
    } else {
        ("leave", "You give up your seat.")
    };
    let title = format!("{} this game?", text::capitalised(label));
    keys.push(bind(
        'x',
        label,
        Dialog::confirm(&title, question, "Yes", Action::send(call::Leave { id })),
    ));
    let guest = Prompt::new("Their name:", move |name| {
        Action::send(call::AddPlayer { guest: Some(name), ..add.clone() })
    });
    keys.push(bind('k', "add someone at this keyboard", guest));
    keys.push(bind('w', "copy a ticket for watchers", offers::copy_ticket(view.id, true)));
    keys.push(game.field.rules_key(game.state.look, offers::settings(view)));
    keys
}

fn described(waiting: &Waiting) -> String {
    let words = waiting.words.as_deref().map(|words| format!(" knocks: {}", printable(words)));
    format!("{} #{}{}", waiting.name, waiting.key.fingerprint(), words.unwrap_or_default())
}

fn admit(game: GameContext, waiting: &Waiting) -> Dialog {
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

pub(super) fn draw(game: GameContext, canvas: &mut Canvas, area: Rect) {
    let GameContext { state, view, field } = game;
    let [body, message] = chrome::page(area);
    let mut left = canvas.heading(body, &view.headline());
    // Seats whose takers are not known here would show as free.
    let knows_seats = !view.is_gathering() && !view.left_out;
    if knows_seats {
        let board = field.board.as_ref();
        let roster = Roster { view, board, to_move: None, state: Some(state) };
        let rest = roster.draw(canvas, Rect { width: left.width.min(50), ..left });
        left = Rect { width: body.width, ..rest };
    }
    if let Some(settings) = offers::settings(view) {
        left = canvas.paragraph(left, &settings, theme::QUIET);
    }
    if let Some(note) = view.awaited_note() {
        left = canvas.paragraph(left, &note, theme::ACCENT);
    }
    left = canvas.skip(left);
    if knows_seats && !view.waiting.is_empty() {
        left = canvas.heading(left, "At the door");
        for waiting in &view.waiting {
            if view.hosting {
                canvas.target(Rect { height: left.height.min(1), ..left }, admit(game, waiting));
            }
            left = canvas.lines(left, [Line::styled(described(waiting), theme::ACCENT)]);
        }
        left = canvas.skip(left);
    }
    let is_open = view.position.status == Status::Open;
    let offered = if is_open { state.tickets.get(&view.id) } else { None };
    if let Some(offered) = offered {
        left = canvas.heading(left, "Ticket");
        // It runs from edge to edge, so that selecting it picks up no margins.
        let rest = canvas.paragraph(
            Rect { x: area.x, width: area.width, ..left },
            &offered.ticket,
            theme::PLAIN,
        );
        left = Rect { y: rest.y, height: rest.height, ..left };
    }
    let mut warnings: Vec<_> =
        view.warnings.iter().chain(offered.iter().flat_map(|offered| &offered.warnings)).collect();
    warnings.dedup();
    for warning in warnings {
        left = canvas.paragraph(
            left,
            &format!("! {}", text::sentence(&printable(warning))),
            theme::WARNING,
        );
    }
    let left = canvas.skip(left);
    chat::draw(game, canvas, left);
    let words = match view.position.status {
        Status::Open if view.hosting && !view.waiting.is_empty() => {
            "Someone is at the door. Press a to answer."
        }
        Status::Open if view.hosting => {
            "Press t to copy the ticket, and send it to your friends. They paste it on Home. Those on \
             your network can also find the game in their lobby."
        }
        Status::Open => "The board appears here as soon as the game begins.",
        _ => "",
    };
    chrome::message(canvas, message, state, words, theme::PLAIN);
}
