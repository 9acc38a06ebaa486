//! The screens that are open, and the way from a key or a click to an action. It does no I/O.

use std::time::Duration;

use benben_api::Event as DaemonEvent;
use ratatui::Frame;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use crate::action::{Action, Effect};
use crate::boards::{Gesture, Spot};
use crate::canvas::{Canvas, Targets};
use crate::dialog::Dialog;
use crate::keys::{self, Binding, bind};
use crate::screens::{Route, Screen};
use crate::state::{DaemonState, Moment, Update};
use crate::{Look, chrome, naming};

pub(crate) struct App {
    state: DaemonState,
    /// The last one is in view.
    screens: Vec<Box<dyn Screen>>,
    dialog: Option<Dialog>,
    /// Where the screen was in the last frame, and what could be clicked.
    body: Rect,
    targets: Targets,
    /// Where on a board the mouse button went down.
    grabbed: Option<Spot>,
    /// The last key, if it did nothing.
    unbound_key: Option<KeyCode>,
    effects: Vec<Effect>,
}

impl App {
    pub(crate) fn new(route: Route, look: Look, now: Moment) -> Self {
        let mut app = Self {
            state: DaemonState::new(look, now),
            screens: Vec::new(),
            dialog: None,
            body: Rect::ZERO,
            targets: Targets::default(),
            grabbed: None,
            unbound_key: None,
            effects: Vec::new(),
        };
        app.act(route.into());
        app
    }

    pub(crate) fn set_time(&mut self, now: Moment) {
        self.state.now = now;
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// How soon the screen needs [`Action::Wake`], if it does.
    pub(crate) fn wake_in(&self) -> Option<Duration> {
        self.screens.last()?.wake_in(&self.state)
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        let mut canvas = Canvas::new(frame.buffer_mut(), self.state.look);
        if let Some(screen) = self.screens.last()
            && let Some(frames) = chrome::frames(&mut canvas)
        {
            chrome::title_bar(&mut canvas, frames.title, &screen.title(&self.state), &self.state);
            if let Some(key) = self.unbound_key {
                chrome::unbound_key(&mut canvas, frames.title, key);
            }
            self.body = frames.body;
            screen.draw(&self.state, &mut canvas, frames.body);
            match &self.dialog {
                Some(dialog) => dialog.draw(&mut canvas, frames.body, frames.keys),
                None => {
                    let (own, common) = (screen.keys(&self.state), self.common_keys());
                    chrome::key_bar(&mut canvas, frames.keys, &own, &common);
                }
            }
        }
        let caret = canvas.caret;
        self.targets = canvas.finish();
        if let Some(caret) = caret {
            frame.set_cursor_position(caret);
        }
    }

    pub(crate) fn handle(&mut self, event: &Event) {
        let action = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(*key),
            Event::Mouse(mouse) => self.point(*mouse),
            Event::Paste(text) => match &mut self.dialog {
                Some(dialog) => return dialog.paste(text),
                None => Action::Paste(text.clone()),
            },
            _ => return,
        };
        self.act(action);
    }

    pub(crate) fn act(&mut self, action: Action) {
        if let Some(profile) = &self.state.profile
            && !profile.chosen
            && naming::is_shown_by(&action)
        {
            let prompt = naming::prompt(Some(profile.name.clone()), action);
            return self.act(Action::inform("What name should other players see?").then(prompt));
        }
        match action {
            Action::Nothing => {}
            Action::All(actions) => actions.into_iter().for_each(|action| self.act(action)),
            Action::Open(route) => self.open(route, 0),
            Action::Replace(route) => self.open(route, 1),
            Action::Back => {
                self.screens.pop();
                self.refresh();
            }
            Action::Help => self.dialog = Some(Dialog::help(self.keys())),
            Action::Dialog(dialog) => self.dialog = Some(*dialog),
            Action::Dismiss => self.dialog = None,
            Action::Say(notice) => self.state.notice = Some(notice),
            Action::Apply(update) => self.apply(*update),
            Action::Effect(effect) => self.effects.push(effect),
            action => {
                let next = self.screens.last_mut().map(|screen| screen.act(&self.state, action));
                self.act(next.unwrap_or_default());
            }
        }
    }

