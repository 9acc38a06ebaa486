//! The part of the page's address after `#`, which says what is in view.

use std::fmt;

use benben_client::practice::Set;
use benben_client::screens::Screen;
use benben_protocol::GameId;

/// A place that can be linked to, reloaded and gone back to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Home,
    NewGame,
    Resume(GameId),
    Knock(GameId),
    Game(GameId),
    Projector(GameId),
    Review(GameId),
    /// The record that was last opened in this tab.
    Record,
    Courses,
    Learn(String, Set),
    Tournament(GameId),
    /// An event, for a projector.
    Standings(GameId),
    Join(String),
    Invite,
    Friends,
    Settings,
}

impl Address {
    /// Reads a fragment. One that means nothing is Home.
    pub(crate) fn parse(fragment: &str) -> Self {
        let path = fragment.trim_start_matches(['#', '/']);
        let (kind, rest) = path.split_once('/').unwrap_or((path, ""));
        let game = |address: fn(GameId) -> Self| rest.parse().map_or(Self::Home, address);
        match kind {
            "new" => Self::NewGame,
            "resume" => game(Self::Resume),
            "knock" => game(Self::Knock),
            "game" => game(Self::Game),
            "projector" => game(Self::Projector),
            "review" => game(Self::Review),
            "record" => Self::Record,
            "learn" if rest.is_empty() => Self::Courses,
            "learn" => {
                let (game, name) = rest.split_once('/').unwrap_or((rest, ""));
                let set = Set::ALL.into_iter().find(|set| set.name() == name);
                Self::Learn(game.to_owned(), set.unwrap_or(Set::Lessons))
            }
            "event" => game(Self::Tournament),
            "standings" => game(Self::Standings),
            "join" => Self::Join(rest.to_owned()),
            "invite" => Self::Invite,
            "friends" => Self::Friends,
            "settings" => Self::Settings,
            _ => Self::Home,
        }
    }

    pub(crate) fn of(screen: &Screen) -> Self {
        match screen {
            Screen::Home => Self::Home,
            Screen::Form(form) => form.resumed().map_or(Self::NewGame, |old| Self::Resume(old.id)),
            Screen::Knock(knock) => Self::Knock(knock.offer().id),
            Screen::Game(game) => Self::Game(game.id()),
            Screen::Review(review) => Self::Review(review.view().id),
            Screen::Courses => Self::Courses,
            Screen::Learn(learn) => Self::Learn(learn.about().id.to_owned(), learn.set()),
            Screen::Tournament(id) => Self::Tournament(*id),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, rest): (_, &dyn fmt::Display) = match self {
            Self::Home => ("", &""),
            Self::NewGame => ("new", &""),
            Self::Resume(id) => ("resume/", id),
            Self::Knock(id) => ("knock/", id),
            Self::Game(id) => ("game/", id),
            Self::Projector(id) => ("projector/", id),
            Self::Review(id) => ("review/", id),
            Self::Record => ("record", &""),
            Self::Courses => ("learn", &""),
            Self::Learn(game, Set::Lessons) => ("learn/", game),
            Self::Learn(game, set) => return write!(f, "#/learn/{game}/{}", set.name()),
            Self::Tournament(id) => ("event/", id),
            Self::Standings(id) => ("standings/", id),
            Self::Join(ticket) => ("join/", ticket),
            Self::Invite => ("invite", &""),
            Self::Friends => ("friends", &""),
            Self::Settings => ("settings", &""),
        };
        write!(f, "#/{kind}{rest}")
    }
}
