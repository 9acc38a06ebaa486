//! What the node has said, which every screen draws from.

use std::collections::BTreeMap;

use benben_model::documents::Document;
use benben_model::view::{ChatLine, Friend, GameBrief, Offered, OpenGame, Profile};
use benben_model::{BoardView, Event, GameView, MailboxView, TournamentView, game_title, standing};
use benben_protocol::{GameId, Millis, PlayerKey, printable};
use benben_rules::Seat;

use crate::Documents;
use crate::led_review::Part;
use crate::screens::tournament;
use crate::words::sentence;

const ROUND_IS_READY: &str = "Your game in the event's new round is ready.";

/// Something learnt from the node.
#[derive(Clone)]
#[allow(missing_docs, reason = "the others are the replies of the calls of those names")]
pub enum Update {
    Event(Event),
    /// The stream of events has ended.
    Lost,
    Profile(Profile),
    /// The player's own key.
    Key(PlayerKey),
    Mailbox(MailboxView),
    /// The first game was an offer, and the second has taken its place.
    Replaced(GameId, GameId),
    Game(Box<GameView>),
    Games(Vec<GameBrief>),
    Tournament(Box<TournamentView>),
    Challenges(Vec<OpenGame>),
    Lobby(Vec<OpenGame>),
    Friends(Vec<Friend>),
    Chat(GameId, Vec<ChatLine>),
    Tickets(Offered),
    /// Documents, and the start of their names if they are all that have it.
    Documents(Option<String>, Vec<Document>),
}

/// How things stand with the node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    /// It has not answered yet.
    #[default]
    Untried,
    /// It answers.
    Up,
    /// It has stopped answering.
    Down,
}

/// Words that stay in view until the next key or click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// The words, safe to print.
    pub text: String,
    /// Whether something went wrong.
    pub is_warning: bool,
}

impl Notice {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: printable(&text.into()), is_warning: false }
    }

    pub(crate) fn warning(reason: impl std::fmt::Display) -> Self {
        Self { is_warning: true, ..Self::plain(sentence(&reason.to_string())) }
    }
}

/// The time, on the clock that never jumps and on the calendar's.
#[derive(Clone, Copy)]
pub struct Moment {
    /// Since any fixed moment.
    pub steady: Millis,
    /// Since 1970.
    pub wall: Millis,
}

struct Held {
    view: GameView,
    since: Millis,
    /// Whether it came on the present stream of events, so that no reply can be newer.
    is_streamed: bool,
}

/// What the node has said.
#[allow(missing_docs, reason = "their types say what they are")]
pub struct State {
    pub connection: Connection,
    pub now: Moment,
    pub notice: Option<Notice>,
    pub profile: Option<Profile>,
    pub key: Option<PlayerKey>,
    pub mailbox: Option<MailboxView>,
    pub briefs: Vec<GameBrief>,
    pub challenges: Vec<OpenGame>,
    pub lobby: Vec<OpenGame>,
    pub friends: Vec<Friend>,
    pub tickets: BTreeMap<GameId, Offered>,
    pub documents: Documents,
    pub(crate) part: Part,
    games: BTreeMap<GameId, Held>,
    /// Each with whether it came on the present stream of events.
    tournaments: BTreeMap<GameId, (TournamentView, bool)>,
    chats: BTreeMap<GameId, Vec<ChatLine>>,
    replacements: BTreeMap<GameId, GameId>,
}

impl State {
    pub(crate) fn new(now: Moment) -> Self {
        Self {
            connection: Connection::default(),
            now,
            notice: None,
            profile: None,
            key: None,
            mailbox: None,
            briefs: Vec::new(),
            challenges: Vec::new(),
            lobby: Vec::new(),
            friends: Vec::new(),
            tickets: BTreeMap::new(),
            documents: Documents::default(),
            part: Part::Alone,
            games: BTreeMap::new(),
            tournaments: BTreeMap::new(),
            chats: BTreeMap::new(),
            replacements: BTreeMap::new(),
        }
    }