    /// Shows a screen in place of the last `replaced`. Home is always the only one open.
    fn open(&mut self, route: Route, replaced: usize) {
        let kept = if matches!(route, Route::Home) { 0 } else { self.screens.len() };
        match route.open() {
            Ok(screen) => {
                let first = screen.opened();
                self.screens.truncate(kept.saturating_sub(replaced));
                self.screens.push(screen);
                (self.dialog, self.state.notice) = (None, None);
                self.refresh();
                self.act(first);
            }
            Err(failure) if self.screens.is_empty() => {
                self.act(Action::Open(Route::Home).then(Action::refuse(failure)));
            }
            Err(failure) => self.act(Action::refuse(failure)),
        }
    }

    /// Has the screen in view ask for what it shows, or quits if there is none.
    fn refresh(&mut self) {
        let needs = self.screens.last_mut().map(|screen| {
            screen.sync(&self.state);
            screen.needs().then(screen.listings())
        });
        self.act(needs.unwrap_or(Effect::Quit.into()));
    }

    fn apply(&mut self, update: Update) {
        use DaemonEvent::{Challenge, Lobby, Notice, Ready};
        let is_new_daemon = matches!(update, Update::Event(Ready));
        let is_new_listing = matches!(update, Update::Event(Lobby | Challenge(_)));
        if matches!(update, Update::Event(Notice { .. } | Challenge(_))) {
            self.effects.push(Effect::Bell);
        }
        self.state.apply(update);
        let Some(screen) = self.screens.last_mut() else { return };
        screen.sync(&self.state);
        if let Some(route) = screen.redirect(&self.state) {
            self.act(Action::Replace(route));
        } else if is_new_daemon {
            self.refresh();
        } else if is_new_listing {
            let listings = screen.listings();
            self.act(listings);
        }
    }

    fn common_keys(&self) -> [Binding; 2] {
        let leave = match self.screens.len() {
            1 => bind('q', "quit", Action::Back),
            _ => bind('q', "back", Action::Back).or(KeyCode::Esc),
        };
        [bind('?', "all keys", Action::Help).or(KeyCode::F(1)), leave]
    }

    fn keys(&self) -> Vec<Binding> {
        let own = self.screens.last().map(|screen| screen.keys(&self.state)).unwrap_or_default();
        own.into_iter().chain(self.common_keys()).collect()
    }

    fn press(&mut self, mut key: KeyEvent) -> Action {
        // Windows reports AltGr, with which many layouts type `@` and `\`, as Ctrl and Alt.
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        if key.modifiers.contains(alt_gr) {
            key.modifiers.remove(alt_gr);
        }
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char('c') if is_control => return Effect::Quit.into(),
            KeyCode::Char('z') if is_control => return Effect::Suspend.into(),
            KeyCode::Char('l') if is_control => return Effect::Repaint.into(),
            _ => self.clear_messages(),
        }
        if let Some(dialog) = &mut self.dialog {
            return dialog.press(key, self.body);
        }
        match keys::lookup(self.keys(), key.code) {
            Some(action) if !is_control => action,
            _ => {
                self.unbound_key = Some(key.code);
                Action::Nothing
            }
        }
    }

    fn clear_messages(&mut self) {
        self.state.notice = None;
        self.unbound_key = None;
    }

    /// Turns the wheel, which does what an arrow does, and nothing where no arrow is bound.
    fn scroll(&mut self, arrow: KeyCode) -> Action {
        if self.dialog.is_none() && keys::lookup(self.keys(), arrow).is_none() {
            return Action::Nothing;
        }
        self.press(arrow.into())
    }

    fn point(&mut self, mouse: MouseEvent) -> Action {
        let target = self.targets.at(Position::new(mouse.column, mouse.row)).cloned();
        let spot = match target {
            Some(Action::Board(Gesture::Click(spot))) => Some(spot),
            _ => None,
        };
        match (mouse.kind, spot) {
            (MouseEventKind::Down(MouseButton::Left), _) => {
                self.clear_messages();
                self.grabbed = spot;
                target.unwrap_or_default()
            }
            (MouseEventKind::Up(MouseButton::Left), Some(spot))
                if self.grabbed.take().is_some_and(|grabbed| grabbed != spot) =>
            {
                Gesture::Drop(spot).into()
            }
            (MouseEventKind::Moved | MouseEventKind::Drag(_), Some(spot)) => {
                Gesture::Hover(spot).into()
            }
            (MouseEventKind::ScrollUp, _) => self.scroll(KeyCode::Up),
            (MouseEventKind::ScrollDown, _) => self.scroll(KeyCode::Down),
            _ => Action::Nothing,
        }
    }
}
