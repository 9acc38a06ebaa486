//! An event together with all else that the node knows of it.

use benben_event::{Board, Charter, Entrant, EntrantId, Fault, MAX_ENTRANTS, Tournament, check};
use benben_model::view::OpenGame;
use benben_model::{BoardState, Code, Failure, TournamentView};
use benben_protocol::entry::{Body, Secret};
use benben_protocol::wire::Listing;
use benben_protocol::{Access, Line, PlayerKey, Status, Ticket};

use super::Followed;
use crate::directory::AddressBook;
use crate::game::Game;
use crate::games::Games;
use crate::lookup;

const WATCHER: &str = "this is a watcher's ticket to the event; ask the organiser for the other";
const NOT_ENTERED: &str = "You signed up after the event had closed, so you are not paired.";

/// The hall, its event, the games and the addresses, borrowed together.
#[derive(Clone, Copy)]
pub(crate) struct Hall<'a> {
    pub(crate) game: &'a Game,
    pub(crate) followed: &'a Followed,
    pub(crate) games: &'a Games,
    pub(crate) book: AddressBook<'a>,
}

impl<'a> Hall<'a> {
    pub(crate) fn tournament(self) -> &'a Tournament {
        &self.followed.tournament
    }

    /// The secret of the event's ticket.
    pub(crate) fn secret(self) -> Result<Secret, Failure> {
        match self.game.table().notes().access {
            Some(Access::Player(secret)) => Ok(secret),
            _ => Err(Failure::new(Code::REFUSED, WATCHER)),
        }
    }

    /// Those whom the next round will enter. A bot's or a guest's key is made for one game, so it
    /// could play no other.
    pub(crate) fn sign_ups(self) -> Vec<Entrant> {
        let (tournament, mut sign_ups) = (self.tournament(), Vec::<Entrant>::new());
        for player in self.game.ledger().applicants() {
            let is_new = tournament.find(player.key).is_none()
                && sign_ups.iter().all(|other| other.key != player.key);
            if is_new && player.has_pass && player.key == player.daemon {
                sign_ups.push(Entrant { key: player.key, name: player.name.clone() });
            }
        }
        let is_open = tournament.check_entry().is_ok();
        sign_ups.truncate(if is_open { MAX_ENTRANTS - tournament.entrants().len() } else { 0 });
        sign_ups
    }

    /// Whether this node's player has signed up, or else can.
    pub(crate) fn is_signed_up(self) -> Result<bool, Failure> {
        let (tournament, sign_ups) = (self.tournament(), self.sign_ups());
        match tournament.find(self.book.me) {
            Some(me) if tournament.has_withdrawn(me) => {
                Err(Failure::new(Code::REFUSED, "you have withdrawn from that event"))
            }
            Some(_) => Ok(true),
            None if sign_ups.iter().any(|player| player.key == self.book.me) => Ok(true),
            None if tournament.entrants().len() + sign_ups.len() >= MAX_ENTRANTS => {
                Err(Fault::Full.into())
            }
            None => {
                tournament.check_entry()?;
                self.secret().map(|_| false)
            }
        }
    }

    /// A player who has taken back their own sign-up, and is still being paired.
    pub(crate) fn leaver(self) -> Option<EntrantId> {
        let (tournament, entries) = (self.tournament(), self.game.ledger().entries());
        let withdrawals = entries.filter(|entry| matches!(entry.body, Body::Withdraw(_)));
        // The organiser's own are for those whom they turn away.
        let gone = withdrawals
            .filter(|entry| entry.author != self.book.me && !self.game.has_applicant(entry.author));
        gone.filter_map(|entry| tournament.find(entry.author))
            .find(|&it| !tournament.has_withdrawn(it))
    }

    /// The player, entered or only signed up, whom a name or a key means.
    pub(crate) fn find(self, who: &str) -> Result<PlayerKey, Failure> {
        let players = self.tournament().entrants().iter().cloned().chain(self.sign_ups());
        let people = Vec::from_iter(players.map(|player| (player.key, player.name)));
        lookup::only_person(who, &people).unwrap_or_else(|| {
            let who = lookup::excerpt(who);
            let message =
                format!("nobody called {who:?} is in the event; `benben event show` lists them");
            Err(Failure::new(Code::NOT_FOUND, message))
        })
    }

    /// Whether a player has a game in this round that has not begun.
    pub(crate) fn awaits(self, player: EntrantId) -> bool {
        let has_begun = |board: &Board| {
            self.games.get(board.game).is_some_and(|game| game.ledger().verdict().is_some())
        };
        self.tournament().undecided().any(|it| it.seats.contains(&player) && !has_begun(it))
    }

    /// The challenge that a board amounts to. A player makes it from the round's statement, since
    /// the organiser's own could not come through relays.
    pub(crate) fn challenge(self, board: &Board) -> Option<Listing> {
        let label = Some(self.tournament().charter().game_label(board.place));
        let ticket = Some(self.ticket(board)?);
        Some(Listing { id: board.game, free: 0, label, ticket, ..self.book.listing(self.game) })
    }

    /// The event as the lobby shows it, while it is public and takes players.
    pub(crate) fn lobby_listing(self) -> Option<Listing> {
        let tournament = self.tournament();
        let is_listed = self.game.is_offered_here() && self.game.ledger().offer().public;
        let free = MAX_ENTRANTS - tournament.entrants().len() - self.sign_ups().len();
        if !is_listed || free == 0 || tournament.check_entry().is_err() {
            return None;
        }
        let mut listing = Listing { free: free as u8, ..self.book.listing(self.game) };
        let format = Line::lossy(&tournament.charter().format().to_string());
        listing.options.push((OpenGame::EVENT_OPTION.parse().ok()?, format));
        Some(listing)
    }

    pub(crate) fn view(self) -> TournamentView {
        let (tournament, me) = (self.tournament(), self.book.me);
        let mut view = TournamentView::of(tournament, &self.sign_ups());
        view.is_organiser = self.game.is_hosted_here();
        view.me = view.standings.iter().any(|line| line.key == me).then_some(me);
        let shown = view.rounds.last_mut().into_iter().flat_map(|round| &mut round.boards);
        let pending = shown.filter(|board| board.state == BoardState::Pending);
        for (shown, board) in pending.zip(tournament.undecided()) {
            shown.ticket = self.ticket(board).map(|ticket| ticket.to_string());
            shown.note = self.games.get(board.game).map(|game| {
                let absent = shown.seats.iter().filter(|seat| !game.has_applicant(seat.key));
                note(game, &Vec::from_iter(absent.map(|seat| seat.name.as_str())))
            });
        }
        view.warnings.extend(self.followed.trouble.clone());
        if view.me.is_none() && self.game.has_applicant(me) {
            view.warnings.push(NOT_ENTERED.to_owned());
        }
        view.warnings.extend(self.game.warnings());
        view
    }

    fn ticket(self, board: &Board) -> Option<Ticket> {
        let access = Access::Player(Charter::game_secret(self.secret().ok()?, board.place));
        Some(self.book.ticket_beside(self.game, board.game, access))
    }
}

/// What a board waits for. `absent` have not asked for their seats.
fn note(game: &Game, absent: &[&str]) -> String {
    match game.ledger().status() {
        Status::Open if absent.is_empty() => "starting".to_owned(),
        Status::Open => format!("not yet accepted by {}", absent.join(", ")),
        Status::Playing => "being played".to_owned(),
        Status::Finished | Status::Cancelled => match check::scores(game.ledger()) {
            Ok(_) => "over".to_owned(),
            Err(why) => why.to_string(),
        },
    }
}
