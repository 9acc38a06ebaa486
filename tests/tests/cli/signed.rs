//! Records signed by hand, for what honest daemons would not sign or would take long over.

use benben_protocol::entry::{
    Action, Body, Head, Join, Link, Offer, Proposal, Ready, Seal, Secret, Stance, Start, Verified,
};
use benben_protocol::record::{self, Chat};
use benben_protocol::{EntryId, Identity, Label, Ledger, Millis, Name, PlayerKey, Verdict};
use benben_rules::{Digest, Setup};

pub(crate) const SECRET: Secret = Secret([7; 32]);

/// The seed of a key, and a name.
pub(crate) type Person = (u8, &'static str);

pub(crate) const ANN: Person = (1, "Ann");
pub(crate) const BOB: Person = (2, "Bob");
pub(crate) const CY: Person = (3, "Cy");
pub(crate) const DI: Person = (4, "Di");
pub(crate) const FALSE_BOB: Person = (5, "Bob");

pub(crate) fn key(person: Person) -> PlayerKey {
    identity(person).key()
}

fn identity((seed, _): Person) -> Identity {
    Identity::from_secret(&[seed; 32])
}

/// A game that Ann hosts.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) ledger: Ledger,
    players: Vec<Person>,
}

impl Game {
    pub(crate) fn new(game: &str, label: &str, players: &[Person]) -> Self {
        let setup = Setup::standard(game, players.len()).unwrap();
        Self::offered(&setup, |offer| offer.label = Some(Label::lossy(label))).start(players)
    }

    pub(crate) fn offered(setup: &Setup, edit: impl FnOnce(&mut Offer)) -> Self {
        let mut offer = Offer::new(setup, Name::lossy(ANN.1), SECRET).unwrap();
        edit(&mut offer);
        let offer = Verified::sign(&identity(ANN), None, Body::Offer(Box::new(offer)));
        Self { ledger: Ledger::new(offer).unwrap(), players: Vec::new() }
    }

    pub(crate) fn start(self, players: &[Person]) -> Self {
        let (mut game, start) = self.seat(players);
        for &player in players {
            game.sign(player, Body::Ready(Ready { start, secret: SECRET }));
        }
        game
    }

    /// Signs joins and a start, which nobody accepts yet.
    pub(crate) fn seat(mut self, players: &[Person]) -> (Self, EntryId) {
        let join = |&player: &Person| {
            let (name, commitment) = (Name::lossy(player.1), SECRET.commitment());
            let join = Join { name, wish: None, bot: None, agent: None, commitment, pass: None };
            Some(self.sign(player, Body::Join(Box::new(join))))
        };
        let joins = players.iter().map(join).collect();
        let start = self.sign(ANN, Body::Start(Start { joins }));
        (Self { players: players.to_vec(), ..self }, start)
    }

    pub(crate) fn play(mut self, moves: &str) -> Self {
        for text in moves.split_whitespace() {
            let mut position = self.ledger.position().clone();
            let word = position.play(text).unwrap().parse().unwrap();
            self.link(Action::Move(word), position.digest());
        }
        self
    }

    pub(crate) fn draw(mut self) -> Self {
        let stance = Stance { head: self.head(), proposal: Proposal::Draw };
        let others = self.ledger.position().active().without(self.verdict().to_move.unwrap());
        let consents = others
            .iter()
            .map(|seat| self.sign(self.players[seat.index()], Body::Consent(stance)))
            .collect();
        self.link(
            Action::Agreed { proposal: Proposal::Draw, consents },
            self.ledger.position().digest(),
        );
        self
    }

    pub(crate) fn resign(mut self, player: Person) -> Self {
        self.sign(player, Body::Resign(self.head()));
        self
    }

    pub(crate) fn call_late(mut self, judge: Person) -> Self {
        self.sign(judge, Body::Late(self.head()));
        self
    }

    pub(crate) fn sealed_by(mut self, signers: &[Person]) -> Self {
        let winners = self.verdict().outcome.map(|outcome| outcome.winners);
        for &signer in signers {
            self.sign(signer, Body::Seal(Seal { head: self.head(), winners }));
        }
        self
    }

    pub(crate) fn sealed(self) -> Self {
        let players = self.players.clone();
        self.sealed_by(&players)
    }

    pub(crate) fn record(&self) -> String {
        record::write(&self.ledger, Chat::Keep)
    }

    pub(crate) fn sign(&mut self, signer: Person, body: Body) -> EntryId {
        let entry = Verified::sign(&identity(signer), Some(self.ledger.id()), body);
        let extension = self.ledger.extend([entry.clone()]);
        assert!(self.ledger.holds(entry.id()), "{extension:?}");
        entry.id()
    }

    fn link(&mut self, action: Action, digest: Digest) {
        let mover = self.players[self.verdict().to_move.unwrap().index()];
        let link = Link { head: self.head(), action, digest, spent_ms: Millis::ZERO };
        self.sign(mover, Body::Link(link));
    }

    fn head(&self) -> Head {
        self.verdict().head
    }

    fn verdict(&self) -> &Verdict {
        self.ledger.verdict().unwrap()
    }
}

/// White resigns just after Ann has, so the seals name both Black players.
pub(crate) fn won_after_resigning() -> Game {
    Game::new("eye-of-ra", "Teams", &[ANN, BOB, CY]).play("K4 D10").resign(ANN).resign(CY).sealed()
}
