//! Puts every test of the studio on PostgreSQL if `TEST_POSTGRES_URL` is set, as by `.ci/postgres`.

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use typed_prompt_store::Store;

/// The URL of a new schema.
pub async fn empty_schema() -> Option<String> {
    let url = std::env::var("TEST_POSTGRES_URL").ok()?;
    let schema = format!("studio_{}", fastrand::u64(..));
    let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE SCHEMA {schema}")));
    create.execute(&mut PgConnection::connect(&url).await.unwrap()).await.unwrap();
    let joint = if url.contains('?') { '&' } else { '?' };
    Some(format!("{url}{joint}options[search_path]={schema}"))
}

pub async fn empty_store() -> Store {
    Store::open(empty_schema().await.as_deref().unwrap_or("sqlite::memory:")).await.unwrap()
}
