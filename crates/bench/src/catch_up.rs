//! A new watcher that fetches a long game from a player, beside `benben verify` of its record.

use std::fs;

use benben_api::call;
use benben_tests::Player;

use crate::Result;
use crate::rally::Rally;
use crate::report::{Row, median};
use crate::script::Script;
use crate::usage::timed;

const MOVES: usize = 2_000;
const ROUNDS: usize = 15;

pub(crate) fn run() -> Result<Vec<Row>> {
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    let mut rally = Rally::new([&ann, &bob], vec![Script::long(MOVES)?])?;
    rally.skip(MOVES)?;
    bob.stop();
    fs::write(ann.file("game.json"), ann.call(call::Export::default()))?;

    let (mut fetching, mut verifying) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        verifying.push(timed(|| ann.text(&["verify", "game.json"])).0);

        let watcher = Player::new("Cy");
        let (mut client, ticket) = (watcher.client(), rally.game().watch_ticket.clone());
        let watch = call::Join { ticket, watch: true, ..Default::default() };
        let (time, game) = timed(|| client.call(watch));
        if game?.moves.len() != MOVES {
            return Err("the watcher did not get the whole game".into());
        }
        fetching.push(time);
    }
    let row = Row::times("Catching up on 2,000 moves", median(&fetching), median(&verifying));
    Ok(vec![row.at_most(2.0)])
}
