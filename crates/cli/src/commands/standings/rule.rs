//! Whether a game counts, and what it gave each player.

use benben_api::{Code, Failure, GameView};
use benben_protocol::score::{Ending, Score, Uncounted};
use benben_protocol::{Name, PlayerKey, Word};
use benben_rules::Side;

use crate::require::Requirements;

#[derive(Debug, clap::Args)]
pub(super) struct Rule {
    #[command(flatten)]
    requirements: Requirements,
    /// Also count results that a loser has not sealed, such as the timeout of an absent player.
    /// Whoever handed in such a record may have left out what overturns it
    #[arg(long)]
    unsealed: bool,
}

/// A game that counts.
#[derive(Debug)]
pub(super) struct Counted {
    pub(super) game: Word,
    pub(super) players: Vec<Scorer>,
}

/// One player's part in such a game.
#[derive(Debug)]
pub(super) struct Scorer {
    pub(super) key: PlayerKey,
    pub(super) name: Name,
    pub(super) bot: Option<Word>,
    pub(super) side: Side,
    pub(super) score: Score,
}

impl Counted {
    /// Those who played against a player: not their team.
    pub(super) fn opponents(&self, player: &Scorer) -> impl Iterator<Item = &Scorer> {
        self.players.iter().filter(move |other| other.side != player.side)
    }
}

impl Rule {
    pub(super) fn count(&self, game: &GameView) -> Result<Counted, Failure> {
        let ending =
            if self.unsealed { game.ending() } else { game.ending().and_then(Ending::certain) };
        let ending = ending.map_err(|why| explained(why, game))?;
        self.requirements.check(game)?;
        let position = game.setup()?.start();
        let players = game.players.iter().filter_map(|seated| {
            Some(Scorer {
                key: seated.key?,
                name: seated.name.clone()?,
                bot: seated.bot,
                side: position.side(seated.seat),
                score: ending.score(seated.seat),
            })
        });
        Ok(Counted { game: game.game, players: players.collect() })
    }
}

fn explained(why: Uncounted, game: &GameView) -> Failure {
    match why {
        Uncounted::Unfinished | Uncounted::Cancelled => Failure::new(Code::UNFINISHED, why),
        Uncounted::Disputed => Failure::new(Code::DISPUTED, why),
        Uncounted::Unsealed(seats) => Failure::new(
            Code::UNSEALED,
            format!("the result is not certain against {}, who did not seal it", game.names(seats)),
        ),
    }
}
