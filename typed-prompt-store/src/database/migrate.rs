//! The format version and the steps that lead to it.
//!
//! sqlx's migrator is not used: it takes no lock on SQLite, and its table would collide with that
//! of an application that shares the database.

use std::sync::atomic::Ordering::Relaxed;

use sqlx::Executor;

use super::{Access, Database, Open, Pools, Record, Transaction, damaged, failure, number};
use crate::error::{Error, ErrorKind, Result};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

/// Step `n` leads from format `n` to `n + 1`. A released step never changes.
const MIGRATIONS: &[Migration] = &[
    Migration {
        sqlite: include_str!("../../migrations/1.sqlite.sql"),
        postgres: include_str!("../../migrations/1.postgres.sql"),
    },
    Migration {
        sqlite: include_str!("../../migrations/2.sqlite.sql"),
        postgres: include_str!("../../migrations/2.postgres.sql"),
    },
];

const FORMAT: u64 = MIGRATIONS.len() as u64;
const MIGRATION_LOCK: i64 = i64::from_be_bytes(*b"promptdb");

const READ_FORMAT: &str = "SELECT version FROM prompt_store_format";

impl Database {
    /// Starts a change. No other with the same `lock` runs, in any process, until it ends.
    pub async fn begin(&self, lock: i64) -> Result<Transaction<'_>> {
        let mut transaction = self.begin_in_any_format(lock).await?;
        // A newer release may have migrated the database since this process opened it.
        let found = transaction.fetch(READ_FORMAT, &[]).await?;
        self.known_format(&found)?;
        Ok(transaction)
    }

    /// The database's format; 0 if it has no store yet.
    pub(super) async fn format(&self) -> Result<u64> {
        if self.fetch(self.find_format_table(), &[]).await?.is_empty() {
            return Ok(0);
        }
        self.known_format(&self.fetch(READ_FORMAT, &[]).await?)
    }

    /// False while a store that is open read-only has format 1, which has no tables for that.
    pub async fn can_publish(&self) -> Result<bool> {
        if !self.is_current.load(Relaxed) && self.format().await? == FORMAT {
            self.is_current.store(true, Relaxed);
        }
        Ok(self.is_current.load(Relaxed))
    }

    /// Refuses a format that this kind of access can neither use nor migrate.
    pub(super) fn accept(&self, found: u64) -> Result<()> {
        let fault = match (self.access, found) {
            (Access::Migrate, _) | (Access::ReadOnly, 1..) | (_, FORMAT) => return Ok(()),
            (_, 0) => {
                "holds no prompt store; check the URL, or let the application create one first"
            }
            _ => "has an older format; deploy the application first, which migrates it",
        };
        Err(Error::new(ErrorKind::NotAStore, format!("{} {fault}", self.label)))
    }

    pub(super) async fn migrate(&self, found: u64) -> Result<()> {
        self.is_current.store(found == FORMAT || self.access == Access::Migrate, Relaxed);
        if found == FORMAT || self.access != Access::Migrate {
            return Ok(());
        }
        let mut transaction = self.begin_in_any_format(MIGRATION_LOCK).await?;
        // Another process may have migrated while this one waited for the lock.
        let from = match transaction.fetch(self.find_format_table(), &[]).await?.is_empty() {
            true => 0,
            false => self.known_format(&transaction.fetch(READ_FORMAT, &[]).await?)?,
        };
        if from == FORMAT {
            return transaction.commit().await;
        }
        for migration in MIGRATIONS.iter().skip(from as usize) {
            transaction.apply(migration).await?;
        }
        if let Pools::Postgres(_) = self.pools {
            // The table has no key, so a database that publishes it would refuse the update.
            transaction.fetch("ALTER TABLE prompt_store_format REPLICA IDENTITY FULL", &[]).await?;
        }
        transaction.fetch("UPDATE prompt_store_format SET version = $1", &[number(FORMAT)]).await?;
        transaction.commit().await?;
        tracing::info!(database = self.label, from, to = FORMAT, "migrated the prompt store");
        Ok(())
    }

    /// The version in the result of [`READ_FORMAT`], unless it is newer than this code.
    pub(super) fn known_format(&self, records: &[Record<'_>]) -> Result<u64> {
        let [record] = records else {
            return Err(damaged(&self.label, "`prompt_store_format` must have exactly one row"));
        };
        let found = record.number("version")?;
        if found > FORMAT {
            let message = format!(
                "{} has format {found}, written by a newer typed-prompt-store; version {} knows formats \
                 up to {FORMAT}, so upgrade this program",
                self.label,
                env!("CARGO_PKG_VERSION"),
            );
            return Err(Error::new(ErrorKind::NewerFormat, message));
        }
        Ok(found)
    }

    fn find_format_table(&self) -> &'static str {
        match self.pools {
            Pools::Sqlite { .. } => {
                "SELECT 1 FROM sqlite_schema WHERE name = 'prompt_store_format'"
            }
            // Not `to_regclass`, whose cache can miss a table made while this session waited.
            Pools::Postgres(_) => {
                "SELECT 1 FROM pg_catalog.pg_tables \
                 WHERE tablename = 'prompt_store_format' AND schemaname = ANY (current_schemas(false))"
            }
        }
    }
}

impl Transaction<'_> {
    async fn apply(&mut self, migration: &Migration) -> Result<()> {
        match &mut self.open {
            Open::Sqlite(open) => open.execute(sqlx::raw_sql(migration.sqlite)).await.map(drop),
            Open::Postgres(open) => open.execute(sqlx::raw_sql(migration.postgres)).await.map(drop),
        }
        .map_err(|error| failure(self.label, error))
    }
}
