//! One way to run SQL on both databases. Statements are constants, so text can only be bound.

mod connect;
mod migrate;
mod url;

use std::fmt::Display;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{PgPool, Postgres, Row as _, Sqlite, SqliteConnection, SqlitePool};

use crate::error::{Error, ErrorKind, Result};

pub(crate) struct Database {
    pools: Pools,
    /// What messages call it. Never holds a password.
    pub label: String,
    access: Access,
    /// Whether it is known to have the present format.
    is_current: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    ReadOnly,
    /// Changes rows, but creates and migrates nothing.
    Existing,
    Migrate,
}

enum Pools {
    Sqlite {
        readers: SqlitePool,
        /// One connection: SQLite has one writer at a time, and a pool's queue is fair where
        /// SQLite's polling is not. Waiting writers thus never hold up readers.
        writer: SqlitePool,
        /// A database in memory lasts only while some connection is open.
        _keep_alive: Option<Mutex<SqliteConnection>>,
    },
    Postgres(PgPool),
}

/// The value of a `$n` in a statement.
#[derive(Clone, Copy)]
pub(crate) enum Param<'a> {
    Text(Option<&'a str>),
    Integer(Option<i64>),
}

pub(crate) fn text(value: &str) -> Param<'_> {
    Param::Text(Some(value))
}

/// A value past the range of the columns becomes their maximum, which no row reaches.
pub(crate) fn number(value: u64) -> Param<'static> {
    Param::Integer(Some(i64::try_from(value).unwrap_or(i64::MAX)))
}

pub(crate) fn time(value: SystemTime) -> Param<'static> {
    let micros = value.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    number(u64::try_from(micros).unwrap_or(u64::MAX))
}

// Macros, because the bounds of a generic function would be longer than both copies.
macro_rules! query {
    ($sql:expr, $params:expr) => {
        $params.iter().fold(sqlx::query($sql), |query, param| match *param {
            Param::Text(value) => query.bind(value),
            Param::Integer(value) => query.bind(value),
        })
    };
}

macro_rules! fetch {
    ($executor:expr, $sql:expr, $params:expr, $variant:ident, $label:expr) => {{
        let (query, label) = (query!($sql, $params), $label);
        let rows = query.fetch_all($executor).await.map_err(|error| failure(label, error))?;
        Ok(rows.into_iter().map(|row| Record { columns: Columns::$variant(row), label }).collect())
    }};
}

impl Database {
    pub async fn fetch(&self, sql: &'static str, params: &[Param<'_>]) -> Result<Vec<Record<'_>>> {
        match &self.pools {
            Pools::Sqlite { readers, .. } => fetch!(readers, sql, params, Sqlite, &*self.label),
            // A statement is parsed and run in two exchanges, and only a transaction keeps a pooler
            // from sending them to different connections.
            Pools::Postgres(pool) => {
                let open = pool.begin().await.map_err(|error| failure(&self.label, error))?;
                let mut transaction =
                    Transaction { open: Open::Postgres(open), label: &self.label };
                let records = transaction.fetch(sql, params).await?;
                transaction.commit().await.map(|()| records)
            }
        }
    }

    async fn begin_in_any_format(&self, lock: i64) -> Result<Transaction<'_>> {
        let label = &*self.label;
        if self.access == Access::ReadOnly {
            let message = format!("{label} is open read-only; use `Store::open` to change it");
            return Err(Error::new(ErrorKind::ReadOnly, message));
        }
        let failed = |error| failure(label, error);
        match &self.pools {
            Pools::Sqlite { writer, .. } => {
                let open = writer.begin_with("BEGIN IMMEDIATE").await.map_err(failed)?;
                Ok(Transaction { open: Open::Sqlite(open), label })
            }
            Pools::Postgres(pool) => {
                // Whatever the server's default, reads must see what the lock's last holder wrote.
                let begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '30s'";
                let open = pool.begin_with(begin).await.map_err(failed)?;
                let mut transaction = Transaction { open: Open::Postgres(open), label };
                let lock = [Param::Integer(Some(lock))];
                transaction.fetch("SELECT pg_advisory_xact_lock($1)", &lock).await?;
                Ok(transaction)
            }
        }
    }

    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { readers, writer, .. } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres(pool) => pool.close().await,
        }
    }
}

