//! Running an event: what its organiser orders, and what their node states by itself.

use benben_event::{Decision, EntrantId, Fault, NewRound, SignedStatement, Statement, check};
use benben_model::{Code, Failure, call};
use benben_protocol::{GameId, PlayerKey, Status};

use super::SIGNING_TIMEOUT;
use crate::barrier::Scope;
use crate::draft::{Draft, usage};
use crate::waiting::{Condition, Next, Order, Outcome, Step};
use crate::{Archive, Node};

/// Calls.
impl<A: Archive> Node<A> {
    pub(super) fn new_tournament(&mut self, call: call::NewTournament) -> Outcome {
        let draft = Draft::of_hall(call, self.host())?;
        let id = self.offer(draft)?;
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitHubs(id)))
    }

    pub(super) fn give_order(&mut self, id: Option<&str>, order: Order) -> Outcome {
        let id = self.find_tournament(id, &[])?;
        self.order(id, order)
    }

    /// An order waits, as a move does, until the peers have said what was signed before.
    pub(super) fn order(&mut self, id: GameId, order: Order) -> Outcome {
        self.games.review_home(&mut self.archive, &mut self.out);
        if !self.open(id)?.is_hosted_here() {
            return Err(Failure::new(Code::REFUSED, "only the event's organiser can do that"));
        }
        Ok(Next::Wait(Condition::MaySign(id), SIGNING_TIMEOUT, Step::Obey(id, order)))
    }

    pub(super) fn obey(&mut self, id: GameId, order: Order) -> Outcome {
        self.keep_tournament_up(id)?;
        match order {
            Order::StartRound => self.start_round(id),
            Order::Forfeit(names) => self.forfeit(id, &names),
            Order::Withdraw(key) => self.take_out(id, key),
            Order::End => self.state(id, Statement::End),
        }?;
        let then = Box::new(Step::ShowTournament(id));
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitLeaving(id, then)))
    }

    /// The games and the statement that names them share one write.
    fn start_round(&mut self, id: GameId) -> Result<(), Failure> {
        let me = self.me.clone();
        let hall = self.hall(id)?;
        let NewRound { statements, games } =
            hall.tournament().sign_round(&me, hall.sign_ups(), hall.secret()?)?;
        let draft = |(offer, secret)| Draft::of_board(hall.game, offer, secret, me.clone());
        let drafts = Vec::from_iter(games.into_iter().map(draft));
        for draft in drafts {
            let game = draft.sign(self.now)?;
            // An offer follows from its place, so an attempt that failed may have made it already.
            if self.try_open(game.id())?.is_none() {
                self.insert_game(game)?;
            }
        }
        statements.iter().try_for_each(|statement| self.post(id, statement))
    }

    fn forfeit(&mut self, id: GameId, names: &[String]) -> Result<(), Failure> {
        let (hall, mut players) = (self.hall(id)?, Vec::new());
        for who in names {
            let player = hall.tournament().find(hall.find(who)?).ok_or(Fault::NoSuchEntrant)?;
            if !players.contains(&player) {
                players.push(player);
            }
        }
        if players.is_empty() {
            return Err(usage("name the players who forfeit"));
        }
        self.state(id, Statement::Forfeit(players))
    }

    /// Someone who has not been entered yet is only turned away, and leaves no trace in the event.
    fn take_out(&mut self, id: GameId, key: PlayerKey) -> Result<(), Failure> {
        let now = self.now;
        match self.hall(id)?.tournament().find(key) {
            Some(player) => self.state_withdrawal(id, player),
            None => Ok(self.open(id)?.table_mut().turn_away(now, key)?),
        }
    }
}

/// What the organiser's node does unasked.
impl<A: Archive> Node<A> {
    /// States each result that has become certain and each player who has left, and then cancels
    /// what nobody need wait in any more.
    pub(super) fn keep_tournament_up(&mut self, id: GameId) -> Result<(), Failure> {
        let hall = self.hall(id)?;
        hall.game.table().may_sign()?;
        let undecided = Vec::from_iter(hall.tournament().undecided().map(|it| (it.place, it.game)));
        for (place, game) in undecided {
            let game = match self.games.get(game) {
                Some(game) => Some(game),
                None => self.try_open(game).ok().flatten().map(|game| &*game),
            };
            if let Some(Ok(scores)) = game.map(|game| check::scores(game.ledger())) {
                self.state(id, Statement::Result(place.board, scores))?;
            }
        }
        while let hall = self.hall(id)?
            && !hall.tournament().is_finished()
            && let Some(player) = hall.leaver()
        {
            self.state_withdrawal(id, player)?;
        }
        self.cancel_spent_offers(id)
    }

    /// A game that has begun may still be played to its end.
    fn state_withdrawal(&mut self, id: GameId, player: EntrantId) -> Result<(), Failure> {
        self.state(id, Statement::Withdrawal(player))?;
        if self.hall(id)?.awaits(player) {
            self.state(id, Statement::Forfeit(vec![player]))?;
        }
        Ok(())
    }

    /// Those are the games that were forfeited before they began, and in the end the hall itself.
    fn cancel_spent_offers(&mut self, id: GameId) -> Result<(), Failure> {
        let hall = self.hall(id)?;
        let boards = hall.tournament().boards();
        let forfeited = boards.filter(|it| matches!(it.decision, Some(Decision::Forfeited(_))));
        let spent =
            forfeited.map(|it| it.game).chain(hall.tournament().is_finished().then_some(id));
        let is_open =
            |&id: &GameId| hall.games.get(id).is_some_and(|it| it.status() == Status::Open);
        for id in Vec::from_iter(spent.filter(is_open)) {
            let now = self.now;
            // One that may not sign yet changes when it may, which brings us here again.
            let _ = self.open(id)?.table_mut().leave(now);
        }
        Ok(())
    }

    fn state(&mut self, id: GameId, says: Statement) -> Result<(), Failure> {
        let me = self.me.clone();
        let statement = self.hall(id)?.tournament().sign(&me, says)?;
        self.post(id, &statement)
    }

    fn post(&mut self, id: GameId, statement: &SignedStatement) -> Result<(), Failure> {
        let (number, now) = (self.hall(id)?.tournament().statements().len() as u32, self.now);
        Ok(self.open(id)?.table_mut().post_notice(now, number, statement.to_bytes())?)
    }
}
