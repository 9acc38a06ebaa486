//! What one author, or a crowd of strangers, can make a daemon hold.

use benben_protocol::entry::{
    Audience, Body, Chat, EntryError, Head, Join, Opening, Secret, Signed, Speech, Start, Step,
    Verified,
};
use benben_protocol::table::{Offence, ProposalRequest, Refused, Table};
use benben_protocol::{EntryId, Identity, Invalid, Ledger, OfferError, Text, limits};
use benben_simulator::Dice;

use crate::game::{GNAQUSH, Game, Plan, name};

fn stranger(number: usize) -> Identity {
    Identity::from_secret(&Dice::new(1000 + number as u64).bytes())
}

fn message(number: usize) -> Body {
    let speech = Speech::Table(Text::lossy("hi"));
    Body::Chat(Box::new(Chat { ply: 0, number: number as u32, name: name(5), speech }))
}

impl Game {
    /// A daemon never drops its own entries, so the quotas show best in a ledger with no owner.
    fn as_outsider(&self) -> Ledger {
        Ledger::from_entries(self.held(0).entries().cloned().collect(), None).unwrap()
    }

    fn import(&mut self, who: usize, entries: impl Iterator<Item = Verified>) {
        self.at(who, |table, now| table.import(now, entries.collect()));
    }
}

#[test]
fn a_flood_of_links_is_cut_alike_in_any_order_and_blamed() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    let links = game.forks(0, 12);
    game.crash(0);
    game.strand(2, 1);
    for (forwards, backwards) in links.iter().zip(links.iter().rev()) {
        game.slip(0, 1, forwards);
        game.slip(0, 2, backwards);
    }
    assert_eq!(game.count(1, "link"), limits::ENTRIES_PER_HEAD);
    assert!(game.held(1).entries().eq(game.held(2).entries()));
    assert!(game.has_banned(1, 0, &Offence::Flood));
    game.strand(2, 0);
    game.advance(2);
}

#[test]
fn a_dropped_branch_is_kept_only_near_the_walk() {
    let played = |first: usize| {
        let mut game = Plan::new(GNAQUSH, 2).start();
        game.play(0, &game.choices(0)[first]).unwrap();
        game.advance(2 * limits::ENTRIES_OFF_WALK + 10);
        game.as_outsider()
    };
    let mut merged = played(0);
    let length = merged.entries().len();
    let report = merged.extend(played(1).entries().cloned());
    assert!(report.evicted > 0);
    assert_eq!(merged.entries().len(), length + 1 + 2 * limits::ENTRIES_OFF_WALK);
}

#[test]
fn strangers_cannot_crowd_out_those_with_a_ticket() {
    let mut game = Plan::new(GNAQUSH, 2).open();
    let id = game.held(0).id();
    let commitment = Secret([1; 32]).commitment();
    let join = Join { name: name(5), wish: None, bot: None, agent: None, commitment, pass: None };
    let body = Body::Join(Box::new(join));
    game.import(
        0,
        (0..100).map(|number| Verified::sign(&stranger(number), Some(id), body.clone())),
    );
    assert_eq!(game.count(1, "join"), limits::JOINS_WITHOUT_PASS);
    (0..2).for_each(|who| game.join(who, None).unwrap());
    game.advance(1);
}

#[test]
fn one_key_can_join_only_so_often() {
    let mut game = Plan::new(GNAQUSH, 2).open();
    for _ in 0..limits::JOINS_PER_KEY {
        game.join(1, None).unwrap();
        game.at(1, Table::leave).unwrap();
    }
    assert_eq!(game.join(1, None), Err(Refused::TooManyJoins));
}

#[test]
fn chat_is_capped_for_each_player_and_for_the_watchers_together() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).start();
    let id = Some(game.held(0).id());
    let by = |identity: Identity| move |number| Verified::sign(&identity, id, message(number));
    let mut ledger = game.as_outsider();
    ledger.extend((0..limits::CHATS + 5).map(by(game.identity(0).clone())));
    assert_eq!(ledger.chat().len(), limits::CHATS);
    for watcher in 0..6 {
        ledger.extend((0..limits::CHATS_PER_WATCHER + 5).map(by(stranger(watcher))));
        let expected = limits::CHATS.min((watcher + 1) * limits::CHATS_PER_WATCHER);
        assert_eq!(ledger.chat().len(), limits::CHATS + expected);
    }
    game.import(0, ledger.entries().cloned());
    assert_eq!(game.say(0, Audience::Table, "more"), Err(Refused::ChatFull));
    assert_eq!(game.say(2, Audience::Table, "more"), Err(Refused::ChatFull));
    assert_eq!(game.say(1, Audience::Table, "my first"), Ok(()));
    game.advance(1);
}

#[test]
fn takebacks_and_proposals_are_capped() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.advance(6);
    (0..limits::ENTRIES_PER_HEAD as u32)
        .for_each(|ply| game.propose(0, ProposalRequest::Takeback(Some(ply))).unwrap());
    assert_eq!(game.propose(0, ProposalRequest::Draw), Err(Refused::TooManyProposals));
    for _ in 0..limits::TAKEBACKS {
        game.advance(1);
        game.propose(0, ProposalRequest::Takeback(None)).unwrap();
        game.answer(1, true);
    }
    assert_eq!(
        game.propose(0, ProposalRequest::Takeback(None)),
        Err(Invalid::TooManyTakebacks.into())
    );
}

#[test]
fn orphans_are_not_stored_and_do_not_hold_up_the_game() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    let (before, mut dice) = (game.held(0).entries().len(), Dice::new(0));
    for _ in 0..2 * limits::ORPHANS {
        let orphan = game.sign(1, Body::Resign(Head::at(EntryId(dice.bytes()))));
        game.forge(1, 0, &orphan);
    }
    game.pause();
    assert_eq!(game.held(0).entries().len(), before);
    game.advance(2);
}

#[test]
fn an_entry_past_its_size_is_refused() {
    let game = Plan::new(GNAQUSH, 2).host();
    let start = game.sign(0, Body::Start(Start { joins: vec![Some(EntryId([0; 32])); 200] }));
    assert_eq!(Signed::clone(&start).verify(), Err(EntryError::TooLarge));
    assert_eq!(Signed::from_bytes(&vec![0; limits::OFFER_BYTES + 1]), Err(EntryError::TooLarge));
}

#[test]
fn an_offer_that_nobody_could_play_is_refused() {
    let refusal = |plan: Plan| {
        let offer = Verified::sign(&stranger(0), None, Body::Offer(Box::new(plan.offer)));
        Ledger::new(offer).unwrap_err()
    };
    let plan = || Plan::new(GNAQUSH, 2);
    assert_eq!(refusal(plan().witness(0).witness(0)), OfferError::Witnesses);
    let shouted = plan().terms(|offer, _| offer.game = "GNAQUSH".parse().unwrap());
    assert_eq!(refusal(shouted), OfferError::Spelling);
    let newer = plan().terms(|offer, _| offer.rules = 2);
    assert_eq!(refusal(newer), OfferError::Rules { offered: 2, known: 1 });
    let steps = ["c1-c3", "c3-c4"].map(|text| Step::Move(text.parse().unwrap())).into();
    let twice = plan().terms(|offer, _| offer.opening = Some(Opening { continues: None, steps }));
    assert!(matches!(refusal(twice), OfferError::Opening { step: 2, .. }));
}
