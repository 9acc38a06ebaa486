//! What a player can do now, apart from gestures on a board.

use crate::Action;

/// Something that a player might do. Each face has its own key or button, and words, for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each says what it does")]
pub enum Verb {
    // On Home.
    Open,
    Join,
    Watch,
    Knock,
    Answer,
    Archive,
    Unarchive,
    // In a waiting room.
    Admit,
    ShareTicket,
    UseRelays,
    Start,
    AddBot,
    AddGuest,
    Cancel,
    Leave,
    // At a board.
    Agree,
    Decline,
    OpenSuccessor,
    Hint,
    TakeBack,
    Resign,
    OfferDraw,
    Pause,
    Trust,
    CallLate,
    Resume,
    ShareWatchTicket,
    Rematch,
    Review,
    Befriend,
    NextWaiting,
    OpenTournament,
    // In an exercise or a review.
    TryAgain,
    NextLesson,
    NextPuzzle,
    PlayComputer,
    FindBetter,
    NextMistake,
    Comment,
    RemoveComment,
    SaveVariation,
    RemoveVariation,
    PlayVariation,
    NextNote,
    // In an event.
    PlayBoard,
    StartRound,
    Forfeit,
    Withdraw,
    EndTournament,
    // In a review that is led.
    Lead,
    StopLeading,
    Follow,
    StepAway,
}

/// All that can be done now, and what each does.
#[derive(Clone, Default)]
pub struct Controls(Vec<(Verb, Action)>);

impl Controls {
    pub(crate) fn add(&mut self, verb: Verb, action: impl Into<Action>) {
        self.0.push((verb, action.into()));
    }

    /// What a verb does, if it can be done.
    pub fn get(&self, verb: Verb) -> Option<Action> {
        self.0.iter().find(|(offered, _)| *offered == verb).map(|(_, action)| action.clone())
    }

    /// Those of some verbs that can be done, in that order.
    pub fn among<'a>(&'a self, verbs: &'a [Verb]) -> impl Iterator<Item = (Verb, Action)> + 'a {
        verbs.iter().filter_map(|&verb| Some((verb, self.get(verb)?)))
    }
}

impl IntoIterator for Controls {
    type Item = (Verb, Action);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
