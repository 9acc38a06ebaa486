//! Holding an event's document against the records of its games.

use benben_protocol::score::{self, Score, Uncounted};
use benben_protocol::{GameId, Ledger};

use crate::{Board, Decision, Place, Tournament};

/// Something in which the records do not bear the document out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Discrepancy {
    #[error("The record of {0} is missing. It is game {id}.", id = .1.short())]
    Dropped(Place, GameId),
    #[error("The game at {0} was offered for another place, other players or other terms.")]
    Swapped(Place),
    #[error("Game {id} was offered for {0} too, and is not the one that was scheduled.", id = .1.short())]
    Replayed(Place, GameId),
    #[error("Game {} is not one of this event's.", .0.short())]
    Stranger(GameId),
    #[error("The record of {0} does not make its result certain: {1}.")]
    Uncertain(Place, Uncounted),
    #[error("The result that is stated for {0} is not the one in its record.")]
    WrongResult(Place),
    #[error("A player who is stated to have forfeited {0} did not lose the game there.")]
    Overruled(Place),
}

impl Discrepancy {
    /// A name for the kind, which scripts can rely on.
    pub fn code(self) -> &'static str {
        match self {
            Self::Dropped(..) => "dropped",
            Self::Swapped(_) => "swapped",
            Self::Replayed(..) => "replayed",
            Self::Stranger(_) => "stranger",
            Self::Uncertain(..) => "uncertain",
            Self::WrongResult(_) => "wrong_result",
            Self::Overruled(_) => "overruled",
        }
    }

    /// Whether an honest organiser can come to it: players may finish a game after a forfeit.
    pub fn may_be_honest(self) -> bool {
        matches!(self, Self::Overruled(_))
    }
}

/// All that does not agree. `games` holds each game once, with its signatures checked.
pub fn discrepancies(tournament: &Tournament, games: &[Ledger]) -> Vec<Discrepancy> {
    let record = |board: &Board| games.iter().find(|game| game.id() == board.game);
    let of_boards = tournament.boards().filter_map(|it| compare(tournament, it, record(it)));
    let is_unscheduled = |game: &&Ledger| tournament.boards().all(|board| board.game != game.id());
    let of_others = games.iter().filter(is_unscheduled).map(|game| {
        match tournament.boards().find(|board| is_offered_for(tournament, board, game)) {
            Some(board) => Discrepancy::Replayed(board.place, game.id()),
            None => Discrepancy::Stranger(game.id()),
        }
    });
    of_boards.chain(of_others).collect()
}

fn compare(tournament: &Tournament, board: &Board, game: Option<&Ledger>) -> Option<Discrepancy> {
    let place = board.place;
    let Some(game) = game else {
        let is_played = matches!(board.decision, Some(Decision::Played(_)));
        return is_played.then_some(Discrepancy::Dropped(place, board.game));
    };
    if !is_offered_for(tournament, board, game) {
        return Some(Discrepancy::Swapped(place));
    }
    match (board.decision.as_ref()?, scores(game)) {
        (Decision::Played(_), Err(why)) => Some(Discrepancy::Uncertain(place, why)),
        (Decision::Played(stated), Ok(scores)) => {
            (*stated != scores).then_some(Discrepancy::WrongResult(place))
        }
        (Decision::Forfeited(_), Err(_)) => None,
        (Decision::Forfeited(seats), Ok(scores)) => {
            let has_scored = seats.iter().any(|it| scores.get(it.index()) != Some(&Score::Lost));
            has_scored.then_some(Discrepancy::Overruled(place))
        }
    }
}

/// What a game gave each seat, if that is certain.
pub fn scores(game: &Ledger) -> Result<Vec<Score>, Uncounted> {
    Ok(score::counted(game)?.into_iter().map(|(_, score)| score).collect())
}

/// The offer keeps every seat for one key, so this also says who played where.
fn is_offered_for(tournament: &Tournament, board: &Board, game: &Ledger) -> bool {
    let (charter, offer) = (tournament.charter(), game.offer());
    game.host() == charter.organiser()
        && *offer == charter.game_offer(board.place, &tournament.keys_at(board), offer)
}