/// Rolls back when dropped.
pub(crate) struct Transaction<'d> {
    open: Open,
    label: &'d str,
}

enum Open {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

impl<'d> Transaction<'d> {
    pub async fn fetch(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> Result<Vec<Record<'d>>> {
        match &mut self.open {
            Open::Sqlite(open) => fetch!(&mut **open, sql, params, Sqlite, self.label),
            Open::Postgres(open) => fetch!(&mut **open, sql, params, Postgres, self.label),
        }
    }

    /// Returns how many rows the statement changed.
    pub async fn execute(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<u64> {
        match &mut self.open {
            Open::Sqlite(open) => {
                query!(sql, params).execute(&mut **open).await.map(|done| done.rows_affected())
            }
            Open::Postgres(open) => {
                query!(sql, params).execute(&mut **open).await.map(|done| done.rows_affected())
            }
        }
        .map_err(|error| failure(self.label, error))
    }

    /// Runs a statement that yields exactly one record.
    pub async fn fetch_one(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> Result<Record<'d>> {
        let record = self.fetch(sql, params).await?.pop();
        record.ok_or_else(|| damaged(self.label, "a row that must exist is missing"))
    }

    pub async fn commit(self) -> Result<()> {
        match self.open {
            Open::Sqlite(open) => open.commit().await,
            Open::Postgres(open) => open.commit().await,
        }
        .map_err(|error| failure(self.label, error))
    }
}

/// One line of a result.
pub(crate) struct Record<'d> {
    columns: Columns,
    label: &'d str,
}

enum Columns {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Record<'_> {
    pub fn get<T>(&self, column: &str) -> Result<T>
    where
        T: for<'r> sqlx::Decode<'r, Sqlite> + sqlx::Type<Sqlite>,
        T: for<'r> sqlx::Decode<'r, Postgres> + sqlx::Type<Postgres>,
    {
        match &self.columns {
            Columns::Sqlite(row) => row.try_get(column),
            Columns::Postgres(row) => row.try_get(column),
        }
        .map_err(|error| damaged(self.label, error))
    }

    pub fn number(&self, column: &str) -> Result<u64> {
        let value: i64 = self.get(column)?;
        u64::try_from(value).map_err(|_| damaged(self.label, format!("`{column}` is {value}")))
    }

    pub fn optional_number(&self, column: &str) -> Result<Option<u64>> {
        self.get::<Option<i64>>(column)?.map(|_| self.number(column)).transpose()
    }

    pub fn percent(&self) -> Result<Option<u8>> {
        Ok(self.optional_number("percent")?.map(|percent| percent.min(100) as u8))
    }

    pub fn time(&self, column: &str) -> Result<SystemTime> {
        let time = UNIX_EPOCH.checked_add(Duration::from_micros(self.number(column)?));
        time.ok_or_else(|| damaged(self.label, format!("`{column}` is no time")))
    }
}

fn damaged(label: &str, cause: impl Display) -> Error {
    let message = format!("{label} is damaged: {cause}; restore it from a backup");
    Error::new(ErrorKind::Database, message)
}

fn failure(label: &str, error: sqlx::Error) -> Error {
    let fix = match &error {
        sqlx::Error::PoolClosed => "the store was closed, so open it again",
        sqlx::Error::PoolTimedOut => "check that it is running and not overloaded",
        sqlx::Error::Io(_) => "check that it is running, and the URL's host and port",
        sqlx::Error::Tls(_) => "check the URL's `sslmode`, and typed-prompt-store's feature `tls`",
        _ => "check the URL, and that this process may use the database",
    };
    let cause = match &error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        other => other.to_string(),
    };
    Error::new(ErrorKind::Database, format!("cannot use {label}: {cause}; {fix}"))
}
