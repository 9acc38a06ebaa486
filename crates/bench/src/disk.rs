//! The size of a store with many games, beside their signed bytes, and the size of the program.

use std::fs;
use std::path::Path;

use benben_api::call;
use benben_formats::batch::{self, Change};
use benben_formats::journal::{self, Found};
use benben_store::{Batch, Store};
use benben_tests::Player;
use walkdir::WalkDir;

use crate::Result;
use crate::rally::Rally;
use crate::report::{Row, Unit};
use crate::script::Script;
use crate::stock::GAMES;

const PLAYED: usize = 20;
/// A million syncs would take an hour on a disk, and the files are as long in memory.
const IN_MEMORY: &str = "/dev/shm";

pub(crate) fn run() -> Result<Vec<Row>> {
    let commits = commits_of_real_games()?;
    let dir = tempfile::tempdir_in(IN_MEMORY)?;
    let (mut store, mut signed_bytes) = (Store::open(dir.path())?, 0);
    for copy in 0..(GAMES / PLAYED) as u16 {
        for payload in &commits {
            store.commit(under_other_keys(payload, copy, &mut signed_bytes))?;
            store.catch_up()?;
        }
        store.tidy()?;
    }
    store.close()?;

    let (all, index) = (size(dir.path())?, size(&dir.path().join("index"))?);
    let row = |what, bytes| Row::new(what, Unit::Bytes, bytes).beside(signed_bytes as f64);
    let program =
        Row::new("The program, with the page", Unit::Bytes, size(&benben_tests::binary())?);
    Ok(vec![
        row("Disk for 10,000 games", all).at_most(3.0),
        row("  of it, the index", index),
        program.at_most(20e6),
    ])
}

/// What a daemon writes as it plays some games and puts them away.
fn commits_of_real_games() -> Result<Vec<Vec<u8>>> {
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    for script in Script::assorted(PLAYED)? {
        let length = script.moves.len();
        let mut rally = Rally::new([&ann, &bob], vec![script])?;
        rally.skip(length)?;
        rally.finish();
        ann.call(call::Archive { id: Some(rally.game().id.to_string()), undo: false });
    }
    ann.stop();

    let bytes = fs::read(ann.home().store_dir().join(journal::NAME))?;
    let mut frames = bytes.strip_prefix(journal::HEADER).ok_or("the journal has no header")?;
    let mut commits = Vec::new();
    while !frames.is_empty() {
        let (left, mut payload) = (frames.len() as u64, Vec::new());
        if journal::read_frame(&mut frames, left, &mut payload)? != Found::Frame {
            return Err("the journal is damaged".into());
        }
        commits.push(payload);
    }
    Ok(commits)
}

/// The same changes, to other games. The store never looks inside an entry.
fn under_other_keys(payload: &[u8], copy: u16, signed_bytes: &mut usize) -> Batch {
    // The first byte of a key is its keyspace.
    let other = |key: &[u8]| {
        let mut key = key.to_vec();
        key.iter_mut().skip(1).zip(copy.to_le_bytes()).for_each(|(byte, mask)| *byte ^= mask);
        key
    };
    let mut batch = Batch::default();
    for change in batch::changes(payload) {
        match change {
            Change::Entry { game, bytes } => {
                *signed_bytes += bytes.len();
                batch.push(Change::Entry { game: &other(game), bytes });
            }
            Change::Put { key, value } => batch.push(Change::Put { key: &other(key), value }),
            Change::Delete { key } => batch.push(Change::Delete { key: &other(key) }),
            Change::Forget { game } => batch.push(Change::Forget { game: &other(game) }),
            Change::Pack { game } => batch.push(Change::Pack { game: &other(game) }),
        }
    }
    batch
}

/// The length of a file, or of all in a directory.
fn size(path: &Path) -> Result<f64> {
    let mut bytes = 0;
    for entry in WalkDir::new(path) {
        let metadata = entry?.metadata()?;
        bytes += if metadata.is_file() { metadata.len() } else { 0 };
    }
    Ok(bytes as f64)
}
