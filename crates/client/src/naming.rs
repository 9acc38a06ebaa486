//! Choosing the name that other players see.

use benben_model::view::{DaemonStatus, Profile};
use benben_model::{call, defaults};
use benben_protocol::Name;

use crate::screens::Route;
use crate::{Action, Effect, Prompt, Request, Update};

/// Reads the name, and whether it was chosen.
pub fn fetch() -> Action {
    let request = Request::expecting(call::Whoami {}, |answer| {
        Ok(match answer {
            Ok(profile) => Update::Profile(profile).into(),
            // Release 1 cannot tell whether it was chosen, and nobody should be asked twice.
            Err(_) => Action::fetch(call::Status {}, chosen),
        })
    });
    request.in_background().into()
}

/// Whether an action shows the player's name at another computer.
pub(crate) fn is_shown_by(action: &Action) -> bool {
    match action {
        Action::Effect(Effect::Ask(request)) => defaults::shows_name(request.call()),
        action => matches!(action, Action::Open(Route::Knock(_))),
    }
}

/// Sets the name, and then goes on to `next`.
pub fn set(name: String, next: Action) -> Request {
    Request::new(call::SetName { name }, move |status| {
        Action::from(chosen(status)).then(next.clone())
    })
}

/// Asks for a name, and goes on to `next` once it is set.
pub fn prompt(offered: Option<Name>, next: Action) -> Prompt {
    let default = offered.as_ref().map(Name::to_string).unwrap_or_default();
    let mut prompt = Prompt::new("Your name:", move |name| {
        let again = self::prompt(offered.clone(), next.clone()).with(&name);
        set(name, next.clone()).or_else(again).into()
    });
    prompt.default = default;
    prompt
}

fn chosen(status: DaemonStatus) -> Update {
    Update::Profile(Profile::new(status.name, true))
}
