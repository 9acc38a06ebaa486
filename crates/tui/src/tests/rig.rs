//! An app on a terminal in memory, and games to show on it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use benben_api::{Event as DaemonEvent, GameView, PositionView};
use benben_client::screens::Route;
use benben_client::{Documents, Moment, Update};
use benben_model::documents::DocumentCall;
use benben_protocol::entry::{Body, Offer, Secret, Verified};
use benben_protocol::{EndedBy, Grade, Identity, Ledger, Millis, PlayerKey};
use benben_rules::{Position, Seat, SeatSet, Setup};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use serde_json::{Value, json};

use crate::Look;
use crate::action::{Action, Effect};
use crate::app::App;

pub(super) const COLOUR: Look = Look { ascii: false, colour: true, mouse: true };
pub(super) const NAMES: [&str; 5] = ["Ann", "Bo", "Cy", "Dee", "Eve"];

/// Black has one eye, at J6, and is about to enter the Eye.
pub(super) const CLIMB: &str = "K4 M4 K6 L5 J5 K3 J4 J3 L7 M6 J7 H4 H5 G4 K8 L6 H6 G5 H7 M7 K7 M8";
/// A stack of five on e5, whose lowest two are locked.
pub(super) const PILE: &str = "b1-b3 g8-g6 a2-c4 h7-f5 c1-c2 f8-f7 a3-c3 h6-f6 b2-d4 g7-e5 b3-d5 \
    f7-e6 c2-d3 f5-e4 d4-e5 e6-e5 d5-e5 g6-f5 c4-d5 f5-e5";
/// Black's group with eyes at J6 and L6 reaches the Eye.
pub(super) const WIN: &str = "K4 pass K5 pass J5 pass H5 pass H6 pass H7 pass J7 pass K7 pass K6 \
    pass L5 pass M5 pass M6 pass M7 pass L7 pass K8 pass K9";

pub(super) struct Rig {
    app: App,
    terminal: Terminal<TestBackend>,
    now: Moment,
    /// The documents that have been saved.
    pub(super) disk: BTreeMap<String, String>,
}

impl Rig {
    pub(super) fn new(route: Route) -> Self {
        Self::with(route, COLOUR)
    }

    pub(super) fn with(route: Route, look: Look) -> Self {
        let now = Moment { wall: Millis::seconds(1_000_000), steady: Millis::ZERO };
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        Self { app: App::new(route, look, now), terminal, now, disk: BTreeMap::new() }
    }

    pub(super) fn at(view: &GameView) -> Self {
        let mut rig = Self::new(Route::Game(view.id));
        rig.update(view).calls();
        rig
    }

    pub(super) fn act(&mut self, action: impl Into<Action>) -> &mut Self {
        self.app.act(action.into());
        self
    }

    pub(super) fn update(&mut self, view: &GameView) -> &mut Self {
        self.act(Update::Event(DaemonEvent::Game(Box::new(view.clone()))))
    }

    pub(super) fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self
    }

    pub(super) fn pass_time(&mut self, time: Duration) -> &mut Self {
        self.now.steady = self.now.steady + time.into();
        self.app.set_time(self.now);
        self
    }

    pub(super) fn wake_in(&self) -> Option<Duration> {
        self.app.wake_in()
    }

    pub(super) fn handle(&mut self, event: &Event) -> &mut Self {
        self.app.handle(event);
        self
    }

    /// Presses each character. Arrows stand for themselves, and `␛` for Esc.
    pub(super) fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '↑' => KeyCode::Up,
                '↓' => KeyCode::Down,
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '␛' => KeyCode::Esc,
                key => KeyCode::Char(key),
            };
            self.handle(&Event::Key(code.into()));
        }
        self
    }

    pub(super) fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.screen();
        self.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    /// Clicks the first place where `text` shows.
    #[track_caller]
    pub(super) fn click(&mut self, text: &str) -> &mut Self {
        let place = self.find(text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), place)
    }

    #[track_caller]
    pub(super) fn find(&mut self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        let within =
            |(line, row): (&str, u16)| Some((crate::text::width(&line[..line.find(text)?]), row));
        let found = screen.lines().zip(0..).find_map(within);
        found.unwrap_or_else(|| panic!("no {text:?} in\n{screen}"))
    }

    pub(super) fn buffer(&mut self) -> ratatui::buffer::Buffer {
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone()
    }

    pub(super) fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            for (cell, column) in cells.iter().zip(0..) {
                if crate::text::width(&line) <= column {
                    line.push_str(cell.symbol());
                }
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer.content.chunks(buffer.area.width.max(1).into()).map(line).collect()
    }

    #[track_caller]
    pub(super) fn sees(&mut self, text: &str) -> &mut Self {
        self.find(text);
        self
    }

    #[track_caller]
    pub(super) fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} is in\n{screen}");
        self
    }

    /// The calls made since this was last asked, as the daemon would read them.
    pub(super) fn calls(&mut self) -> Vec<Value> {
        let call = |effect| match effect {
            Effect::Ask(request) => Some(json!(request.call())),
            _ => None,
        };
        self.app.take_effects().into_iter().filter_map(call).collect()
    }

    /// Does the work of the coach and the disk, until there is none left.
    pub(super) fn settle(&mut self) -> &mut Self {
        let mut effects = VecDeque::from(self.app.take_effects());
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Consult(question) => {
                    let answer = question.answer();
                    self.act(question.answered(answer));
                }
                Effect::Documents(call) => {
                    if let DocumentCall::Write(name, text) = &call {
                        self.disk.insert(name.clone(), text.clone());
                    }
                    let all = self.disk.clone().into_iter();
                    let found = all.filter(|(name, _)| name.starts_with(call.name())).collect();
                    self.act(Documents::answered(call, Ok(found)));
                }
                _ => {}
            }
            effects.extend(self.app.take_effects());
        }
        self
    }

    /// Starts afresh with the same documents.
    pub(super) fn reopen(&mut self, route: Route) -> &mut Self {
        *self = Self { disk: self.disk.clone(), ..Self::new(route) };
        self.settle()
    }

    /// The move that the hint on the screen names.
    pub(super) fn hinted(&mut self) -> String {
        let screen = self.press("i").settle().sees(", which is marked").screen();
        let (before, _) = screen.split_once(", which is marked").unwrap();
        before.rsplit(' ').next().unwrap().to_owned()
    }

    /// The join that follows once the daemon has said that it needs no consent.
    #[track_caller]
    pub(super) fn join(&mut self) -> Value {
        self.answer("mailbox", &json!({ "needs_consent": false, "relays": [] })).call("join")
    }

    /// Answers the one call that was made, which must be of this kind.
    #[track_caller]
    pub(super) fn answer(&mut self, kind: &str, reply: &Value) -> &mut Self {
        let [Effect::Ask(request)] = &self.app.take_effects()[..] else { panic!("not one call") };
        assert_eq!(json!(request.call())["call"], kind);
        self.act(request.clone().answered(Ok(&reply.to_string())))
    }

    /// The one call that was made, which must be of this kind.
    #[track_caller]
    pub(super) fn call(&mut self, kind: &str) -> Value {
        let mut calls = self.calls();
        assert!(
            matches!(&calls[..], [call] if call["call"] == kind),
            "{calls:?}\n{}",
            self.screen()
        );
        calls.remove(0)
    }
}

