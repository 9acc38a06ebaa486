//! Finding what `accept` and `decline` answer.

use benben_api::view::OpenGame;
use benben_api::{Code, Failure, call};
use benben_protocol::GameId;

use crate::args::looks_like_id;
use crate::context::Context;
use crate::render::{self, joined};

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
                && render::game::awaits_my_answer(&daemon.call(show)?)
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
        self.id.as_deref().is_none_or(|id| {
            looks_like_id(id) && game.to_string().starts_with(&id.to_ascii_lowercase())
        })
    }

    fn names(&self, challenge: &OpenGame) -> bool {
        self.id
            .as_ref()
            .is_some_and(|name| challenge.name.as_str().to_lowercase() == name.to_lowercase())
    }
}

impl Question {
    fn game(self) -> GameId {
        let (Self::Challenge(game) | Self::Proposal(game)) = self;
        game
    }
}
