//! From a finger, a mouse or keys to gestures.

use benben_client::boards::{Board, Gesture, Spot};
use benben_client::screens::Screen;
use benben_client::screens::game::chat;
use benben_client::{Action, State};
use benben_rules::eye_of_ra::Point;
use benben_rules::gnaqush::Square;

use super::zoom::{Window, Zoom};
use crate::browser;

/// Something done on or to a board.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Down {
        spot: Spot,
        is_mouse: bool,
    },
    Up(Spot),
    /// A press and a release on one spot. A finger that scrolls the page makes none.
    Click(Spot),
    Over(Spot),
    Out,
    Key(Gesture),
    /// Places the stone that is aimed.
    Confirm,
    TogglePointing,
    Zoom(Window),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Device {
    Finger,
    Mouse,
    Keys,
}

/// How the player is handling the board.
pub(crate) struct Hand {
    device: Device,
    /// Whether the cursor is where they put it, and so worth showing.
    is_aiming: bool,
    /// Whether the next spot that they choose is shown to the others, and not played.
    is_pointing: bool,
    /// Where a drag began.
    grabbed: Option<Spot>,
    zoom: Zoom,
}

impl Hand {
    pub(crate) fn new(screen: Option<&Screen>) -> Self {
        let device =
            if browser::matches("(pointer: coarse)") { Device::Finger } else { Device::Mouse };
        let zoom = Zoom::new(!matches!(screen, Some(Screen::Review(_))));
        Self { device, is_aiming: false, is_pointing: false, grabbed: None, zoom }
    }

    pub(crate) fn is_pointing(&self) -> bool {
        self.is_pointing
    }

    pub(super) fn is_aiming(&self) -> bool {
        self.is_aiming
    }

    pub(super) fn is_touch(&self) -> bool {
        self.device == Device::Finger
    }

    pub(super) fn is_on_keys(&self) -> bool {
        self.device == Device::Keys
    }

    pub(super) fn zoom(&self) -> &Zoom {
        &self.zoom
    }

    /// Whether left and right step through a review, as they do until the cursor has been moved.
    pub(super) fn leaves_arrows(&self, screen: Option<&Screen>) -> bool {
        matches!(screen, Some(Screen::Review(review)) if !review.is_trying()) && !self.is_on_keys()
    }

    /// Takes in what was done, and gives what comes of it.
    pub(crate) fn take(&mut self, input: Input, screen: &Screen, state: &State) -> Action {
        let Some(board) = screen.field().map(|field| field.board()) else { return Action::Nothing };
        let can_drag = matches!(board, Board::Gnaqush(_)) && !self.is_pointing;
        match input {
            Input::Down { spot, is_mouse } => {
                self.device = if is_mouse { Device::Mouse } else { Device::Finger };
                self.grabbed = (is_mouse && can_drag).then_some(spot);
                if self.grabbed.is_some() {
                    return Gesture::Click(spot).into();
                }
            }
            Input::Up(spot) if self.grabbed.is_some_and(|grabbed| grabbed != spot) => {
                return Gesture::Drop(spot).into();
            }
            Input::Up(_) => {}
            Input::Click(spot) if self.is_pointing => {
                return self.point(name(board, spot), screen, state);
            }
            // The press has done it already.
            Input::Click(_) if self.grabbed.take().is_some() => {}
            Input::Click(spot) => return self.click(board, spot),
            Input::Over(spot) => {
                (self.device, self.is_aiming) = (Device::Mouse, true);
                return Gesture::Hover(spot).into();
            }
            Input::Out => (self.is_aiming, self.grabbed) = (false, None),
            Input::Key(Gesture::Pick) if self.is_pointing => {
                return self.point(Some(board.cursor_name()), screen, state);
            }
            Input::Key(gesture) => {
                let was_aiming = std::mem::replace(&mut self.is_aiming, true);
                self.device = Device::Keys;
                self.zoom.choose(Window::WHOLE, board);
                // Nothing is played at a cursor that could not be seen.
                if was_aiming || gesture != Gesture::Pick {
                    return gesture.into();
                }
            }
            Input::Confirm => {
                self.is_aiming = false;
                return Gesture::Pick.into();
            }
            Input::TogglePointing => self.is_pointing = !self.is_pointing,
            Input::Zoom(window) => self.zoom.choose(window, board),
        }
        Action::Nothing
    }

    fn click(&mut self, board: &Board, spot: Spot) -> Action {
        if let Board::EyeOfRa(board) = board
            && self.is_touch()
        {
            // A finger covers several points, so its first tap only aims.
            let is_aimed_at =
                self.is_aiming && Point::new(spot.column, spot.row) == Some(board.cursor());
            self.is_aiming = !is_aimed_at;
            if !is_aimed_at {
                return Gesture::Hover(spot).into();
            }
        }
        Gesture::Click(spot).into()
    }

    fn point(&mut self, spot: Option<String>, screen: &Screen, state: &State) -> Action {
        self.is_pointing = false;
        let Screen::Game(game) = screen else { return Action::Nothing };
        let Some((game, spot)) = game.context(state).zip(spot) else { return Action::Nothing };
        chat::say(game.view.id, chat::nearest(game), spot)
    }
}

fn name(board: &Board, Spot { column, row }: Spot) -> Option<String> {
    match board {
        Board::Gnaqush(_) => Square::new(column, row).map(|square| square.to_string()),
        Board::EyeOfRa(_) => Point::new(column, row).map(|point| point.to_string()),
    }
}
