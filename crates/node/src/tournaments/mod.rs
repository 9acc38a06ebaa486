//! The events that this node runs or follows.
//!
//! Nothing of an event is stored or sent but the entries of its hall: the offer is its charter, each
//! join a sign-up, and each of the host's notices a statement. This part only holds what has been
//! worked out from those, so it is durable, bounded and delivered just as a game is.

mod hall;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use benben_event::{Charter, SignedStatement, Tournament};
use benben_model::{Failure, TournamentView};
use benben_protocol::GameId;
use benben_protocol::table::Table;

pub(crate) use hall::Hall;

/// An event, as far as its statements have come.
#[derive(Debug)]
pub(crate) struct Followed {
    tournament: Tournament,
    /// What the organiser has signed that no honest one does.
    trouble: Option<String>,
    told: Option<TournamentView>,
}

impl Followed {
    /// Takes the statements that are new. They come in any order, so it stops at a gap.
    fn catch_up(&mut self, hall: &Table) {
        self.trouble = None;
        for (number, bytes) in hall.notices() {
            let (held, number) = (self.tournament.statements(), number as usize);
            if number > held.len() {
                return;
            }
            let fault = match (SignedStatement::from_bytes(bytes), held.get(number)) {
                (Ok(statement), Some(held)) if statement == *held => continue,
                (Ok(_), Some(_)) => "the organiser has signed two in that place".to_owned(),
                (Err(malformed), _) => malformed.to_string(),
                (Ok(statement), None) => match self.tournament.add(statement) {
                    Ok(()) => continue,
                    Err(fault) => fault.to_string(),
                },
            };
            self.trouble = Some(format!("Statement {} does not hold: {fault}.", number + 1));
            // Going on would let one organiser have any number of rounds paired in vain.
            if number == self.tournament.statements().len() {
                return;
            }
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tournaments(BTreeMap<GameId, Followed>);

impl Tournaments {
    /// The event of a hall, with all that the hall now holds.
    pub(crate) fn follow(&mut self, hall: &Table) -> Result<&Followed, Failure> {
        let followed = match self.0.entry(hall.ledger().id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let tournament = Tournament::new(Charter::of(hall.ledger())?);
                new.insert(Followed { tournament, trouble: None, told: None })
            }
        };
        followed.catch_up(hall);
        Ok(followed)
    }

    /// Its hall has left memory, and may have been ahead of the disk.
    pub(crate) fn forget(&mut self, id: GameId) {
        self.0.remove(&id);
    }

    /// The event that has scheduled a game.
    pub(crate) fn of_game(&self, game: GameId) -> Option<GameId> {
        let has_game = |it: &Followed| it.tournament.boards().any(|board| board.game == game);
        self.0.iter().find(|(_, followed)| has_game(followed)).map(|(&id, _)| id)
    }

    /// Whether a view differs from the one that clients were last given. Most changes in a hall or
    /// at a board, such as a connection or a move, make no difference.
    pub(crate) fn is_news(&mut self, view: &TournamentView) -> bool {
        let Some(followed) = self.0.get_mut(&view.id) else { return false };
        followed.told.replace(view.clone()).as_ref() != Some(view)
    }
}
