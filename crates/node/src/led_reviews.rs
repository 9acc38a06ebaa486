//! Reviews that one person leads and others follow.
//!
//! Each daemon holds a game's latest [`Slide`], and gives it to every peer of the game that lacks
//! it. One request to a peer is under way at a time, so a slow one skips to the latest. The leader
//! signs the slide afresh now and then, and a review whose leader has gone quiet lapses.

use std::collections::BTreeMap;

use benben_model::{Code, Failure, LedReview};
use benben_protocol::slide::{self, Showing, Slide};
use benben_protocol::table::Offence;
use benben_protocol::wire::{Request, Response};
use benben_protocol::{Blob, GameId, Identity, Millis, Now, PlayerKey, Status};

use crate::Priority;
use crate::game::Game;
use crate::games::Games;
use crate::listeners::Listeners;
use crate::outbox::{Outbox, UNKNOWN_GAME, refusal};
use crate::peers::Peers;
use crate::rate::{Allowance, Rate};
use crate::requests::RequestKind;

const RENEWAL: Millis = Millis::seconds(10);
const LAPSE: Millis = Millis::seconds(35);
const RETRY: Millis = Millis(500);
/// Each slide that is taken has the game shown again, and is passed on.
const SLIDES: Rate = Rate { burst: 40, interval: Millis(50) };
const MAX_GAMES: usize = 1024;

/// A slide could give away a move, so none is made, taken or shown while one can still be played.
fn is_reviewable(game: &Game) -> bool {
    let is_finished = game.status() == Status::Finished && game.table().contestable().is_none();
    is_finished && game.topic().is_some() && !game.meta().archived
}

/// Why a key cannot lead a review of a game, whoever else does.
fn check_leader(game: &Game, key: PlayerKey) -> Result<(), &'static str> {
    if game.meta().archived {
        Err("that game is archived; bring it back to lead a review of it")
    } else if game.topic().is_none() {
        Err("that game is played by file, so nobody could follow a review of it")
    } else if !is_reviewable(game) {
        Err("a review can be led once the game is over, since it would give moves away")
    } else if slide::leader_name(game.ledger(), key).is_none() {
        Err("only a game's host, its players and its witnesses can lead a review of it")
    } else {
        Ok(())
    }
}

/// What a peer has been sent.
#[derive(Debug, Default)]
struct Follower {
    has_slide: bool,
    is_asked: bool,
    /// It lacks the game, or is of release 1. It is left alone until it asks about the game.
    has_refused: bool,
    not_before: Millis,
}

/// One game's review, which may have ended.
#[derive(Debug, Default)]
struct Review {
    slide: Option<Slide>,
    /// When this node's slide is renewed, or another's lapses.
    due: Millis,
    /// The highest serial of each who has led, so that no old slide can be played again.
    serials: Vec<(PlayerKey, u64)>,
    taken: Allowance,
    followers: BTreeMap<PlayerKey, Follower>,
    send_at: Option<Millis>,
}

impl Review {
    /// Who leads now, and what they show.
    fn current(&self) -> Option<(PlayerKey, &Showing)> {
        let slide = self.slide.as_ref()?;
        Some((slide.leader, slide.showing.as_ref()?))
    }

    /// The leader, if it is someone other than `key`.
    fn rival(&self, key: PlayerKey) -> Option<PlayerKey> {
        self.current().map(|(leader, _)| leader).filter(|&leader| leader != key)
    }

    fn serial(&self, leader: PlayerKey) -> u64 {
        self.serials.iter().find(|(key, _)| *key == leader).map_or(0, |&(_, serial)| serial)
    }

    fn put(&mut self, slide: Slide, game: &mut Game, lasts: Millis, now: Millis) {
        if self.current() != slide.showing.as_ref().map(|showing| (slide.leader, showing)) {
            game.mark_changed();
        }
        if slide.showing.is_some() {
            game.keep_live();
        }
        self.serials.retain(|(key, _)| *key != slide.leader);
        self.serials.push((slide.leader, slide.serial));
        self.followers.values_mut().for_each(|follower| follower.has_slide = false);
        (self.slide, self.due, self.send_at) = (Some(slide), now + lasts, Some(now));
    }

