//! Asking, once, whether relays may be used. A script is never asked, and the daemon names the
//! setting instead.

use benben_api::view::Offered;
use benben_api::{Client, Failure, MailboxView, call};

use crate::context::Context;
use crate::output::Output;
use crate::render;

/// Asks if the ticket, or the challenge with this id, names relays.
pub(crate) fn ask_before_joining(context: &Context, ticket: &str) -> Result<(), Failure> {
    if !context.out.is_attended() {
        return Ok(());
    }
    let mut daemon = context.daemon()?;
    // Release 1 has no mailbox, and a bad ticket is for the join to explain.
    let mailbox = daemon.call(call::Mailbox { enabled: None, ticket: Some(ticket.to_owned()) });
    if mailbox.is_ok_and(|mailbox| mailbox.needs_consent) {
        ask(&mut daemon, context.out)?;
    }
    Ok(())
}

/// Asks if a new game would use relays, and gives its tickets as they are after the answer.
pub(crate) fn ask_after_offering(context: &Context, offered: Offered) -> Result<Offered, Failure> {
    if !context.out.is_attended() {
        return Ok(offered);
    }
    let (mut daemon, id) = (context.daemon()?, Some(offered.id.to_string()));
    if !daemon.call(call::Show { id: id.clone() })?.needs_consent() {
        return Ok(offered);
    }
    ask(&mut daemon, context.out)?;
    daemon.call(call::Tickets { id })
}

fn ask(daemon: &mut Client, out: Output) -> Result<(), Failure> {
    out.note(render::wrapped(MailboxView::QUESTION, ""));
    let Some(answer) = out.answer("Use relays?") else { return Ok(()) };
    daemon.call(call::Mailbox { enabled: Some(answer), ticket: None })?;
    let opposite = if answer { "off" } else { "on" };
    out.note(format_args!("That holds for every game, until `benben mailbox {opposite}`.\n"));
    Ok(())
}