    /// A game, once it has been described.
    pub fn game(&self, id: GameId) -> Option<&GameView> {
        self.games.get(&id).map(|held| &held.view)
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &GameView> {
        self.games.values().map(|held| &held.view)
    }

    /// An event, once it has been described.
    pub fn tournament(&self, id: GameId) -> Option<&TournamentView> {
        self.tournaments.get(&id).map(|(event, _)| event)
    }

    /// The events that have been.
    pub fn tournaments(&self) -> impl Iterator<Item = &TournamentView> {
        self.tournaments.values().map(|(event, _)| event)
    }

    /// The game that took the place of an offer, if one did.
    pub(crate) fn replacement(&self, id: GameId) -> Option<GameId> {
        self.replacements.get(&id).copied().or_else(|| standing::replacement(self.game(id)?))
    }

    /// What has been said at a game.
    pub fn chat(&self, id: GameId) -> &[ChatLine] {
        self.chats.get(&id).map_or(&[], Vec::as_slice)
    }

    /// A seat's time, counted down from when the node last gave it.
    pub fn time_left(&self, id: GameId, seat: Seat) -> Option<Millis> {
        let held = self.games.get(&id)?;
        let clocks = held.view.clocks.as_ref()?;
        let given = *clocks.remaining_ms.get(seat.index())?;
        let spent = self.now.steady - held.since;
        Some(if clocks.running == Some(seat) && !clocks.paused { given - spent } else { given })
    }

    /// The games that wait on this computer.
    pub fn waiting(&self) -> impl Iterator<Item = &GameBrief> {
        self.briefs.iter().filter(|brief| brief.waiting_on_me && !brief.archived)
    }

    pub(crate) fn apply(&mut self, update: Update) {
        match update {
            Update::Event(event) => self.apply_event(event),
            Update::Lost => {
                self.connection = Connection::Down;
                self.games.values_mut().for_each(|held| held.is_streamed = false);
                self.tournaments.values_mut().for_each(|(_, is_streamed)| *is_streamed = false);
            }
            Update::Game(view) if self.games.get(&view.id).is_some_and(|held| held.is_streamed) => {
            }
            Update::Game(view) => self.hold(*view, false),
            Update::Games(briefs) => {
                self.briefs = briefs;
                for held in self.games.values().filter(|held| held.is_streamed) {
                    revise(&mut self.briefs, &held.view, self.now.wall);
                }
            }
            Update::Tournament(event)
                if matches!(self.tournaments.get(&event.id), Some((_, true))) => {}
            Update::Tournament(event) => drop(self.tournaments.insert(event.id, (*event, false))),
            Update::Profile(profile) => self.profile = Some(profile),
            Update::Key(key) => self.key = Some(key),
            Update::Mailbox(mailbox) => self.mailbox = Some(mailbox),
            Update::Replaced(old, new) => drop(self.replacements.insert(old, new)),
            Update::Challenges(challenges) => self.challenges = challenges,
            Update::Lobby(lobby) => self.lobby = lobby,
            Update::Friends(friends) => self.friends = friends,
            Update::Chat(id, lines) => {
                let streamed = self.chats.insert(id, lines).unwrap_or_default();
                streamed.into_iter().for_each(|line| self.add_chat(line));
            }
            Update::Tickets(offered) => drop(self.tickets.insert(offered.id, offered)),
            Update::Documents(read, documents) => self.documents.take_in(read, documents),
        }
    }

    fn apply_event(&mut self, event: Event) {
        match event {
            Event::Ready => self.connection = Connection::Up,
            Event::Game(view) => {
                revise(&mut self.briefs, &view, self.now.wall);
                self.hold(*view, true);
            }
            Event::Tournament(event) => {
                // The challenge may have come first, and been taken for an ordinary one.
                let is_new = |board: &BoardView| tournament::of_game(self, board.id).is_none();
                if self.tournament(event.id).is_some() && event.my_board().is_some_and(is_new) {
                    self.notice = Some(Notice::plain(ROUND_IS_READY));
                }
                self.tournaments.insert(event.id, (*event, true));
            }
            Event::Chat(line) => self.add_chat(*line),
            Event::Challenge(offer) if tournament::of_game(self, offer.id).is_some() => {
                self.notice = Some(Notice::plain(ROUND_IS_READY));
            }
            Event::Challenge(offer) => {
                let game = game_title(offer.game.as_str());
                let words = format!("{} challenges you to {game}. Answer on Home.", offer.name);
                self.notice = Some(Notice::plain(words));
            }
            Event::Notice { message, .. } => self.notice = Some(Notice::warning(message)),
            _ => {}
        }
    }

    fn hold(&mut self, view: GameView, is_streamed: bool) {
        self.games.insert(view.id, Held { view, since: self.now.steady, is_streamed });
    }

    fn add_chat(&mut self, line: ChatLine) {
        let lines = self.chats.entry(line.id).or_default();
        if lines.iter().all(|held| held.entry != line.entry) {
            lines.push(line);
        }
    }
}

/// Brings a game's line up to date, in the place where it stands.
fn revise(briefs: &mut Vec<GameBrief>, view: &GameView, now: Millis) {
    match briefs.iter_mut().find(|brief| brief.id == view.id) {
        Some(brief) => {
            let has_moved = (brief.ply, brief.status) != (view.position.ply, view.position.status);
            let updated = if has_moved { now } else { brief.updated_ms };
            *brief = GameBrief { archived: brief.archived, ..GameBrief::of(view, updated) };
        }
        None => briefs.insert(0, GameBrief::of(view, now)),
    }
}
