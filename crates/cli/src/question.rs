//! Finding what `accept` and `decline` answer.

use benben_api::view::OpenGame;
use benben_api::{Code, Failure, call};
use benben_model::IdPrefix;
use benben_protocol::{GameId, printable};

use crate::context::Context;
use crate::render::joined;

#[derive(Debug, clap::Args)]
pub(crate) struct Subject {
    /// The game's id, or the challenger's name. Leave it out if only one answer is due
    id: Option<String>,
}

/// Something that waits for a yes or a no.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Challenge(GameId),
    Proposal(GameId),
}

impl Subject {
    pub(crate) fn find(&self, context: &Context) -> Result<Question, Failure> {
        let mut daemon = context.daemon()?;
        let challenges = daemon.call(call::Challenges {})?;
        let challenges = challenges.iter().filter(|game| self.fits(game.id) || self.names(game));
        let mut questions: Vec<_> = challenges.map(|game| Question::Challenge(game.id)).collect();
        for game in daemon.call(call::Games {})? {
            let show = call::Show { id: Some(game.id.to_string()) };
            if game.waiting_on_me
                && self.fits(game.id)
                && daemon.call(show)?.unanswered().next().is_some()
            {
                questions.push(Question::Proposal(game.id));
            }
        }
        match questions[..] {
            [question] => Ok(question),
            [] => Err(Failure::new(
                Code::NOT_FOUND,
                "no such challenge, draw, pause or takeback waits for your answer",
            )),
            _ => {
                let ids = joined(questions.iter().map(|question| question.game().short()), ", ");
                Err(Failure::new(
                    Code::AMBIGUOUS,
                    format!("several answers are due; name one of {ids}"),
                ))
            }
        }
    }

    fn fits(&self, game: GameId) -> bool {
        self.id
            .as_deref()
            .is_none_or(|id| IdPrefix::parse(id).is_some_and(|prefix| prefix.fits(&game)))
    }

    fn names(&self, challenge: &OpenGame) -> bool {
        self.id.as_ref().is_some_and(|name| {
            challenge.name.as_str().to_lowercase() == printable(name).trim().to_lowercase()
        })
    }
}

impl Question {
    fn game(self) -> GameId {
        let (Self::Challenge(game) | Self::Proposal(game)) = self;
        game
    }
}
