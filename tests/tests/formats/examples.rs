//! One of everything that is signed or sent, made from fixed secrets.

use benben_protocol::entry::{
    Action, Audience, Body, Chat, Head, Join, Link, Offer, Opening, Proposal, Seal, Seating,
    Secret, Speech, Stance, Step, Verified, Withdraw,
};
use benben_protocol::table::{Applicant, Move, ProposalRequest, Table};
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{
    Access, Blob, Contact, EntryId, GameId, Identity, Ledger, Line, Millis, Now, PlayerKey, Ticket,
    Topic,
};
use benben_rules::{Digest, Seat, SeatSet, Setup};

use crate::decoders::{NOW, PLAYERS, SECRET};

pub(crate) fn player(index: usize) -> Identity {
    Identity::from_secret(&PLAYERS[index])
}

fn offer(setup: &Setup) -> Offer {
    Offer::new(setup, Line::lossy("Ann"), SECRET).unwrap()
}

/// Ann's and Bob's tables, which pass entries by hand.
pub(crate) struct Pair {
    pub(crate) tables: [Table; 2],
    now: Now,
}

impl Pair {
    fn start(offer: Offer) -> Self {
        let ann = Table::host(player(0), offer, SECRET, NOW).unwrap();
        let offer = ann.ledger().entries().next().unwrap().clone();
        let bob = Table::open(player(1), offer, Some(Access::Player(SECRET)), NOW).unwrap();
        let mut pair = Self { tables: [ann, bob], now: NOW };
        for (who, name) in ["Ann", "Bob"].into_iter().enumerate() {
            pair.act(who, |table, now| table.join(now, Applicant::Me(Line::lossy(name)), None));
        }
        pair
    }

    fn act<E: std::fmt::Debug>(
        &mut self,
        who: usize,
        action: impl FnOnce(&mut Table, Now) -> Result<(), E>,
    ) {
        self.now.steady = self.now.steady + Millis(1500);
        action(&mut self.tables[who], self.now).unwrap();
        for from in [who, 1 - who, who] {
            let entries = self.tables[from].ledger().entries().cloned().collect();
            self.tables[1 - from].import(self.now, entries);
        }
    }

    fn play(&mut self, moves: &str) {
        for text in moves.split(' ') {
            let who = usize::from(self.tables[0].my_turn().is_none());
            self.act(who, |table, now| table.play(now, Move { text, ply: None, confirmed: true }));
        }
    }

    fn propose(&mut self, wish: ProposalRequest, agrees: bool) {
        self.act(0, |table, now| table.propose(now, wish));
        self.act(1, |table, now| table.answer(now, table.unanswered()[0].proposal, agrees));
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        self.tables[0].ledger()
    }
}

/// The shortest game that has a result: one move, and a resignation.
pub(crate) fn shortest_game() -> Pair {
    let mut pair = Pair::start(offer(&Setup::standard("gnaqush", 2).unwrap()));
    pair.play("c1-c3");
    pair.act(1, |table, now| table.resign(now, None));
    pair
}

/// A game with agreements and chat, which Ann wins by the rules.
pub(crate) fn gnaqush() -> Pair {
    let mut offer = offer(&Setup::new("gnaqush", 2, [("nirvana", "1")]).unwrap());
    (offer.clock, offer.label) = ("10m+5s".parse().ok(), Some(Line::lossy("Club night, round 1")));
    let mut pair = Pair::start(offer);
    pair.play("c1-c2 g8-f7");
    pair.propose(ProposalRequest::Takeback(None), true);
    pair.play("c1-c3 g8-f7 c3-d4 f8-f6 d4-e5 f6-d4 e5-f6 f7-f8 f6-h8 h7-f7");
    pair.propose(ProposalRequest::Draw, false);
    pair.propose(ProposalRequest::Pause, true);
    pair.play("a1-e5 d4-f6 e5-g7 f6-e5 g7-h8@2 g7-h7 a1-c3 h6-g7 c3-d4 f8-h8 d4-h8");
    let text =
        Line::lossy("Well played! That was a {close} one, and I would like another go at it, Zoë");
    pair.act(1, |table, now| table.say(now, Line::lossy("Bob"), Audience::Table, text));
    pair
}

