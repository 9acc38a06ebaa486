//! Which tab runs the node.
//!
//! A tab leads for one term, which it claims in the database. A tab that opens claims the next term
//! at once, since an older one may be frozen and the person is waiting. A follower claims it when
//! the leader closes or stops answering. All this only decides who tries: the database refuses the
//! writes of every term but the last.

use serde::{Deserialize, Serialize};

/// How often a follower asks for a sign of life.
pub(crate) const BEAT_MS: u32 = 500;
/// Beats are counted in place of time, so that a follower's own sleep is not held against anyone.
const LEAST_PATIENCE: u32 = 4;
const MOST_PATIENCE: u32 = 32;

/// A tab's name among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TabId(pub(crate) u64);

/// One tab's time as the leader. The first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Term(pub(crate) u32);

impl Term {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What one tab knows of the leader.
#[derive(Debug)]
pub(crate) struct Election {
    term: Term,
    leader: Option<TabId>,
    missed_beats: u32,
    patience: u32,
}

impl Election {
    pub(crate) fn new() -> Self {
        Self { term: Term(0), leader: None, missed_beats: 0, patience: LEAST_PATIENCE }
    }

    pub(crate) fn term(&self) -> Term {
        self.term
    }

    /// Takes the database's word, which may be an earlier term if the database was deleted.
    pub(crate) fn settle(&mut self, term: Term, leader: Option<TabId>) {
        *self = Self { term, leader, missed_beats: 0, ..*self };
    }

    /// A tab says that it leads. Gives whether that is news, so that this one must follow it.
    pub(crate) fn hear(&mut self, term: Term, leader: TabId) -> bool {
        if term < self.term {
            return false;
        }
        let is_news = (term, Some(leader)) != (self.term, self.leader);
        self.settle(term, Some(leader));
        is_news
    }

    pub(crate) fn is_leader(&self, tab: TabId) -> bool {
        self.leader == Some(tab)
    }

    /// A beat has passed for a follower. Gives whether it should claim the next term.
    pub(crate) fn beat(&mut self) -> bool {
        self.missed_beats += 1;
        if self.missed_beats <= self.patience {
            return false;
        }
        // Otherwise two tabs that are slow to start would depose each other for ever.
        self.patience = MOST_PATIENCE.min(2 * self.patience);
        self.missed_beats = 0;
        true
    }

    /// Somebody is looking at this tab, and should not wait long for a frozen leader.
    pub(crate) fn hurry(&mut self) {
        self.patience = LEAST_PATIENCE;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANN: TabId = TabId(1);
    const BEN: TabId = TabId(2);

    fn following() -> Election {
        let mut election = Election::new();
        assert!(election.hear(Term(5), ANN));
        election
    }

    fn beats_until_claim(election: &mut Election) -> u32 {
        (0..).find(|_| election.beat()).unwrap()
    }

    #[test]
    fn a_leader_that_answers_is_never_deposed() {
        let mut election = following();
        for _ in 0..100 {
            assert!(!election.beat());
            assert!(!election.hear(Term(5), ANN));
        }
    }

    #[test]
    fn a_deposed_leader_that_thaws_is_no_sign_of_life() {
        let mut election = following();
        for _ in 0..LEAST_PATIENCE {
            assert!(!election.beat());
            assert!(!election.hear(Term(4), BEN));
        }
        assert!(election.beat() && election.is_leader(ANN));
    }

    #[test]
    fn a_leader_follows_a_later_term() {
        let mut election = Election::new();
        election.settle(Term(5), Some(ANN));
        assert!(election.hear(Term(6), BEN));
        assert_eq!((election.term(), election.is_leader(ANN)), (Term(6), false));
    }

    #[test]
    fn the_loser_of_a_claim_follows_the_winner() {
        let mut election = following();
        election.settle(Term(6), None);
        assert!(election.hear(Term(6), BEN));
    }

    #[test]
    fn patience_grows_with_each_claim_until_the_tab_is_shown() {
        let mut election = following();
        assert_eq!([(); 5].map(|()| beats_until_claim(&mut election)), [4, 8, 16, 32, 32]);
        election.hurry();
        assert_eq!(beats_until_claim(&mut election), 4);
    }
}
