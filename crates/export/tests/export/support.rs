//! Signed games, played from one place.

use benben_protocol::entry::{
    Action, Body, Chat, Head, Join, Link, Offer, Opening, Proposal, Ready, Secret, Speech, Stance,
    Start, Step, Verified,
};
use benben_protocol::{EntryId, Identity, Ledger, Millis};
use benben_rules::{Digest, Seat, Setup};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

const SECRET: Secret = Secret([7; 32]);

/// Reads words such as `gnaqush 3 suction=on`.
pub(crate) fn setup(words: &str) -> Setup {
    let mut words = words.split_whitespace();
    let (game, players) = (words.next().unwrap(), words.next().unwrap().parse().unwrap());
    Setup::new(game, players, words.map(|option| option.split_once('=').unwrap())).unwrap()
}

pub(crate) struct Table {
    pub(crate) ledger: Ledger,
    said: u32,
}

impl Table {
    pub(crate) fn new(words: &str, names: &[&str]) -> Self {
        Self::after_opening(words, names, "")
    }

    pub(crate) fn after_opening(words: &str, names: &[&str], moves: &str) -> Self {
        let mut offer = Offer::new(&setup(words), names[0].parse().unwrap(), SECRET).unwrap();
        let steps = moves.split_whitespace().map(|mv| Step::Move(mv.parse().unwrap())).collect();
        offer.opening = (!moves.is_empty()).then_some(Opening { continues: None, steps });
        let offer = Verified::sign(&identity(0), None, Body::Offer(Box::new(offer)));
        let mut table = Self { ledger: Ledger::new(offer).unwrap(), said: 0 };
        let join = |(seat, name): (u8, &&str)| {
            let (name, commitment) = (name.parse().unwrap(), SECRET.commitment());
            let join = Join { name, wish: None, bot: None, agent: None, commitment, pass: None };
            Some(table.sign(seat, Body::Join(Box::new(join))))
        };
        let joins = (0..).zip(names).map(join).collect();
        let start = table.sign(0, Body::Start(Start { joins }));
        for seat in 0..names.len() as u8 {
            table.sign(seat, Body::Ready(Ready { start, secret: SECRET }));
        }
        table
    }

    pub(crate) fn play(&mut self, moves: &str) -> &mut Self {
        for mv in moves.split_whitespace() {
            let mut position = self.ledger.position().clone();
            let word = position.play(mv).unwrap().parse().unwrap();
            self.link(Action::Move(word), position.digest());
        }
        self
    }

    pub(crate) fn play_and_take_back(&mut self, moves: &str) -> &mut Self {
        let (target, digest) = (self.head(), self.ledger.position().digest());
        self.play(moves).agree(Proposal::Takeback(target), digest)
    }

    pub(crate) fn agree(&mut self, proposal: Proposal, digest: Digest) -> &mut Self {
        let stance = Stance { head: self.head(), proposal };
        let others = self.ledger.position().active().without(self.mover());
        let consents = others.iter().map(|seat| self.sign(seat.0, Body::Consent(stance))).collect();
        self.link(Action::Agreed { proposal, consents }, digest);
        self
    }

    pub(crate) fn resign(&mut self, seat: u8) -> &mut Self {
        self.sign(seat, Body::Resign(self.head()));
        self
    }

    /// A seat past the last is a watcher, who goes by the name of a player.
    pub(crate) fn say(&mut self, seat: u8, speech: Speech) -> &mut Self {
        self.said += 1;
        let name = self.ledger.player(Seat(0)).unwrap().name.clone();
        let chat =
            Chat { ply: self.ledger.verdict().unwrap().ply, number: self.said, name, speech };
        self.sign(seat, Body::Chat(Box::new(chat)));
        self
    }

    fn link(&mut self, action: Action, digest: Digest) {
        let link = Link { head: self.head(), action, digest, spent_ms: Millis::ZERO };
        self.sign(self.mover().0, Body::Link(link));
    }

    fn head(&self) -> Head {
        self.ledger.verdict().unwrap().head
    }

    fn mover(&self) -> Seat {
        self.ledger.verdict().unwrap().to_move.unwrap()
    }

    fn sign(&mut self, seat: u8, body: Body) -> EntryId {
        let entry = Verified::sign(&identity(seat), Some(self.ledger.id()), body);
        let extension = self.ledger.extend([entry.clone()]);
        assert_eq!(extension.added.len(), 1, "{extension:?}");
        entry.id()
    }
}

pub(crate) fn identity(seat: u8) -> Identity {
    Identity::from_secret(&[seat + 1; 32])
}

pub(crate) fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 1000, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
