//! Asking for a name, once, before a person's first game with others.

use benben_api::call::{self, Call};
use benben_api::{Client, Failure};
use benben_model::defaults;
use benben_protocol::Name;

use crate::context::Context;
use crate::output::Output;

/// Asks if `call` would show others a name that nobody chose, and somebody is there to answer.
pub(crate) fn ask_before(context: &Context, call: impl Into<Call>) -> Result<(), Failure> {
    if context.out.is_attended() && defaults::shows_name(&call.into()) {
        ask(&mut context.daemon()?, context.out)?;
    }
    Ok(())
}

fn ask(daemon: &mut Client, out: Output) -> Result<(), Failure> {
    // Release 1 cannot tell whether a name was chosen.
    let Ok(profile) = daemon.call(call::Whoami {}) else { return Ok(()) };
    if profile.chosen {
        return Ok(());
    }
    let question = format!("What name should other players see? [{}]", profile.name);
    while let Some(answer) = out.ask(&question) {
        let name =
            if answer.is_empty() { Ok(profile.name.clone()) } else { answer.parse::<Name>() };
        match name {
            Ok(name) => return daemon.call(call::SetName { name: name.to_string() }).map(drop),
            Err(error) => out.note(format_args!("That cannot be a name: {error}.")),
        }
    }
    Ok(())
}
