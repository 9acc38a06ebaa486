//! A game in plain words, the same in every client.

use benben_protocol::table::Delivery;
use benben_protocol::{EndedBy, Grade, Millis, Status};
use benben_rules::{Seat, SeatSet};

use crate::namesakes::skeleton;
use crate::{DepartureView, GameView, ProposalKind, ProposalView, Seated};

/// A length of time as a clock shows it: `4:05`, `3h 20m` or `2d 4h`.
pub fn format_duration(time: Millis) -> String {
    let seconds = time.0.div_ceil(1000);
    match (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60) {
        (0, 0, minutes) => format!("{minutes}:{:02}", seconds % 60),
        (0, hours, minutes) => format!("{hours}h {minutes}m"),
        (days, hours, _) => format!("{days}d {hours}h"),
    }
}

/// A game's name for people, given its id.
pub fn game_title(game: &str) -> &str {
    benben_rules::games().find(|about| about.id == game).map_or(game, |about| about.title)
}

impl Seated {
    /// The player's name, with a fingerprint if another at the table could be taken for them.
    pub fn label(&self, table: &[Self]) -> String {
        let Some(name) = &self.name else { return self.seat_name.clone() };
        let Some(key) = self.key else { return name.to_string() };
        // Letters of other scripts can look like any name, so they always get the fingerprint.
        let is_alike = |other: &Self| {
            other.seat != self.seat
                && other.name.as_ref().is_some_and(|other| skeleton(other) == skeleton(name))
        };
        if table.iter().any(is_alike) || !name.as_str().is_ascii() {
            format!("{name} #{}", key.fingerprint())
        } else {
            name.to_string()
        }
    }
}

pub(crate) fn listed(mut names: Vec<String>) -> String {
    match names.pop() {
        None => "nobody".to_owned(),
        Some(last) if names.is_empty() => last,
        Some(last) => format!("{} and {last}", names.join(", ")),
    }
}

impl ProposalKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Draw => "draw",
            Self::Pause => "pause",
            Self::Takeback => "takeback",
        }
    }
}

impl DepartureView {
    /// Why the seat is out, in a word or two.
    pub fn cause(&self) -> &'static str {
        match self.by {
            Some(EndedBy::Resignation) => "resigned",
            Some(EndedBy::Timeout) => "timed out",
            _ => "left",
        }
    }
}

impl GameView {
    /// How a seat left, if it has.
    pub fn departure(&self, seat: Seat) -> Option<&DepartureView> {
        self.departures.iter().find(|departure| departure.seat == seat)
    }

    /// Whether all who are [`Self::waiting`] will be seated, by a host who is elsewhere, and it is
    /// not known here in which seats.
    pub fn is_gathering(&self) -> bool {
        let knows_seats = self.hosting || self.players.iter().any(|seated| seated.name.is_some());
        !knows_seats && !self.waiting_room && !self.waiting.is_empty()
    }

    /// What to call the player in a seat.
    pub fn name(&self, seat: Seat) -> String {
        self.players
            .get(seat.index())
            .map_or_else(|| seat.to_string(), |seated| seated.label(&self.players))
    }

    /// Several players, as a phrase.
    pub fn names(&self, seats: SeatSet) -> String {
        listed(seats.iter().map(|seat| self.name(seat)).collect())
    }

    /// Where the game stands, in one sentence.
    pub fn headline(&self) -> String {
        match (self.position.status, self.ended_by) {
            (Status::Cancelled, _) if let Some(next) = self.successor => {
                format!("Game {} took the place of this one.", next.short())
            }
            _ if self.left_out => "You have no seat in this game.".to_owned(),
            (Status::Open, _) => self.opening_line(),
            (Status::Cancelled, _) => "The game was cancelled.".to_owned(),
            (_, Some(EndedBy::Dispute)) => "The game is disputed, and has no winner.".to_owned(),
            (_, Some(ended_by)) if self.resigning.is_empty() => self.result_line(ended_by),
            (_, Some(ended_by)) => {
                let resigners = self.names(self.resigning);
                format!("{} {resigners} had already resigned.", self.result_line(ended_by))
            }
            (_, None) => self.turn_line(),
        }
    }

    fn result_line(&self, ended_by: EndedBy) -> String {
        let named = self.position.winners;
        // The seals can name a player who resigned off turn, and was yet to leave.
        let winners: SeatSet =
            named.iter().filter(|&seat| !self.resigning.contains(seat)).collect();
        let result = if named.is_empty() {
            "Drawn".to_owned()
        } else if winners.is_empty() {
            "Nobody won".to_owned()
        } else {
            format!("{} won", self.names(winners))
        };
        let last =
            self.departures.last().map(|departure| self.name(departure.seat)).unwrap_or_default();
        match ended_by {
            EndedBy::Agreement => "Drawn by agreement.".to_owned(),
            EndedBy::Resignation => format!("{result}: {last} resigned."),
            EndedBy::Timeout => format!("{result}: {last} ran out of time."),
            _ => {
                format!("{result}: {}.", self.position.ending.as_deref().unwrap_or("by the rules"))
            }
        }
    }

    /// The headline, with what else a list of games must not hide.
    pub(crate) fn summary_line(&self) -> String {
        let mut sentences = vec![self.headline()];
        for proposal in self.proposals.iter().filter(|proposal| !proposal.waiting_on.is_empty()) {
            let what = proposal.kind.noun();
            if self.unanswered().any(|mine| mine == proposal) {
                // It comes first, since a narrow list cuts the line short.
                sentences.insert(0, format!("A {what} waits for your answer."));
            } else {
                sentences.push(format!("A {what} waits for {}.", self.names(proposal.waiting_on)));
            }
        }
        if self.stale && !self.position.status.is_over() {
            sentences.insert(0, "Not synced yet.".to_owned());
        }
        sentences.join(" ")
    }

