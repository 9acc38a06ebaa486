//! A club's event as clients see it.

use std::collections::BTreeMap;

use benben_event::{Board, Decision, Entrant, EntrantId, Round, Standing, Statement, Tournament};
use benben_protocol::score::Points;
use benben_protocol::{EntryId, GameId, Label, Name, PlayerKey, Word};
use serde::{Deserialize, Serialize};

use crate::{TournamentFormat, game_title, namesakes};

/// A round robin or a Swiss. The fields from `is_organiser` on are one daemon's own knowledge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TournamentView {
    /// Its id.
    pub id: GameId,
    /// What it is called.
    pub name: Label,
    /// The organiser's key.
    pub organiser: PlayerKey,
    /// The organiser's name.
    pub organiser_name: Name,
    /// Which game.
    pub game: Word,
    /// The number of players to a table.
    pub players: u8,
    /// The options that differ from the defaults.
    pub options: BTreeMap<Word, String>,
    /// The time control.
    pub clock: Option<String>,
    /// How the players are paired.
    pub format: TournamentFormat,
    /// How many rounds there will be, once that is known.
    pub planned_rounds: Option<u8>,
    /// How far it has come.
    pub status: TournamentStatus,
    /// The table, best first, and then those who have signed up and wait for a round.
    pub standings: Vec<EntrantView>,
    /// The rounds that have begun.
    pub rounds: Vec<RoundView>,
    /// All that rests on the organiser's word alone, as sentences.
    pub rulings: Vec<String>,
    /// A hash of all that the organiser has signed. Two who see the same one were told the same.
    pub digest: EntryId,
    /// Whether this daemon runs it.
    pub is_organiser: bool,
    /// This daemon's key, if it has signed up.
    pub me: Option<PlayerKey>,
    /// What the reader should know.
    pub warnings: Vec<String>,
}

/// How far an event has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentStatus {
    /// No round has begun.
    SigningUp,
    /// Some board is undecided.
    Playing,
    /// The organiser can start the next round.
    BetweenRounds,
    /// There will be no more.
    Finished,
}

/// A player's line in an event's table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntrantView {
    /// One more than the number of players who are ahead.
    pub rank: u8,
    /// Their key.
    pub key: PlayerKey,
    /// Their name, with a fingerprint if another's looks like it.
    pub name: String,
    /// The games that were won, drawn or lost at the board.
    pub played: u8,
    /// Of those, the ones won.
    pub won: u8,
    /// Those drawn.
    pub drawn: u8,
    /// Those lost.
    pub lost: u8,
    /// Rounds sat out, or in which another at the table forfeited.
    pub byes: u8,
    /// Games forfeited.
    pub forfeits: u8,
    /// What all of those gave.
    pub points: Points,
    /// What parts equal points.
    pub tiebreak: f64,
    /// Whether they are paired no more.
    pub withdrawn: bool,
}

/// One round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundView {
    /// It counts from 1.
    pub number: u8,
    /// Its tables.
    pub boards: Vec<BoardView>,
    /// The names of those who sit it out.
    pub byes: Vec<String>,
}

/// One table of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardView {
    /// It counts from 1.
    pub number: u8,
    /// Its game.
    pub id: GameId,
    /// Its players, by seat.
    pub seats: Vec<BoardSeat>,
    /// What has come of it.
    pub state: BoardState,
    /// While it is pending, the ticket with which its players join and others watch.
    pub ticket: Option<String>,
    /// While it is pending, what it waits for, if this daemon holds its game.
    pub note: Option<String>,
}

/// What has come of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardState {
    /// Nothing yet.
    Pending,
    /// Its game has a result that is certain.
    Played,
    /// The organiser has recorded a forfeit.
    Forfeited,
}

/// One player at a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardSeat {
    /// Their key.
    pub key: PlayerKey,
    /// Their name, as in the table.
    pub name: String,
    /// What they scored.
    pub points: Option<Points>,
    /// Whether they forfeited.
    pub forfeited: bool,
}

impl TournamentView {
    /// What the statements say, to anyone. `waiting` have signed up and are not entered yet.
    #[doc(hidden)]
    pub fn of(tournament: &Tournament, waiting: &[Entrant]) -> Self {
        let (charter, offer) = (tournament.charter(), tournament.charter().offer());
        let names = Names::new(tournament.entrants().iter().chain(waiting).collect());
        let mut table = tournament.standings();
        let rank = table.iter().filter(|line| line.points > Points::ZERO).count() as u8 + 1;
        for number in table.len()..names.0.len() {
            table.push(Standing { entrant: EntrantId(number as u8), rank, ..Standing::default() });
        }
        let line = |line: &Standing| names.line(line, tournament.has_withdrawn(line.entrant));
        let status = if tournament.is_finished() {
            TournamentStatus::Finished
        } else if tournament.rounds().is_empty() {
            TournamentStatus::SigningUp
        } else if tournament.undecided().next().is_some() {
            TournamentStatus::Playing
        } else {
            TournamentStatus::BetweenRounds
        };
        Self {
            id: charter.id(),
            name: charter.name().clone(),
            organiser: charter.organiser(),
            organiser_name: offer.host.clone(),
            game: offer.game,
            players: offer.players,
            options: offer.options.iter().map(|(key, value)| (*key, value.to_string())).collect(),
            clock: offer.clock.map(|clock| clock.to_string()),
            format: charter.format(),
            planned_rounds: tournament.planned_rounds(),
            status,
            standings: table.iter().map(line).collect(),
            rounds: (1..).zip(tournament.rounds()).map(|(n, it)| names.round(n, it)).collect(),
            rulings: names.rulings(tournament),
            digest: tournament.digest(),
            is_organiser: false,
            me: None,
            warnings: Vec::new(),
        }
    }

