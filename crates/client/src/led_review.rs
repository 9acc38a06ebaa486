//! Leading a review, and following one.
//!
//! Nobody follows without asking to, and whoever moves their own board has stepped away. So the
//! review's screen knows nothing of this: after each action, its board is compared with the last.

use benben_model::{GameView, LedReview, Showing, call};
use benben_protocol::entry::Step;
use benben_protocol::{GameId, PlayerKey, Word};

use crate::boards::Stance;
use crate::screens::{Review, Route, Screen};
use crate::{Action, Controls, Notice, Playfield, Request, State, Verb};

/// What a session does in the review that is on its screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    /// It goes its own way.
    #[default]
    Alone,
    /// Others can follow its board.
    Leading(GameId),
    /// It follows that key's board.
    Following(GameId, PlayerKey),
}

/// A session's part, and what keeps its board in step.
#[derive(Default)]
pub(crate) struct Attendance {
    /// The board as it was last sent or set.
    board: Option<Showing>,
    /// The slide that was last followed.
    followed: Option<Showing>,
    /// Whether the node has said that this session's lead stands.
    is_confirmed: bool,
    /// Each is told of once, however often its leader begins again.
    announced: Vec<(GameId, PlayerKey)>,
}

impl Attendance {
    pub(crate) fn take_part(&mut self, state: &mut State, part: Part) -> Action {
        (self.board, self.followed, self.is_confirmed) = (None, None, false);
        match std::mem::replace(&mut state.part, part) {
            Part::Leading(id) if part != Part::Leading(id) => stop(id),
            _ => Action::Nothing,
        }
    }

    /// What is due after any action, if anything is.
    pub(crate) fn keep_step(
        &mut self,
        state: &mut State,
        screen: Option<&mut Screen>,
    ) -> Option<Action> {
        let id = match state.part {
            Part::Alone => return None,
            Part::Leading(id) | Part::Following(id, _) => id,
        };
        let review = match screen {
            Some(Screen::Review(review)) if review.view().id == id => review,
            _ => return Some(Part::Alone.into()),
        };
        let led = state.game(id).and_then(|view| view.led_review.clone());
        match (state.part, led) {
            (Part::Following(_, key), Some(led)) if led.leader == key => {
                self.follow(state, review, led)
            }
            (Part::Following(..), None) => {
                Some(leave("The review is no longer led. The board is yours."))
            }
            (Part::Leading(_), Some(led)) if led.mine => {
                self.is_confirmed = true;
                self.lead(id, review)
            }
            // Until the node has answered, its word is of the time before.
            (Part::Leading(_), _) if !self.is_confirmed => self.lead(id, review),
            (_, Some(led)) => Some(leave(format!("{} has taken over the review.", led.name))),
            (_, None) => Some(leave("You no longer lead the review.")),
        }
    }

    fn lead(&mut self, id: GameId, review: &Review) -> Option<Action> {
        let board = review.showing();
        if self.board.as_ref() == Some(&board) {
            return None;
        }
        let lead = call::Lead {
            id: Some(id.to_string()),
            steps: board.steps,
            tried: board.tried.iter().map(ToString::to_string).collect(),
            comment: board.comment.as_ref().map(ToString::to_string),
            stop: false,
        };
        self.board = Some(board);
        Some(Request::unread(lead.into()).or_else(Part::Alone).into())
    }

    fn follow(&mut self, state: &mut State, review: &mut Review, led: LedReview) -> Option<Action> {
        let place = |review: &Review| Some(Showing { comment: None, ..review.showing() });
        if self.board.is_some() && self.board != place(review) {
            return Some(Part::Alone.into());
        }
        if self.followed.as_ref() != Some(&led.showing) {
            review.go_to(&led.showing);
            state.notice = remark(&led).map(Notice::plain);
            (self.board, self.followed) = (place(review), Some(led.showing));
        }
        None
    }

