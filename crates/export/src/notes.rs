//! A reviewer's comments and variations.

use std::collections::BTreeMap;

use benben_protocol::{GameId, Line, Word};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What a reviewer says of one position.
pub type Comment = Line<2000>;

/// A position in a game or in one of its variations.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// How many of the game's moves and departures lead to it.
    pub steps: usize,
    /// The other moves that follow those.
    pub tried: Vec<Word>,
}

impl Place {
    fn leads_to(&self, other: &Self) -> bool {
        self.steps == other.steps && other.tried.starts_with(&self.tried)
    }
}

/// The places that a reviewer has saved, some with a comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Notes(BTreeMap<Place, Option<Comment>>);

impl Notes {
    /// The name of the document that holds a game's notes.
    pub fn document(game: GameId) -> String {
        format!("review-{game}")
    }

    /// Whether nothing is saved.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is said of a place.
    pub fn comment(&self, place: &Place) -> Option<&Comment> {
        self.0.get(place)?.as_ref()
    }

    /// Sets or removes a comment. Off the game's own moves, that also saves the variation.
    pub fn set_comment(&mut self, place: Place, comment: Option<Comment>) {
        if comment.is_none() && place.tried.is_empty() {
            self.0.remove(&place);
        } else {
            self.0.insert(place, comment);
        }
    }

    /// Saves the variation that leads to a place.
    pub fn add_variation(&mut self, place: Place) {
        if !place.tried.is_empty() {
            self.0.entry(place).or_default();
        }
    }

    /// Whether a saved variation goes through a place.
    pub fn has_variation(&self, place: &Place) -> bool {
        !place.tried.is_empty() && self.0.keys().any(|saved| place.leads_to(saved))
    }

    /// Removes the variations that go through a place, with the comments that no other shares.
    pub fn remove_variations(&mut self, place: &Place) {
        let kept: Vec<_> =
            self.variations(place.steps).filter(|end| !place.leads_to(end)).cloned().collect();
        self.0.retain(|saved, _| {
            saved.steps != place.steps
                || saved.tried.is_empty()
                || kept.iter().any(|end| saved.leads_to(end))
        });
    }

    /// The end of each variation that leaves the game after so many steps.
    pub fn variations(&self, steps: usize) -> impl Iterator<Item = &Place> {
        // A line sorts just before those that go on from it.
        let following = self.0.keys().skip(1).map(Some).chain([None]);
        self.0.keys().zip(following).filter_map(move |(place, next)| {
            let is_end = next.is_none_or(|next| !place.leads_to(next));
            (place.steps == steps && !place.tried.is_empty() && is_end).then_some(place)
        })
    }

    /// Every place, with a line before those that go on from it.
    pub fn places(&self) -> impl Iterator<Item = (&Place, Option<&Comment>)> {
        self.0.iter().map(|(place, comment)| (place, comment.as_ref()))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    steps: usize,
    tried: Vec<Word>,
    comment: Option<Comment>,
}

impl From<Notes> for Stored {
    fn from(notes: Notes) -> Self {
        let note = |(Place { steps, tried }, comment)| Note { steps, tried, comment };
        Self { version: VERSION, notes: notes.0.into_iter().map(note).collect() }
    }
}

impl TryFrom<Stored> for Notes {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        if stored.version != VERSION {
            return Err("a later version of Benben wrote it");
        }
        let mut notes = Self::default();
        for Note { steps, tried, comment } in stored.notes {
            notes.set_comment(Place { steps, tried }, comment);
        }
        Ok(notes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(steps: usize, tried: &str) -> Place {
        Place { steps, tried: tried.split_whitespace().map(|word| word.parse().unwrap()).collect() }
    }

    #[test]
    fn removing_a_variation_keeps_what_another_shares() {
        let mut notes = Notes::default();
        for tried in ["", "K5", "K5 K6", "K5 L6 L7"] {
            notes.set_comment(place(2, tried), "hm".parse().ok());
        }
        assert!(notes.variations(2).eq(&[place(2, "K5 K6"), place(2, "K5 L6 L7")]));
        notes.remove_variations(&place(2, "K5 L6"));
        assert!(notes.variations(2).eq(&[place(2, "K5 K6")]));
        assert!(notes.comment(&place(2, "K5")).is_some());
        notes.remove_variations(&place(2, "K5 K6"));
        assert!(notes.places().map(|(place, _)| place).eq([&place(2, "")]));
    }

    #[test]
    fn the_frozen_sample_reads_back_and_a_later_version_is_refused() {
        let sample = include_str!("../../../tests/samples/documents/review.json").trim();
        let notes: Notes = serde_json::from_str(sample).unwrap();
        assert_eq!(notes.comment(&place(1, "")).unwrap().as_str(), "A sound start.");
        assert!(notes.variations(2).eq(&[place(2, "K5 L5")]));
        assert_eq!(serde_json::to_string(&notes).unwrap(), sample);
        assert!(serde_json::from_str::<Notes>(r#"{"version":2,"notes":[]}"#).is_err());
    }
}
