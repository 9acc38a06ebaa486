//! The way from a key or a click to an action, and from the session to a frame. It does no I/O.

use std::time::Duration;

use benben_client::boards::{Gesture, Spot};
use benben_client::screens::{Route, stepped};
use benben_client::{Action as Shared, Effect as SharedEffect, Moment, Session};
use ratatui::Frame;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use crate::action::{Action, Effect};
use crate::canvas::{Canvas, Targets};
use crate::dialog::Dialog;
use crate::keys::{self, Binding, bind};
use crate::screens::{self, Shown};
use crate::selection::Selection;
use crate::{Look, chrome, remedies};

const COPIED: &str = "The ticket is copied. If your terminal does not allow that, hold Shift and \
                      select it in the waiting room, or run `benben ticket`.";

pub(crate) struct App {
    session: Session,
    look: Look,
    /// One for each screen that is open.
    selections: Vec<Selection>,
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
            session: Session::new(now, remedies::worded),
            look,
            selections: Vec::new(),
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
        self.session.set_time(now);
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// How soon the screen needs drawing again, if it does.
    pub(crate) fn wake_in(&self) -> Option<Duration> {
        self.session.wake_in().map(|time| Duration::from_millis(time.0))
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        let mut canvas = Canvas::new(frame.buffer_mut(), self.look);
        if let Some(shown) = self.shown()
            && let Some(frames) = chrome::frames(&mut canvas)
        {
            chrome::title_bar(&mut canvas, frames.title, shown.screen, shown.state);
            if let Some(key) = self.unbound_key {
                chrome::unbound_key(&mut canvas, frames.title, key);
            }
            shown.draw(&mut canvas, frames.body);
            match &self.dialog {
                Some(dialog) => dialog.draw(&mut canvas, frames.body, frames.keys),
                None => {
                    chrome::key_bar(&mut canvas, frames.keys, &shown.keys(), &self.common_keys())
                }
            }
            self.body = frames.body;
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
        match action {
            Action::Nothing => {}
            Action::All(actions) => actions.into_iter().for_each(|action| self.act(action)),
            Action::Shared(action) => {
                self.session.act(action);
                self.selections.resize_with(self.session.depth(), Selection::default);
                self.session.take_effects().into_iter().for_each(|effect| self.carry_out(effect));
            }
            Action::Help => self.dialog = Some(Dialog::help(self.keys())),
            Action::Dialog(dialog) => self.dialog = Some(*dialog),
            Action::Transcript => {
                self.act(self.shown().map(screens::transcript).unwrap_or_default())
            }
            Action::Dismiss => self.dialog = None,
            Action::Step(by) => self.select(|selected, count| stepped(selected, by, count)),
            Action::Select(index) => self.select(|_, _| index),
            Action::Paste(text) => {
                self.act(self.shown().map(|shown| shown.pasted(&text)).unwrap_or_default());
            }
            Action::Effect(effect) => self.effects.push(effect),
        }
    }

    fn carry_out(&mut self, effect: SharedEffect) {
        match effect {
            SharedEffect::Ask(request) => self.effects.push(Effect::Ask(request)),
            SharedEffect::Documents(call) => self.effects.push(Effect::Documents(call)),
            SharedEffect::Consult(question) => self.effects.push(Effect::Consult(question)),
            SharedEffect::Dialog(dialog) => self.dialog = Some(Dialog::from(*dialog)),
            SharedEffect::Share(ticket) => {
                self.act(Action::from(Shared::inform(COPIED)).then(Effect::Copy(ticket)));
            }
            SharedEffect::Bell => self.effects.push(Effect::Bell),
            SharedEffect::Shown { .. } => {
                self.dialog = None;
                if let Some(selection) = self.selections.last_mut() {
                    *selection = Selection::default();
                }
            }
            SharedEffect::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn shown(&self) -> Option<Shown<'_>> {
        let (screen, selection) = (self.session.screen()?, self.selections.last()?);
        Some(Shown { screen, state: self.session.state(), selection, look: self.look })
    }

    /// Chooses a row, given the one that is chosen and the number of rows.
    fn select(&mut self, choose: impl FnOnce(usize, usize) -> usize) {
        let rows = self.shown().map(Shown::rows).unwrap_or_default();
        if let Some(selection) = self.selections.last_mut() {
            *selection = Selection::at(choose(selection.index(&rows), rows.len()), &rows);
        }
    }

    fn common_keys(&self) -> [Binding; 2] {
        let leave = match self.session.depth() {
            1 => bind('q', "quit", Shared::Back),
            _ => bind('q', "back", Shared::Back).or(KeyCode::Esc),
        };
        [bind('?', "all keys", Action::Help).or(KeyCode::F(1)), leave]
    }

    fn keys(&self) -> Vec<Binding> {
        let own = self.shown().map(Shown::keys).unwrap_or_default();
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
        self.session.clear_notice();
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
            Some(Action::Shared(Shared::Board(Gesture::Click(spot)))) => Some(spot),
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