    /// A serial is the time, so that it also rises across a restart.
    fn sign(&mut self, me: &Identity, game: &mut Game, showing: Option<Showing>, now: Now) {
        let serial = now.wall.0.max(self.serial(me.key()).saturating_add(1));
        self.put(Slide::sign(me, game.id(), serial, showing), game, RENEWAL, now.steady);
    }

    fn send(&mut self, id: GameId, context: &mut Context) {
        let Some(game) = context.games.get(id) else { return };
        let (Some(slide), Some(channel)) = (&self.slide, game.table().channel()) else { return };
        let (me, now) = (context.me.key(), context.now.steady);
        let request = Request::Slide(channel.topic(), slide.wrap(channel, me));
        let mut audience = Vec::from_iter(game.table().peers());
        if slide.leader == me {
            // Those who watched a game that is long over no longer compare it with anyone.
            audience.extend(context.peers.connected());
        }
        for peer in audience.into_iter().filter(|&peer| peer != slide.leader) {
            let follower = self.followers.entry(peer).or_default();
            if follower.has_slide || follower.is_asked || follower.has_refused {
                continue;
            }
            if now < follower.not_before {
                self.send_at = self.send_at.into_iter().chain([follower.not_before]).min();
            } else {
                (follower.has_slide, follower.is_asked) = (true, true);
                context.out.ask(peer, RequestKind::Slide(id), Priority::Urgent, &request);
            }
        }
    }
}

/// The rest of the node, as far as a review needs it.
pub(crate) struct Context<'a> {
    pub(crate) me: &'a Identity,
    pub(crate) now: Now,
    pub(crate) games: &'a mut Games,
    pub(crate) listeners: &'a Listeners,
    pub(crate) peers: &'a Peers,
    pub(crate) out: &'a mut Outbox,
}

#[derive(Debug, Default)]
pub(crate) struct LedReviews {
    reviews: BTreeMap<GameId, Review>,
}

impl LedReviews {
    pub(crate) fn may_lead(game: &Game, me: PlayerKey) -> bool {
        check_leader(game, me).is_ok()
    }

    pub(crate) fn view(&self, game: &Game, me: PlayerKey) -> Option<LedReview> {
        let (leader, showing) = self.reviews.get(&game.id())?.current()?;
        let name = slide::leader_name(game.ledger(), leader)?;
        is_reviewable(game).then(|| LedReview::new(leader, name, leader == me, showing.clone()))
    }

    /// Begins to lead, or shows something else. Only the host takes a review over.
    pub(crate) fn lead(
        &mut self,
        me: &Identity,
        game: &mut Game,
        showing: Showing,
        now: Now,
    ) -> Result<(), Failure> {
        check_leader(game, me.key()).map_err(|why| Failure::new(Code::REFUSED, why))?;
        if let Some(other) = self.view(game, me.key())
            && !other.mine
            && me.key() != game.ledger().host()
        {
            let message = format!("{} leads this review; ask them to stop first", other.name);
            return Err(Failure::new(Code::REFUSED, message));
        }
        self.reviews.entry(game.id()).or_default().sign(me, game, Some(showing), now);
        Ok(())
    }

    /// Ends the review, if this node leads it.
    pub(crate) fn stop(&mut self, me: &Identity, game: &mut Game, now: Now) {
        if let Some(review) = self.reviews.get_mut(&game.id())
            && review.current().is_some_and(|(leader, _)| leader == me.key())
        {
            review.sign(me, game, None, now);
        }
    }

    /// Takes a peer's slide. An honest peer passes on none that is forged.
    pub(crate) fn answer(
        &mut self,
        game: &mut Game,
        (me, from): (PlayerKey, PlayerKey),
        bytes: &Blob,
        now: Millis,
    ) -> Result<Response, Offence> {
        let opened = game.table().channel().map(|channel| Slide::unwrap(channel, from, bytes));
        let Some(Ok(slide)) = opened else { return Ok(refusal(UNKNOWN_GAME)) };
        let is_full = self.reviews.len() >= MAX_GAMES && !self.reviews.contains_key(&game.id());
        // A latecomer may have yet to fetch the game's end.
        if !is_reviewable(game) || is_full {
            return Ok(Response::Wait);
        }
        if check_leader(game, slide.leader).is_err() {
            return Ok(refusal("that key cannot lead a review of this game"));
        }
        let review = self.reviews.entry(game.id()).or_default();
        // Two who begin at once are ranked alike by every daemon.
        let rank = |key| (key != game.ledger().host(), key);
        let rival = review.rival(slide.leader);
        let gives_way = |rival| slide.showing.is_none() || rank(rival) < rank(slide.leader);
        let is_old = slide.leader == me || slide.serial <= review.serial(slide.leader);
        if is_old || rival.is_some_and(gives_way) {
            return Ok(Response::Done);
        }
        if !slide.is_sound(game.id()) {
            return Err(Offence::Garbled);
        }
        // One who floods must not keep the host from taking over.
        if rival.is_none() && !review.taken.take(SLIDES, now) {
            return Ok(Response::Wait);
        }
        review.put(slide, game, LAPSE, now);
        review.followers.entry(from).or_default().has_slide = true;
        Ok(Response::Done)
    }

