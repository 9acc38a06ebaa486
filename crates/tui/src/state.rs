//! What the daemon has said, which every screen draws from.

use std::collections::BTreeMap;
use std::time::{Instant, SystemTime};

use benben_api::view::{ChatLine, Friend, GameBrief, Offered, OpenGame, Profile};
use benben_api::{Event, GameView};
use benben_model::standing;
use benben_protocol::{GameId, Millis, printable};
use benben_rules::Seat;

use crate::{Look, text};

/// Something learnt from the daemon.
#[derive(Clone)]
pub(crate) enum Update {
    Event(Event),
    /// The stream of events has ended.
    Lost,
    Profile(Profile),
    /// The first game was an offer, and the second has taken its place.
    Replaced(GameId, GameId),
    Game(Box<GameView>),
    Games(Vec<GameBrief>),
    Challenges(Vec<OpenGame>),
    Lobby(Vec<OpenGame>),
    Friends(Vec<Friend>),
    Chat(GameId, Vec<ChatLine>),
    Tickets(Offered),
}

/// How things stand with the daemon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ConnectionState {
    #[default]
    Untried,
    Up,
    Down,
}

/// Words that stay in view until the next key or click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_warning: bool,
}

impl Notice {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: printable(&text.into()), is_warning: false }
    }

    pub(crate) fn warning(reason: impl std::fmt::Display) -> Self {
        Self { is_warning: true, ..Self::plain(text::sentence(&reason.to_string())) }
    }
}

/// The time, on the clock that never jumps and on the calendar's.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) steady: Instant,
    pub(crate) wall: Millis,
}

impl Moment {
    pub(crate) fn now() -> Self {
        let wall = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().into();
        Self { steady: Instant::now(), wall }
    }
}

struct Held {
    view: GameView,
    since: Instant,
    /// Whether it came on the present stream of events, so that no reply can be newer.
    is_streamed: bool,
}

pub(crate) struct DaemonState {
    pub(crate) look: Look,
    pub(crate) connection: ConnectionState,
    pub(crate) now: Moment,
    pub(crate) notice: Option<Notice>,
    pub(crate) profile: Option<Profile>,
    pub(crate) briefs: Vec<GameBrief>,
    pub(crate) challenges: Vec<OpenGame>,
    pub(crate) lobby: Vec<OpenGame>,
    pub(crate) friends: Vec<Friend>,
    pub(crate) tickets: BTreeMap<GameId, Offered>,
    games: BTreeMap<GameId, Held>,
    chats: BTreeMap<GameId, Vec<ChatLine>>,
    replacements: BTreeMap<GameId, GameId>,
}

impl DaemonState {
    pub(crate) fn new(look: Look, now: Moment) -> Self {
        Self {
            look,
            connection: ConnectionState::default(),
            now,
            notice: None,
            profile: None,
            briefs: Vec::new(),
            challenges: Vec::new(),
            lobby: Vec::new(),
            friends: Vec::new(),
            tickets: BTreeMap::new(),
            games: BTreeMap::new(),
            chats: BTreeMap::new(),
            replacements: BTreeMap::new(),
        }
    }

    pub(crate) fn game(&self, id: GameId) -> Option<&GameView> {
        self.games.get(&id).map(|held| &held.view)
    }

    /// The game that took the place of an offer, if one did.
    pub(crate) fn replacement(&self, id: GameId) -> Option<GameId> {
        self.replacements.get(&id).copied().or_else(|| standing::replacement(self.game(id)?))
    }

    pub(crate) fn chat(&self, id: GameId) -> &[ChatLine] {
        self.chats.get(&id).map_or(&[], Vec::as_slice)
    }

    /// A seat's time, counted down from when the daemon last gave it.
    pub(crate) fn time_left(&self, id: GameId, seat: Seat) -> Option<Millis> {
        let held = self.games.get(&id)?;
        let clocks = held.view.clocks.as_ref()?;
        let given = *clocks.remaining_ms.get(seat.index())?;
        let spent = self.now.steady.saturating_duration_since(held.since).into();
        Some(if clocks.running == Some(seat) && !clocks.paused { given - spent } else { given })
    }

    /// The games that wait on this computer.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &GameBrief> {
        self.briefs.iter().filter(|brief| brief.waiting_on_me && !brief.archived)
    }

    pub(crate) fn apply(&mut self, update: Update) {
        match update {
            Update::Event(event) => self.apply_event(event),
            Update::Lost => {
                self.connection = ConnectionState::Down;
                self.games.values_mut().for_each(|held| held.is_streamed = false);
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
            Update::Profile(profile) => self.profile = Some(profile),
            Update::Replaced(old, new) => drop(self.replacements.insert(old, new)),
            Update::Challenges(challenges) => self.challenges = challenges,
            Update::Lobby(lobby) => self.lobby = lobby,
            Update::Friends(friends) => self.friends = friends,
            Update::Chat(id, lines) => {
                let streamed = self.chats.insert(id, lines).unwrap_or_default();
                streamed.into_iter().for_each(|line| self.add_chat(line));
            }
            Update::Tickets(offered) => drop(self.tickets.insert(offered.id, offered)),
        }
    }

    fn apply_event(&mut self, event: Event) {
        match event {
            Event::Ready => self.connection = ConnectionState::Up,
            Event::Game(view) => {
                revise(&mut self.briefs, &view, self.now.wall);
                self.hold(*view, true);
            }
            Event::Chat(line) => self.add_chat(*line),
            Event::Challenge(offer) => {
                let game = benben_api::game_title(offer.game.as_str());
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
