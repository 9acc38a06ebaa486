//! What can be done in a club's event.

use benben_model::call::{self, Ask};
use benben_model::{BoardState, BoardView, EntrantView, TournamentStatus, TournamentView};
use benben_protocol::{GameId, PlayerKey};

use super::Route;
use crate::{Action, Controls, Dialog, Request, State, Update, Verb, offers};

/// The headings of [`cells`].
pub const COLUMNS: [&str; 7] = ["#", "Player", "Points", "Tiebreak", "Won", "Drawn", "Lost"];

/// A player's row of the table.
pub fn cells(line: &EntrantView) -> [String; 7] {
    let name =
        if line.withdrawn { format!("{} (withdrawn)", line.name) } else { line.name.clone() };
    let [rank, won, drawn, lost] =
        [line.rank, line.won, line.drawn, line.lost].map(|count| count.to_string());
    [rank, name, line.points.to_string(), line.tiebreak.to_string(), won, drawn, lost]
}

/// What the event means for the player now.
pub fn advice(state: &State, event: &TournamentView) -> Option<String> {
    if let Some(board) = event.my_board() {
        let verb = if is_held(state, board) { "You play" } else { "Your game is ready" };
        return Some(format!("{verb} at board {}.", board.number));
    }
    match event.status {
        TournamentStatus::Finished => None,
        _ if is_playing(event) => Some("You are signed up. Your next game will show here.".into()),
        _ => None,
    }
}

/// All that can be done now, apart from opening a board.
pub fn controls(state: &State, event: &TournamentView) -> Controls {
    let (id, mut controls) = (Some(event.id.to_string()), Controls::default());
    if let Some(open) = event.my_board().and_then(|board| open_board(state, event, board)) {
        controls.add(Verb::PlayBoard, open);
    }
    if event.status == TournamentStatus::Finished {
        return controls;
    }
    controls.add(
        Verb::ShareTicket,
        offers::share_ticket(event.id, event.me.is_none() && !event.is_organiser),
    );
    if event.is_organiser {
        add_organising(event, &mut controls);
    } else if is_playing(event) {
        let leave = sign(call::Withdraw { id, who: None });
        let question = "You are paired no more. That cannot be undone.";
        controls.add(Verb::Withdraw, Dialog::confirm("Withdraw?", question, "Withdraw", leave));
    }
    controls
}

/// Opens a board's game, after taking a seat at it or asking to watch it.
pub fn open_board(state: &State, event: &TournamentView, board: &BoardView) -> Option<Action> {
    if is_held(state, board) {
        return Some(Route::Game(board.id).into());
    }
    let is_mine = board.seats.iter().any(|seat| Some(seat.key) == event.me);
    Some(offers::join(board.ticket.as_ref()?, !is_mine, Action::Open, Action::Nothing))
}

/// The event that a game is played in.
pub(crate) fn of_game(state: &State, game: GameId) -> Option<&TournamentView> {
    state.tournaments().find(|event| {
        event.rounds.iter().flat_map(|round| &round.boards).any(|board| board.id == game)
    })
}

pub(super) fn needs(id: GameId) -> Action {
    let id = Some(id.to_string());
    Action::All(vec![
        Action::fetch(call::Tournament { id }, |event| Update::Tournament(Box::new(event))),
        Action::fetch(call::Games {}, Update::Games),
    ])
}

fn add_organising(event: &TournamentView, controls: &mut Controls) {
    let id = || Some(event.id.to_string());
    let on_your_word = |name: &str, deed: &str, sign: Action| {
        let question = format!("{name} {deed}. Everyone sees that as your word, and it is final.");
        (name.to_owned(), Dialog::confirm("Sign it?", &question, "Sign", sign).into())
    };
    let who = |key: PlayerKey| key.to_string();
    if event.status == TournamentStatus::Playing {
        let boards = event.rounds.last().into_iter().flat_map(|round| &round.boards);
        let pending = boards.filter(|board| board.state == BoardState::Pending);
        let choices = pending.flat_map(|board| &board.seats).map(|seat| {
            let forfeit = sign(call::Forfeit { id: id(), who: vec![who(seat.key)] });
            on_your_word(&seat.name, "loses this round's game", forfeit)
        });
        controls.add(Verb::Forfeit, Dialog::choose("Who forfeits?", "", choices));
    } else {
        controls.add(Verb::StartRound, sign(call::StartRound { id: id() }));
    }
    let choices = Vec::from_iter(event.standings.iter().filter(|it| !it.withdrawn).map(|line| {
        let withdraw = sign(call::Withdraw { id: id(), who: Some(who(line.key)) });
        on_your_word(&line.name, "is paired no more", withdraw)
    }));
    if !choices.is_empty() {
        controls.add(Verb::Withdraw, Dialog::choose("Who is withdrawn?", "", choices));
    }
    let (question, end) = ("There are no more rounds.", sign(call::EndTournament { id: id() }));
    controls.add(Verb::EndTournament, Dialog::confirm("End the event?", question, "End it", end));
}

fn sign(call: impl Ask<Reply = TournamentView>) -> Action {
    Request::new(call, |event| Update::Tournament(Box::new(event)).into()).into()
}

fn is_held(state: &State, board: &BoardView) -> bool {
    state.briefs.iter().any(|brief| brief.id == board.id)
}

fn is_playing(event: &TournamentView) -> bool {
    event.standings.iter().any(|line| Some(line.key) == event.me && !line.withdrawn)
}
