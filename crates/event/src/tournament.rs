//! An event so far, and the rules for each next statement.

use benben_protocol::entry::{Body, Offer, Secret, Verified};
use benben_protocol::score::Score;
use benben_protocol::{EntryId, GameId, Identity, PlayerKey};
use benben_rules::SeatSet;

use crate::pairing::{Field, Pairing};
use crate::statement::Tip;
use crate::{
    Board, Charter, Decision, Entrant, EntrantId, Fault, Format, MAX_ENTRANTS, MAX_ROUNDS,
    MAX_STATEMENTS, Place, Round, SignedStatement, Standing, Statement, standings,
};

/// This many of the longest names fit in one entry of the hall.
const ENTRANTS_PER_STATEMENT: usize = 16;

/// A charter, and statements that all follow from it. A refused statement changes nothing.
#[derive(Clone, Debug)]
pub struct Tournament {
    charter: Charter,
    statements: Vec<SignedStatement>,
    tip: Tip,
    entrants: Vec<Entrant>,
    withdrawn: Vec<EntrantId>,
    /// Those who were there for the first round.
    starters: Vec<EntrantId>,
    rounds: Vec<Round>,
    is_finished: bool,
}

/// All that an organiser signs to start a round.
#[derive(Debug)]
pub struct NewRound {
    /// The statements, in order.
    pub statements: Vec<SignedStatement>,
    /// Each board's offer, and the secret of its tickets.
    pub games: Vec<(Offer, Secret)>,
}

impl Tournament {
    /// An event that nobody has entered.
    pub fn new(charter: Charter) -> Self {
        Self {
            tip: Tip(charter.id().0),
            charter,
            statements: Vec::new(),
            entrants: Vec::new(),
            withdrawn: Vec::new(),
            starters: Vec::new(),
            rounds: Vec::new(),
            is_finished: false,
        }
    }

    /// The terms.
    pub fn charter(&self) -> &Charter {
        &self.charter
    }

    /// What the organiser has signed, in order.
    pub fn statements(&self) -> &[SignedStatement] {
        &self.statements
    }

    /// A hash of all that has been signed. Two who have the same one were told the same.
    pub fn digest(&self) -> EntryId {
        EntryId(self.tip.0)
    }

    /// The players, by their numbers.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// The number of the player with a key.
    pub fn find(&self, key: PlayerKey) -> Option<EntrantId> {
        self.ids().find(|id| self.entrants[id.index()].key == key)
    }

    /// Whether a player is paired no more.
    pub fn has_withdrawn(&self, id: EntrantId) -> bool {
        self.withdrawn.contains(&id)
    }