pub(super) fn key(seat: u8) -> PlayerKey {
    Identity::from_secret(&[seat + 1; 32]).key()
}

/// A game after some moves, as the person in `seat` sees it. `terms` is the game, the number of
/// players and any options, with `clock=` among them.
pub(super) fn game(terms: &str, seat: u8, moves: &str) -> GameView {
    let words: Vec<_> = terms.split(' ').collect();
    let (clock, options): (Vec<_>, Vec<_>) =
        words.iter().filter_map(|word| word.split_once('=')).partition(|(key, _)| *key == "clock");
    let setup = Setup::new(words[0], words[1].parse().unwrap(), options).unwrap();
    let mut offer = Offer::new(&setup, NAMES[0].parse().unwrap(), Secret([7; 32])).unwrap();
    offer.clock = clock.first().map(|(_, spec)| spec.parse().unwrap());
    let entry =
        Verified::sign(&Identity::from_secret(&[1; 32]), None, Body::Offer(Box::new(offer)));
    let mut view = GameView::of(&Ledger::new(entry).unwrap());
    // The real id would change the snapshots whenever a game's description did.
    view.id = "ab".repeat(32).parse().unwrap();
    for (seated, name) in view.players.iter_mut().zip(NAMES) {
        (seated.name, seated.key) = (name.parse().ok(), Some(key(seated.seat.0)));
        seated.connected = true;
    }
    (view.my_seat, view.my_seats) = (Some(Seat(seat)), SeatSet::only(Seat(seat)));
    let mut position = setup.start();
    let play = |text| position.play(text).unwrap().parse().unwrap();
    view.moves = moves.split_whitespace().map(play).collect();
    settle(&mut view, &position);
    view
}

fn settle(view: &mut GameView, position: &Position) {
    view.position = PositionView::of(position, view.moves.len() as u32);
    view.waiting_on_me = position.to_move() == view.my_seat;
    if position.to_move().is_none() {
        (view.ended_by, view.grade) = (Some(EndedBy::Rules), Some(Grade::Proved));
        view.sealed_by = SeatSet::first(view.players.len() as u8);
    }
    if let Some(clocks) = &mut view.clocks {
        let initial = clocks.spec.parse::<benben_protocol::Clock>().unwrap().initial();
        (clocks.remaining_ms, clocks.running) =
            (vec![initial; view.players.len()], position.to_move());
    }
}

/// Something that the daemon might send.
pub(super) fn sent<T: for<'a> serde::Deserialize<'a>>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub(super) fn said(view: &GameView, seat: u8, audience: &str, text: &str) -> Update {
    Update::Event(DaemonEvent::Chat(sent(json!({
        "id": view.id, "entry": format!("{:064x}", text.len()), "ply": view.position.ply,
        "key": key(seat), "seat": seat, "name": NAMES[usize::from(seat)],
        "audience": audience, "text": text,
    }))))
}

pub(super) fn listing(
    byte: &str,
    game: &str,
    seat: u8,
    public: bool,
) -> benben_api::view::OpenGame {
    sent(json!({
        "id": byte.repeat(32), "game": game, "host": key(seat), "name": NAMES[usize::from(seat)],
        "players": 2, "free": 1, "options": {}, "public": public,
    }))
}
