//! An empty database of each kind for each test.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use typed_prompt_store::Store;

pub struct Database {
    pub url: String,
}

impl Database {
    pub async fn open(&self) -> Store {
        Store::open(&self.url).await.unwrap()
    }

    /// Runs SQL behind the store's back.
    pub async fn execute(&self, sql: &str) {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        if self.url.starts_with("sqlite:") {
            let mut connection = SqliteConnection::connect(&self.url).await.unwrap();
            sql.execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        } else {
            let connection = PgConnection::connect(&self.url).await;
            let mut connection = connection.expect("TEST_POSTGRES_URL is set but unusable");
            sql.execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        }
    }
}

/// Runs a test on each database. The last line that it printed names the one that failed.
pub async fn on_each(test: impl AsyncFn(&Database)) {
    println!("on SQLite");
    let folder = tempfile::tempdir().unwrap();
    let url = format!("sqlite:{}?mode=rwc", folder.path().join("prompts.db").display());
    test(&Database { url }).await;

    let Ok(url) = std::env::var("TEST_POSTGRES_URL") else { return };
    println!("on PostgreSQL");
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos();
    let schema = format!("test_{now}_{}", NEXT.fetch_add(1, Ordering::Relaxed));
    let joint = if url.contains('?') { '&' } else { '?' };
    let database = Database { url: format!("{url}{joint}options[search_path]={schema}") };
    database.execute(&format!("CREATE SCHEMA {schema}")).await;
    test(&database).await;
    database.execute(&format!("DROP SCHEMA {schema} CASCADE")).await;
}