    /// The rounds that have begun.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// Every board of every round.
    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.rounds.iter().flat_map(|round| &round.boards)
    }

    /// The boards that the next round waits for.
    pub fn undecided(&self) -> impl Iterator<Item = &Board> {
        let boards = self.rounds.last().into_iter().flat_map(|round| &round.boards);
        boards.filter(|board| board.decision.is_none())
    }

    /// The keys at a board, by seat.
    pub fn keys_at(&self, board: &Board) -> Vec<PlayerKey> {
        self.keys(&board.seats)
    }

    /// The table, best first.
    pub fn standings(&self) -> Vec<Standing> {
        standings::of(&self.charter, self.entrants.len(), &self.rounds)
    }

    /// Whether nothing more can be stated.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// How many rounds there will be, once that is known. A round robin with more than two to a
    /// table goes on until everybody has met.
    pub fn planned_rounds(&self) -> Option<u8> {
        self.plan_for(self.starters.len())
    }

    /// Whether one more player could enter.
    pub fn check_entry(&self) -> Result<(), Fault> {
        if self.is_finished {
            Err(Fault::Finished)
        } else if self.charter.format() == Format::RoundRobin && !self.rounds.is_empty() {
            Err(Fault::Closed)
        } else if self.entrants.len() >= MAX_ENTRANTS {
            Err(Fault::Full)
        } else {
            Ok(())
        }
    }

    /// Takes the next statement, if the organiser signed it and it follows.
    pub fn add(&mut self, statement: SignedStatement) -> Result<(), Fault> {
        let tip = self.tip.after(self.charter.organiser(), &statement).ok_or(Fault::Signature)?;
        if self.is_finished {
            return Err(Fault::Finished);
        }
        if self.statements.len() >= MAX_STATEMENTS {
            return Err(Fault::TooLong);
        }
        match &statement.says {
            Statement::Enter(entrants) => self.enter(entrants),
            Statement::Round(boards) => self.begin_round(boards),
            Statement::Result(board, scores) => self.note_result(*board, scores),
            Statement::Forfeit(players) => self.forfeit(players),
            Statement::Withdrawal(player) => self.withdraw(*player),
            Statement::End => self.check_decided(),
        }?;
        self.is_finished = statement.says == Statement::End || self.has_run_its_course();
        self.tip = tip;
        self.statements.push(statement);
        Ok(())
    }

    /// Signs a statement that follows, and leaves the event as it is.
    pub fn sign(&self, organiser: &Identity, says: Statement) -> Result<SignedStatement, Fault> {
        let statement = self.tip.sign(organiser, says);
        self.clone().add(statement.clone())?;
        Ok(statement)
    }

    /// Signs the next round, after entering as many of `sign_ups` as the event takes. `secret` is
    /// that of the event's ticket.
    pub fn sign_round(
        &self,
        organiser: &Identity,
        mut sign_ups: Vec<Entrant>,
        secret: Secret,
    ) -> Result<NewRound, Fault> {
        let mut next = self.clone();
        sign_ups.retain(|entrant| self.find(entrant.key).is_none() && self.check_entry().is_ok());
        sign_ups.truncate(MAX_ENTRANTS - self.entrants.len());
        for entrants in sign_ups.chunks(ENTRANTS_PER_STATEMENT) {
            next.add(next.tip.sign(organiser, Statement::Enter(entrants.to_vec())))?;
        }
        let (mut boards, mut games) = (Vec::new(), Vec::new());
        for (board, seats) in (1..).zip(next.pair()?.tables) {
            let place = Place { round: self.rounds.len() as u8 + 1, board };
            let secret = Charter::game_secret(secret, place);
            let tickets = self.charter.offer().clone().with_secret(secret);
            let offer = self.charter.game_offer(place, &next.keys(&seats), &tickets);
            let entry = Verified::sign(organiser, None, Body::Offer(Box::new(offer.clone())));
            boards.push((entry.game_id(), seats));
            games.push((offer, secret));
        }
        next.add(next.tip.sign(organiser, Statement::Round(boards)))?;
        Ok(NewRound { statements: next.statements.split_off(self.statements.len()), games })
    }

    fn enter(&mut self, entrants: &[Entrant]) -> Result<(), Fault> {
        self.check_entry()?;
        if self.entrants.len() + entrants.len() > MAX_ENTRANTS {
            return Err(Fault::Full);
        }
        for (index, Entrant { key, name }) in entrants.iter().enumerate() {
            if self.entrants.iter().chain(&entrants[..index]).any(|other| other.key == *key) {
                return Err(Fault::EnteredTwice(name.clone()));
            }
        }
        self.entrants.extend_from_slice(entrants);
        Ok(())
    }

    fn begin_round(&mut self, stated: &[(GameId, Vec<EntrantId>)]) -> Result<(), Fault> {
        let Pairing { tables, byes } = self.pair()?;
        if !stated.iter().map(|(_, seats)| seats).eq(&tables) {
            return Err(Fault::Pairing);
        }
        let mut boards = Vec::<Board>::new();
        for (board, (game, seats)) in (1..).zip(stated) {
            if self.boards().chain(&boards).any(|other| other.game == *game) {
                return Err(Fault::GameTwice);
            }
            let place = Place { round: self.rounds.len() as u8 + 1, board };
            boards.push(Board { place, game: *game, seats: seats.clone(), decision: None });
        }
        if self.rounds.is_empty() {
            self.starters = self.active();
        }
        self.rounds.push(Round { boards, byes });
        Ok(())
    }

    fn note_result(&mut self, number: u8, scores: &[Score]) -> Result<(), Fault> {
        let fits = |it: &&mut Board| it.place.board == number && it.seats.len() == scores.len();
        let board = self.undecided_mut().find(fits).ok_or(Fault::NoSuchBoard)?;
        board.decision = Some(Decision::Played(scores.to_vec()));
        Ok(())
    }

    fn forfeit(&mut self, players: &[EntrantId]) -> Result<(), Fault> {
        for player in players {
            let name = &self.entrant(*player)?.name;
            if !self.undecided().any(|board| board.seats.contains(player)) {
                return Err(Fault::NotPlaying(name.clone()));
            }
        }
        for board in self.undecided_mut() {
            let absent = board.seated().filter(|(_, player)| players.contains(player));
            let seats: SeatSet = absent.map(|(seat, _)| seat).collect();
            board.decision = (!seats.is_empty()).then_some(Decision::Forfeited(seats));
        }
        Ok(())
    }

    fn withdraw(&mut self, player: EntrantId) -> Result<(), Fault> {
        let name = &self.entrant(player)?.name;
        if self.has_withdrawn(player) {
            return Err(Fault::Withdrawn(name.clone()));
        }
        self.withdrawn.push(player);
        Ok(())
    }

    /// The one pairing that the next round can have.
    fn pair(&self) -> Result<Pairing, Fault> {
        if self.is_finished {
            return Err(Fault::Finished);
        }
        self.check_decided()?;
        let (active, size) = (self.active(), self.charter.table_size());
        if active.len() < size {
            return Err(Fault::TooFew { have: active.len(), needed: size });
        }
        let starters = if self.rounds.is_empty() { &active } else { &self.starters };
        // Better refused now than in the last round. Each player may yet withdraw.
        let rounds_left =
            self.plan_for(starters.len()).map_or(1, |all| usize::from(all) - self.rounds.len());
        let needed = rounds_left * (active.len() / size + 1) + active.len();
        if self.statements.len() + needed >= MAX_STATEMENTS {
            return Err(Fault::TooLong);
        }
        let field = Field::new(size, self.entrants.len(), &self.rounds);
        Ok(match self.charter.format() {
            Format::Swiss => field.swiss(self.by_lot(&active), &self.standings()),
            Format::RoundRobin if size > 2 => field.mixer(self.by_lot(&active)),
            Format::RoundRobin => {
                Pairing::circle(&self.by_lot(starters), self.rounds.len(), &active)
            }
        })
    }

    fn plan_for(&self, starters: usize) -> Option<u8> {
        let rounds = match self.charter.format() {
            _ if starters == 0 => None,
            Format::Swiss => Some(starters.next_power_of_two().ilog2() as u8),
            Format::RoundRobin if self.charter.table_size() > 2 => None,
            Format::RoundRobin => Some(Pairing::circle_rounds(starters) as u8),
        };
        self.charter.rounds().or(rounds)
    }

    fn has_run_its_course(&self) -> bool {
        if self.rounds.is_empty() || self.check_decided().is_err() {
            return false;
        }
        let field = || Field::new(self.charter.table_size(), self.entrants.len(), &self.rounds);
        match self.planned_rounds() {
            Some(rounds) => self.rounds.len() >= rounds.into(),
            None => self.rounds.len() >= MAX_ROUNDS.into() || field().have_all_met(&self.active()),
        }
    }

    /// An order that rests on the event's id and the players' keys, and not on who entered first.
    fn by_lot(&self, players: &[EntrantId]) -> Vec<EntrantId> {
        let mut players = players.to_vec();
        players.sort_by_cached_key(|player| {
            let material = [self.charter.id().0, self.entrants[player.index()].key.0].concat();
            blake3::derive_key("benben/event/lot/1", &material)
        });
        players
    }

    fn check_decided(&self) -> Result<(), Fault> {
        self.undecided().next().map_or(Ok(()), |board| Err(Fault::Undecided(board.place)))
    }

    fn undecided_mut(&mut self) -> impl Iterator<Item = &mut Board> {
        let boards = self.rounds.last_mut().into_iter().flat_map(|round| &mut round.boards);
        boards.filter(|board| board.decision.is_none())
    }

    fn entrant(&self, id: EntrantId) -> Result<&Entrant, Fault> {
        self.entrants.get(id.index()).ok_or(Fault::NoSuchEntrant)
    }

    fn keys(&self, players: &[EntrantId]) -> Vec<PlayerKey> {
        players.iter().map(|player| self.entrants[player.index()].key).collect()
    }

    fn ids(&self) -> impl Iterator<Item = EntrantId> {
        (0..self.entrants.len() as u8).map(EntrantId)
    }

    fn active(&self) -> Vec<EntrantId> {
        self.ids().filter(|&id| !self.has_withdrawn(id)).collect()
    }
}
