//! The home in IndexedDB, and the fence that lets only the latest term write to it.
//!
//! Beside the rows there is a key for each term that has been claimed. A write first adds the next
//! term's key and deletes it again, so the browser aborts the write if that term exists. No
//! transaction waits for a callback, and so a tab that freezes holds up no other.

use benben_model::{Code, Failure, Remedy};
use futures::channel::oneshot;
use futures::future::{Either, LocalBoxFuture, select};
use gloo_events::EventListener;
use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    DomException, EventTarget, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbTransaction,
};

use super::system;
use crate::election::Term;
use crate::home::{self, Edit, Home};

const NAME: &str = "benben";
const ROWS: &str = "rows";
const TERMS: &str = "terms";

// web-sys has these only among its unstable or deprecated calls.
#[wasm_bindgen]
extern "C" {
    type Connection;
    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Connection,
        stores: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<IdbTransaction, JsValue>;

    type Committable;
    #[wasm_bindgen(method, catch)]
    fn commit(this: &Committable) -> Result<(), JsValue>;
}

/// Why nothing was read or written.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum DatabaseError {
    #[error("another tab has taken over")]
    Deposed,
    #[error("this browser's storage is full")]
    Full,
    /// The browser's own words. The connection may be of no more use.
    #[error("{0}")]
    Other(String),
}

impl From<JsValue> for DatabaseError {
    fn from(error: JsValue) -> Self {
        let Some(error) = error.dyn_ref::<DomException>() else {
            return Self::Other("the browser gave no reason".to_owned());
        };
        match error.name().as_str() {
            "ConstraintError" => Self::Deposed,
            "QuotaExceededError" => Self::Full,
            "VersionError" => Self::Other("a newer page has stored the games; reload".to_owned()),
            name => Self::Other(format!("{name}: {}", error.message())),
        }
    }
}

impl From<DatabaseError> for Failure {
    fn from(error: DatabaseError) -> Self {
        let is_full = matches!(error, DatabaseError::Full);
        let remedy = if is_full { Remedy::FreeSpace } else { Remedy::Retry };
        Self::new(Code::STORAGE, format!("{error}; nothing was signed or sent")).with_remedy(remedy)
    }
}

/// A transaction that has made all of its requests.
pub(super) type Pending = LocalBoxFuture<'static, Result<(), DatabaseError>>;

pub(super) struct Database {
    connection: IdbDatabase,
    _yielding: EventListener,
}

impl Database {
    pub(super) async fn open() -> Result<Self, DatabaseError> {
        let factory = system::worker().indexed_db()?;
        let factory = factory.ok_or(DatabaseError::Other("it has no IndexedDB".to_owned()))?;
        let request = factory.open_with_u32(NAME, home::VERSION)?;
        let upgrading = request.clone();
        let _upgrade = EventListener::once(&request, "upgradeneeded", move |_| {
            if let Ok(connection) = upgrading.result().map(IdbDatabase::unchecked_from_js) {
                // If either fails, so does the opening, or the first transaction.
                let _ = [ROWS, TERMS].map(|name| connection.create_object_store(name));
            }
        });
        if !succeeds(&request, "success", "error").await {
            return Err(JsValue::from(request.error()?).into());
        }
        let connection: IdbDatabase = request.result()?.unchecked_into();
        // A newer page cannot upgrade the database while this one holds it.
        let held = connection.clone();
        let _yielding = EventListener::once(&connection, "versionchange", move |_| held.close());
        Ok(Self { connection, _yielding })
    }

    pub(super) async fn latest_term(&self) -> Result<Term, DatabaseError> {
        let (count, done) = self.transact("readonly", "relaxed", |_, terms| terms.count())?;
        done.await?;
        Ok(Term(count.result()?.as_f64().unwrap_or_default() as u32))
    }

    /// Begins a term, and reads all that the terms before it wrote.
    pub(super) async fn claim(&self, term: Term) -> Result<Home, DatabaseError> {
        // A power cut that loses the claim also ends every tab.
        let ((keys, values), done) = self.transact("readwrite", "relaxed", |rows, terms| {
            terms.add_with_key(&JsValue::NULL, &term.0.into())?;
            Ok((rows.get_all_keys()?, rows.get_all()?))
        })?;
        done.await?;
        let (keys, values) = (Array::from(&keys.result()?), Array::from(&values.result()?));
        let bytes = |value: JsValue| Uint8Array::new(&value).to_vec();
        let mut home = Home::default();
        home.apply(keys.iter().zip(values).map(|(key, value)| Edit::Put(bytes(key), bytes(value))));
        Ok(home)
    }

    /// Begins to make all of the edits or none, after every write that was begun before. The future
    /// ends once they are on the disk.
    pub(super) fn write(&self, term: Term, edits: &[Edit]) -> Pending {
        let array = |bytes: &[u8]| JsValue::from(Uint8Array::from(bytes));
        let begun = self.transact("readwrite", "strict", |rows, terms| {
            let next = term.next().0.into();
            terms.add_with_key(&JsValue::NULL, &next)?;
            terms.delete(&next)?;
            for edit in edits {
                match edit {
                    Edit::Put(key, value) => rows.put_with_key(&array(value), &array(key)),
                    Edit::Delete(key) => rows.delete(&array(key)),
                    Edit::DeleteRange(first, last) => {
                        rows.delete(&IdbKeyRange::bound(&array(first), &array(last))?.into())
                    }
                }?;
            }
            Ok(())
        });
        Box::pin(async move { begun?.1.await })
    }

    /// Makes all of a transaction's requests, given the rows and the terms.
    fn transact<T>(
        &self,
        mode: &str,
        durability: &str,
        request: impl FnOnce(IdbObjectStore, IdbObjectStore) -> Result<T, JsValue>,
    ) -> Result<(T, Pending), DatabaseError> {
        let (stores, options) = (Array::of2(&ROWS.into(), &TERMS.into()), Object::new());
        Reflect::set(&options, &"durability".into(), &durability.into())?;
        let connection: &Connection = self.connection.unchecked_ref();
        let transaction = connection.transaction(&stores, mode, &options)?;
        let requests = request(transaction.object_store(ROWS)?, transaction.object_store(TERMS)?);
        // Left alone, it would commit the requests that were made before the one that failed.
        let requests = requests.inspect_err(|_| _ = transaction.abort())?;
        let has_completed = succeeds(&transaction, "complete", "abort");
        // A browser that lacks this call commits by itself, a moment later.
        let _ = transaction.unchecked_ref::<Committable>().commit();
        let done = async move {
            if has_completed.await {
                Ok(())
            } else {
                Err(JsValue::from(transaction.error()).into())
            }
        };
        Ok((requests, Box::pin(done)))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.connection.close();
    }
}

/// Listens from now on for one of two events, and says whether it was the first.
fn succeeds(
    target: &EventTarget,
    success: &'static str,
    failure: &'static str,
) -> impl Future<Output = bool> + use<> {
    let listen = |name| {
        let (sender, happened) = oneshot::channel();
        (EventListener::once(target, name, move |_| _ = sender.send(())), happened)
    };
    let ((on_success, succeeded), (on_failure, failed)) = (listen(success), listen(failure));
    async move {
        let _listeners = (on_success, on_failure);
        matches!(select(succeeded, failed).await, Either::Left(_))
    }
}
