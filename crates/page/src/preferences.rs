//! How this browser's user likes the page.

use gloo_utils::{document_element, window};

const SOUND_KEY: &str = "benben.sound";
const THEME_KEY: &str = "benben.theme";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Theme {
    System,
    Light,
    Dark,
}

impl Theme {
    pub(crate) const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::System => "automatic",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

/// A change to one of them.
#[derive(Clone, Copy)]
pub(crate) enum Preference {
    Sound(bool),
    Theme(Theme),
}

#[derive(Clone, Copy)]
pub(crate) struct Preferences {
    pub(crate) has_sound: bool,
    pub(crate) theme: Theme,
}

impl Preferences {
    pub(crate) fn load() -> Self {
        let stored = |key| window().local_storage().ok()??.get_item(key).ok()?;
        let name = stored(THEME_KEY).unwrap_or_default();
        let theme = Theme::ALL.into_iter().find(|theme| theme.name() == name);
        let has_sound = stored(SOUND_KEY).is_none_or(|value| value != "off");
        let preferences = Self { has_sound, theme: theme.unwrap_or(Theme::System) };
        preferences.apply();
        preferences
    }

    /// Where the browser will not store it, it lasts as long as the page.
    pub(crate) fn set(&mut self, preference: Preference) {
        let (key, value) = match preference {
            Preference::Sound(has_sound) => {
                self.has_sound = has_sound;
                (SOUND_KEY, if has_sound { "on" } else { "off" })
            }
            Preference::Theme(theme) => {
                self.theme = theme;
                (THEME_KEY, theme.name())
            }
        };
        if let Ok(Some(storage)) = window().local_storage() {
            let _ = storage.set_item(key, value);
        }
        self.apply();
    }

    fn apply(self) {
        let _ = document_element().set_attribute("data-theme", self.theme.name());
    }
}
