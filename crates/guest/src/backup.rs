//! Moving a home to and from a daemon's backup or key file.

use std::io::Cursor;

use benben_formats::backup::{self, ReadError};
use benben_formats::batch::{self, Batch, Change};
use benben_formats::journal::{self, Found};
use benben_formats::key;
use benben_model::{Code, Failure, Remedy};
use benben_protocol::entry::Verified;
use benben_protocol::{GameId, Identity};
use data_encoding::BASE64;

use crate::home::{Edit, Home, Mark, is_value_key};

/// A browser holds its whole home in memory.
const MAX_MEGABYTES: usize = 64;

/// The base64 of a backup.
pub(crate) fn write(home: &Home, identity: &Identity) -> Result<String, Failure> {
    let mut file = Cursor::new(Vec::new());
    let (key, documents) = (key::to_text(identity), home.documents(""));
    let written = backup::write(&mut file, key.as_bytes(), None, &documents, |frames| {
        let mut add = |change: Change<'_>| {
            let mut batch = Batch::default();
            batch.push(change);
            frames.write_all(&journal::frame(batch.as_bytes()))
        };
        let mut values = home.rows().filter(|(key, _)| is_value_key(key));
        values.try_for_each(|(key, value)| add(Change::Put { key, value }))?;
        home.all_entries().try_for_each(|(game, bytes)| add(Change::Entry { game: &game.0, bytes }))
    });
    written.map_err(|error| Failure::new(Code::STORAGE, error))?;
    Ok(BASE64.encode(file.get_ref()))
}

/// The edits that restore a backup or a key file. Games are put at risk only if `replace`.
pub(crate) fn restore(home: &Home, base64: &str, replace: bool) -> Result<Vec<Edit>, Failure> {
    if base64.len() / 4 * 3 > MAX_MEGABYTES << 20 {
        let message = format!(
            "a browser restores at most {MAX_MEGABYTES} MB; import the key alone, and then the \
             records of the games that you want"
        );
        return Err(Failure::new(Code::LIMIT, message));
    }
    let file = BASE64.decode(base64.as_bytes()).map_err(|_| bad_file())?;
    // A backup holds a key too, and one that is cut short must not pass for a key file.
    let (identity, mut edits) = if backup::is_tar(&file) {
        read_backup(&file)?
    } else {
        let identity = key::from_text(&String::from_utf8_lossy(&file)).ok_or_else(bad_file)?;
        if home.identity().is_some_and(|held| held.key() == identity.key()) {
            return Ok(vec![Mark::KeyShared.set()]);
        }
        (identity, Vec::new())
    };
    if !replace && home.all_entries().next().is_some() {
        let message = "this browser has games, which need its present key and history; save a \
            backup before you replace them";
        return Err(Failure::new(Code::NEEDS_CONFIRMATION, message).with_remedy(Remedy::Confirm));
    }
    // The key may have signed elsewhere, and the node must know that before it can use it.
    edits.extend([Edit::set_key(&identity), Mark::Restored.set(), Mark::KeyShared.set()]);
    Ok(edits)
}

fn read_backup(file: &[u8]) -> Result<(Identity, Vec<Edit>), Failure> {
    let mut journal = Vec::new();
    let parts = backup::read(file, &mut journal).map_err(|error| match error {
        ReadError::Bad | ReadError::Copy(_) => bad_file(),
        ReadError::Newer => {
            let message = "a newer version of Benben wrote this backup; use a newer page";
            Failure::new(Code::BAD_FILE, message)
        }
    })?;
    let restored = replay(&journal).ok_or_else(bad_file)?;
    let rows = restored.rows().map(|(key, value)| Edit::Put(key.to_vec(), value.to_vec()));
    let documents = parts.documents.iter().map(Edit::set_document);
    Ok((parts.identity, [Edit::clear()].into_iter().chain(rows).chain(documents).collect()))
}

fn replay(journal: &[u8]) -> Option<Home> {
    let mut frames = journal.strip_prefix(journal::HEADER)?;
    let (mut home, mut payload) = (Home::default(), Vec::new());
    loop {
        let left = frames.len() as u64;
        match journal::read_frame(&mut frames, left, &mut payload).ok()? {
            Found::Frame => {}
            // That is the end, or else the first release copied its journal during a commit.
            Found::CutShort => return Some(home),
            Found::BadHead | Found::BadPayload => return None,
        }
        for change in batch::changes(&payload) {
            home.apply([match change {
                Change::Entry { bytes, .. } => {
                    Edit::add_entry(&Verified::from_own_store(bytes).ok()?)
                }
                Change::Put { key, value } if is_value_key(key) => {
                    Edit::Put(key.to_vec(), value.to_vec())
                }
                Change::Put { .. } => return None,
                Change::Delete { key } => Edit::Delete(key.to_vec()),
                Change::Forget { game } => Edit::forget(GameId(game.try_into().ok()?)),
                Change::Pack { .. } => continue,
            }]);
        }
    }
}

fn bad_file() -> Failure {
    let message = "this is neither a whole Benben backup nor a key; copy it again, or unpack it \
        first if it was compressed";
    Failure::new(Code::BAD_FILE, message)
}

#[cfg(test)]
mod tests {
    use benben_node::{Archive, Keyspace};
    use benben_store::Store;
    use benben_store::backup::Places;