    /// Tells of a review that has begun, where the screen in view does not.
    pub(crate) fn announce(&mut self, state: &mut State, screen: &Screen) {
        let Some((view, led)) = state.games().find_map(|view| {
            let led = view.led_review.as_ref().filter(|led| !led.mine)?;
            (!self.announced.contains(&(view.id, led.leader))).then_some((view, led))
        }) else {
            return;
        };
        self.announced.push((view.id, led.leader));
        if state.notice.is_none() && subject(state, screen).is_none_or(|shown| shown.id != view.id)
        {
            let words = format!("{} Follow it from Home.", invitation(view, led));
            state.notice = Some(Notice::plain(words));
        }
    }
}

impl From<Part> for Action {
    fn from(part: Part) -> Self {
        Self::TakePart(part)
    }
}

fn stop(id: GameId) -> Action {
    Action::send(call::Lead { id: Some(id.to_string()), stop: true, ..Default::default() })
}

fn leave(why: impl Into<String>) -> Action {
    Action::from(Part::Alone).then(Action::inform(why))
}

fn invitation(view: &GameView, led: &LedReview) -> String {
    format!("{} leads a review of game {}.", led.name, view.id.short())
}

/// The game whose review a screen can lead or follow.
fn subject<'a>(state: &'a State, screen: &'a Screen) -> Option<&'a GameView> {
    match screen {
        Screen::Home => state.games().find(|view| view.led_review.is_some()),
        Screen::Game(game) => state.game(game.id()),
        // A game that is long over is in no event until its review begins.
        Screen::Review(review) => state.game(review.view().id).or(Some(review.view())),
        _ => None,
    }
}

/// Who leads, if anyone leads a review that the screen has to do with.
pub fn status(state: &State, screen: &Screen) -> Option<String> {
    let view = subject(state, screen)?;
    let led = view.led_review.as_ref()?;
    Some(match state.part {
        Part::Leading(_) => "You lead this review.".to_owned(),
        _ if led.mine => "You lead a review on another screen.".to_owned(),
        Part::Following(..) => format!("You follow {}.", led.name),
        Part::Alone if matches!(screen, Screen::Home) => invitation(view, led),
        Part::Alone => format!("{} leads a review.", led.name),
    })
}

/// What the screen can do about that.
pub fn controls(state: &State, screen: &Screen) -> Controls {
    let mut controls = Controls::default();
    let Some(view) = subject(state, screen) else { return controls };
    let (id, led) = (view.id, view.led_review.as_ref());
    let review = if let Screen::Review(review) = screen { Some(review) } else { None };
    // A review that was opened during the game lacks its end.
    let is_whole = review.is_some_and(|review| review.view().steps() == view.steps());
    match state.part {
        Part::Leading(_) => controls.add(Verb::StopLeading, Part::Alone),
        Part::Following(..) => controls.add(Verb::StepAway, Part::Alone),
        Part::Alone => {
            if let Some(led) = led {
                let route = || Route::Review(Box::new(view.clone()));
                let open = match review {
                    Some(_) if is_whole => Action::Nothing,
                    Some(_) => Action::Replace(route()),
                    None => Action::Open(route()),
                };
                controls.add(Verb::Follow, open.then(Part::Following(id, led.leader)));
            }
            if is_whole && view.may_lead && led.is_none_or(|led| led.mine || view.hosting) {
                controls.add(Verb::Lead, Part::Leading(id));
            }
        }
    }
    controls
}

/// Where in the game the leader's board is.
pub fn place(showing: &Showing) -> String {
    let tried: Vec<_> = showing.tried.iter().map(Word::as_str).collect();
    match tried[..] {
        [] => format!("Move {}", showing.steps),
        [.., _, _, _, _, _, last] => format!("Trying from move {}: … {last}", showing.steps),
        _ => format!("Trying from move {}: {}", showing.steps, tried.join(" ")),
    }
}

/// What the leader says of the board.
pub fn remark(led: &LedReview) -> Option<String> {
    Some(format!("{}: {}", led.name, led.showing.comment.as_ref()?))
}

/// The leader's board, for a screen that only shows.
pub fn board(view: &GameView, showing: &Showing) -> Option<Playfield> {
    let mut field = Playfield::new(view.setup().ok()?.start()).ok()?;
    let mut steps = view.steps();
    steps.truncate(showing.steps as usize);
    steps.extend(showing.tried.iter().copied().map(Step::Move));
    field.follow(&steps, |_| Stance::default());
    Some(field)
}
