//! `benben verify` on a directory of records, beside checking their signatures and nothing else.

use std::fs;
use std::path::Path;
use std::time::Duration;

use benben_protocol::Ledger;
use benben_protocol::entry::Verified;
use benben_protocol::record::{self, Chat};
use benben_tests::Player;
use ed25519_dalek::{Signature, VerifyingKey};
use rayon::prelude::*;

use crate::Result;
use crate::report::{Row, Unit, median};
use crate::script::Script;
use crate::usage::timed;

const RECORDS: usize = 1_000;
const SCRIPTS: usize = 50;
const ROUNDS: usize = 5;
const SEASON: usize = 10_000;
const SEASON_ROUNDS: usize = 3;

/// A signature that is ready to be checked: in memory, and with its key unpacked.
struct Claim {
    key: VerifyingKey,
    message: Vec<u8>,
    signature: Signature,
}

impl Claim {
    fn of(entry: &Verified) -> Result<Self> {
        Ok(Self {
            key: VerifyingKey::from_bytes(&entry.author.0)?,
            message: entry.message(),
            signature: Signature::from_bytes(&entry.signature.0),
        })
    }

    fn check(&self) -> Result<()> {
        Ok(self.key.verify_strict(&self.message, &self.signature)?)
    }
}

pub(crate) fn run() -> Result<Vec<Row>> {
    let arbiter = Player::new("Ann");
    let claims = write_records(&arbiter.file("records"), RECORDS, |ledger| {
        ledger.entries().map(Claim::of).collect::<Result<Vec<_>>>()
    })?;
    let claims: Vec<_> = claims.into_iter().flatten().collect();
    let verify = |arguments: &[&str]| timed(|| arbiter.text(arguments)).0;

    let (mut all, mut covering, mut bare) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        all.push(verify(&["verify", "records"]));
        covering.push(verify(&["verify", "records", "--seals-only"]));
        let (time, checked) = timed(|| claims.par_iter().try_for_each(Claim::check));
        bare.push(checked.map(|()| time)?);
    }
    let rate = |times: &[Duration]| claims.len() as f64 / median(times).as_secs_f64();
    let row = |what, times| Row::new(what, Unit::PerSecond, rate(times)).beside(rate(&bare));
    Ok(vec![
        row("verify, entries of 1,000 records", &all).at_least(0.85),
        row("verify --seals-only", &covering).at_least(5.0),
    ])
}

/// `standings` beside `verify`, on the same records.
pub(crate) fn standings() -> Result<Vec<Row>> {
    let arbiter = Player::new("Ann");
    write_records(&arbiter.file("records"), SEASON, |_| Ok(()))?;
    let (mut adding, mut verifying) = (Vec::new(), Vec::new());
    for _ in 0..SEASON_ROUNDS {
        let (time, table) = timed(|| arbiter.json(&["standings", "records"]));
        if table["counted"] != SEASON {
            return Err(format!("{} of {SEASON} games counted", table["counted"]).into());
        }
        adding.push(time);
        verifying.push(timed(|| arbiter.text(&["verify", "records"])).0);
    }
    let row = Row::times("standings of 10,000 records", median(&adding), median(&verifying));
    Ok(vec![row.at_most(1.2)])
}

/// Writes records, and gives what `keep` makes of each.
fn write_records<T: Send>(
    dir: &Path,
    count: usize,
    keep: fn(&Ledger) -> Result<T>,
) -> Result<Vec<T>> {
    fs::create_dir(dir)?;
    let scripts = Script::assorted(SCRIPTS)?;
    let write = |serial: usize| {
        let table = scripts[serial % SCRIPTS].sign(serial)?;
        fs::write(dir.join(format!("{serial}.json")), record::write(table.ledger(), Chat::Keep))?;
        keep(table.ledger())
    };
    (0..count).into_par_iter().map(write).collect()
}