    use super::*;
    use crate::home::tests::{home, ledger};

    const DAEMONS_BACKUP: &[u8] = include_bytes!("../../../tests/samples/home.tar");
    const DAEMONS_KEY: &str = include_str!("../../../tests/samples/key.txt");

    fn restored(mut home: Home, file: &[u8], replace: bool) -> Result<Home, Code> {
        let edits = restore(&home, &BASE64.encode(file), replace).map_err(|it| it.code)?;
        home.apply(edits);
        Ok(home)
    }

    fn backup_of(home: &Home) -> Vec<u8> {
        BASE64.decode(write(home, &home.identity().unwrap()).unwrap().as_bytes()).unwrap()
    }

    fn store_from(backup: &[u8], dir: &std::path::Path) -> Store {
        let at = |name| dir.join(name);
        std::fs::write(at("backup"), backup).unwrap();
        let places = Places { key: at("key"), store: at("store"), config: at("config") };
        benben_store::backup::restore(&places, &at("backup")).unwrap();
        assert_eq!(std::fs::read_to_string(places.key).unwrap(), DAEMONS_KEY);
        Store::open(&places.store).unwrap()
    }

    #[test]
    fn a_daemons_home_goes_through_a_browser_whole() {
        let mut guest = restored(Home::default(), DAEMONS_BACKUP, false).unwrap();
        assert!(guest.is_restored() && guest.is_key_shared());
        let dirs = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut before = store_from(DAEMONS_BACKUP, dirs[0].path());
        let mut after = store_from(&backup_of(&guest), dirs[1].path());

        use Keyspace::*;
        for keyspace in [Live, Past, Topics, Friends, Addresses, Challenges, Settings] {
            let items = before.scan(benben_driver::stored(keyspace), &[]).unwrap();
            assert_eq!(guest.scan(keyspace, &[]).unwrap(), items);
            assert_eq!(after.scan(benben_driver::stored(keyspace), &[]).unwrap(), items);
        }
        let games = before.reader().games().unwrap();
        assert!(games.len() > 1);
        for game in games {
            let mut entries = before.entries(game).unwrap();
            entries.sort_by_key(Verified::id);
            assert_eq!(after.entries(game).unwrap(), entries);
        }
    }

    #[test]
    fn documents_go_from_a_browser_to_a_home_and_back() {
        let document = ("review-ab".to_owned(), "{\"é\":1}".to_owned());
        let mut guest = restored(Home::default(), DAEMONS_BACKUP, false).unwrap();
        guest.apply([Edit::set_document(&document)]);
        let dir = tempfile::tempdir().unwrap();
        let at = |name| dir.path().join(name);
        drop(store_from(&backup_of(&guest), dir.path()));
        assert_eq!(std::fs::read_to_string(at("documents/review-ab.json")).unwrap(), document.1);

        let places = Places { key: at("key"), store: at("store"), config: at("config") };
        benben_store::backup::write(&places, &at("again")).unwrap();
        let back = restored(Home::default(), &std::fs::read(at("again")).unwrap(), false).unwrap();
        assert_eq!(back.documents("review-"), [document]);
    }

    #[test]
    fn games_are_replaced_only_when_that_is_meant() {
        for file in [DAEMONS_BACKUP, DAEMONS_KEY.as_bytes()] {
            assert_eq!(restored(home(), file, false), Err(Code::NEEDS_CONFIRMATION));
        }
        let fresh = restored(Home::default(), DAEMONS_BACKUP, false);
        assert_eq!(restored(home(), DAEMONS_BACKUP, true), fresh);
    }

    #[test]
    fn another_key_brings_doubt_and_the_same_one_does_not() {
        let mut clean = home();
        clean.apply([Mark::Restored.clear(), Mark::KeyShared.clear()]);
        let own = key::to_text(&clean.identity().unwrap());
        let same = restored(clean.clone(), own.as_bytes(), false).unwrap();
        assert!(!same.is_restored() && same.is_key_shared());

        let mailed = format!("\u{feff} {}\r\n", DAEMONS_KEY.to_uppercase());
        let mut other = restored(clean, mailed.as_bytes(), true).unwrap();
        assert!(other.is_restored() && other.is_key_shared());
        assert_eq!(*key::to_text(&other.identity().unwrap()), DAEMONS_KEY);
        assert_eq!(other.entries(ledger().id()).unwrap().len(), 2);
    }

    #[test]
    fn a_backup_that_is_cut_or_changed_is_refused() {
        let whole = backup_of(&home());
        let last = whole.iter().rposition(|&byte| byte != 0).unwrap();
        for length in (0..=last).rev().step_by(7) {
            let cut = restored(Home::default(), &whole[..length], true);
            assert_eq!(cut, Err(Code::BAD_FILE), "{length}");
        }
        let mut changed = whole.clone();
        changed[last] ^= 1;
        assert_eq!(restored(home(), &changed, true), Err(Code::BAD_FILE));
        assert_eq!(restored(Home::default(), &whole, false), Ok(home()));
    }

    #[test]
    fn a_file_past_the_limit_is_not_read() {
        let base64 = "?".repeat((MAX_MEGABYTES << 20) / 3 * 4 + 8);
        assert_eq!(restore(&home(), &base64, true).unwrap_err().code, Code::LIMIT);
    }
}
