//! What a dishonest player signs behind their daemon's back. They see all that anyone holds.

use benben_protocol::entry::{
    Action, Body, Head, Join, Link, Proposal, Ready, Seal, Secret, Signed, Start, Verified,
};
use benben_protocol::{EntryId, GameId, Identity, Millis, Name, limits};
use benben_rules::{Seat, SeatSet};

use crate::World;
use crate::audit::Moment;
use crate::players::choose;

impl World {
    /// Tries one trick, and names it if there was a chance for it.
    pub(crate) fn cheat(&mut self, who: usize) -> Option<&'static str> {
        let is_early = self.dice.percent(50);
        match self.dice.below(100) {
            0..35 => {
                self.fork(who, is_early).map(|()| if is_early { "early fork" } else { "late fork" })
            }
            35..50 => self.at_head(who, is_early, Body::Late).map(|()| "false timeout vote"),
            50..58 => {
                self.at_head(who, is_early, Body::Resign).map(|()| "resignation out of place")
            }
            58..73 => {
                let seal = |head| Body::Seal(Seal { head, winners: None });
                self.at_head(who, is_early, seal).map(|()| "backing any branch")
            }
            73..79 => self.move_illegally(who).map(|()| "illegal move"),
            79..85 => self.move_out_of_turn(who).map(|()| "move out of turn"),
            85..91 => self.replay(who).map(|()| "replay from another game"),
            91..98 => self.reuse_consents(who).map(|()| "stale consents"),
            _ => self.flood(who),
        }
    }

    /// As the host, signs a start in another order, and is ready for it too.
    pub(crate) fn start_again(&mut self, who: usize) -> Option<()> {
        let ledger = self.ledger(who)?;
        let mut joins: Vec<_> = ledger.seated().map(|(_, player)| Some(player.join)).collect();
        let secret = ledger.entries().find_map(|entry| match entry.body {
            Body::Ready(ready) if entry.author == self.key(who) => Some(ready.secret),
            _ => None,
        });
        ledger.start()?;
        joins.rotate_left(1);
        let start = self.sign(who, Body::Start(Start { joins }))?;
        self.spread(who, &start);
        let ready = self.sign(who, Body::Ready(Ready { start: start.id(), secret: secret? }))?;
        self.spread(who, &ready);
        Some(())
    }

    fn sign(&self, who: usize, body: Body) -> Option<Verified> {
        Some(Verified::sign(self.identity(who), Some(self.game?), body))
    }

    /// Shows an entry to only some of the others.
    fn spread(&mut self, who: usize, entry: &Signed) {
        for to in 0..self.computers.len() {
            if to != who && self.dice.percent(60) {
                self.forge(who, to, entry);
            }
        }
    }

    fn spread_invalid(&mut self, who: usize, body: Body) -> Option<()> {
        let entry = self.sign(who, body)?;
        self.audit.invalid.insert(entry.id());
        self.spread(who, &entry);
        Some(())
    }

    /// Any moment that fits, or else one of the last two.
    fn moment(&mut self, is_early: bool, fits: impl Fn(&Moment) -> bool) -> Option<Moment> {
        let fitting = self.audit.moments.iter().rev().filter(|moment| fits(moment));
        let fitting: Vec<_> = fitting.take(if is_early { usize::MAX } else { 2 }).collect();
        self.dice.pick(&fitting).map(|&moment| moment.clone())
    }

    fn own_moment(&mut self, who: usize, is_early: bool) -> Option<Moment> {
        let key = self.key(who);
        self.moment(is_early, |moment| moment.mover == Some(key))
    }

    fn legal_link(&mut self, moment: &mut Moment) -> Option<Link> {
        let text = choose(&moment.position, None, &mut self.dice)?;
        let word = moment.position.play(&text).ok()?.parse().ok()?;
        let (head, digest) = (moment.head, moment.position.digest());
        Some(Link { head, action: Action::Move(word), digest, spent_ms: Millis::ZERO })
    }

    fn at_head(&mut self, who: usize, is_early: bool, body: fn(Head) -> Body) -> Option<()> {
        let head = self.moment(is_early, |_| true)?.head;
        self.spread(who, &*self.sign(who, body(head))?);
        Some(())
    }

    fn fork(&mut self, who: usize, is_early: bool) -> Option<()> {
        let mut moment = self.own_moment(who, is_early)?;
        let link = self.legal_link(&mut moment)?;
        let entry = self.sign(who, Body::Link(link))?;
        self.spread(who, &entry);
        // Under two starts the seats are uncertain, and then nobody builds on the fork.
        let ledger = self.honest_ledgers().map(|(_, ledger)| ledger).find(|ledger| {
            ledger.starts() == 1 && ledger.holds(moment.head.entry) && ledger.verdict().is_some()
        });
        let mover = moment.position.to_move().and_then(|seat| Some(ledger?.player(seat)?.key));
        self.audit.moments.push(Moment { head: Head::at(entry.id()), mover, ..moment });
        Some(())
    }

    fn move_illegally(&mut self, who: usize) -> Option<()> {
        let mut moment = self.own_moment(who, false)?;
        let mut link = self.legal_link(&mut moment)?;
        if self.dice.percent(50) {
            link.action = Action::Move("a1-a1".parse().ok()?);
        } else {
            link.digest.0[0] ^= 1;
        }
        self.spread_invalid(who, Body::Link(link))
    }

    fn move_out_of_turn(&mut self, who: usize) -> Option<()> {
        let key = self.key(who);
        let mut moment =
            self.moment(false, |moment| moment.mover.is_some_and(|mover| mover != key))?;
        let link = self.legal_link(&mut moment)?;
        self.spread_invalid(who, Body::Link(link))
    }

    /// Sends an honest player's resignation from another game, as it is or relabelled.
    fn replay(&mut self, who: usize) -> Option<()> {
        let victim = self.honest_ledgers().next()?.0;
        let body = Body::Resign(self.moment(false, |_| true)?.head);
        let foreign = Verified::sign(self.identity(victim), Some(GameId([7; 32])), body);
        self.audit.invalid.insert(foreign.id());
        let game = if self.dice.percent(50) { self.game } else { foreign.game };
        // If this were stored, the victim would seem to have signed it, and then to play on.
        self.spread(who, &Signed { game, ..Signed::clone(&foreign) });
        Some(())
    }

    /// Declares a draw on consents that were given at another head, or to something else.
    fn reuse_consents(&mut self, who: usize) -> Option<()> {
        let moment = self.own_moment(who, false)?;
        let is_stale = |entry: &&Verified| match entry.body {
            Body::Consent(stance) => {
                stance.head != moment.head || stance.proposal != Proposal::Draw
            }
            _ => false,
        };
        let signed = self.audit.signed.iter().rev().map(|(_, entry)| entry);
        let others = moment.position.active().len() - 1;
        let consents = signed.filter(is_stale).take(others).map(Verified::id).collect();
        let action = Action::Agreed { proposal: Proposal::Draw, consents };
        let (head, digest) = (moment.head, moment.position.digest());
        self.spread_invalid(who, Body::Link(Link { head, action, digest, spent_ms: Millis::ZERO }))
    }

    fn flood(&mut self, who: usize) -> Option<&'static str> {
        match self.dice.below(8) {
            0..4 => {
                (0..2 * limits::ENTRIES_PER_HEAD).try_for_each(|_| self.fork(who, false))?;
                Some("flood of links")
            }
            4 | 5 => {
                for index in 0..limits::ENTRIES_OFF_WALK as u8 + 4 {
                    let head = self.moment(false, |_| true)?.head;
                    let seats = (0..SeatSet::CAPACITY).filter(|bit| index >> bit & 1 == 1);
                    let winners = Some(seats.map(Seat).collect());
                    self.spread(who, &*self.sign(who, Body::Seal(Seal { head, winners }))?);
                }
                Some("flood of seals")
            }
            6 => {
                for _ in 0..limits::JOINS_WITHOUT_PASS + 4 {
                    let commitment = Secret(self.dice.bytes()).commitment();
                    let name = Name::lossy("Nobody");
                    let join =
                        Join { name, wish: None, bot: None, agent: None, commitment, pass: None };
                    let stranger = Identity::from_secret(&self.dice.bytes());
                    let entry = Verified::sign(&stranger, self.game, Body::Join(Box::new(join)));
                    self.spread(who, &entry);
                }
                Some("flood of joins")
            }
            _ => {
                let to = self.dice.below(self.computers.len());
                for _ in 0..limits::ORPHANS + 4 {
                    let head = Head::at(EntryId(self.dice.bytes()));
                    self.forge(who, to, &*self.sign(who, Body::Resign(head))?);
                }
                Some("flood of orphans")
            }
        }
    }
}
