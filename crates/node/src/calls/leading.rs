//! Leading a review.

use benben_model::{Code, Failure, call};
use benben_protocol::Ledger;
use benben_protocol::slide::{MAX_TRIED, Showing};

use super::reply;
use crate::barrier::Scope;
use crate::draft::{parse_text, usage};
use crate::games::not_held;
use crate::waiting::Outcome;
use crate::{Archive, Node};

impl<A: Archive> Node<A> {
    pub(super) fn lead(&mut self, call: &call::Lead) -> Outcome {
        let id = self.find(call.id.as_deref(), &[])?;
        let game = self.games.get_mut(id).ok_or_else(|| not_held(id))?;
        if call.stop {
            self.led_reviews.stop(&self.me, game, self.now);
        } else {
            let showing = read_showing(call, game.ledger())?;
            self.led_reviews.lead(&self.me, game, showing, self.now)?;
        }
        reply(Scope::Game(id), ())
    }
}

/// What a call asks to show, if the game can come to that.
fn read_showing(call: &call::Lead, ledger: &Ledger) -> Result<Showing, Failure> {
    if call.tried.len() > MAX_TRIED {
        let message = format!("a review that is led can try at most {MAX_TRIED} moves");
        return Err(Failure::new(Code::LIMIT, message));
    }
    let (steps, mut position) = (ledger.steps(), ledger.setup().start());
    let shown = steps.get(..call.steps as usize);
    for step in shown.ok_or_else(|| usage(format!("the game has only {} steps", steps.len())))? {
        step.apply(&mut position)?;
    }
    let mut tried = Vec::new();
    for text in &call.tried {
        tried.push(parse_text(&position.play(text)?, "that move")?);
    }
    let comment = call.comment.as_deref().map(|text| parse_text(text, "that comment"));
    Ok(Showing { steps: call.steps, tried, comment: comment.transpose()? })
}
