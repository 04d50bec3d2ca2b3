//! The handle, and the calls that look rows up.

use std::fmt;
use std::sync::Arc;

use crate::audience::Audience;
use crate::cache::Cache;
use crate::database::{Access, Database, Param, number, text};
use crate::error::{Error, ErrorKind, Result};
use crate::keys::{Slot, check_id};
use crate::layers::Layers;
use crate::row::{Row, SELECT_SLOT, select_rows};

const DEFAULT_CACHE_BYTES: usize = 64 << 20;

/// A database of the overrides of users, of teams and for everyone. Clones share connections and a cache of templates.
///
/// Any call can fail with [`ErrorKind::Database`], and one that takes a user with
/// [`ErrorKind::InvalidId`]. Prompt names match as in a catalog: ignoring ASCII case, `_` and `-`.
#[derive(Clone)]
pub struct Store {
    pub(crate) database: Arc<Database>,
    pub(crate) cache: Arc<Cache>,
    pub(crate) layers: Arc<Layers>,
}

impl Store {
    /// Opens `sqlite:PATH`, `sqlite::memory:` or `postgres://USER:PASSWORD@HOST:PORT/DATABASE`.
    ///
    /// It creates a missing SQLite file and the store's tables, and migrates older ones. Any number
    /// of processes may do so at once.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidUrl`], [`ErrorKind::NewerFormat`].
    pub async fn open(url: &str) -> Result<Self, Error> {
        Database::open(url, Access::Migrate).await.map(Self::new)
    }

    /// Opens an existing store, and never creates, migrates or changes one.
    ///
    /// # Errors
    /// As [`Store::open`], and [`ErrorKind::NotAStore`].
    pub async fn open_read_only(url: &str) -> Result<Self, Error> {
        Database::open(url, Access::ReadOnly).await.map(Self::new)
    }

    /// Opens a store that the application has created and migrated, for a tool that changes its rows.
    /// A tool that migrated it would stop the release that is running from saving.
    ///
    /// # Errors
    /// As [`Store::open_read_only`], which accepts older formats too.
    pub async fn open_existing(url: &str) -> Result<Self, Error> {
        Database::open(url, Access::Existing).await.map(Self::new)
    }

    fn new(database: Database) -> Self {
        Self::cached(Arc::new(database), DEFAULT_CACHE_BYTES)
    }

    fn cached(database: Arc<Database>, bytes: usize) -> Self {
        Self { database, cache: Arc::new(Cache::new(bytes)), layers: Arc::new(Layers::new(bytes)) }
    }

    /// Gives this handle, and its later clones, an empty cache of about `bytes` (default 64 MiB) for
    /// checked templates, and one of that size for what is published.
    #[must_use]
    pub fn with_cache_bytes(self, bytes: usize) -> Self {
        Self::cached(self.database, bytes)
    }

    /// Waits for running calls and closes the connections, for every clone.
    pub async fn close(&self) {
        self.database.close().await;
    }

    /// The user's row for a prompt.
    pub async fn get(&self, user: &str, prompt: &str) -> Result<Option<Row>, Error> {
        self.get_for(&Audience::user(user), prompt).await
    }

    /// The audience's own row for a prompt. For a team or everyone, that is the draft.
    pub async fn get_for(&self, audience: &Audience, prompt: &str) -> Result<Option<Row>, Error> {
        let slot = Slot::new(audience.ids().owner()?, prompt)?;
        Ok(self.rows(SELECT_SLOT, &[text(&slot.owner), text(&slot.key)]).await?.pop())
    }

    /// The row with this [id](Row::id), if it is this user's.
    pub async fn get_by_id(&self, user: &str, id: u64) -> Result<Option<Row>, Error> {
        check_id("user id", user)?;
        let sql = select_rows!("WHERE o.user_id = $1 AND o.id = $2");
        Ok(self.rows(sql, &[text(user), number(id)]).await?.pop())
    }

    /// All the user's rows, used or not, in the order of their prompts' names.
    pub async fn list(&self, user: &str) -> Result<Vec<Row>, Error> {
        self.list_for(&Audience::user(user)).await
    }

    /// As [`list`](Self::list). For a team or everyone, the rows are the drafts.
    pub async fn list_for(&self, audience: &Audience) -> Result<Vec<Row>, Error> {
        let sql = select_rows!("WHERE o.user_id = $1 ORDER BY o.prompt_key");
        self.rows(sql, &[text(&audience.ids().owner()?)]).await
    }

    /// The number of rows of all users.
    pub async fn count(&self) -> Result<u64, Error> {
        let sql = "SELECT count(*) AS total FROM prompt_store_overrides WHERE user_id >= ' '";
        self.database.fetch(sql, &[]).await?.first().map_or(Ok(0), |record| record.number("total"))
    }

    pub(crate) async fn rows(&self, sql: &'static str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.database.fetch(sql, params).await?.iter().map(Row::read).collect()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("database", &self.database.label).finish_non_exhaustive()
    }
}

/// Runs a check off the async threads: a hostile body may take all the steps that it is allowed.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| match error.try_into_panic() {
        Ok(panic) => std::panic::resume_unwind(panic),
        Err(_) => {
            Error::new(ErrorKind::Database, "the runtime shut down during a call to the store")
        }
    })
}
