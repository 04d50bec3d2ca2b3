//! Opening a database.

use std::io;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqlitePool};

use super::url::Target;
use super::{Access, Database, Pools, failure};
use crate::error::Result;

/// How long a call waits for a connection, or for another writer.
const TIMEOUT: Duration = Duration::from_secs(30);
const SQLITE_READERS: u32 = 4;
const POSTGRES_CONNECTIONS: u32 = 10;

impl Database {
    pub async fn open(url: &str, access: Access) -> Result<Self> {
        let target = Target::parse(url)?;
        let label = target.label();
        let pools = match target {
            Target::SqliteFile(options) => Ok(sqlite_file(options, access)),
            Target::SqliteMemory(options) => sqlite_memory(options).await,
            Target::Postgres(options) => postgres(options).await,
        };
        let pools = pools.map_err(|error| failure(&label, error))?;
        let database = Self { pools, label, access, is_current: false.into() };
        if let Err(error) = database.prepare().await {
            database.close().await;
            return Err(error);
        }
        tracing::debug!(database = database.label, ?access, "opened the prompt store");
        Ok(database)
    }

    async fn prepare(&self) -> Result<()> {
        // First, so that a database that is refused is left as it was.
        let format = self.format().await?;
        self.accept(format)?;
        if let (Pools::Sqlite { writer, .. }, Access::Migrate) = (&self.pools, self.access) {
            use_write_ahead_log(writer).await.map_err(|error| failure(&self.label, error))?;
        }
        self.migrate(format).await
    }
}

fn sqlite_pool(options: SqliteConnectOptions, connections: u32) -> SqlitePool {
    // FULL, so that an acknowledged save also survives a power cut.
    let options = options.busy_timeout(TIMEOUT).synchronous(SqliteSynchronous::Full);
    SqlitePoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(TIMEOUT)
        .test_before_acquire(false)
        .connect_lazy_with(options)
}

fn sqlite_file(options: SqliteConnectOptions, access: Access) -> Pools {
    let options = match access {
        Access::ReadOnly => options.read_only(true).create_if_missing(false),
        _ => options.create_if_missing(access == Access::Migrate),
    };
    let readers = sqlite_pool(options.clone(), SQLITE_READERS);
    Pools::Sqlite { readers, writer: sqlite_pool(options, 1), _keep_alive: None }
}

async fn sqlite_memory(options: SqliteConnectOptions) -> sqlx::Result<Pools> {
    let keep_alive = Mutex::new(options.connect().await?);
    // Connections to one database in memory lock each other's tables, so all calls share one.
    let pool = sqlite_pool(options, 1);
    Ok(Pools::Sqlite { readers: pool.clone(), writer: pool, _keep_alive: Some(keep_alive) })
}

/// Lets readers run beside a writer. The mode is kept in the file.
async fn use_write_ahead_log(writer: &SqlitePool) -> sqlx::Result<()> {
    const SQLITE_BUSY: i32 = 5;
    let is_busy = |error: &sqlx::Error| {
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
        code.is_some_and(|code| code & 0xFF == SQLITE_BUSY)
    };
    let start = Instant::now();
    loop {
        match sqlx::query("PRAGMA journal_mode = WAL").execute(writer).await {
            // When two connections switch at once, SQLite fails one without waiting.
            Err(error) if is_busy(&error) && start.elapsed() < TIMEOUT => {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            result => return result.map(drop),
        }
    }
}

async fn postgres(options: PgConnectOptions) -> sqlx::Result<Pools> {
    // For a pooler such as PgBouncer, which refuses the first setting, and under which a named
    // statement would stay behind on a server connection that others get next.
    let options = options.extra_float_digits(None).statement_cache_capacity(0);
    // A pool retries a refused connection until it times out, and then hides the cause.
    let first = tokio::time::timeout(TIMEOUT, options.connect()).await;
    first.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))??.close().await?;
    let pool = PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS).acquire_timeout(TIMEOUT);
    Ok(Pools::Postgres(pool.connect_lazy_with(options)))
}