    /// Where it stands, in one line.
    pub fn headline(&self) -> String {
        let of = self.planned_rounds.map(|all| format!(" of {all}")).unwrap_or_default();
        let round = format!("Round {}{of}", self.rounds.len());
        match self.status {
            TournamentStatus::SigningUp => format!("{} signed up so far.", self.standings.len()),
            TournamentStatus::Playing => format!("{round} is being played."),
            TournamentStatus::BetweenRounds => format!("{round} is over."),
            TournamentStatus::Finished if self.rounds.is_empty() => "Called off.".to_owned(),
            TournamentStatus::Finished => {
                let first = self.standings.iter().filter(|line| line.rank == 1);
                let names = Vec::from_iter(first.map(|line| line.name.as_str()));
                format!("Finished. First: {}.", names.join(", "))
            }
        }
    }

    /// The game, the format and the organiser, in one line.
    pub fn terms(&self) -> String {
        let mut parts = vec![
            game_title(self.game.as_str()).to_owned(),
            self.format.to_string(),
            format!("{} to a table", self.players),
        ];
        parts.extend(self.options.iter().map(|(key, value)| format!("{key}={value}")));
        parts.extend(self.clock.clone());
        parts.push(format!("run by {} #{}", self.organiser_name, self.organiser.fingerprint()));
        parts.join(", ")
    }

    /// The board that waits for this daemon's player.
    pub fn my_board(&self) -> Option<&BoardView> {
        self.rounds.last()?.boards.iter().find(|board| {
            board.state == BoardState::Pending
                && board.seats.iter().any(|seat| Some(seat.key) == self.me)
        })
    }
}

impl BoardView {
    /// Who plays, as in `Ann - Bob`.
    pub fn names(&self) -> String {
        Vec::from_iter(self.seats.iter().map(|seat| seat.name.as_str())).join(" - ")
    }

    /// The scores, as in `1 - 0` or `1 - 0 by forfeit`. It is empty while the board is pending.
    pub fn result(&self) -> String {
        let points = self.seats.iter().filter_map(|seat| Some(seat.points?.to_string()));
        let how = if self.state == BoardState::Forfeited { " by forfeit" } else { "" };
        Vec::from_iter(points).join(" - ") + how
    }
}

/// Each player's key and what to call them, by their number.
struct Names(Vec<(PlayerKey, String)>);

impl Names {
    fn new(players: Vec<&Entrant>) -> Self {
        let alike = namesakes(players.iter().map(|player| (player.key, &player.name)));
        let named = |Entrant { key, name }: &Entrant| {
            if alike.contains(key) {
                (*key, format!("{name} #{}", key.fingerprint()))
            } else {
                (*key, name.to_string())
            }
        };
        Self(players.into_iter().map(named).collect())
    }

    fn name(&self, player: EntrantId) -> String {
        self.0[player.index()].1.clone()
    }

    fn line(&self, line: &Standing, withdrawn: bool) -> EntrantView {
        let Standing { rank, won, drawn, lost, byes, forfeits, points, .. } = *line;
        let (key, name) = self.0[line.entrant.index()].clone();
        let (played, tiebreak) = (won + drawn + lost, f64::from(line.tiebreak_quarters) / 4.0);
        EntrantView {
            rank,
            key,
            name,
            played,
            won,
            drawn,
            lost,
            byes,
            forfeits,
            points,
            tiebreak,
            withdrawn,
        }
    }

    fn round(&self, number: u8, round: &Round) -> RoundView {
        RoundView {
            number,
            boards: round.boards.iter().map(|board| self.board(board)).collect(),
            byes: round.byes.iter().map(|&player| self.name(player)).collect(),
        }
    }

    fn board(&self, board: &Board) -> BoardView {
        let seat = |(seat, player): (_, EntrantId)| {
            let (key, name) = self.0[player.index()].clone();
            let points = board.score(seat).map(|score| score.points());
            BoardSeat { key, name, points, forfeited: board.forfeited().contains(seat) }
        };
        BoardView {
            number: board.place.board,
            id: board.game,
            seats: board.seated().map(seat).collect(),
            state: match board.decision {
                None => BoardState::Pending,
                Some(Decision::Played(_)) => BoardState::Played,
                Some(Decision::Forfeited(_)) => BoardState::Forfeited,
            },
            ticket: None,
            note: None,
        }
    }

    fn rulings(&self, tournament: &Tournament) -> Vec<String> {
        let (mut rulings, mut round) = (Vec::new(), 0);
        for statement in tournament.statements() {
            match &statement.says {
                Statement::Round(_) => round += 1,
                Statement::Forfeit(players) => rulings.extend(
                    players.iter().map(|&it| format!("{} forfeits round {round}.", self.name(it))),
                ),
                Statement::Withdrawal(player) => {
                    rulings.push(format!(
                        "{} is out from round {}.",
                        self.name(*player),
                        round + 1
                    ));
                }
                Statement::End if round > 0 => {
                    rulings.push(format!("The event ends early, after round {round}."));
                }
                _ => {}
            }
        }
        rulings
    }
}
