//! Choosing the name that other players see.

use benben_api::call;
use benben_api::view::{DaemonStatus, Profile};
use benben_model::defaults;
use benben_protocol::Name;

use crate::action::{Action, Effect, Request};
use crate::dialog::Prompt;
use crate::screens::Route;
use crate::state::Update;

/// Reads the name, and whether it was chosen.
pub(crate) fn fetch() -> Action {
    let request = Request::custom(call::Whoami {}, |daemon, whoami| {
        let profile = match daemon.call(whoami) {
            Ok(profile) => profile,
            // Release 1 cannot tell whether it was chosen, and nobody should be asked twice.
            Err(_) => Profile::new(daemon.call(call::Status {})?.name, true),
        };
        Ok(Update::Profile(profile).into())
    });
    request.in_background().into()
}

/// Whether an action shows the player's name at another computer.
pub(crate) fn is_shown_by(action: &Action) -> bool {
    match action {
        Action::Effect(Effect::Ask(request)) => defaults::shows_name(&request.call),
        action => matches!(action, Action::Open(Route::Knock(_))),
    }
}

/// Asks for a name, and goes on to `next` once it is set.
pub(crate) fn prompt(offered: Option<Name>, next: Action) -> Prompt {
    let default = offered.clone();
    let prompt = Prompt::new("Your name:", move |name| {
        let again = self::prompt(offered.clone(), next.clone()).with(&name);
        let next = next.clone();
        let named = move |status: DaemonStatus| {
            Action::from(Update::Profile(Profile::new(status.name, true))).then(next.clone())
        };
        Request::new(call::SetName { name }, named).or_else(again).into()
    });
    match default {
        Some(name) => prompt.or(name.as_str()),
        None => prompt,
    }
}
