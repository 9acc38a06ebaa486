//! A review's comments and variations, and what can be done with them.

use benben_export::notes::{Comment, Notes, Place};
use benben_model::Failure;
use benben_protocol::{GameId, Word};

use crate::screens::Command;
use crate::{Action, Controls, Dialog, Documents, Prompt, Verb};

/// How many moves of a variation are named.
const NAMED_MOVES: usize = 4;

/// A change to the notes on the position that is on the board.
#[derive(Clone)]
#[allow(missing_docs, reason = "each says what it does")]
pub enum Edit {
    Comment(Option<Comment>),
    SaveVariation,
    RemoveVariation,
}

pub(super) struct Notebook {
    document: String,
    notes: Notes,
}

impl Notebook {
    /// It holds `notes` until any that were saved have been read.
    pub(super) fn new(game: GameId, notes: Notes) -> Self {
        Self { document: Notes::document(game), notes }
    }

    pub(super) fn notes(&self) -> &Notes {
        &self.notes
    }

    pub(super) fn fetch(&self) -> Action {
        Documents::fetch(&self.document)
    }

    pub(super) fn take_in(&mut self, documents: &Documents) -> Result<(), Failure> {
        if let Some(saved) = documents.parse(&self.document)? {
            self.notes = saved;
        }
        Ok(())
    }

    /// Nothing is saved over notes that are unknown or cannot be read.
    pub(super) fn edit(&mut self, documents: &Documents, place: Place, edit: Edit) -> Action {
        let typed = match &edit {
            Edit::Comment(Some(comment)) => prompt(comment.as_str()).into(),
            _ => Action::Nothing,
        };
        if !documents.is_read(&self.document) {
            return Action::refuse("your notes have not been loaded, so none can be saved")
                .then(typed);
        }
        if let Err(failure) = self.take_in(documents) {
            return Action::from(failure).then(typed);
        }
        match edit {
            Edit::Comment(comment) => self.notes.set_comment(place, comment),
            Edit::SaveVariation => self.notes.add_variation(place),
            Edit::RemoveVariation => self.notes.remove_variations(&place),
        }
        Documents::keep(&self.document, &self.notes)
    }

    pub(super) fn add_controls(&self, place: &Place, controls: &mut Controls) {
        let comment = self.notes.comment(place);
        controls.add(Verb::Comment, prompt(comment.map_or("", Comment::as_str)));
        if comment.is_some() {
            controls.add(Verb::RemoveComment, Command::Note(Edit::Comment(None)));
        }
        if self.notes.has_variation(place) {
            let question = "The saved moves from here on are removed, with their comments.";
            let remove = Command::Note(Edit::RemoveVariation).into();
            let dialog = Dialog::confirm("Remove the variation?", question, "Remove", remove);
            controls.add(Verb::RemoveVariation, dialog);
        } else if !place.tried.is_empty() {
            controls.add(Verb::SaveVariation, Command::Note(Edit::SaveVariation));
        }
        let play = |moves: &[Word]| Action::Play(moves[0].to_string());
        match &self.continuations(place)[..] {
            [] => {}
            [only] => controls.add(Verb::PlayVariation, play(only)),
            several => {
                let choices = several.iter().map(|moves| (named(moves), play(moves)));
                controls.add(Verb::PlayVariation, Dialog::choose("Which variation?", "", choices));
            }
        }
        let mut noted = self.notes.places().map(|(noted, _)| noted.steps);
        let first = noted.next();
        let next = first.into_iter().chain(noted).find(|&steps| steps > place.steps).or(first);
        if let Some(next) = next.filter(|&next| next != place.steps && place.tried.is_empty()) {
            controls.add(Verb::NextNote, Command::Select(next));
        }
    }

    /// The variations that go on from a place, in words.
    pub(super) fn variations(&self, place: &Place) -> Option<String> {
        let lines: Vec<_> = self.continuations(place).into_iter().map(named).collect();
        (!lines.is_empty()).then(|| format!("Saved from here: {}.", lines.join("; ")))
    }

    /// For each move that a saved variation makes next, one way on.
    fn continuations(&self, place: &Place) -> Vec<&[Word]> {
        let rests =
            self.notes.variations(place.steps).map(|end| end.tried.strip_prefix(&place.tried[..]));
        let mut rests: Vec<_> = rests.flatten().filter(|rest| !rest.is_empty()).collect();
        rests.dedup_by_key(|rest| rest[0]);
        rests
    }
}

fn named(moves: &[Word]) -> String {
    let more = (moves.len() > NAMED_MOVES).then_some("…");
    Vec::from_iter(moves.iter().take(NAMED_MOVES).map(Word::as_str).chain(more)).join(" ")
}

fn prompt(text: &str) -> Prompt {
    let submit = |typed: String| match typed.parse() {
        Ok(comment) => Command::Note(Edit::Comment(Some(comment))).into(),
        Err(error) => {
            Action::refuse(format!("that comment is not saved: {error}")).then(prompt(&typed))
        }
    };
    Prompt::new("Comment:", submit).with(text)
}
