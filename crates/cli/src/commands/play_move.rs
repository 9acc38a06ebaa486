//! `benben move`

use benben_api::{Code, Failure, call, game_title};

use crate::args::split_id;
use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben move K4
  benben move 3f9a b2-c3
  benben move 3f9a c3-d4@2 --ply 12   Safe to repeat";

/// Play a move
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "benben move [OPTIONS] [ID] <MOVE>")]
pub(crate) struct Args {
    /// The game's id if more than one fits, and then the move
    #[arg(value_name = "ID|MOVE", required = true)]
    words: Vec<String>,
    /// Play only if N moves have been. Repeating the command then succeeds and changes nothing
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// Play a pass that loses without asking first
    #[arg(short, long)]
    yes: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (id, text) = id_and_move(&self.words)?;
        let play = call::Move { id, text, ply: self.ply, yes: self.yes, receipt: true };
        let game = match context.call(play.clone()) {
            Err(failure) if failure.code == Code::NEEDS_CONFIRMATION => {
                context.call(confirmed(context, play).ok_or(failure)?)?
            }
            played => played?,
        };
        context.out.result(&game, render::game::whole)
    }
}

/// Asks about a pass that loses, and gives a call that stands only in the game and the position
/// that the question named.
fn confirmed(context: &Context, play: call::Move) -> Option<call::Move> {
    let game = context.call(call::Show { id: play.id }).ok()?;
    if !game.replay().ok()?.needs_confirmation(&play.text) {
        return None;
    }
    let (title, id) = (game_title(game.game.as_str()), game.id.short());
    if !context.out.confirms(format_args!("That pass loses {title} {id}. Play it?")) {
        return None;
    }
    let ply = play.ply.or(Some(game.position.ply));
    Some(call::Move { id: Some(game.id.to_string()), ply, yes: true, ..play })
}

/// `b2c3` could be either, and is a move unless another follows it.
fn id_and_move(words: &[String]) -> Result<(Option<String>, String), Failure> {
    match split_id(words) {
        (Some(id), None) if id.len() > "b2c3".len() => {
            Err(usage(format!("name a move after the game, as in `benben move {id} K4`")))
        }
        (id, Some(text)) if !text.starts_with('@') => Ok((id, text)),
        _ => Ok((None, words.join(" "))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_never_taken_for_an_id() {
        for (typed, id, text) in [
            ("b2c3", None, "b2c3"),
            ("b2 c3", None, "b2 c3"),
            ("b2c3 @2", None, "b2c3 @2"),
            ("b2c3 b2c3", Some("b2c3"), "b2c3"),
            ("3F9A b2 c3", Some("3F9A"), "b2 c3"),
            ("pass", None, "pass"),
        ] {
            let words: Vec<_> = typed.split(' ').map(String::from).collect();
            assert_eq!(id_and_move(&words), Ok((id.map(String::from), text.to_owned())));
        }
        assert_eq!(id_and_move(&["3f9a01bc".to_owned()]).unwrap_err().code, Code::USAGE);
    }
}
