//! A move while one of its daemons has long work to do, beside a move while it has none.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use benben_protocol::record::{self, Chat};
use benben_tests::Player;

use crate::club::joined;
use crate::latency::{in_turn, whole_games};
use crate::rally::Rally;
use crate::report::{Row, percentile};
use crate::script::{GNAQUSH, Script};
use crate::{Result, stock};

/// Quiet and busy spells take turns, since work would slow a quiet lane beside it too.
const SPELLS: usize = 4;
const MOVES_PER_SPELL: usize = 250;
const IMPORTED_MOVES: usize = 2_000;
const RECORDS: usize = 200;

pub(crate) fn run() -> Result<Vec<Row>> {
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    stock::fill(&[&ann])?;
    let (long, usual) = (Script::long(IMPORTED_MOVES)?, Script::usual(GNAQUSH, 0)?);
    let write = |name: &str, script: &Script, serial| -> Result<()> {
        let table = script.sign(stock::GAMES + serial)?;
        Ok(fs::write(ann.file(name), record::write(table.ledger(), Chat::Keep))?)
    };
    write("usual.json", &usual, RECORDS)?;
    (0..RECORDS).try_for_each(|serial| write(&format!("{serial}.json"), &long, serial))?;

    let games = whole_games(GNAQUSH, 3 * 2 * SPELLS * MOVES_PER_SPELL)?;
    let mut rally = Rally::new([&ann, &bob], games)?;
    let mut records = (0..RECORDS).cycle().map(|serial| format!("{serial}.json"));
    Ok(vec![
        measure("import", &mut rally, || {
            ann.text(&["import", &records.next().unwrap_or_default()]);
        })?,
        measure("analyse", &mut rally, || drop(ann.text(&["analyse", "usual.json"])))?,
        measure_check(&mut rally, &ann)?,
    ])
}

/// `work` is done over and over during each busy spell.
fn measure(command: &str, rally: &mut Rally<'_>, mut work: impl FnMut() + Send) -> Result<Row> {
    let (mut quiet, mut busy) = (Vec::new(), Vec::new());
    for _ in 0..SPELLS {
        quiet.extend(spells(rally, 1)?);
        let is_over = AtomicBool::new(false);
        busy.extend(thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    work();
                }
            });
            let times = spells(rally, 1);
            is_over.store(true, Ordering::Relaxed);
            times
        })?);
    }
    Ok(row(command, &busy, &quiet))
}

/// One check of 10,000 games outlasts all the spells, so the quiet ones come before and after it.
fn measure_check(rally: &mut Rally<'_>, checker: &Player) -> Result<Row> {
    let mut quiet = spells(rally, SPELLS / 2)?;
    let busy = thread::scope(|scope| {
        let check = scope.spawn(|| checker.text(&["check"]));
        let times = spells(rally, SPELLS);
        let ended_early = check.is_finished();
        joined(check);
        if ended_early { Err("the check ended before the moves did".into()) } else { times }
    })?;
    quiet.extend(spells(rally, SPELLS / 2)?);
    Ok(row("check", &busy, &quiet))
}

fn spells(rally: &mut Rally<'_>, count: usize) -> Result<Vec<Duration>> {
    let [times] = in_turn(count * MOVES_PER_SPELL, [&mut || rally.play()])?;
    Ok(times)
}

fn row(command: &str, busy: &[Duration], quiet: &[Duration]) -> Row {
    let what = format!("A move while {command} runs, p99");
    Row::times(what, percentile(busy, 99), percentile(quiet, 99)).at_most(3.0)
}
