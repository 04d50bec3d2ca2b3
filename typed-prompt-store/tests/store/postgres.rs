//! The ways in which PostgreSQL is deployed. They need the cluster and the pooler of `.ci/postgres`.

use sqlx::{Connection, PgConnection};
use tokio::task::JoinSet;
use typed_prompt_store::{Change, Store};

use crate::databases::Database;
use crate::releases::*;

/// A new database, with its URL directly and through the pooler. `None` outside `.ci/postgres`.
async fn create(name: &str) -> Option<[Database; 2]> {
    let urls = [std::env::var("TEST_POSTGRES_URL").ok()?, std::env::var("TEST_POOLER_URL").ok()?];
    Database { url: urls[0].clone() }.execute(&format!("CREATE DATABASE {name}")).await;
    Some(urls.map(|url| Database { url: format!("{}/{name}", url.rsplit_once('/').unwrap().0) }))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pooler_in_transaction_mode_needs_no_setting() {
    let Some([direct, pooled]) = create("pooled").await else { return };
    let mut tasks = JoinSet::new();
    for (number, url) in vec![pooled.url; 8].into_iter().enumerate() {
        tasks.spawn(async move {
            let (store, overrides) = (Store::open(&url).await.unwrap(), first());
            let user = format!("user-{number}");
            for turn in 1..=20 {
                let body = format!("{user} {turn}");
                store.save(&overrides, Change::new(&user, "plan"), &body).await.unwrap();
                let prompter = store.prompter(&overrides, &user).await.unwrap();
                assert_eq!(prompter.render(&PLAN).unwrap(), body);
                assert_eq!(store.history(&user, "plan", None, 99).await.unwrap().len(), turn);
            }
        });
    }
    tasks.join_all().await;
    assert_eq!(direct.open().await.count().await.unwrap(), 8);
}

#[tokio::test]
async fn a_database_that_publishes_all_tables_takes_every_change() {
    let Some([database, _]) = create("published").await else { return };
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES").await;
    let store = database.open().await;
    save(&store, DEFAULT).await;
    assert_eq!(save(&store, EDITED).await.revision(), 2);
    assert!(store.delete(plan()).await.unwrap());
}

#[tokio::test]
async fn a_socket_is_reached_in_each_of_libpqs_spellings() {
    let Some([database, _]) = create("local").await else { return };
    let row = save(&database.open().await, EDITED).await;
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    let sql = "SELECT current_setting('unix_socket_directories'), current_setting('port')";
    let found = sqlx::query_as(sql).fetch_one(&mut connection).await;
    let (folder, port): (String, String) = found.unwrap();
    let user = database.url.split_once('@').unwrap().0;
    let password = user.rsplit_once(':').unwrap().1;
    for url in [
        format!("{user}@/local?host={folder}&port={port}"),
        format!("{user}@:{port}/local?host={folder}"),
        format!("{user}@?dbname=local&host={folder}&port={port}"),
        format!("{user}@{}:{port}/local", folder.replace('/', "%2F")),
        format!("postgres:///local?host={folder}&port={port}&user=test&password={password}"),
    ] {
        let store = Store::open(&url).await.unwrap();
        assert!(format!("{store:?}").contains(&folder), "{store:?}");
        assert_eq!(store.get(USER, "plan").await.unwrap().as_ref(), Some(&row));
    }
}
