//! Which of a game's exercises the player has done.

use std::collections::BTreeSet;

use benben_model::Failure;
use benben_rules::About;
use serde::{Deserialize, Serialize};

use super::{DOCUMENTS, Exercise};
use crate::documents::FirstVersion;
use crate::{Action, Documents};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Done {
    version: FirstVersion,
    done: BTreeSet<String>,
}

impl Done {
    pub(crate) fn read(about: &About, documents: &Documents) -> Result<Self, Failure> {
        Ok(documents.parse(&name(about))?.unwrap_or_default())
    }

    pub(crate) fn has(&self, exercise: &Exercise) -> bool {
        self.done.contains(&exercise.key)
    }

    pub(crate) fn add(&mut self, exercise: &Exercise) {
        self.done.insert(exercise.key.clone());
    }

    /// Takes in what is saved, once that is known, and saves what is not yet.
    pub(crate) fn merge(&mut self, about: &About, documents: &Documents) -> Action {
        if !documents.is_read(&name(about)) {
            return Action::Nothing;
        }
        match Self::read(about, documents) {
            Ok(saved) => {
                let is_saved = self.done.is_subset(&saved.done);
                self.done.extend(saved.done);
                if is_saved { Action::Nothing } else { Documents::keep(&name(about), self) }
            }
            Err(failure) => failure.into(),
        }
    }
}

fn name(about: &About) -> String {
    format!("{DOCUMENTS}done-{}", about.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frozen_sample_reads_back() {
        let sample = include_str!("../../../../tests/samples/documents/done.json").trim();
        let done: Done = serde_json::from_str(sample).unwrap();
        assert!(done.done.contains("lesson The pyramid"));
        assert_eq!(serde_json::to_string(&done).unwrap(), sample);
    }
}