    pub(crate) fn take_answer(
        &mut self,
        (id, from): (GameId, PlayerKey),
        response: Option<Response>,
        now: Millis,
    ) {
        let Some(review) = self.reviews.get_mut(&id) else { return };
        let Some(follower) = review.followers.get_mut(&from) else { return };
        follower.is_asked = false;
        match response {
            Some(Response::Done) => {}
            // If there has been news since it was asked, it has one more chance.
            Some(Response::Refused(_)) => follower.has_refused = follower.has_slide,
            _ => (follower.has_slide, follower.not_before) = (false, now + RETRY),
        }
        review.send_at = Some(now);
    }

    /// A peer asks about a game. It may be new to it, or have restarted.
    pub(crate) fn handle_question(&mut self, id: GameId, from: PlayerKey, now: Millis) {
        let Some(review) = self.reviews.get_mut(&id) else { return };
        if let Some(follower) = review.followers.get_mut(&from) {
            (follower.has_slide, follower.has_refused) = (false, false);
        }
        review.send_at = Some(now);
    }

    pub(crate) fn handle_connected(&mut self, now: Millis) {
        self.reviews.values_mut().for_each(|review| review.send_at = Some(now));
    }

    pub(crate) fn handle_disconnected(&mut self, peer: PlayerKey) {
        for review in self.reviews.values_mut() {
            review.followers.remove(&peer);
        }
    }

    pub(crate) fn forget(&mut self, id: GameId) {
        self.reviews.remove(&id);
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        let under_way = self.reviews.values().filter(|review| review.slide.is_some());
        under_way.flat_map(|review| review.send_at.into_iter().chain([review.due])).min()
    }