    /// What the result rests on and on whose word, with anything irregular.
    pub fn basis(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.grade.map(|grade| self.grade_line(grade)));
        let timeouts =
            self.departures.iter().filter(|departure| departure.by == Some(EndedBy::Timeout));
        lines.extend(timeouts.map(|departure| self.timeout_line(departure)));
        if self.grade.is_some_and(|grade| grade != Grade::Disputed) {
            let seated = self.players.iter().filter(|seated| seated.name.is_some());
            let silent: SeatSet = seated
                .map(|seated| seated.seat)
                .filter(|&seat| !self.sealed_by.contains(seat))
                .collect();
            lines.push(if silent.is_empty() {
                "Every player sealed it.".to_owned()
            } else {
                format!(
                    "Sealed by {}. It is not certain against {}, who may hold entries that this \
                     copy lacks.",
                    self.names(self.sealed_by),
                    self.names(silent)
                )
            });
        }
        lines.extend(
            self.witnessed_by.iter().map(|key| format!("Witness {} sealed it.", key.fingerprint())),
        );
        if !self.signed_twice.is_empty() {
            lines.push(format!(
                "{} signed twice at one move. The likeliest cause is a copied home.",
                self.names(self.signed_twice)
            ));
        }
        if self.started_twice {
            lines.push(
                "The host signed more than one start, so another game may have this id.".to_owned(),
            );
        }
        if self.opening_moves > 0 {
            lines.push(format!(
                "Play here began after move {}, from an opening that the players accepted.",
                self.opening_moves
            ));
        }
        lines
    }

    /// A proposal, and where it stands.
    pub fn proposal_line(&self, proposal: &ProposalView) -> String {
        let mut what = format!("a {}", proposal.kind.noun());
        if proposal.kind == ProposalKind::Takeback {
            what += &format!(" to before move {}", proposal.ply.unwrap_or_default() + 1);
        }
        if !proposal.declined.is_empty() {
            return format!("{} declined {what}.", self.names(proposal.declined));
        }
        let (asking, silent) = (self.names(proposal.agreed), self.names(proposal.waiting_on));
        format!("{asking} asked for {what}. Waiting on {silent}.")
    }

    /// Where this computer's last move is.
    pub fn delivery_line(&self) -> Option<&'static str> {
        Some(match self.delivery? {
            Delivery::Delivered => "Your last move was delivered.",
            Delivery::AtHub if !self.holding_relays().is_empty() => {
                "Your last move is held by a relay."
            }
            Delivery::AtHub => "Your last move is held by a hub.",
            Delivery::Local => "Your last move is only on this computer so far.",
        })
    }

    fn turn_line(&self) -> String {
        let seat = self.position.to_move;
        let turn = match seat {
            Some(seat) if self.my_seats == SeatSet::only(seat) && self.waiting_on_me => {
                "Your move.".to_owned()
            }
            _ => format!("{} to move.", seat.map(|seat| self.name(seat)).unwrap_or_default()),
        };
        match self.successor {
            // A clock that still runs here can still decide this game.
            Some(next) if self.waiting_on_me => format!("Resumed as game {}. {turn}", next.short()),
            Some(next) => format!("Resumed as game {}.", next.short()),
            None => turn,
        }
    }

    fn opening_line(&self) -> String {
        let empty = self
            .players
            .iter()
            .filter(|seated| seated.name.is_none() && self.departure(seated.seat).is_none())
            .count();
        if self.is_gathering() {
            let joined = listed(self.waiting.iter().map(|other| other.name.to_string()).collect());
            return match empty.saturating_sub(self.waiting.len()) {
                0 => format!("Joined: {joined}. Waiting for the host's daemon to start the game."),
                more => format!("Joined: {joined}. Waiting for {more} more."),
            };
        }
        match empty {
            0 if self.hosting && self.players.iter().all(|seated| seated.connected) => {
                "Ready to start.".to_owned()
            }
            0 => "Waiting for every player's daemon to accept the start.".to_owned(),
            _ if !self.hosting && !self.waiting_room && self.waiting.len() >= empty => {
                "Waiting for the host's daemon to give out the seats.".to_owned()
            }
            _ if !self.hosting && self.waiting_room => {
                "Waiting for the host to start the game.".to_owned()
            }
            1 => "Waiting for 1 more player.".to_owned(),
            _ => format!("Waiting for {empty} more players."),
        }
    }

    fn grade_line(&self, grade: Grade) -> String {
        let basis = match grade {
            Grade::Proved => "it rests on the rules and the players' own signatures",
            Grade::Attested => {
                "it rests on a timeout that more than one side or a witness vouches for"
            }
            Grade::Claimed => "it rests on a timeout that is one side's word alone",
            Grade::Disputed if self.position.to_move.is_some() => {
                "one side called a move late and the move exists. Playing on settles it on the board"
            }
            Grade::Disputed => "the players' signatures back different moves",
        };
        format!("The result is {grade}: {basis}.")
    }

    fn timeout_line(&self, departure: &DepartureView) -> String {
        let callers = if departure.called_by.is_empty() {
            "the witnesses".to_owned()
        } else {
            self.names(departure.called_by)
        };
        let accepted = if departure.accepted { ", and accepted it" } else { "" };
        format!(
            "{} was called late at move {} by {callers}{accepted}.",
            self.name(departure.seat),
            departure.ply + 1
        )
    }
}
