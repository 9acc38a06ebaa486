//! A move that only a relay can carry, and all that a game leaves on a relay.

use benben_api::call;
use benben_tests::{Player, Relay};

use crate::Result;
use crate::bare::{BareEvents, Pair};
use crate::latency::in_turn;
use crate::rally::Rally;
use crate::report::{Row, Unit, median};
use crate::script::{EYE_OF_RA, GNAQUSH, Script};

const MOVES: usize = 500;
/// In these the daemons find that the relay is their only route.
const FIRST_MOVES: usize = 10;

pub(crate) fn run() -> Result<Vec<Row>> {
    let mut rows = vec![beside_floor()?];
    for (title, game) in [("Gnaqush", GNAQUSH), ("Eye of Ra", EYE_OF_RA)] {
        let script = Script::usual(game, 0)?;
        let what = format!("{title}, {} moves", script.moves.len());
        rows.extend(posted(&format!("{what}, by relay"), script.clone().by_relay())?);
        rows.extend(posted(&format!("{what}, direct"), script)?);
    }
    Ok(rows)
}

fn beside_floor() -> Result<Row> {
    let relay = Relay::start();
    let [ann, bob] = ["Ann", "Bob"].map(|name| relay.player(name));
    let script = Script::long(FIRST_MOVES + MOVES)?.by_relay();
    let mut rally = Rally::new([&ann, &bob], vec![script])?;
    rally.skip(FIRST_MOVES)?;

    let letter = relay.events().pop().ok_or("nothing was posted")?;
    let (mut events, mut floor) = (BareEvents::new(&relay, letter)?, Pair::floor()?);
    let [benben, event, floor] =
        in_turn(MOVES, [&mut || rally.play(), &mut || events.play(), &mut || floor.play()])?
            .map(|times| median(&times));
    if !ann.call(call::Peers {}).is_empty() {
        return Err("the players found a way round the relay".into());
    }
    Ok(Row::times("A move through a relay, p50", benben, event + floor).at_most(2.0))
}

/// What one relay holds after a whole game, from the offer to the seals.
fn posted(what: &str, script: Script) -> Result<[Row; 2]> {
    let relay = Relay::start();
    let [ann, bob] = ["Ann", "Bob"].map(|name| relay.player(name));
    let length = script.moves.len();
    let mut rally = Rally::new([&ann, &bob], vec![script])?;
    rally.skip(length)?;
    rally.finish();
    // Stopping sends whatever is still to be posted.
    [&ann, &bob].into_iter().for_each(Player::stop);

    let events = relay.events();
    let bytes: usize = events.iter().map(|event| event.to_string().len()).sum();
    Ok([
        Row::new(format!("{what}: events"), Unit::Count, events.len() as f64),
        Row::new(format!("{what}: bytes"), Unit::Bytes, bytes as f64),
    ])
}