    /// Renews, lets lapse and sends what is due, and says whether anything was.
    pub(crate) fn handle_time(&mut self, mut context: Context) -> bool {
        let (me, now) = (context.me, context.now);
        if self.next_wake().is_none_or(|wake| now.steady < wake) {
            return false;
        }
        for (&id, review) in &mut self.reviews {
            if review.slide.is_some() && review.due <= now.steady {
                match (review.current(), context.games.get_mut(id)) {
                    (Some((leader, showing)), Some(game)) if leader == me.key() => {
                        // With no client left, nobody is there to lead.
                        let goes_on = is_reviewable(game) && context.listeners.any_follow(Some(id));
                        review.sign(me, game, goes_on.then(|| showing.clone()), now);
                    }
                    (_, game) => {
                        review.slide = None;
                        game.into_iter().for_each(Game::mark_changed);
                    }
                }
            }
            if review.send_at.take_if(|time| *time <= now.steady).is_some() {
                review.send(id, &mut context);
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::Name;
    use benben_protocol::table::Applicant;

    use super::*;
    use crate::fixtures::{at, config, identity, key, offered_game, route, sent};
    use crate::{ClientId, MemoryArchive, NetworkCommand};

    /// A node with a game that key 1 hosted, connected to key 3.
    struct Rig {
        me: Identity,
        id: GameId,
        reviews: LedReviews,
        games: Games,
        listeners: Listeners,
        peers: Peers,
    }

    impl Rig {
        fn new(me: u8) -> Self {
            let mut game = offered_game();
            game.table_mut().join(at(0), Applicant::Guest(Name::lossy("Bo")), None).unwrap();
            game.table_mut().resign(at(0), Some(benben_rules::Seat(0))).unwrap();
            let mut games = Games::load(identity(1), &mut MemoryArchive::default(), at(0)).unwrap();
            let (id, mut peers) = (game.id(), Peers::new(key(me), &config()));
            games.insert(game);
            peers.handle_connected(key(3), route());
            let (reviews, listeners) = Default::default();
            Self { me: identity(me), id, reviews, games, listeners, peers }
        }

        fn lead(&mut self, steps: u32) {
            let game = self.games.get_mut(self.id).unwrap();
            self.reviews.lead(&self.me, game, showing(steps), at(0)).unwrap();
        }

        /// Key 3 passes on a slide of the host's.
        fn hear(&mut self, serial: u64, second: u64) -> Response {
            let game = self.games.get_mut(self.id).unwrap();
            let slide = Slide::sign(&identity(1), self.id, serial, Some(showing(serial as u32)));
            let bytes = slide.wrap(game.table().channel().unwrap(), key(3));
            self.reviews.answer(game, (self.me.key(), key(3)), &bytes, at(second).steady).unwrap()
        }

        /// The steps of each slide that goes out at that time.
        fn sends(&mut self, second: u64) -> Vec<Option<u32>> {
            let (Self { me, games, listeners, peers, reviews, .. }, out) =
                (&mut *self, &mut Outbox::default());
            let context = Context { me, now: at(second), games, listeners, peers, out };
            reviews.handle_time(context);
            let channel = self.games.get(self.id).unwrap().table().channel().unwrap();
            let steps = |command| {
                let NetworkCommand::Request(.., bytes) = command else { panic!("{command:?}") };
                let Ok(Request::Slide(_, slide)) = Request::from_bytes(&bytes) else { panic!() };
                Some(Slide::unwrap(channel, self.me.key(), &slide).unwrap().showing?.steps)
            };
            sent(out).into_iter().map(steps).collect()
        }

        fn answer(&mut self, response: Response) {
            self.reviews.take_answer((self.id, key(3)), Some(response), Millis::ZERO);
        }

        fn shown(&self) -> Option<u32> {
            Some(self.reviews.view(self.games.get(self.id)?, self.me.key())?.showing.steps)
        }
    }

    fn showing(steps: u32) -> Showing {
        Showing { steps, ..Showing::default() }
    }

    #[test]
    fn a_slow_peer_skips_to_the_latest_slide() {
        let mut rig = Rig::new(1);
        let sends = [1, 2, 3].map(|steps| {
            rig.lead(steps);
            rig.sends(0)
        });
        assert_eq!(sends.concat(), [Some(1)]);
        rig.answer(Response::Done);
        assert_eq!(rig.sends(0), [Some(3)]);
    }

    #[test]
    fn a_peer_that_refuses_is_left_alone_until_it_asks_about_the_game() {
        let mut rig = Rig::new(1);
        rig.lead(1);
        rig.sends(0);
        rig.answer(refusal(UNKNOWN_GAME));
        rig.lead(2);
        assert_eq!(rig.sends(0), []);
        rig.reviews.handle_question(rig.id, key(3), Millis::ZERO);
        assert_eq!(rig.sends(0), [Some(2)]);
    }

    #[test]
    fn a_review_is_renewed_while_its_leader_has_a_client_and_then_ended() {
        let mut rig = Rig::new(1);
        rig.listeners.add(ClientId(1), None);
        rig.lead(1);
        for second in [0, 10] {
            assert_eq!(rig.sends(second), [Some(1)]);
            rig.answer(Response::Done);
        }
        rig.listeners.remove(ClientId(1));
        assert_eq!((rig.sends(20), rig.shown()), (vec![None], None));
        rig.sends(30);
        assert_eq!(rig.reviews.next_wake(), None);
    }

    #[test]
    fn a_review_lapses_and_no_old_slide_brings_it_back() {
        let mut rig = Rig::new(2);
        rig.hear(5, 0);
        rig.hear(4, 1);
        rig.sends(34);
        assert_eq!(rig.shown(), Some(5));
        rig.sends(35);
        rig.hear(5, 36);
        assert_eq!(rig.shown(), None);
    }

    #[test]
    fn a_flood_of_slides_must_wait() {
        let mut rig = Rig::new(2);
        let taken = (1..=100).filter(|&serial| rig.hear(serial, 0) == Response::Done).count();
        assert_eq!((taken, rig.shown()), (40, Some(40)));
        assert_eq!(rig.hear(101, 1), Response::Done);
    }
}