/// A game with an opening and drawn seats, which ends on time.
pub(crate) fn eye_of_ra() -> Pair {
    let mut offer = offer(&Setup::standard("eye-of-ra", 2).unwrap());
    (offer.clock, offer.seating) = ("30s/move".parse().ok(), Seating::Random);
    offer.opening =
        Some(Opening { continues: None, steps: vec![Step::Move("K4".parse().unwrap())] });
    let mut pair = Pair::start(offer);
    pair.play("K3 L4");
    pair.now.steady = pair.now.steady + Millis::seconds(60);
    pair.act(usize::from(pair.tables[0].my_turn().is_some()), Table::claim);
    pair
}

/// The fields and kinds of entry that those games leave out. They form no game.
pub(crate) fn rare_entries() -> Vec<Verified> {
    let (key, id) = (PlayerKey([3; 32]), EntryId([4; 32]));
    let head = Head { entry: id, departures: 2 };
    let steps = vec![Step::Move("K4".parse().unwrap()), Step::Leave(Seat(1))];
    let offer = Offer {
        kept_for: [(Seat(0), key)].into(),
        waiting_room: true,
        witnesses: vec![PlayerKey([5; 32])],
        public: true,
        opening: Some(Opening { continues: Some(GameId([6; 32])), steps }),
        ..offer(&Setup::standard("eye-of-ra", 3).unwrap())
    };
    let (name, commitment) = (Line::lossy("Bot"), SECRET.commitment());
    let bot = "easy".parse().ok();
    let join = Join { name, wish: Some(Seat(2)), bot, agent: Some(key), commitment, pass: None };
    let action = Action::Agreed { proposal: Proposal::Draw, consents: vec![id] };
    let chat = |speech| {
        Body::Chat(Box::new(Chat { ply: 300, number: 70_000, name: Line::lossy("Cy"), speech }))
    };
    let bodies = [
        Body::Join(Box::new(join)),
        Body::Withdraw(Withdraw { join: Some(id) }),
        Body::Decline(Stance { head, proposal: Proposal::Takeback(Head::at(id)) }),
        Body::Resign(head),
        Body::Seal(Seal { head, winners: Some(SeatSet::first(2)) }),
        Body::Link(Link { head, action, digest: Digest([7; 32]), spent_ms: Millis(1 << 33) }),
        chat(Speech::Watchers(Line::lossy("碁"))),
        chat(Speech::Team { keys: [(key, Blob(vec![1, 2]))].into(), text: Blob(vec![3]) }),
    ];
    let entries = bodies.map(|body| Verified::sign(&player(0), Some(GameId([8; 32])), body));
    [Verified::sign(&player(0), None, Body::Offer(Box::new(offer)))]
        .into_iter()
        .chain(entries)
        .collect()
}

pub(crate) fn contact(index: usize) -> Contact {
    // /ip4/192.0.2.1/tcp/4001
    Contact { key: player(index).key(), addresses: vec![Blob(vec![4, 192, 0, 2, 1, 6, 15, 161])] }
}

pub(crate) fn ticket(game: GameId) -> Ticket {
    Ticket { game, access: Access::Player(SECRET), issuer: contact(0), hubs: vec![contact(1)] }
}

pub(crate) fn requests_and_responses() -> (Vec<Request>, Vec<Response>) {
    let (game, topic, blob) = (GameId([1; 32]), Topic([2; 32]), Blob(vec![1, 2, 3]));
    let (half, name) = (Secret([3; 32]), Line::lossy("Ann"));
    let listing = Listing {
        id: game,
        host: player(0).key(),
        name: name.clone(),
        game: "gnaqush".parse().unwrap(),
        players: 3,
        free: 2,
        options: vec![("leap".parse().unwrap(), Line::lossy("on"))],
        clock: "3d/move".parse().ok(),
        label: Some(Line::lossy("Round 1")),
        follows: Some(GameId([4; 32])),
        ticket: Some(Ticket { access: Access::Watcher(half), ..ticket(game) }),
    };
    let requests = vec![
        Request::Sync(topic, blob.clone()),
        Request::Directory(topic, blob.clone()),
        Request::Lobby,
        Request::Announce(vec![listing.clone()]),
        Request::Knock { game, name, commitment: half.commitment() },
        Request::Knocking(game, half),
        Request::Challenge(Box::new(listing.clone())),
        Request::Decline(game),
        Request::Keep(Box::new(ticket(game))),
    ];
    let responses = vec![
        Response::Done,
        Response::Refused(Line::lossy("no such game")),
        Response::Private(blob),
        Response::Lobby(vec![listing]),
        Response::Nonce(half),
        Response::Wait,
        Response::Ticket(Box::new(ticket(game))),
    ];
    (requests, responses)
}
