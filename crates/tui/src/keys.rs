//! Keys and what they do. Dispatch, the key bar and the help all read the same list.

use ratatui::crossterm::event::KeyCode;

use crate::action::Action;

/// One entry in a screen's list of keys.
#[derive(Clone)]
pub(crate) struct Binding {
    /// What to call the key.
    pub(crate) name: String,
    pub(crate) label: String,
    /// What a click on the entry does. A group of keys has no one action.
    pub(crate) click: Option<Action>,
    keys: Vec<(KeyCode, Action)>,
}

/// Binds a character.
pub(crate) fn bind(key: char, label: impl Into<String>, action: impl Into<Action>) -> Binding {
    Binding::new(KeyCode::Char(key), label, action)
}

/// Binds Enter, and the space bar with it.
pub(crate) fn enter(label: impl Into<String>, action: impl Into<Action>) -> Binding {
    Binding::new(KeyCode::Enter, label, action).or(KeyCode::Char(' '))
}

/// Binds the up and down arrows to a step of -1 or 1.
pub(crate) fn up_down<A: Into<Action>>(label: &str, step: impl Fn(isize) -> A) -> Binding {
    let keys = [(KeyCode::Up, 'k', -1), (KeyCode::Down, 'j', 1)];
    let pages = [(KeyCode::PageUp, -10), (KeyCode::PageDown, 10)];
    let mut binding = Binding::arrows("↑↓", label, keys, &step);
    binding.keys.extend(pages.map(|(key, by)| (key, step(by).into())));
    binding
}

/// Binds the left and right arrows to a step of -1 or 1.
pub(crate) fn left_right<A: Into<Action>>(label: &str, step: impl Fn(isize) -> A) -> Binding {
    Binding::arrows("←→", label, [(KeyCode::Left, 'h', -1), (KeyCode::Right, 'l', 1)], step)
}

/// What a key does. The first binding that has it wins.
pub(crate) fn lookup(bindings: Vec<Binding>, key: KeyCode) -> Option<Action> {
    let mut keys = bindings.into_iter().flat_map(|binding| binding.keys);
    keys.find(|(bound, _)| *bound == key).map(|(_, action)| action)
}

/// What to say of a key that does nothing.
pub(crate) fn why_unbound(key: KeyCode) -> &'static str {
    match key {
        KeyCode::Char(letter) if !letter.is_ascii() => "Switch your keyboard to a Latin layout.",
        _ => "That key does nothing here.",
    }
}

impl Binding {
    pub(crate) fn new(key: KeyCode, label: impl Into<String>, action: impl Into<Action>) -> Self {
        let action = action.into();
        // Not `Display`, which names some keys differently on each system.
        let name = match key {
            KeyCode::Char(key) => key.to_string(),
            key => format!("{key:?}"),
        };
        Self { name, label: label.into(), click: Some(action.clone()), keys: vec![(key, action)] }
    }

    /// A group of arrows, each with the letter that vi gives it.
    pub(crate) fn arrows<T: Copy, A: Into<Action>>(
        name: &str,
        label: &str,
        keys: impl IntoIterator<Item = (KeyCode, char, T)>,
        step: impl Fn(T) -> A,
    ) -> Self {
        let both = |(arrow, letter, by)| [arrow, KeyCode::Char(letter)].map(|key| (key, by));
        let keys = keys.into_iter().flat_map(both).map(|(key, by)| (key, step(by).into()));
        Self { name: name.to_owned(), label: label.to_owned(), click: None, keys: keys.collect() }
    }

    /// The same binding, with a second key that the bar does not show.
    pub(crate) fn or(mut self, key: KeyCode) -> Self {
        self.keys.extend(self.click.clone().map(|action| (key, action)));
        self
    }
}
