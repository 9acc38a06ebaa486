//! Resigning, draws, takebacks and chat.

use benben_protocol::entry::{Audience, Proposal};
use benben_protocol::record::{self, Chat};
use benben_protocol::table::{Applicant, Delivery, Move, ProposalRequest, Refused};
use benben_protocol::{EndedBy, Grade, Invalid, Text};
use benben_rules::SeatSet;

use crate::game::{EYE, GNAQUSH, Game, Plan, name, seats};

impl Game {
    pub(crate) fn propose(&mut self, who: usize, wish: ProposalRequest) -> Result<(), Refused> {
        self.at(who, |table, now| table.propose(now, wish))
    }

    pub(crate) fn answer(&mut self, who: usize, agrees: bool) {
        let proposal = self.table(who).unwrap().unanswered()[0].proposal;
        self.at(who, |table, now| table.answer(now, proposal, agrees)).unwrap();
    }

    pub(crate) fn say(&mut self, who: usize, to: Audience, text: &str) -> Result<(), Refused> {
        self.at(who, |table, now| table.say(now, name(who), to, Text::lossy(text)))
    }

    fn heard(&self, who: usize) -> Vec<String> {
        let table = self.table(who).unwrap();
        let chat = table.ledger().chat().into_iter();
        chat.filter_map(|(entry, chat)| Some(table.read_chat(entry, chat)?.1.to_string())).collect()
    }
}

#[test]
fn a_player_may_resign_out_of_turn_and_the_others_play_on() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    game.resign(2).unwrap();
    assert_eq!(game.verdict(0).resigning, seats(&[2]));
    game.advance(3);
    assert_eq!(game.held(1).position().active(), seats(&[0, 1]));
    game.resign(0).unwrap();
    assert_eq!(game.result(2), Some((seats(&[1]), EndedBy::Resignation, Grade::Proved)));
    assert_eq!(game.verdict(0).sealed_by, seats(&[0, 1, 2]));
    assert!((0..3).all(|who| game.table(who).unwrap().is_settled()));
    assert_eq!(game.play(1, "pass"), Err(Refused::Over));
}

#[test]
fn a_draw_needs_everyone() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    game.propose(1, ProposalRequest::Draw).unwrap();
    game.answer(0, true);
    game.answer(2, false);
    assert_eq!(game.propose(1, ProposalRequest::Draw), Err(Refused::Declined));
    game.advance(1);
    game.propose(2, ProposalRequest::Draw).unwrap();
    game.answer(1, true);
    assert_eq!(game.result(1), None);
    game.answer(0, true);
    assert_eq!(game.result(2), Some((SeatSet::EMPTY, EndedBy::Agreement, Grade::Proved)));
}

#[test]
fn a_proposal_lapses_with_the_next_move() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    assert_eq!(game.propose(1, ProposalRequest::Pause), Err(Invalid::NoClock.into()));
    game.propose(1, ProposalRequest::Draw).unwrap();
    game.advance(1);
    let late = game.at(0, |table, now| table.answer(now, Proposal::Draw, true));
    assert_eq!(late, Err(Refused::NothingProposed));
}

#[test]
fn one_takeback_undoes_a_slip_and_whites_four_stones() {
    let mut game = Plan::new(EYE, 5).start();
    game.advance(3);
    let before = game.held(0).position().digest();
    game.advance(5);
    game.propose(3, ProposalRequest::Takeback(None)).unwrap();
    for who in [0, 1, 2, 4] {
        assert_eq!(game.table(who).unwrap().unanswered()[0].ply, Some(3));
        assert_eq!(game.verdict(who).ply, 8);
        game.answer(who, true);
    }
    assert!((0..5).all(|who| game.held(who).position().digest() == before));
    assert_eq!(game.held(4).moves().len(), 3);
    game.play(3, &game.choices(3)[1]).unwrap();
    assert_eq!(game.verdict(0).signed_twice, SeatSet::EMPTY);
}

#[test]
fn a_takeback_never_crosses_a_departure() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    assert_eq!(game.propose(0, ProposalRequest::Takeback(None)), Err(Refused::NothingToTakeBack));
    game.advance(1);
    game.resign(1).unwrap();
    assert_eq!(game.propose(0, ProposalRequest::Takeback(None)), Err(Refused::NothingToTakeBack));
}

#[test]
fn bots_agree() {
    let mut game = Plan::new(GNAQUSH, 2).open();
    game.join(1, None).unwrap();
    let bot = Applicant::Bot(name(5), "easy".parse().unwrap());
    game.at(0, |table, now| table.join(now, bot, None)).unwrap();
    game.advance(1);
    game.propose(1, ProposalRequest::Takeback(None)).unwrap();
    assert_eq!(game.verdict(1).ply, 0);
}

#[test]
fn a_retried_move_is_harmless_and_a_stale_one_is_refused() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    let choices = game.choices(0);
    let play = |game: &mut Game, text| {
        game.at(0, |table, now| table.play(now, Move { text, ply: Some(0), confirmed: false }))
    };
    play(&mut game, &choices[0]).unwrap();
    game.advance(1);
    assert_eq!(play(&mut game, &choices[0]), Ok(()));
    assert_eq!(play(&mut game, &choices[1]), Err(Refused::StalePly { asked: 0, ply: 2 }));
    assert_eq!(game.count(1, "link"), 2);
}

#[test]
fn a_move_is_known_to_be_local_then_at_a_hub_then_delivered() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).start();
    let delivery = |game: &Game| game.table(0).unwrap().delivery();
    game.use_hub(2);
    game.sleep(1);
    game.sleep(2);
    game.advance(1);
    assert_eq!(delivery(&game), Some(Delivery::Local));
    game.revive(2);
    game.pause();
    assert_eq!(delivery(&game), Some(Delivery::AtHub));
    game.sleep(0);
    game.revive(1);
    game.pause();
    assert_eq!(game.verdict(1).ply, 1);
    game.revive(0);
    game.pause();
    assert_eq!(delivery(&game), Some(Delivery::Delivered));
}

#[test]
fn each_message_reaches_only_its_audience() {
    let mut game = Plan::new(EYE, 3).extras(1).start();
    game.say(2, Audience::Table, "hello").unwrap();
    game.say(0, Audience::Team, "go north").unwrap();
    game.say(3, Audience::Watchers, "north is bad").unwrap();
    assert_eq!(game.say(2, Audience::Team, "alone"), Err(Refused::NoTeam));
    assert_eq!(game.heard(1), ["hello", "go north"]);
    assert_eq!(game.heard(2), ["hello"]);
    assert_eq!(game.heard(3), ["hello", "north is bad"]);
    game.resign(2).unwrap();
    assert_eq!(game.heard(2), ["hello", "north is bad"]);

    let is_plain = |bytes: Vec<u8>| bytes.windows(8).any(|window| window == b"go north");
    assert!(!game.held(2).entries().any(|entry| is_plain(entry.to_bytes())));
    let messages = |chat| record::write(game.held(0), chat).matches("{\"chat\"").count();
    assert_eq!([messages(Chat::Keep), messages(Chat::Omit)], [2, 0]);
}
