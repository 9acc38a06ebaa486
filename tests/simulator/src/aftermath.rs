//! What follows a game that has ended: a rematch, or months in which nobody looks at it.

use benben_model::view::GameBrief;
use benben_model::{Reply, call};
use benben_protocol::record::{self, Signatures};
use benben_protocol::{GameId, Millis, Status};

use crate::cast::{Cast, Role};
use crate::world::HUB_KEEPS;
use crate::{Violation, World};

const DAY: Millis = Millis::seconds(86_400);

/// Players ask for a rematch while they cannot hear each other. There must be just one.
pub(crate) fn rematch(world: &mut World, cast: &Cast) -> Result<(), Violation> {
    let players: Vec<_> = cast.with_role(Role::Player).collect();
    let (old, mut others) = (world.game, Vec::new());
    for &who in &players {
        let island = world.dice.below(2) * (who + 1);
        world.strand(who, island);
    }
    for &who in &players {
        if world.dice.percent(70) {
            world.start_call(who, call::Rematch { id: world.id() });
        } else {
            others.push(who);
        }
    }
    world.wait(Millis(300));
    players.iter().for_each(|&who| world.strand(who, 0));
    world.wait(Millis(1500));
    for who in others {
        let reply = world.call(who, call::Rematch { id: world.id() });
        reply.map_err(|failure| Violation::Refused(who, failure.message))?;
    }
    let mut failure = Ok(());
    // The last wait outlasts a challenge that was lost on its way, and has to be sent again.
    for wait in [500, 4000, 15_000, 60_000] {
        world.wait(Millis(wait));
        failure = demand_one_rematch(world, cast, &players, old);
        if failure.is_ok() {
            break;
        }
    }
    failure.and(world.check())
}

fn demand_one_rematch(
    world: &mut World,
    cast: &Cast,
    players: &[usize],
    old: Option<GameId>,
) -> Result<(), Violation> {
    let mut agreed = None;
    for &who in players {
        let mut games = list(world, who)?;
        games.retain(|game| Some(game.id) != old && game.status != Status::Cancelled);
        match &games[..] {
            [only] if only.status != Status::Open && *agreed.get_or_insert(only.id) == only.id => {}
            _ => {
                let games = Vec::from_iter(games.iter().map(|game| (game.id.short(), game.status)));
                return Err(Violation::NoRematch(who, format!("{games:?}")));
            }
        }
    }
    let holds =
        |hub: &usize| agreed.is_some_and(|id| !world.computers[*hub].disk().stored(id).is_empty());
    match cast.with_role(Role::Hub).find(|hub| !holds(hub)) {
        Some(hub) => Err(Violation::NoRematch(hub, "no game".to_owned())),
        None => Ok(()),
    }
}

/// A hub keeps the game for its time whatever its clock says, and the players keep it for good.
pub(crate) fn months(world: &mut World, cast: &Cast) -> Result<(), Violation> {
    // A home that was restored seals only when it has asked the others.
    world.wait(Millis::seconds(5));
    let verdicts: Vec<_> =
        world.honest_ledgers().map(|(who, it)| (who, it.verdict().cloned())).collect();
    let hubs: Vec<_> = cast.with_role(Role::Hub).collect();
    for who in 0..cast.roles.len() {
        world.strand(who, who + 1);
    }
    for &hub in &hubs {
        world.jump_clock(hub, 2 * HUB_KEEPS.0 as i64);
    }
    for (span, is_kept) in [(HUB_KEEPS - DAY - DAY, true), (DAY + DAY + DAY + DAY, false)] {
        world.wait(span);
        if let Some(&hub) = hubs.iter().find(|&&hub| world.stored(hub).is_empty() == is_kept) {
            return Err(Violation::Expiry(hub, is_kept));
        }
    }
    for (who, verdict) in verdicts.into_iter().filter(|(who, _)| !hubs.contains(who)) {
        let is_put_away = world.table(who).is_none();
        let ledger = match world.call(who, call::Export { id: world.id(), no_chat: false }) {
            Ok(Reply::Text(text)) => record::read(&text, Signatures::Covering).ok(),
            _ => None,
        };
        if !is_put_away
            || ledger.is_none_or(|it| it.verdict() != verdict.as_ref())
            || list(world, who)?.len() != 1
        {
            return Err(Violation::Impure(who, "months later"));
        }
    }
    world.check()
}

fn list(world: &mut World, who: usize) -> Result<Vec<GameBrief>, Violation> {
    match world.call(who, call::Games {}) {
        Ok(Reply::Games(games)) => Ok(games),
        other => Err(Violation::Refused(who, format!("{other:?}"))),
    }
}
