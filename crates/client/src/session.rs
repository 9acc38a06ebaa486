//! The screens that are open, and the way from an action to its effects.

use benben_model::{Event, Failure};
use benben_protocol::Millis;

use crate::led_review::Attendance;
use crate::screens::{Route, Screen};
use crate::{Action, Effect, Moment, Notice, State, Update, naming};

/// Past this many screens, the oldest but the first is forgotten.
const DEEPEST: usize = 32;

/// One person's use of a node, through any face.
pub struct Session {
    state: State,
    /// The last one is in view.
    screens: Vec<Screen>,
    /// Says a failure's way out in the face's own terms.
    worded: fn(&Failure) -> &str,
    effects: Vec<Effect>,
    attendance: Attendance,
}

impl Session {
    /// A session with no screen yet.
    pub fn new(now: Moment, worded: fn(&Failure) -> &str) -> Self {
        let (screens, effects, attendance) = Default::default();
        Self { state: State::new(now), screens, worded, effects, attendance }
    }

    /// What the node has said.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The screen in view.
    pub fn screen(&self) -> Option<&Screen> {
        self.screens.last()
    }

    /// How many screens are open.
    pub fn depth(&self) -> usize {
        self.screens.len()
    }

    /// Sets the time at which the next actions happen.
    pub fn set_time(&mut self, now: Moment) {
        self.state.now = now;
    }

    /// Takes the notice out of view.
    pub fn clear_notice(&mut self) {
        self.state.notice = None;
    }

    /// What the face has yet to do.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// How soon the passing of time alone changes the screen.
    pub fn wake_in(&self) -> Option<Millis> {
        self.screen()?.wake_in(&self.state)
    }

    /// Does something, and all that follows from it.
    pub fn act(&mut self, action: Action) {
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
            Action::Open(route) => self.open(route, false),
            Action::Replace(route) => self.open(route, true),
            Action::Back => {
                self.screens.pop();
                // First, since closing the last screen ends the session.
                self.keep_step();
                self.refresh();
            }
            Action::Say(notice) => self.state.notice = Some(notice),
            Action::Fail(failure) => {
                self.state.notice = Some(Notice::warning((self.worded)(&failure)));
            }
            Action::Apply(update) => self.apply(*update),
            Action::TakePart(part) => {
                let next = self.attendance.take_part(&mut self.state, part);
                self.act(next);
            }
            Action::Effect(effect) => self.effects.push(effect),
            action => {
                let next = self.screens.last_mut().map(|screen| screen.act(&self.state, action));
                self.act(next.unwrap_or_default());
            }
        }
        self.keep_step();
    }

    fn keep_step(&mut self) {
        if let Some(next) = self.attendance.keep_step(&mut self.state, self.screens.last_mut()) {
            self.act(next);
        }
    }

    /// Home is always the only screen open.
    fn open(&mut self, route: Route, is_replacement: bool) {
        let kept = if matches!(route, Route::Home) { 0 } else { self.screens.len() };
        match Screen::open(route, &self.state) {
            Ok(screen) => {
                let first = screen.opened();
                self.screens.truncate(kept.saturating_sub(is_replacement.into()));
                if self.screens.len() == DEEPEST {
                    self.screens.remove(1);
                }
                self.screens.push(screen);
                self.state.notice = None;
                self.effects.push(Effect::Shown { is_replacement });
                self.refresh();
                self.act(first);
            }
            Err(failure) if self.screens.is_empty() => {
                self.act(Action::Replace(Route::Home).then(failure));
            }
            Err(failure) => self.act(failure.into()),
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
        let is_new_node = matches!(update, Update::Event(Event::Ready));
        let is_new_listing = matches!(update, Update::Event(Event::Lobby | Event::Challenge(_)));
        if matches!(update, Update::Event(Event::Notice { .. } | Event::Challenge(_))) {
            self.effects.push(Effect::Bell);
        }
        self.state.apply(update);
        let Some(screen) = self.screens.last_mut() else { return };
        screen.sync(&self.state);
        self.attendance.announce(&mut self.state, screen);
        if let Some(route) = screen.redirect(&self.state) {
            self.act(Action::Replace(route));
        } else if is_new_node {
            self.refresh();
        } else if is_new_listing {
            let listings = screen.listings();
            self.act(listings);
        }
    }
}
